"""Tool calls from a model that has no native ones, in the format that SmolLM2's model card gives."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from sponda.errors import SpondaError
from sponda.models.protocol import Message, Model, Reply, Request
from sponda.models.repair import repair_reply
from sponda.schema import inline
from sponda.turn.speaking.prompts import one_call_of

Tools = Sequence[Mapping[str, Any]]

_OFFER = """\
You are an expert in composing functions. Call the functions that the user's question needs, one or several.
If no function fits, or a required value is missing, say so instead.

You have access to the following tools:
<tools>{tools}</tools>

Write calls in exactly this format, with values of the right type and no other text. To call nothing, write [].
<tool_call>[
{{"name": "func_name1", "arguments": {{"argument1": "value1", "argument2": "value2"}}}},
... (more tool calls as required)
]</tool_call>"""
_FORCED = 'Reply with one call as JSON, {{"name": ..., "arguments": ...}}, to one of these tools:\n{tools}'
_NO_CALLS = re.compile(r"</?tool_call>|^\s*\[\s*\]\s*$|(?<=<tool_call>)\s*\[\s*\]")


async def prompted(model: Model, request: Request, tools: Tools) -> Reply:
    """A call beyond mending gets one more try. A reply with neither call nor words is asked for again, as words."""
    asking = _with_tools(request, _OFFER, tools)
    results = [each.content for each in request.messages if each.role == "tool"]
    written = await model.complete(asking)
    reply, refusals = _read(written, tools, results)
    if refusals and not reply.calls:
        told = (Message("assistant", written.text), Message("user", " ".join(refusals)))
        again, _ = _read(await model.complete(replace(asking, messages=asking.messages + told)), tools, results)
        reply = replace(again, usage=reply.usage + again.usage)
    if reply.calls or reply.text:
        return reply
    words = await model.complete(replace(request, messages=tuple(as_text(request.messages))))
    return replace(words, usage=reply.usage + words.usage)


async def forced(model: Model, request: Request, tools: Tools) -> Reply:
    """One call, held to the tools' schemas, since servers ignore `tool_choice` without saying so."""
    schemas = {each["function"]["name"]: inline(each["function"].get("parameters", {})) for each in tools}
    written = await model.complete(replace(_with_tools(request, _FORCED, tools), schema=one_call_of(schemas)))
    reply, refusals = _read(written, tools, ())
    if not reply.calls:
        raise SpondaError(f"The model did not write the call that was required. {' '.join(refusals)}".strip())
    return reply


def as_text(messages: Iterable[Message]) -> Iterator[Message]:
    """Calls and results as plain turns, for a chat template that knows neither."""
    for message in messages:
        if message.calls:
            calls = [{"name": call.name, "arguments": call.arguments} for call in message.calls]
            written = json.dumps(calls, ensure_ascii=False, default=str)
            yield Message("assistant", f"{message.content}<tool_call>{written}</tool_call>")
        elif message.role == "tool":
            yield Message("user", f"<tool_response>{message.content}</tool_response>")
        else:
            yield message


def _with_tools(request: Request, wording: str, tools: Tools) -> Request:
    offer = wording.format(tools=json.dumps(list(tools), ensure_ascii=False))
    system = "\n\n".join([offer, *(each.content for each in request.messages if each.role == "system")])
    rest = as_text(each for each in request.messages if each.role != "system")
    return replace(request, messages=(Message("system", system), *rest))


def _read(reply: Reply, tools: Tools, results: Sequence[str]) -> tuple[Reply, list[str]]:
    repaired = repair_reply({"content": reply.text}, tools, cut_off=reply.cut_off, results=results)
    calls = tuple({"function": {"name": each.name, "arguments": json.dumps(each.arguments)}} for each in repaired.calls)
    return replace(reply, text=_NO_CALLS.sub("", repaired.text).strip(), calls=calls), repaired.refusals
