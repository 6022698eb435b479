"""Times of day: "at 6pm", "from 13 to 18", "yesterday morning".

A `clock` is surely a time; a `bare_clock` is a number that could be one. Both become a `time` once they recur daily,
as do ranges of hours and parts of the day. A `moment` is a time on a date.
"""

from dataclasses import replace
from datetime import datetime, timedelta
from typing import NamedTuple

from sponda.period import Period
from sponda.understand.periods.grammar.rules import rule, same
from sponda.understand.periods.units import Unit, floor, shift, whole
from sponda.understand.periods.when import UNREAD, Scene, When, fixed, inside, neighbour

_NOON = 12 * Unit.HOUR


class Clock(NamedTuple):
    """Seconds after midnight; whether they are surely not twelve hours more; whether a word such as "pm" said so."""

    seconds: int
    sure: bool = False
    worded: bool = False


@rule("bare_clock", "NUMBER")
def hour(number: int) -> Clock | None:
    return Clock(number * Unit.HOUR, not 1 <= number <= 12) if number < 30 else None


@rule("clock", "TIME")
@rule("bare_clock", "BARE_TIME")
def written_time(parts: tuple[int, ...]) -> Clock | None:
    hours, minutes, seconds = (*parts, 0)[:3]
    if minutes > 59 or seconds > 59:
        return Clock(2 * Unit.DAY, True)
    return Clock(hours * Unit.HOUR + minutes * Unit.MINUTE + seconds, not 1 <= hours <= 12)


rule("clock", "NAMED_HOUR")(lambda number: Clock(number * Unit.HOUR, True))
same("clock", "HOUR_ARTICLE bare_clock|clock", "bare_clock|clock O_CLOCK")
same("bare_clock", "HOUR_LETTER bare_clock", "bare_clock HOUR_LETTER")


@rule("clock", "clock AND NAMED_MINUTES", "clock AND NUMBER")
@rule("bare_clock", "bare_clock AND NAMED_MINUTES")
def minutes_past(clock: Clock, minutes: int) -> Clock | None:
    whole_hour = clock.seconds % Unit.HOUR == 0
    return Clock(clock.seconds + minutes * Unit.MINUTE, clock.sure) if whole_hour and 4 < minutes < 60 else None


rule("clock", "NAMED_MINUTES PAST bare_clock|clock")(lambda minutes, clock: minutes_past(clock, minutes))


@rule("clock", "bare_clock|clock AM")
def before_noon(clock: Clock) -> Clock | None:
    return Clock(clock.seconds % _NOON, True, True) if clock.seconds < 13 * Unit.HOUR else None


@rule("clock", "bare_clock|clock PM")
def after_noon(clock: Clock) -> Clock:
    return Clock(clock.seconds % _NOON + _NOON, True, True)


@rule("clock", "clock|bare_clock OF|IN|AT THE? PART", cost=1)
def in_part(clock: Clock, hours: tuple[int, int]) -> Clock | None:
    if clock.sure:
        return clock
    middle = sum(hours) * Unit.HOUR // 2
    nearest = min((clock.seconds + half * _NOON for half in range(3)), key=lambda seconds: abs(seconds - middle))
    return Clock(nearest % Unit.DAY, True, True)


def _daily(start: int, end: int) -> When:
    return When(
        lambda _, day: Period(day + timedelta(seconds=start), day + timedelta(seconds=end)), Unit.HOUR, Unit.DAY
    )


def _precision(seconds: int) -> Unit:
    return next(unit for unit in (Unit.HOUR, Unit.MINUTE, Unit.SECOND) if seconds % unit == 0)


@rule("time_point", "clock")
@rule("bare_time_point", "bare_clock")
def time_point(clock: Clock) -> When:
    """Alone, a time stands for the hour, minute or second that it is precise to."""
    if clock.seconds > Unit.DAY:
        return replace(UNREAD, unit=Unit.HOUR, cycle=Unit.DAY, point=True)
    daily = _daily(clock.seconds, clock.seconds + _precision(clock.seconds))
    return replace(daily, point=True, clock=True, twelve_hour=not clock.sure)


@rule("time", "FROM clock TO clock|bare_clock", "FROM bare_clock TO clock", "clock UP_TO|DASH clock|bare_clock")
@rule("time", "BETWEEN clock AND clock|bare_clock", "BETWEEN bare_clock AND clock", "bare_clock DASH clock")
@rule("time", "bare_clock BARE_TO clock", "VERSUS clock AND clock")
@rule("bare_time", "FROM? bare_clock UP_TO|DASH bare_clock", "BETWEEN bare_clock AND bare_clock")
def hours_between(first: Clock, last: Clock) -> When:
    """An hour with no am or pm is taken so as to make the range short: "9 to 5" ends at 17:00."""
    if max(first.seconds, last.seconds) > Unit.DAY:
        return replace(UNREAD, unit=Unit.HOUR, cycle=Unit.DAY)
    start, end = first.seconds % Unit.DAY, last.seconds
    if not first.sure and last.worded and start + _NOON < end:
        start += _NOON
    if end <= start:
        twelve_hour = not last.sure and (first.worded or not first.sure or start == _NOON)
        end += _NOON if twelve_hour and end + _NOON > start else Unit.DAY
    return replace(_daily(start, end), clock=True, twelve_hour=not first.sure and not last.sure)


