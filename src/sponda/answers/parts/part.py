"""An answer's read-back in parts. Two answers with the same parts ran the same query, so an edit can be checked."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from math import prod
from typing import Any, Literal

from sponda.lang.voice import Voice
from sponda.period import Period
from sponda.query.query import Test, mapped

Kind = Literal["subject", "measure", "field", "name", "condition", "period", "group", "limit", "order", "top"]
Typed = Literal["", "number", "period", "text"]
TITLE = "title"  # the slot of a field that names a row, which an answer may add by itself
MOST_OPTIONS = 200
BLANK = "\u2026"  # in a `form`, the place of what the user types


@dataclass(frozen=True)
class Option:
    """Something else that a part may be."""

    text: str
    value: str
    said: str


@dataclass(frozen=True)
class Part:
    """`slot` is what the part is about and `value` how it is set, in no language. `said` asks for it in a question.

    A part takes one of its `options` or, if it is `typed`, a value of that kind in the blank of its `form`.
    """

    kind: Kind
    text: str
    slot: str
    value: str
    said: str
    removable: bool = False
    options: tuple[Option, ...] = ()
    typed: Typed = ""
    form: str = ""


def mark(value: object) -> str:
    """A short name for a piece of a query, the same in every process."""

    def plain(part: Any) -> Any:
        simple = isinstance(part, Test) and isinstance(part.value, tuple | int | float | str | datetime)
        return replace(part, value=setting(part.value)) if simple else part

    return hashlib.sha256(repr(mapped(value, plain)).encode(errors="replace")).hexdigest()[:12]


def setting(value: object) -> str:
    """A constant as it is compared: whatever its case, and to the minute, as it is read back."""
    match value:
        case tuple():
            return "|".join(sorted(set(map(setting, value))))
        case Period():
            return setting((value.start, value.end))
        case datetime():
            return f"{value:%Y-%m-%dT%H:%M}"
        case float() if value.is_integer():
            return str(int(value))
    return str(value).casefold()


def phrase(voice: Voice, key: str, **values: object) -> str:
    return " ".join(voice.messages["asking"][key].format(**values).split())


def period_said(voice: Voice, period: Period) -> str:
    """By its dates, which mean the same tomorrow."""
    first, _, last = voice.period(period).partition(" – ")
    if any((each.hour, each.minute) != (0, 0) for each in (period.start, period.end)):
        first, last = (f"{voice.day(each)} {each:%H:%M}" for each in (period.start, period.end))
    return phrase(voice, "from_to", first=first, last=last) if last else phrase(voice, "on_day", day=first)


def period_part(voice: Voice, period: Period, *, removable: bool) -> Part:
    said = period_said(voice, period)
    return Part("period", voice.period(period), "period", setting(period), said, removable, (), "period", BLANK)


def others(part: Part, options: Iterable[Option]) -> Part:
    found = {each.value: each for each in options if each.value != part.value}
    return replace(part, options=tuple(found.values())) if len(found) <= MOST_OPTIONS else part


def together(sides: Sequence[Sequence[Part]]) -> list[Part]:
    """The parts of several results, if those are every combination of them. One side of a comparison can go."""
    found = {(each.slot, each.value): each for side in sides for each in side}
    shared = set(found).intersection(*({(each.slot, each.value) for each in side} for side in sides))
    varying = [slot for slot, value in found if (slot, value) not in shared]
    counts = [varying.count(slot) for slot in set(varying)]
    if prod(counts) != len(sides) or 1 in counts or {"subject", "topic"} & set(varying):
        return []
    slots = list(dict.fromkeys(slot for slot, _ in found))
    return [
        replace(
            each,
            removable=each.removable or each.slot in varying,
            options=tuple(one for one in each.options if (each.slot, one.value) not in found),
        )
        for each in sorted(found.values(), key=lambda each: slots.index(each.slot))
    ]
