"""From a reply to the calls that may run."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from sponda.errors import SpondaError
from sponda.models.repair.arguments import fit
from sponda.models.repair.attempt import CUT_OFF, UNREADABLE, Attempt, Level, Unmendable, highest
from sponda.models.repair.echoes import written_in
from sponda.models.repair.mentions import separate
from sponda.models.repair.offered import Offered
from sponda.models.repair.scanning import scan
from sponda.schema.validation import MAX_LISTED
from sponda.tools.tool import Call

MAX_CHARACTERS = 200_000
MAX_CALLS = 64


@dataclass(frozen=True)
class Repaired:
    """`levels` has an entry for each of `calls`; `refusals`, a message to the model for each call beyond mending."""

    calls: list[Call] = field(default_factory=list)
    text: str = ""
    refusals: list[str] = field(default_factory=list)
    levels: list[Level] = field(default_factory=list)


def repair_reply(
    message: Mapping[str, Any],
    tools: Sequence[Mapping[str, Any]],
    *,
    cut_off: bool = False,
    results: Iterable[str] = (),
) -> Repaired:
    """The calls in an assistant `message` that fit `tools`, both in OpenAI's format, and its text without them.

    `cut_off` says that the reply hit the token limit. A call written in one of the earlier `results` is dropped.
    """
    if not isinstance(message, Mapping):
        raise SpondaError(f"The message is a {type(message).__name__}. Pass a dict with `content` or `tool_calls`.")
    offered = Offered(tools or ())
    cut_off = cut_off or "length" in (message.get("finish_reason"), message.get("done_reason"))
    if isinstance(message.get("message"), Mapping):
        message = message["message"]
    content, native = _content(message.get("content")), _native(message)
    if len(content) + sum(len(each.arguments) for each in native if isinstance(each.arguments, str)) > MAX_CHARACTERS:
        return Repaired(refusals=[f"The reply is longer than {MAX_CHARACTERS} characters. Send a shorter one."])
    if cut_off and native:
        # Servers close the brackets of a call that they had to stop, so looking whole proves nothing.
        native[-1] = replace(native[-1], fault=CUT_OFF)
    written, text = separate(scan(content, offered))
    repaired = _mend_all(native, offered)
    if not repaired.calls and written:
        second = _mend_all(written, offered)
        repaired = second if second.calls or not native else repaired
    echoed = _echoed(repaired.calls, [results] if isinstance(results, str) else results, offered)
    kept = [index for index, call in enumerate(repaired.calls) if _identity(call) not in echoed]
    return Repaired([repaired.calls[i] for i in kept], text, repaired.refusals, [repaired.levels[i] for i in kept])


def _content(content: Any) -> str:
    if not isinstance(content, list):
        return content if isinstance(content, str) else ""
    parts = [{"text": part} if isinstance(part, str) else part for part in content]
    texts = [
        part.get("text")
        for part in parts
        if isinstance(part, Mapping) and part.get("type", "text") in ("text", "output_text")
    ]
    return "".join(text for text in texts if isinstance(text, str))


def _native(message: Mapping[str, Any]) -> list[Attempt]:
    entries = message.get("tool_calls") or message.get("function_call") or []
    attempts = []
    for entry in entries if isinstance(entries, list | tuple) else [entries]:
        function = entry.get("function", entry) if isinstance(entry, Mapping) else None
        if isinstance(function, Mapping) and isinstance(function.get("name"), str):
            arguments = next((function[key] for key in ("arguments", "parameters", "args") if key in function), None)
            attempts.append(Attempt(function["name"], arguments, "native"))
        else:
            attempts.append(Attempt(fault=UNREADABLE))
    return attempts


def _mend_all(attempts: list[Attempt], offered: Offered) -> Repaired:
    mended: dict[str, tuple[Call, Level]] = {}
    refusals: dict[str, None] = {}
    for attempt in attempts:
        try:
            call, level = _mend(attempt, offered)
            mended.setdefault(_identity(call), (call, level))
        except Unmendable as fault:
            refusals[f"{attempt.name[:80]}: {fault}" if attempt.name else str(fault)] = None
        if len(mended) + len(refusals) > MAX_CALLS:
            return Repaired(refusals=[f"The reply has more than {MAX_CALLS} calls. Send fewer."])
    return Repaired([call for call, _ in mended.values()], "", list(refusals), [level for _, level in mended.values()])


def _mend(attempt: Attempt, offered: Offered) -> tuple[Call, Level]:
    if attempt.fault:
        raise Unmendable(attempt.fault)
    if (name := offered.find(attempt.name)) is None:
        names = ", ".join(list(offered.schemas)[:MAX_LISTED])
        raise Unmendable(f"No such tool. Use one of: {names}." if names else "No tool is available. Answer in words.")
    if "(" in attempt.name.replace("()", "") and name != attempt.name:
        raise Unmendable(UNREADABLE)
    arguments, level = fit(attempt, name, offered)
    plain = attempt.name == name or (attempt.level == "text" and attempt.name == f"functions.{name}")
    return Call(name, arguments), level if plain else highest(level, "syntax")


def _echoed(calls: list[Call], results: Iterable[str], offered: Offered) -> set[str]:
    names = {call.name for call in calls}
    echoed: set[str] = set()
    for result in results if calls else ():
        for attempt in written_in(result, offered):
            if offered.find(attempt.name) in names:
                echoed.update(map(_identity, _mend_all([attempt], offered).calls))
    return echoed


def _identity(call: Call) -> str:
    return json.dumps([call.name, call.arguments], sort_keys=True)
