"""The two states of an on/off series, where an API writes them as words."""

from functools import lru_cache
from typing import Any

from sponda.lang.words import spaced, split, word_class
from sponda.tools.tool import Tool


@lru_cache(maxsize=1024)
def state_of(text: str) -> int | None:
    """1 for `RUNNING` or `in_service`, 0 for `STOPPED` or `out_of_service`."""
    words = {word.text for word in split(spaced(text))}
    if words & word_class("switched_off"):
        return 0
    return int(not words & word_class("negations")) if words & word_class("switched_on") else None


def tells_states(tool: Tool, fields: int) -> bool:
    """As declared, or where a period's rows hold one field beside their time, and the summary names both states."""
    if "on_off" in tool.settings.shapes:
        return True
    named = {state_of(word.text) for word in split(tool.summary)} if fields == 2 else set()
    return {0, 1} <= named and bool(tool.period) and not tool.settings.noun and not tool.settings.shapes


def switched(values: list[Any]) -> list[Any]:
    """The column as 1 and 0, if it holds nothing but states, and no two words for one."""
    if not all(value is None or isinstance(value, str) for value in values):
        return values
    states = {value: state_of(value) for value in set(values) - {None}}
    clear = None not in states.values() and len(set(states.values())) == len(states)
    return list(map(states.get, values)) if clear else values