@rule("bare_time", "FROM? COMPACT_TIME UP_TO|DASH COMPACT_TIME")
def compact_hours(first: int, last: int) -> When:
    return hours_between(Clock(first, True), Clock(last, True))


@rule("part", "THE|ALL? PART", "ALL THE PART")
def day_part(hours: tuple[int, int]) -> When:
    return replace(_daily(hours[0] * Unit.HOUR, hours[1] * Unit.HOUR), vague=True)


@rule("dated_part", "TODAYS_PART")
def todays_part(hours: tuple[int, int]) -> When | None:
    return on_date(day_part(hours), fixed(lambda scene: whole(scene.now, Unit.DAY), Unit.DAY))


@rule("dated_part", "NEAREST_PART")
def nearest_part(hours: tuple[int, int]) -> When:
    """The night just gone or the one to come, as the scene prefers."""
    return fixed(day_part(hours).resolve, Unit.HOUR)


@rule("dated_part", "LAST|LATEST PART", "PART LAST_AFTER")
def last_part(hours: tuple[int, int]) -> When | None:
    return on_date(day_part(hours), fixed(lambda scene: whole(scene.now, Unit.DAY, -1), Unit.DAY))


rule("dated_part", "NEXT PART", "PART NEXT_AFTER")(lambda hours: neighbour(day_part(hours), 1))
same("dated_part", "THE|ALL dated_part")


@rule("time", "AFTER clock", "FROM|SINCE clock ONWARDS")
@rule("open_time", "FROM|SINCE clock", "AFTER bare_clock STOP")
def until_midnight(clock: Clock) -> When:
    return replace(_daily(clock.seconds, Unit.DAY), twelve_hour=not clock.sure)


@rule("open_time", "BEFORE|UNTIL clock", "BEFORE|UNTIL bare_clock STOP")
def from_midnight(clock: Clock) -> When:
    return replace(_daily(0, clock.seconds), clock=True) if clock.seconds <= Unit.DAY else UNREAD


same("at_time", "AT? time_point", "AT bare_time_point STOP")
same("day_of", "date", "marked_day", "bare_date")


@rule("moment", "time|bare_time|at_time|open_time COMMA? OF|ON? day_of|dated_part")
@rule("moment", "AT bare_time_point OF|ON? day_of|dated_part")
@rule("bare_moment", "bare_time_point OF|ON? date|dated_part")
@rule("dated_part", "part OF|ON? day_of")
def on_date(time: When, date: When) -> When | None:
    if date.unit is not Unit.HOUR or date.point or date.clock or time.vague:
        return inside(time, date)

    def place(scene: Scene, cycle: datetime) -> Period:
        """The hours that fall nearest the part of the day: 2 at night is after midnight, 8 in the evening is 20."""
        part = date.place(scene, cycle)
        hours = time.at(scene, part.start)
        moves = [timedelta(hours=count) for count in ((0, 12, 24) if time.twelve_hour else (0, 24))]
        options = [Period(hours.start + move, hours.end + move) for move in moves]
        return min(options, key=lambda found: max(found.start - part.end, part.start - found.end, timedelta()))

    return replace(time, place=place, cycle=date.cycle, stated=date.stated | {Unit.DAY}, twelve_hour=False)


@rule("moment", "day_of|dated_part COMMA? OF|IN|DASH? time|at_time|open_time", "day_of|dated_part COMMA? bare_time")
@rule("dated_part", "day_of COMMA? IN|OF|AT? part")
def date_then_time(date: When, time: When) -> When | None:
    return on_date(time, date)


rule("time", "time|bare_time IN|OF|AT part")(on_date)
rule("time", "part COMMA? time|bare_time")(date_then_time)


@rule("moment", "TIMESTAMP")
def timestamp(written: datetime) -> When:
    def place(scene: Scene, _: datetime) -> Period:
        zone = scene.now.tzinfo
        if written.tzinfo and not zone:
            raise ValueError("A time with a zone cannot be compared with a clock that has none.")
        start = written.astimezone(zone) if written.tzinfo else written.replace(tzinfo=zone)
        return Period(start, shift(start, 1, _precision((start - floor(start, Unit.DAY)).seconds)))

    return When(place, Unit.HOUR, point=True, clock=True)
