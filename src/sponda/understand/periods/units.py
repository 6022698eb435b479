"""Calendar arithmetic. Days and longer units follow the wall clock; hours and shorter ones are elapsed time."""

from calendar import monthrange
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from enum import IntEnum

from sponda.period import Period


class Unit(IntEnum):
    """A unit of time, valued at its usual length in seconds."""

    SECOND = 1
    MINUTE = 60
    HOUR = 3600
    DAY = 86400
    WEEK = 7 * DAY
    MONTH = 30 * DAY
    QUARTER = 3 * MONTH
    SEMESTER = 6 * MONTH
    YEAR = 12 * MONTH


Duration = tuple[tuple[float, Unit], ...]


def floor(moment: datetime, unit: Unit) -> datetime:
    """The start of the day, week (Monday), month, quarter, semester or year that holds `moment`."""
    day = moment.replace(hour=0, minute=0, second=0, microsecond=0, fold=0)
    if unit <= Unit.DAY:
        return day
    if unit is Unit.WEEK:
        return day - timedelta(days=day.weekday())
    return day.replace(month=day.month - (day.month - 1) % (unit // Unit.MONTH), day=1)


def shift(moment: datetime, count: float, unit: Unit) -> datetime:
    """`moment` moved by `count` units. A day that the new month lacks becomes its last."""
    if unit < Unit.DAY and moment.tzinfo:
        return (moment.astimezone(UTC) + timedelta(seconds=count * unit)).astimezone(moment.tzinfo)
    if unit < Unit.MONTH:
        return moment + timedelta(seconds=count * unit)
    months = count * (unit // Unit.MONTH)
    if months != int(months):
        raise ValueError("A fraction of a month has no fixed length.")
    year, month = divmod(moment.year * 12 + moment.month - 1 + int(months), 12)
    return moment.replace(year=year, month=month + 1, day=min(moment.day, monthrange(year, month + 1)[1]))


def move(moment: datetime, duration: Duration, sign: int) -> datetime:
    """`moment` moved forward (`sign` 1) or back (-1) by every part of `duration`."""
    for count, unit in duration:
        moment = shift(moment, sign * count, unit)
    return moment


def whole(moment: datetime, unit: Unit, offset: int = 0) -> Period:
    """The calendar unit that holds `moment`, or the one `offset` units from it."""
    start = shift(floor(moment, unit), offset, unit)
    return Period(start, shift(start, 1, unit))


def filled_unit(period: Period, now: datetime) -> Unit | None:
    """The smallest calendar unit that `period` fills, or fills up to the day of `now`."""
    for unit in (Unit.DAY, Unit.WEEK, Unit.MONTH, Unit.QUARTER, Unit.SEMESTER, Unit.YEAR):
        with suppress(ValueError, OverflowError):
            full = whole(period.start, unit)
            if period == full or (period.start == full.start and floor(now, Unit.DAY) < period.end <= now < full.end):
                return unit
    return None


def settle(period: Period) -> Period:
    """`period` as callers get it: not empty, and with no time that a clock change skipped."""
    start, end = period.start, period.end
    if zone := start.tzinfo:
        start, end = start.astimezone(UTC), end.astimezone(UTC)
    if start >= end:
        raise ValueError("The period is empty.")
    if zone:
        start, end = start.astimezone(zone), end.astimezone(zone)
    # Python orders times of one zone by the wall clock, which runs twice through an hour in autumn.
    return Period(start, end) if start < end else Period(start.astimezone(UTC), end.astimezone(UTC))
