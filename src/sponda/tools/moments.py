"""Dates as an API writes them. Beside `strftime`'s forms, `%s` is Unix seconds and `%s000` milliseconds."""

from datetime import UTC, datetime

_TICKS_A_SECOND = {"%s": 1, "%s000": 1000}


def on_clock(moment: datetime, now: datetime) -> datetime:
    """`moment` in the zone of `now`, naive if that is, so that the two compare."""
    return (moment.astimezone(now.tzinfo) if moment.tzinfo else moment).replace(tzinfo=now.tzinfo)


def read_moment(text: str, form: str) -> datetime:
    if form in _TICKS_A_SECOND:
        return datetime.fromtimestamp(float(text) / _TICKS_A_SECOND[form], UTC)
    return datetime.strptime(text, form)


def write_moment(moment: datetime, form: str) -> str:
    if form in _TICKS_A_SECOND:
        return str(int(moment.timestamp()) * _TICKS_A_SECOND[form])
    return moment.strftime(form)
