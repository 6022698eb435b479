"""Having the model write the arguments that a filler left out."""

import json
import re
from contextlib import suppress
from dataclasses import replace
from functools import partial

from sponda.errors import BadDraft, ToolError
from sponda.lang.words import split, word_class
from sponda.models.protocol import Message, Request
from sponda.routing.binding import Draft
from sponda.tools.threads import in_daemon_thread
from sponda.tools.tool import Call, Tool
from sponda.turn.budget import Overrun
from sponda.turn.calls import content_of
from sponda.turn.speaking.prompts import DRAFT_TOKENS, signature, system
from sponda.turn.state import Turn

_READ_CHARACTERS = 4000
# A block that opens the reply, or follows one line that introduces it. Any other is a part of the text.
_LONE_BLOCK = re.compile(r"(?s)\s*(?:[^\s#`][^\n]*:\s*)?```[\w+-]*\n((?:(?!```).)*)\n```(?:(?!```).)*")


def missing(tool: Tool, call: Call) -> list[str]:
    return [name for name in tool.required if name not in call.arguments]


def filling_request(turn: Turn, draft: Draft, instructions: str) -> Request:
    """Asks for the arguments that a filler left out. Small models write a lone text far better outside JSON."""
    tool = turn.setup.toolkit.tools[draft.call.name]
    names = missing(tool, draft.call)
    properties = {name: tool.properties[name] for name in names}
    plain = len(names) == 1 and properties[names[0]].get("type") == "string" and names[0] not in tool.enums
    schema = {"type": "object", "properties": properties, "required": names, "additionalProperties": False}
    guide = tool.settings.guide or f"Give the arguments of this tool: {signature(tool, schema)}"
    messages = [system(guide, instructions)]
    for request, arguments in (shot for shot in tool.settings.shots if shot[1].keys() >= set(names)):
        written = {name: arguments[name] for name in names}
        reply = str(written[names[0]]) if plain else json.dumps(written, ensure_ascii=False)
        messages += [Message("user", request), Message("assistant", reply)]
    read, heard = [content_of(each) for each in (*turn.found.digests, *turn.found.lookups)], turn.heard
    proceeds = heard.said != heard.text and not turn.memory.earlier.asked
    if not read and (proceeds or {word.text for word in split(heard.said)} & word_class("answers")):
        read = [each.content for each in turn.memory.history[-1:]]  # "ok, do it", "save your answer"
    request = draft.question.text if draft.question.text != heard.text else heard.said
    messages.append(Message("user", "\n\n".join([*(each[:_READ_CHARACTERS].rstrip() for each in read), request])))
    return Request(tuple(messages), None if plain else schema, DRAFT_TOKENS)


def filled(tool: Tool, call: Call, request: Request, text: str) -> Call | None:
    """`call` with the model's reply to a `filling_request`, if that can be read."""
    if request.schema is None:
        fenced = _LONE_BLOCK.fullmatch(text)
        value = (fenced[1] if fenced else text).strip("\n")
        return Call(call.name, call.arguments | {missing(tool, call)[0]: value}) if value.strip() else None
    with suppress(ValueError, TypeError):
        return Call(call.name, json.loads(text) | call.arguments)
    return None


async def objection_to(turn: Turn, call: Call) -> str:
    """What the tool's preview holds against the model's text, if that is worth another try."""
    try:
        if preview := turn.setup.toolkit.previews.get(call.name):
            async with turn.meter.limited():
                await in_daemon_thread(partial(preview, **call.arguments))
    except BadDraft as error:
        turn.trace.note("draft", f"asked again: {error}")
        return str(error)
    except ToolError as error:
        turn.fail(turn.voice.pick(error.text))
    except Overrun:
        raise
    except Exception:
        return ""  # The same preview runs before approval, where its failure is explained.
    return ""


def asked_again(request: Request, reply: str, objection: str) -> Request:
    again = Message("user", f"{objection} Write it again, and put that right.")
    return replace(request, messages=(*request.messages, Message("assistant", reply), again))
