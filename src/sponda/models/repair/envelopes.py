"""Telling JSON that holds calls from JSON that is only data."""

import re
from typing import Any

from sponda.models.repair.attempt import Attempt, Level
from sponda.models.repair.offered import Offered
from sponda.schema import Json

NAME_KEYS = ("tool_name", "function_name", "recipient_name", "tool", "function", "name", "action")
ARGUMENT_KEYS = (
    *("arguments", "parameters", "args", "params", "input", "kwargs"),
    *("action_input", "tool_input", "tool_args", "function_args"),
)
_OUTER_KEYS = ("tool_calls", "tool_call", "function_call", "functionCall", "function", "tool_uses", "tool", "calls")
_INCIDENTAL = {"type", "id", "index", "call_id", "tool_call_id", "thought", "reasoning"}


def unpack(value: Any, offered: Offered, marked: bool, level: Level) -> list[Attempt]:
    """The calls in `value`. `marked` says that a call tag came before it, so that less proof is needed."""
    if isinstance(value, list):
        found = [unpack(each, offered, marked, level) for each in value]
        return [attempt for each in found for attempt in each] if marked or all(found) else []
    if not isinstance(value, dict):
        return []
    if key := next((key for key in NAME_KEYS if isinstance(value.get(key), str)), None):
        rest = {other: each for other, each in value.items() if other != key}
        return _named(value[key], rest, offered, marked, level)
    if key := next((key for key in _OUTER_KEYS if isinstance(value.get(key), dict | list)), None):
        beside = {other: value[other] for other in ARGUMENT_KEYS if other in value}
        return unpack(beside | value[key] if isinstance(value[key], dict) else value[key], offered, marked, level)
    if len(value) == 1:
        [(name, arguments)] = value.items()
        if (
            name in offered.schemas
            and isinstance(arguments, dict)
            and arguments.keys() <= offered.parameters(name).keys()
        ):
            return [Attempt(name, arguments, "syntax")]
    return []


def _named(name: str, rest: Json, offered: Offered, marked: bool, level: Level) -> list[Attempt]:
    declared = offered.parameters(name)
    rest = {key: each for key, each in rest.items() if key in declared or key not in _INCIDENTAL}
    key = next(
        (key for key in ARGUMENT_KEYS if key in rest and (key not in declared or isinstance(rest[key], dict))), None
    )
    if key is None:
        fits = name in offered.schemas and rest.keys() <= declared.keys()
        return [Attempt(name, rest, "syntax" if rest else level)] if marked or fits else []
    arguments = rest.pop(key)
    if "type" in rest and rest["type"] == "function":
        del rest["type"]
    if "description" in rest and isinstance(arguments, dict) and "properties" in arguments:
        return []
    if rest and rest.keys() <= declared.keys() and isinstance(arguments, dict):
        return [Attempt(name, rest | arguments, "syntax")]
    plausible = offered.find(name) or (re.fullmatch(r"[\w.-]+", name) and (key == "arguments" or "_" in name))
    return [Attempt(name, arguments, level)] if marked or (plausible and not rest) else []
