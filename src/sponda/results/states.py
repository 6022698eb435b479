"""The two states of an on/off series, where an API writes them as words."""

from functools import lru_cache
from typing import Any

from sponda.lang.words import spaced, split, word_class


@lru_cache(maxsize=1024)
def state_of(text: str) -> int | None:
    """1 for `RUNNING` or `in_service`, 0 for `STOPPED` or `out_of_service`."""
    words = {word.text for word in split(spaced(text))}
    if words & word_class("switched_off"):
        return 0
    return int(not words & word_class("negations")) if words & word_class("switched_on") else None


def switched(values: list[Any]) -> list[Any]:
    """The column as 1 and 0, if it holds nothing but states, and no two words for one."""
    if not all(value is None or isinstance(value, str) for value in values):
        return values
    states = {value: state_of(value) for value in set(values) - {None}}
    clear = None not in states.values() and len(set(states.values())) == len(states)
    return list(map(states.get, values)) if clear else values
