"""Builds and reads the bodies of OpenAI-format chat completions."""

import json
import re
from base64 import b64encode
from collections import deque
from collections.abc import AsyncIterable, AsyncIterator, Iterable, Iterator
from itertools import count
from typing import Any

from sponda.errors import SpondaError
from sponda.models.protocol import Message, Reply, Request, Usage
from sponda.models.reasoning import Visible
from sponda.models.transport import Transport
from sponda.schema.grammar import for_grammar
from sponda.tools.tool import Call

SEED = 0
RIVALS = 20
MISSHAPEN = (AttributeError, LookupError, TypeError)  # what reading JSON of another shape raises


class ContextOverflow(SpondaError):
    """The prompt is longer than the model's context."""


def chat_body(request: Request) -> dict[str, Any]:
    """A streamed, repeatable completion."""
    body: dict[str, Any] = {
        "messages": [_message(*each) for each in with_call_ids(request.messages)],
        "max_tokens": request.max_tokens,
        "temperature": request.temperature,
        "seed": SEED,
        "stream": True,
        "stream_options": {"include_usage": True},
    }
    if request.stop:
        body["stop"] = list(request.stop)
    if request.logprobs:
        body |= {"logprobs": True, "top_logprobs": RIVALS}
    if request.tools:
        body["tools"] = list(request.tools)
    if request.schema is not None:
        named = {"name": "reply", "schema": for_grammar(request.schema)}
        body["response_format"] = {"type": "json_schema", "json_schema": named}
    return body


def with_call_ids(messages: Iterable[Message]) -> Iterator[tuple[Message, dict[str, Call]]]:
    """Each message, with the calls that it makes or the one that it answers, by id."""
    numbers = count(1)
    waiting: deque[tuple[str, Call]] = deque()
    for message in messages:
        if message.role == "tool":
            yield message, dict([waiting.popleft()] if waiting else [])
        else:
            # Mistral's templates want nine letters or digits.
            waiting = deque((f"call{next(numbers):05}", call) for call in message.calls)
            yield message, dict(waiting)


def _message(message: Message, calls: dict[str, Call]) -> dict[str, Any]:
    sent: dict[str, Any] = {"role": message.role, "content": plain(message.content)}
    if message.images:
        images = [{"type": "image_url", "image_url": {"url": _data_url(image)}} for image in message.images]
        sent["content"] = [*images, {"type": "text", "text": sent["content"]}]
    for key, call in calls.items():
        if message.role == "tool":
            sent["tool_call_id"] = key
        else:
            function = {"name": call.name, "arguments": plain_arguments(call)}
            sent.setdefault("tool_calls", []).append({"id": key, "type": "function", "function": function})
    return sent


def _data_url(image: bytes) -> str:
    kind = "png" if image.startswith(b"\x89PNG") else "jpeg"
    return f"data:image/{kind};base64,{b64encode(image).decode()}"


def plain(text: str) -> str:
    # The server reads `<|im_end|>` and its like as control tokens, so a tool's result could start a turn of its own.
    text = re.sub(r"<\|(\w+)\|>", r"<| \1 |>", text)
    # Undecodable input reaches Python as lone surrogates, which no server accepts.
    return text.encode(errors="replace").decode()


def plain_arguments(call: Call) -> str:
    return plain(json.dumps(dict(call.arguments), ensure_ascii=False, default=str))


def read_logprobs(tokens: Iterable[Any] | None) -> list[tuple[str, dict[str, float]]]:
    return [(each["token"], _rivals(each)) for each in tokens or ()]


def _rivals(chosen: dict[str, Any]) -> dict[str, float]:
    rivals = {rival["token"]: rival["logprob"] for rival in chosen.get("top_logprobs") or ()}
    # The odds are the model's own, before any grammar, so a token that was forced may not be among the likeliest.
    if rivals and chosen.get("logprob") is not None:
        rivals.setdefault(chosen["token"], chosen["logprob"])
    return rivals


async def read_stream(lines: AsyncIterable[str], transport: Transport, visible: Visible) -> Reply:
    """Gather one completion."""
    usage, finish = Usage(), None
    logprobs: list[tuple[str, dict[str, float]]] = []
    calls: dict[int, dict[str, Any]] = {}
    async for event in _events(lines, transport):
        try:
            if counts := event.get("usage"):
                usage = Usage(counts.get("prompt_tokens") or 0, counts.get("completion_tokens") or 0)
            choice = (event.get("choices") or [{}])[0]
            finish = choice.get("finish_reason") or finish
            delta = choice.get("delta") or choice.get("message") or {}
            if delta.get("reasoning_content") or delta.get("reasoning"):
                visible.set_apart()
            else:
                logprobs += read_logprobs((choice.get("logprobs") or {}).get("content"))
            for piece in delta.get("tool_calls") or ():
                _add_to_call(calls, piece)
            content = "" + (delta.get("content") or "")
        except MISSHAPEN:
            raise transport.unreadable() from None
        visible.add(content)
    if finish in (None, "abort", "error"):
        raise transport.broken()
    cut_off = finish == "length"
    return Reply(visible.end(cut_off=cut_off), usage, cut_off, logprobs=tuple(logprobs), calls=tuple(calls.values()))


async def _events(lines: AsyncIterable[str], transport: Transport) -> AsyncIterator[dict[str, Any]]:
    """Server-sent events, or the one object of a server that does not stream."""
    streamed, whole = False, []
    async for line in lines:
        field, _, data = line.partition(":")
        if field in ("data", "error") and data.strip() not in ("[DONE]", ""):
            streamed = True
            yield transport.event(data if field == "data" else f'{{"error": {data}}}')
        elif field.strip() not in ("", "data", "event", "id", "retry"):
            whole.append(line)
    if whole and not streamed:
        yield transport.event("".join(whole))


def _add_to_call(calls: dict[int, dict[str, Any]], piece: dict[str, Any]) -> None:
    """Names and arguments may both come in pieces. Without an index, a name starts the next call."""
    given = piece.get("function") or {}
    index = piece.get("index", len(calls) - (not given.get("name")))
    call = calls.setdefault(index, {"id": "", "type": "function", "function": {"name": "", "arguments": ""}})
    call["id"] = call["id"] or piece.get("id") or ""
    call["function"]["name"] += given.get("name") or ""
    arguments = given.get("arguments")
    call["function"]["arguments"] += json.dumps(arguments) if isinstance(arguments, dict) else arguments or ""
