"""Ranges: "from 4 to 7 October", "since Monday", "from 10am for two hours"."""

from dataclasses import replace

from sponda.period import Period
from sponda.understand.periods.grammar.clock import on_date
from sponda.understand.periods.grammar.dates import day_of_month
from sponda.understand.periods.grammar.relative import current, rolling_back
from sponda.understand.periods.grammar.rules import constant, rule, same
from sponda.understand.periods.units import Duration, Unit, move
from sponda.understand.periods.when import Scene, When, between, fixed, inside, instant

# A `bound` is surely about time. A `bare_bound` is a number or doubtful word that needs a sure one at the other end.
same("bound", "date|moment|dated_part|marked_day|time_point|opening")
same("bare_bound", "day|year|month|weekday|bare_date|part")
same("last_bound", "bound|closing")
constant("last_bound", instant(lambda scene: scene.now), "NOW")


@rule("opening", "THE? START OF? date|year|month|this_unit")
def opening(date: When) -> When:
    return replace(date.then(lambda _, found: Period(found.start, found.start), None), point=True)


@rule("closing", "THE? END OF? date|year|month|this_unit")
def closing(date: When) -> When:
    return replace(date, unit=None)


@rule("range", "FROM|SINCE bound TO last_bound", "FROM bare_bound TO last_bound", "FROM bound TO bare_bound", cost=2)
@rule("range", "BETWEEN bound|bare_bound AND last_bound", "BETWEEN bound AND bare_bound", cost=2)
@rule("range", "FROM bare_moment TO last_bound|bare_moment", "FROM moment TO bare_moment", cost=4)
@rule("range", "FROM year TO year", "BETWEEN year AND year", cost=2)
def from_to(first: When, last: When) -> When | None:
    if first.cycle is last.cycle is Unit.DAY and first.point and last.point:
        return None
    return between(first, last)


@rule("range", "bound|bare_bound UP_TO|DASH last_bound", "bound UP_TO|DASH bare_bound", cost=2)
@rule("range", "year DASH year", "month UP_TO|DASH month", "weekday UP_TO|DASH weekday", cost=2)
def unannounced(first: When, last: When) -> When | None:
    """With no "from", the ends must be alike: "4-7 February", but not "3 - yesterday"."""
    alike = first.unit is last.unit or (last.point and first.cycle is not Unit.MONTH)
    if first.cycle is Unit.MONTH:
        alike = alike and Unit.MONTH in last.stated | {last.cycle}
    if last.cycle is Unit.MONTH:
        alike = alike and Unit.MONTH in first.stated | {first.cycle}
    return from_to(first, last) if alike else None


@rule("range", "FROM nth TO nth STOP", "BETWEEN nth AND nth STOP", cost=2)
def ordinal_days(first: int, last: int) -> When | None:
    days = day_of_month(first), day_of_month(last)
    return between(days[0], days[1]) if days[0] and days[1] else None


@rule("range", "date FROM time_point|bare_time_point TO moment", cost=2)
def over_midnight(date: When, time: When, last: When) -> When | None:
    first = on_date(time, date)
    return first and between(first, last)


rule("range", "date COMMA? range")(lambda container, part: inside(part, container))
rule("range", "range COMMA|OF|IN? date|year", cost=1)(inside)
same("range", "range INCLUSIVE")


@rule("range", "part BETWEEN day|date AND date")
def night_between(part: When, first: When, last: When) -> When | None:
    night = inside(part, between(first, last).then(lambda _, found: found, Unit.DAY))
    return night if first.unit is last.unit is Unit.DAY else None


@rule("range", "SINCE date|moment|dated_part|opening|year", "SINCE marked_day|time_point|bare_time_point STOP", cost=-1)
@rule("range", "FROM|SINCE bound ONWARDS|TO_DATE", "FROM opening", "FROM time_point STOP", cost=-1)
@rule("range", "SINCE bare_moment")
def since(first: When) -> When | None:
    # Where one word is both `from` and `since`, "from 8 to 10 yesterday" has its own end.
    if first.clock and not first.point:
        return None

    def place(scene: Scene) -> Period:
        start = first.resolve(scene, "past").start
        return Period(start, scene.now)

    return fixed(place)


rule("range", "SINCE duration TO_DATE|ONWARDS")(rolling_back)


@rule("range", "DEADLINE|UNTIL date|moment|closing")
def deadline(last: When) -> When:
    """Looking back, "by Friday" has no beginning."""

    def place(scene: Scene) -> Period:
        if not scene.looks_ahead:
            raise ValueError("The period has no start.")
        return Period(scene.now, last.stop(last.resolve(scene, "future")))

    return replace(fixed(place), clock=True)


@rule("range", "FROM|SINCE bound FOR duration")
def lasting(first: When, duration: Duration) -> When:
    stretch = first.then(lambda _, found: Period(found.start, move(found.start, duration, 1)), None)
    return replace(stretch, clock=True)


rule("range", "FOR duration COMMA? FROM|SINCE bound")(lambda duration, first: lasting(first, duration))


@rule("range", "date|dated_part TO_DATE", "TO_DATE date|dated_part")
def so_far(date: When) -> When:
    return date.then(lambda scene, found: Period(found.start, min(found.end, scene.now)), None)


@rule("range", "UNIT_TO_DATE")
def unit_to_date(unit: Unit) -> When | None:
    date = current(unit)
    return date and so_far(date)
