"""Tells a client's own prompts, for a title, tags and the like, from its user's messages.

Such a prompt is about a conversation, which it quotes or points to, and dictates the form of its reply. Neither sign
is enough alone: a user may paste a chat into an order, or ask for the title of a record.
"""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from sponda.lang import LANGUAGES, fold, load
from sponda.models.protocol import Message
from sponda.schema import Json
from sponda.server.clients.transcript import Quoting, pattern, quoting
from sponda.server.clients.wrapping import unwrapped
from sponda.server.protocol import ChatRequest

_READ = 12_000  # characters, at each end of a prompt
_OBJECT = re.compile(r'\{\s*"([\w -]{1,40})"\s*:\s*(\[?)')
_MOST_EXAMPLES = 1000
_OPENING = 300  # a system prompt that is only about a title says so at once


@dataclass(frozen=True)
class Task:
    """`shape` is an example of the JSON that the client will parse. Without one it wants `kind` as text, if known."""

    said: tuple[Message, ...]
    instructions: str
    kind: str = ""
    shape: Json = field(default_factory=dict)


def housekeeping_in(request: ChatRequest) -> Task | None:
    *earlier, last = request.messages
    prompt, wanted = _ends(last.content), _example_of(request.terms.schema)
    quoted = quoting(prompt)
    outside = quoted.instructions if quoted.fenced else last.content
    if last.role not in ("user", "system") or unwrapped(outside).had_documents:
        return None
    talk = tuple(each for each in earlier if each.role in ("user", "assistant"))
    # Only in a request with no history can the system prompt be the task's own.
    system = "" if talk else _ends("\n".join(each.content for each in earlier if each.role == "system"))
    if quoted.said and (quoted.fenced or not talk):
        own, standing = (
            Task(quoted.said, rules, _kind(rules), wanted or _example_in(rules))
            for rules in (quoted.instructions, system)
        )
        if _is_meant(own, quoted):
            return own
        # An operator's system prompt comes with every question, and may speak of emoji or JSON too.
        if _is_meant(standing, quoted) and (_asks(system) or _wants_calls(standing)):
            return None if _says("also_answers", system) else standing
    if _is_about_this_chat(prompt):
        return Task(talk or quoted.said or _below(prompt), prompt, _kind(prompt), wanted or _example_in(prompt))
    if _is_only_for_titles(system):
        return Task(quoted.said or (Message("user", prompt),), system, "title", wanted or _example_in(system))
    return None


def kind_of_key(key: str) -> str:
    """The kind of value that a key of a client's JSON stands for, or nothing."""
    word = re.sub(r"[^a-z]", "", fold(key))
    kinds = (kind for lang in LANGUAGES for kind, keys in load(lang, "housekeeping")["keys"].items() if word in keys)
    return next(kinds, "")


def _is_meant(task: Task, quoted: Quoting) -> bool:
    """The less surely a conversation is quoted, the more plainly the instructions must ask."""
    rules, known = task.instructions, bool(task.shape) and _is_known(task.shape)
    dictates = _says("only", rules) or _says("framing", rules)
    if not (quoted.fenced or quoted.has_both_sides):
        return _wants_calls(task) or (dictates and (known or task.kind == "emoji" or _asks(rules)))
    if dictates and quoted.closed and quoted.said[-1].role == "assistant":
        return True  # no question of the user's is left to answer
    # A client may also put the history in front of its user's question.
    by_a_program = (quoted.fenced or dictates) and "?" not in rules
    return known or _asks(rules) or bool(task.kind and dictates) or bool((task.kind or task.shape) and by_a_program)


def _wants_calls(task: Task) -> bool:
    """Or searches: what the client would run before it sends the question itself."""
    return set(map(kind_of_key, task.shape)) == {"calls"}


def _asks(rules: str) -> bool:
    return _says("asks_title", rules) or _says("asks_other", rules)


def _is_about_this_chat(prompt: str) -> bool:
    """A summary or tags may be wanted of a record that is a conversation, so those must dictate their form too."""
    opening = prompt.lstrip()[:_OPENING]
    if not (_says("this_chat", opening) and _kind(prompt)):
        return False
    return _says("asks_title", opening) or (_says("asks_other", opening) and _limits(prompt, "format"))


def _is_only_for_titles(system: str) -> bool:
    opening = system.lstrip()[:_OPENING]
    asks = _says("asks_title", opening) and _says("any_chat", opening)
    return asks and _limits(system) and not _says("also_answers", system)


def _limits(text: str, *other_ways: str) -> bool:
    return any(_says(name, text) for name in ("only", "limit", *other_ways))


def _says(name: str, text: str) -> bool:
    return bool(re.search(rf"(?<!\w){pattern(name)}(?!\w)", fold(text), re.MULTILINE))


def _kind(instructions: str) -> str:
    """The first that is named, since the rules for one kind mention others. To sum up in a title is a title."""
    if _says("asks_title", instructions):
        return "title"
    text = fold(instructions)
    found = {kind: re.search(rf"\b{pattern(kind)}\b", text) for kind in ("title", "tags", "follow_ups", "emoji")}
    named = min(((each.start(), kind) for kind, each in found.items() if each), default=(0, ""))[1]
    return named or ("summary" if _says("summary", instructions) else "")


def _example_in(instructions: str) -> Json:
    """The JSON object that the instructions show. Of several, such as a list of tools, the last with known keys."""
    examples = list(_objects(instructions)) if _says("format", instructions) else []
    return next(filter(_is_known, reversed(examples)), examples[-1] if examples else {})


def _objects(text: str) -> Iterator[Json]:
    at = 0
    for _ in range(_MOST_EXAMPLES):
        if not (start := _OBJECT.search(text, at)):
            return
        try:
            found, at = json.JSONDecoder().raw_decode(text, start.start())
        except (ValueError, RecursionError):
            # An example may trail off in dots, or hold a placeholder.
            found, at = {start[1]: [] if start[2] else ""}, start.end()
        yield found


def _example_of(schema: Mapping[str, Any] | None) -> Json:
    properties = (schema or {}).get("properties") or {}
    return {
        name: [] if isinstance(each, dict) and each.get("type") == "array" else "" for name, each in properties.items()
    }


def _is_known(shape: Json) -> bool:
    return all(map(kind_of_key, shape))


def _below(prompt: str) -> tuple[Message, ...]:
    """What a prompt quotes with no speakers: its first fenced block, or else what follows its last colon."""
    quote = prompt.split("```")[1] if prompt.count("```") > 1 else prompt.rpartition(":")[2] if ":" in prompt else ""
    return (Message("user", quote.strip("\"' \n")),)


def _ends(text: str) -> str:
    return text if len(text) <= 2 * _READ else f"{text[:_READ]}\n{text[-_READ:]}"
