"""What a set of values has in common."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import cache
from itertools import product
from typing import Any

from sponda.explore.words import has
from sponda.lang import LANGUAGES, load
from sponda.results.clean import MISSING
from sponda.tools import moments

ISO_DAY, ISO_MOMENT, SECONDS, MILLISECONDS = "%Y-%m-%d", "%Y-%m-%dT%H:%M:%S", "%s", "%s000"
DAYS = (
    ISO_DAY,
    "%d/%m/%Y",
    "%m/%d/%Y",
    "%d-%m-%Y",
    "%d.%m.%Y",
    "%Y/%m/%d",
    "%Y%m%d",
    "%m-%d-%Y",
    "%d %b %Y",
    "%d-%b-%Y",
)
_CLOCKS = ("", "T%H:%M:%S", " %H:%M:%S", " %H:%M", "T%H:%M", "T%H:%M:%SZ", "%H%M%S", "%H%M", "T%H%M%S", " %I:%M %p")
FORMATS = (*(day + clock for day, clock in product(DAYS, _CLOCKS)), "%d/%m/%y", "%m/%d/%y", "%Y-%m", "%m/%Y")
ISO = "ISO 8601"

_NUMBER = re.compile(r"[-+]?\d+(?:[.,]\d+)*")
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:.*)?")
_RUN = re.compile(r"[A-Za-z]+|\d+|.")
_EPOCHS = range(946_684_800, 4_102_444_800)  # the years 2000 to 2099
_YEARS = range(100, 9900)  # those that leave room for counting days on either side
_ENOUGH = 200  # values that settle a format


def present(values: Iterable[Any]) -> list[Any]:
    scalars = (value for value in values if isinstance(value, str | int | float) and not isinstance(value, bool))
    return [
        value for value in scalars if str(value).strip().lower() not in MISSING and not moments.is_placeholder(value)
    ]


def is_number(value: Any) -> bool:
    return not isinstance(value, str) or bool(_NUMBER.fullmatch(value.strip()))


def is_opaque(value: Any) -> bool:
    """Whether a value looks like a code and not like a word."""
    text = str(value)
    return " " not in text and (text.isupper() or any(map(str.isdigit, text)))


def read_moment(value: Any, form: str) -> datetime | None:
    """The local time that a value gives, if it is no placeholder. `ISO` keeps the hour as written, with no zone."""
    text = str(value).strip()
    try:
        if form == ISO:
            written = _ISO.fullmatch(text) and not moments.is_placeholder(text) and moments.read_iso(text)
            return written.replace(tzinfo=None) if written and written.year in _YEARS else None
        if form in (SECONDS, MILLISECONDS):
            seconds = int(text) // (1 if form == SECONDS else 1000)
            return datetime.fromtimestamp(seconds) if seconds in _EPOCHS else None
        moment = moments.on_clock(moments.read_moment(text, form), datetime.min)
    except (ValueError, OverflowError):
        return None
    # With no separators, `strptime` reads dates into almost any digits.
    plausible = 1900 < moment.year < 2100 and (not text.isdigit() or moment.strftime(form) == text)
    return moment if plausible and not moments.is_placeholder(text, form) else None


def formats_of(name: str, values: Sequence[Any]) -> list[str]:
    """The date formats that fit every value, likeliest first."""
    some = [value for value in dict.fromkeys(values) if not moments.is_placeholder(value, SECONDS)]
    some = some[:: len(some) // _ENOUGH + 1]
    if not some or not re.search(r"\d{4}|\d/\d", str(some[0])) or (is_number(some[0]) and has(name, "identifiers")):
        return []
    epochs = () if has(name, "not_quantities", "amounts") else (SECONDS, MILLISECONDS)
    return [form for form in (ISO, *FORMATS, *epochs) if _fit(some, form)]


def _fit(values: Sequence[Any], form: str) -> bool:
    each_fits = all(read_moment(value, form) or moments.is_placeholder(value, form) for value in values)
    return each_fits and any(read_moment(value, form) for value in values)


@cache
def _date_letters() -> dict[str, str]:
    tables = (load(lang, "api_words")["date_letters"] for lang in LANGUAGES)
    return dict(sorted((pair for table in tables for pair in table.items()), key=lambda pair: -len(pair[0])))


def format_named(text: str) -> str | None:
    """The format that a text spells out, such as `DD/MM/YYYY HH:mm`."""
    letters = "|".join(_date_letters())
    day = rf"(?:{letters})(?:[-/.]?(?:{letters})){{1,2}}"
    found = re.search(rf"\b({day})(?:('?[T ]?'?)(HH(?:[:.]?(?:MM|MI|SS)){{0,2}})(Z?))?(?![a-z])", text, re.IGNORECASE)
    if not found:
        return None
    form = re.sub(letters, lambda each: _date_letters()[each[0]], found[1].upper())
    if found[3]:
        clock = re.sub("HH|MM|MI|SS", lambda each: f"%{each[0][0]}", found[3].upper())
        form += found[2].replace("'", "") + clock + found[4]
    return form if "%y" in form.lower() else None


def shape_of(code: Any) -> str:
    return re.sub(r"\d+", "0", str(code))


def pattern_of(codes: Iterable[Any]) -> str | None:
    """A regular expression for codes that are all built alike, and are more than a number or a word."""
    split = [_RUN.findall(str(code)) for code in dict.fromkeys(codes)]
    if len(split) < 3 or len({len(runs) for runs in split}) > 1 or len(split[0]) < 2:
        return None
    pieces = [_piece(set(runs), first=not at) for at, runs in enumerate(zip(*split, strict=True))]
    return f"^{''.join(pieces)}$" if all(pieces) and any(r"\d" in piece for piece in pieces) else None


def _piece(runs: set[str], *, first: bool) -> str:
    lengths, text = {len(run) for run in runs}, "".join(runs)
    count = f"{{{min(lengths)}}}" if len(lengths) == 1 and min(lengths) > 2 else "+"
    if text.isdigit():
        return rf"\d{count}"
    if text.isalpha() and not (first and len(runs) == 1):
        return f"[{'A-Z' if text.isupper() else 'A-Za-z'}]+"
    return re.escape(text).replace(r"\-", "-") if len(runs) == 1 and text != " " else ""
