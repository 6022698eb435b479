"""A cell as SQLite holds it, so that comparing means what a person means."""

import math
import re
import unicodedata
from contextlib import suppress
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any

from sponda.period import instant
from sponda.query.table import Kind


class TwoWayNumber(str):
    """`1,234`, where nothing shows which mark is the decimal one. It can be shown, but not computed on."""


class TwoWayDate(str):
    """`03/04/2026`, where nothing shows whether the day or the month comes first."""


def stored(value: Any, kind: Kind | None = None) -> Any:
    """Text is case-folded, and times are seconds. What does not fit a column of numbers is empty."""
    if value is None or value == ():
        return None
    if isinstance(value, datetime):
        return instant(value)
    if isinstance(value, timedelta):
        return value.total_seconds()
    if kind in ("number", "time", "length"):
        return as_number(value)
    if isinstance(value, int | float) and kind != "text":
        return as_number(value)
    return folded(value)


def folded(value: Any) -> str:
    text = str(value).strip()
    return (
        text.lower()
        if text.isascii()
        else unicodedata.normalize("NFC", text.casefold()).encode(errors="replace").decode()
    )


@lru_cache(maxsize=64)
def word_pattern(phrase: str) -> re.Pattern[str]:
    """The phrase as whole words. It comes first in the pattern, so that the search for it is a quick one."""
    text = re.escape(phrase)
    return re.compile(rf"{text}(?<![^\W_]{text})(?![^\W_])")


def says(text: str | None, phrase: str) -> bool:
    return text is not None and phrase in text and bool(word_pattern(phrase).search(text))


def as_number(value: Any) -> float | None:
    if isinstance(value, str):
        with suppress(ValueError):
            return as_number(int(value) if value.strip().lstrip("-").isdecimal() else float(value))
    if isinstance(value, int):
        return int(value)
    return value if isinstance(value, float) and math.isfinite(value) else None


def cut_to(moment: Any, grain: str) -> datetime | None:
    """The start of the hour, day, week, month, quarter or year that holds `moment`."""
    if not isinstance(moment, datetime):
        return None
    hour = moment.replace(minute=0, second=0, microsecond=0)
    day = hour.replace(hour=0)
    if grain == "week":
        return day - timedelta(days=min(day.weekday(), day.toordinal() - 1))
    if grain in ("hour", "day"):
        return hour if grain == "hour" else day
    months = {"month": 1, "quarter": 3, "year": 12}[grain]
    return day.replace(month=day.month - (day.month - 1) % months, day=1)
