"""The protocol's messages as Sponda's, where a call's result is known by its place and not by an id."""

import re
from base64 import b64decode
from collections import deque
from collections.abc import Sequence

from sponda.models.protocol import Message
from sponda.server.body import json_object
from sponda.server.fields import ChatMessage, Function
from sponda.server.protocol import ApiError
from sponda.tools.tool import Call

_DATA_URL = re.compile(r"data:[^,]{0,100};base64,", re.IGNORECASE)
_PNG, _JPEG = b"\x89PNG", b"\xff\xd8\xff"


def read_history(given: Sequence[ChatMessage]) -> tuple[Message, ...]:
    """The results that follow one assistant message may come in any order, and are put in that of its calls."""
    messages: list[Message] = []
    unanswered: dict[str, deque[int]] = {}  # some models give all their calls the same id
    caller = ""
    for number, each in enumerate(given):
        param = f"messages[{number}]"
        message = _message(each, param)
        if each.role != "tool":
            _check_answered(unanswered, caller)
            messages.append(message)
            caller = param
            for call in each.tool_calls if message.calls else ():
                unanswered.setdefault(call.id, deque()).append(len(messages))
                messages.append(Message("tool", ""))
        elif each.tool_call_id in unanswered:
            places = unanswered[each.tool_call_id]
            messages[places.popleft()] = message
            if not places:
                del unanswered[each.tool_call_id]
        else:
            raise ApiError(
                "answers no open call. A tool message follows the assistant message that holds its id, once.",
                code="orphaned_tool_message",
                param=f"{param}.tool_call_id",
            )
    _check_answered(unanswered, caller)
    return tuple(messages)


def _check_answered(unanswered: dict[str, deque[int]], caller: str) -> None:
    for identifier in unanswered:
        raise ApiError(
            f"the call {identifier[:100]!r} has no result. Follow this message with a tool message for each call.",
            code="unanswered_tool_call",
            param=f"{caller}.tool_calls",
        )


def _message(given: ChatMessage, param: str) -> Message:
    if given.content is None and given.role != "assistant":
        raise ApiError("missing. Send a text, or a list of content parts.", param=f"{param}.content")
    texts, images = [], []
    for number, part in enumerate(given.content or ()):
        place = f"{param}.content[{number}]"
        if part.type == "image_url":
            images.append(_image(part.image_url, f"{place}.image_url"))
        elif (text := getattr(part, part.type)) is None:
            raise ApiError("missing.", param=f"{place}.{part.type}")
        else:
            texts.append(text)
    called = enumerate(given.tool_calls if given.role == "assistant" else ())
    calls = tuple(_call(call.function, f"{param}.tool_calls[{at}].function.arguments") for at, call in called)
    return Message("system" if given.role == "developer" else given.role, "\n".join(texts), tuple(images), calls)


def _call(function: Function, param: str) -> Call:
    if isinstance(function.arguments, dict):
        return Call(function.name, function.arguments)
    return Call(function.name, json_object(str(function.arguments).strip().encode() or b"{}", param))


def _image(url: str, param: str) -> bytes:
    if not (header := _DATA_URL.match(url)):
        raise ApiError("no address is fetched. Send the image as data:image/png;base64,...", param=param)
    try:
        image = b64decode(url[header.end() :])
    except ValueError:
        raise ApiError("not valid base64.", param=param) from None
    if not image.startswith((_PNG, _JPEG)):
        raise ApiError("not a PNG or JPEG image. Convert it to one.", param=param)
    return image
