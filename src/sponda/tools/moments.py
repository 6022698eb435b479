"""Dates as an API writes them.

Beside `strftime`'s forms, `%s` is Unix seconds, `%s000` milliseconds, and `%:z` an offset with a colon. A time that
ends in the letter `Z` is in UTC. A moment with no zone is the machine's local time.
"""

import re
from datetime import UTC, datetime

RFC_3339 = "%Y-%m-%dT%H:%M:%S%:z"

_TICKS_A_SECOND = {"%s": 1, "%s000": 1000, "%s000000": 10**6, "%s000000000": 10**9}
_IN_UTC = re.compile(r"%[HT].*(?<!%)Z$")
_BEYOND_MICROSECONDS = re.compile(r"(?<=[.,]\d{6})\d+")
_ZONE_AFTER_OFFSET = re.compile(r"(?<=\d) ?([-+]\d\d:?\d\d)(?: [A-Z]{3,5}|\[[\w/+-]+\])?$")
_UTC_BY_NAME = re.compile(r"(?:z| ?UTC| ?GMT)$")
# The first and the last day of the calendar, which an offset may move into the year beside it, or no day at all.
_CALENDAR_EDGE = re.compile(
    r"(?:0000[-/](?:00[-/]00|01[-/]01|12[-/]31)|0001[-/]01[-/]01|9999[-/]12[-/]3[01]|\+?10000-01-01"
    r"|(?:00[-/.]00[-/.]0000|0?1[-/.]0?1[-/.]0001|(?:31[-/.]12|12[-/.]31)[-/.]9999))(?:[T ]\d\d?:\d\d.*)?"
)
_NEAR_EPOCH = re.compile(r"(?:1970-01-01|1969-12-31)[T ]\d\d:")
_EPOCH = datetime(1970, 1, 1)
_EDGE_SECONDS = (0, -62_135_596_800, 253_402_300_799)


def on_clock(moment: datetime, now: datetime) -> datetime:
    """`moment` in the zone of `now`, naive if that is, so that the two compare. Its `fold` tells a repeated hour."""
    if not moment.tzinfo:
        return moment.replace(tzinfo=now.tzinfo)
    if now.tzinfo:
        return moment.astimezone(now.tzinfo)
    local = moment.astimezone()
    wall = local.replace(tzinfo=None)
    return wall if wall.astimezone() == local else wall.replace(fold=1)


def names_instant(form: str) -> bool:
    """Whether a format gives the same text for a moment wherever it is written."""
    return form in _TICKS_A_SECOND or "%z" in form or "%:z" in form or bool(_IN_UTC.search(form))


def read_iso(text: str) -> datetime:
    """ISO 8601, also with the name of a zone after the offset."""
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        return datetime.fromisoformat(_UTC_BY_NAME.sub("Z", _ZONE_AFTER_OFFSET.sub(r"\1", text)))


def read_moment(text: str, form: str) -> datetime:
    if form in _TICKS_A_SECOND:
        try:
            return datetime.fromtimestamp(float(text) / _TICKS_A_SECOND[form], UTC)
        except (OSError, OverflowError):
            raise ValueError(text) from None
    moment = datetime.strptime(_BEYOND_MICROSECONDS.sub("", text) if "%f" in form else text, form.replace("%:z", "%z"))
    return moment.replace(tzinfo=UTC) if _IN_UTC.search(form) else moment


def write_moment(moment: datetime, form: str) -> str:
    if form in _TICKS_A_SECOND:
        return str(int(moment.timestamp()) * _TICKS_A_SECOND[form])
    if _IN_UTC.search(form):
        moment = moment.astimezone(UTC)
    elif names_instant(form) and not moment.tzinfo:
        moment = moment.astimezone()
    offset = f"{moment:%z}"
    return moment.strftime(form.replace("%:z", f"{offset[:3]}:{offset[3:5]}"))


def is_placeholder(value: object, form: str | None = None) -> bool:
    """Whether a value stands for no date: an end of the calendar, or the start of Unix time given with its hour."""
    if not isinstance(value, str | int | float if form else str):
        return False
    text = str(value).strip()
    if _CALENDAR_EDGE.fullmatch(text):
        return True
    try:
        if _NEAR_EPOCH.match(text):
            return _is_epoch(read_iso(text))
        if not form:
            return False
        if form in _TICKS_A_SECOND:
            return float(text) // _TICKS_A_SECOND[form] in _EDGE_SECONDS
        if set(text) == {"0"} and "%d" in form:
            return True
        moment = read_moment(text, form)
    except (ValueError, OverflowError):
        return False
    return moment.year in (1, 9999) or (("%H" in form or "%T" in form) and _is_epoch(moment))


def _is_epoch(moment: datetime) -> bool:
    return moment.replace(tzinfo=None) == _EPOCH or moment == _EPOCH.replace(tzinfo=UTC)
