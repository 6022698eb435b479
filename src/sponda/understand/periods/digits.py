"""What a token made of digits can be: a count, a day, a year, a time or a whole date."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from sponda.understand.periods.lexicon import Role
from sponda.understand.periods.units import Unit

_LONGEST = 40


class Digits(NamedTuple):
    """A numeric date: the (day, month) pairs that it can stand for, and its year as written."""

    readings: tuple[tuple[int, int], ...]
    year: int | None = None


def number_roles(value: int) -> Iterator[Role]:
    """The roles of a whole number, in digits or in words."""
    yield "COUNT", value
    yield "NUMBER", value
    if 1900 <= value < 2100:
        yield "YEAR", value
    # With no word to say so, this may as well be a code or a quantity, so it is reported and not read.
    if 2015 <= value < 2040:
        yield "DOUBTFUL_YEAR", None


def digit_roles(token: str, date_order: str) -> Iterator[Role]:
    """The roles of `token`. Those named `BARE_` need a word beside them to count as a date or a time."""
    if len(token) > _LONGEST:
        return
    if token.isdecimal():
        # Leading zeros beyond two digits belong to codes.
        if len(token) < 3 or token[0] != "0":
            yield from number_roles(int(token))
        yield from _compact_roles(token)
        return
    if "t" in token:
        try:
            yield "TIMESTAMP", datetime.fromisoformat(token.upper())
        except ValueError:
            yield "VAGUE", None
        return
    marks, parts = set(re.findall(r"\D", token)), re.split(r"\D", token)
    if len(marks) > 1:
        return
    mark, values, shape = marks.pop(), [int(part) for part in parts], [len(part) for part in parts]
    if mark in ".," and len(parts) == 2 and shape[1] < 3:
        with suppress(ValueError):
            yield "COUNT", float(".".join(parts))
    if mark in ":." and shape[0] < 3 and shape[1:] in ([2], [2, 2]):
        yield "TIME" if mark == ":" else "BARE_TIME", tuple(values)
    if mark in "/-.":
        yield from _date_roles(mark, values, shape, date_order)


def _compact_roles(token: str) -> Iterator[Role]:
    """Times and dates with no separator, such as 0630 and 20260310."""
    if time := re.fullmatch(r"([01]\d|2[0-4])(00|15|30|45)", token):
        yield "COMPACT_TIME", int(time[1]) * Unit.HOUR + int(time[2]) * Unit.MINUTE
    if date := re.fullmatch(r"(20\d\d)(0[1-9]|1[0-2])([0-3]\d)", token):
        yield "BARE_DIGITS", Digits(((int(date[3]), int(date[2])),), int(date[1]))


def _date_roles(mark: str, values: list[int], shape: list[int], date_order: str) -> Iterator[Role]:
    if len(values) == 3 and shape[0] == 4 and max(shape[1:]) < 3:
        if mark != "." or 1900 <= values[0] < 2100:
            yield "DIGITS", Digits(((values[2], values[1]),), values[0])
    elif len(values) == 3 and max(shape[:2]) < 3 and shape[2] in (2, 4):
        readings = day_and_month(values[0], values[1], date_order)
        if shape[2] == 4 or mark == "/" or (readings and (mark == "-" or shape == [2, 2, 2])):
            yield "DIGITS", Digits(readings, values[2])
    elif len(values) == 2 and max(shape) == 4:
        month, year = sorted(values)
        if mark != "." and 1 <= month <= 12 and 1900 <= year < 2100:
            yield "MONTH_AND_YEAR", (month, year)
    elif len(values) == 2 and max(shape) < 3 and (readings := day_and_month(values[0], values[1], date_order)):
        yield "DIGITS" if mark == "/" and max(shape) == 2 else "BARE_DIGITS", Digits(readings)


def day_and_month(first: int, second: int, date_order: str) -> tuple[tuple[int, int], ...]:
    """The possible readings of two numbers, or only the usual one where the language has a usual order."""
    pairs = [(second, first), (first, second)] if date_order == "month" else [(first, second), (second, first)]
    possible = tuple(dict.fromkeys((day, month) for day, month in pairs if 1 <= day <= 31 and 1 <= month <= 12))
    return possible if date_order == "either" else possible[:1]
