"""Getting the next calls from the model. Each level is tried only when the one before fails."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from sponda.guards import Block
from sponda.guards.limit import MOST_BLOCKS
from sponda.models.protocol import Reply
from sponda.results.content import label_of
from sponda.schema import Json
from sponda.tools.tool import Call, Tool
from sponda.turn.calls import Checked, check_call
from sponda.turn.speaking.prompts import ANSWER, call_request, native_request, offered, open_parameters
from sponda.turn.speaking.speaker import ModelFailure, Speaker
from sponda.turn.state import Turn

_MOST_STEPS = 100  # ends the loop even with the limit guard off

LEVELS = {
    "native": "1, the server's native call",
    "text": "2, a call written in the text",
    "syntax": "3, syntax mended",
    "values": "4, values coerced",
    "again": "5, asked again under the schema",
    "stop": "6, no call could be had",
}


async def next_calls(turn: Turn, speaker: Speaker, instructions: str) -> list[Call]:
    """Empty when the model has called enough, or cannot write a call. Then `turn` may have ended with a question."""
    prompt = native_request if (await speaker.capabilities()).tools else call_request
    reply = await speaker.complete(partial(prompt, turn, instructions))
    calls, complaint = _calls_in(turn, reply, constrained=prompt is call_request)
    if complaint:
        turn.trace.note("level", f"{LEVELS['again']}: {complaint}")
        reply = await speaker.complete(partial(call_request, turn, instructions, complaint=complaint))
        calls, complaint = _calls_in(turn, reply, constrained=True)
    if complaint:
        turn.trace.note("level", f"{LEVELS['stop']}: {complaint}")
        for draft in turn.course.pending[:1]:
            if required := open_parameters(turn, turn.setup.toolkit.tools[draft.call.name])["required"]:
                turn.ask_value(label_of(turn.setup.toolkit, required[0], turn.voice))
    return calls


async def passing_calls(turn: Turn, speaker: Speaker, instructions: str, *, together: bool) -> list[Checked]:
    """The model's next calls that pass the guards. It is told of those that do not, and may try again."""
    turn.take("loop")
    record, certain = turn.record, turn.course.certain
    while record.blocks < MOST_BLOCKS and len(record.exchanges) < _MOST_STEPS:
        if turn.end.text or (certain and not turn.course.pending):
            break
        written = record.waiting or await next_calls(turn, speaker, instructions)
        calls, record.waiting = (written, []) if together else (written[:1], written[1:])
        checks = [(call, check_call(turn, call)) for call in calls]
        passed = [
            replace(each, written=call if certain else None) for call, each in checks if isinstance(each, Checked)
        ]
        if passed or not (calls and (turn.course.pending or record.waiting)):
            return [] if turn.end.text else passed
        record.exchanges += [(call, each.reason) for call, each in checks if isinstance(each, Block)]
    return []


async def forced_call(turn: Turn, speaker: Speaker, instructions: str, name: str | None) -> Call:
    """For a client that insists on a call where Sponda would ask or answer. It is held to the schema alone."""
    names = (name,) if name else turn.course.route.tools or turn.course.route.ranking[:1]
    turn.course = turn.course.confined("client", names)
    reply = await speaker.complete(partial(call_request, turn, instructions))
    calls, complaint = _calls_in(turn, reply, constrained=True)
    if not calls or calls[0].name not in names:
        raise ModelFailure(f"The model wrote no call to {' or '.join(names)}. {complaint}".strip())
    return calls[0]


def _calls_in(turn: Turn, reply: Reply, *, constrained: bool) -> tuple[list[Call], str]:
    """The calls, or what to tell the model was wrong."""
    if constrained and (call := _as_asked(reply)):
        done = call.name == ANSWER and ANSWER not in turn.course.route.tools
        return [] if done else [call], ""
    message = {"role": "assistant", "content": reply.text, "tool_calls": list(reply.calls)}
    calls, refusals = _mended(turn, message, reply.cut_off)
    if calls or not (refusals or (turn.course.pending and not turn.course.doubtful)):
        return calls, ""
    return [], " ".join(refusals) or "The reply held no call."


def _mended(turn: Turn, message: Mapping[str, Any], cut_off: bool) -> tuple[list[Call], Sequence[str]]:
    """The calls in an OpenAI-format message, and the refusals. The trace names the level that each call needed."""
    from sponda.models.repair import repair_reply

    tools, results = [_lenient(turn, tool) for tool in offered(turn)], [content for _, content in turn.record.exchanges]
    repaired = repair_reply(message, tools, cut_off=cut_off, results=results)
    for call, level in zip(repaired.calls, repaired.levels, strict=True):
        turn.trace.note("level", f"{LEVELS[level]}: {call.name}")
    return list(repaired.calls), repaired.refusals


def _as_asked(reply: Reply) -> Call | None:
    try:
        written = json.loads(reply.text)
        return None if reply.cut_off else Call(str(written["name"]), dict(written["arguments"]))
    except (ValueError, KeyError, TypeError, RecursionError):
        return None


def _lenient(turn: Turn, tool: Tool) -> Json:
    """The guards know the user's period, the synonyms and the catalogues, so those values are left to them."""
    still_open = open_parameters(turn, tool)
    guarded = {*tool.enums, *turn.setup.toolkit.validators, *filter(turn.setup.toolkit.catalogue_of, tool.properties)}
    free = still_open["properties"].keys() - guarded
    properties = {name: schema if name in free else {} for name, schema in tool.properties.items()}
    parameters = {"type": "object", "properties": properties, "required": still_open["required"]}
    return {"type": "function", "function": {"name": tool.name, "parameters": parameters}}
