"""Periods counted from the present ("3 days ago", "last week") or from an earlier period ("the day before")."""

from dataclasses import replace
from datetime import timedelta

from sponda.period import Period
from sponda.understand.periods.grammar.rules import constant, rule, same
from sponda.understand.periods.units import Duration, Unit, floor, move, shift, whole
from sponda.understand.periods.when import UNREAD, Scene, When, fixed, inside, instant, neighbour

constant("count", 1, "ONE")
constant("count", 2, "COUPLE")
same("count", "COUNT")
constant("duration", ((30, Unit.MINUTE),), "HALF_HOUR")
constant("duration", ((15, Unit.MINUTE),), "QUARTER_HOUR")
constant("duration", ((14, Unit.DAY),), "FORTNIGHT")


@rule("duration", "count DASH? UNIT|UNITS", "COUNT SHORT_UNIT")
@rule("plural_duration", "NUMBER UNITS|SHORT_UNIT")
def amount(count: float, unit: Unit) -> Duration:
    return ((count, unit),)


rule("one_unit", "UNIT")(lambda unit: amount(1, unit))


@rule("duration", "NAMED_MINUTES OF ONE? UNIT")
def part_of_hour(minutes: int, unit: Unit) -> Duration | None:
    return amount(minutes, Unit.MINUTE) if unit is Unit.HOUR else None


@rule("duration", "duration AND|COMMA? duration")
def total(larger: Duration, smaller: Duration) -> Duration | None:
    return larger + smaller if larger[-1][1] > smaller[0][1] else None


@rule("duration", "duration|one_unit AND_A_HALF")
def and_a_half(duration: Duration) -> Duration | None:
    count, unit = duration[-1]
    return (*duration[:-1], (count + 0.5, unit)) if count == int(count) else None


def _calendar(unit: Unit, offset: int) -> When:
    return fixed(lambda scene: whole(scene.now, unit, offset), unit)


@rule("date", "NEAR_DAY")
def near_day(offset: int) -> When:
    return _calendar(Unit.DAY, offset)


@rule("date", "THIS UNIT", "UNIT THIS_AFTER", "ALL THE? UNIT", "THE? UNIT TO_DATE")
@rule("this_unit", "THE? UNIT")
def current(unit: Unit) -> When | None:
    return _calendar(unit, 0) if unit >= Unit.DAY else None


@rule("date", "ALL THE? UNIT", cost=-1)
def all_day(unit: Unit) -> When | None:
    """ "All day" is the day under discussion, as in "yesterday, all day"."""
    return When(lambda _, day: whole(day, unit), Unit.HOUR, unit) if unit is Unit.DAY else None


same("date", "THE|ALL date", "date POSSESSIVE", "ALL OF date", "THE? DAY_LABEL OF? date", cost=1)


@rule("date", "THIS date|weekday|month")
def in_current_cycle(when: When) -> When | None:
    if when.cycle is Unit.WEEK and when.unit is None:
        return when
    return inside(when, _calendar(when.cycle, 0)) if when.cycle else None


@rule("date", "WITHIN THE? LATEST|LAST duration|one_unit")
@rule("date", "LATEST duration|one_unit", "LAST duration", "plural_duration LAST_AFTER", "THE plural_duration LATEST")
def rolling_back(duration: Duration) -> When:
    return fixed(lambda scene: Period(move(scene.now, duration, -1), scene.now))


@rule("date", "THE NUMBER LATEST|LAST UNITS")
def count_first(count: int, unit: Unit) -> When:
    return rolling_back(amount(count, unit))


@rule("date", "LAST|LATEST count FULL UNITS", "LAST|LATEST count UNITS FULL")
def full_units(count: float, unit: Unit) -> When:
    if unit < Unit.DAY or count != int(count):
        return UNREAD
    return fixed(lambda scene: Period(whole(scene.now, unit, -int(count)).start, floor(scene.now, unit)))


rule("date", "LAST|LATEST FULL UNIT", "LAST|LATEST UNIT FULL")(lambda unit: full_units(1, unit))


@rule("date", "NEXT duration", "plural_duration NEXT_AFTER", "WITHIN THE? NEXT? duration")
def rolling_forward(duration: Duration) -> When:
    return fixed(lambda scene: Period(scene.now, move(scene.now, duration, 1)))


@rule("date", "LAST UNIT", "UNIT LAST_AFTER")
def last_unit(unit: Unit) -> When:
    return _calendar(unit, -1) if unit > Unit.DAY else rolling_back(amount(1, unit))


@rule("date", "NEXT UNIT", "UNIT NEXT_AFTER")
def next_unit(unit: Unit) -> When:
    return _calendar(unit, 1) if unit >= Unit.DAY else rolling_forward(amount(1, unit))


rule("date", "UNIT BEFORE_LAST")(lambda unit: _calendar(unit, -2) if unit >= Unit.DAY else None)
rule("date", "UNIT AFTER_NEXT")(lambda unit: _calendar(unit, 2) if unit >= Unit.DAY else None)
rule("date", "LAST|LATEST|PREVIOUS date|weekday|month", "date|weekday|marked_day LAST_AFTER")(
    lambda when: neighbour(when, -1)
)
rule("date", "NEXT date|weekday|month", "date|weekday|marked_day NEXT_AFTER")(lambda when: neighbour(when, 1))


def _away(duration: Duration, sign: int) -> When:
    if duration[-1][1] < Unit.DAY:
        return instant(lambda scene: move(scene.now, duration, sign))
    return fixed(lambda scene: whole(move(scene.now, duration, sign), Unit.DAY), Unit.DAY)


@rule("date", "duration AGO")
def ago(duration: Duration) -> When:
    """ "Two months ago" is a whole month. "A month ago" is a day, since "last month" says the other thing."""
    count, unit = duration[0]
    if len(duration) == 1 and unit > Unit.DAY and count > 1 and count == int(count):
        return _calendar(unit, -int(count))
    return _away(duration, -1)


rule("date", "AHEAD duration", "duration FROM NOW")(lambda duration: _away(duration, 1))


@rule("date", "MAYBE_AHEAD duration")
def maybe_ahead(duration: Duration) -> When:
    """ "In 3 days" is a date only when looking forward: "how many starts in 3 days" is not."""
    ahead = _away(duration, 1)

    def place(scene: Scene) -> Period:
        if not scene.looks_ahead:
            raise ValueError("A length of time, not a date.")
        return ahead.resolve(scene)

    return fixed(place, ahead.unit)


def _from_day(duration: Duration, day: When, sign: int) -> When | None:
    if day.unit is not Unit.DAY or duration[-1][1] < Unit.DAY:
        return None
    return day.then(lambda _, found: whole(move(found.start, duration, sign), Unit.DAY), Unit.DAY)


rule("date", "duration BEFORE date")(lambda duration, day: _from_day(duration, day, -1))
rule("date", "duration AFTER|COUNTED_FROM date")(lambda duration, day: _from_day(duration, day, 1))


def _anchor(scene: Scene) -> Period:
    if scene.anchor is None:
        raise ValueError("There is no earlier period to count from.")
    return scene.anchor


def _beside(anchor: Period, unit: Unit, step: int) -> Period:
    """The unit before or after `anchor`. Hours of a day and rolling windows move as they are."""
    start, end = anchor.start, anchor.end
    part_of_day = unit is Unit.DAY and start != floor(start, unit) and end <= shift(start, 1, unit)
    if part_of_day or shift(end, -1, unit) == start:
        return Period(shift(start, step, unit), shift(end, step, unit))
    edge = start if step < 0 else end
    if unit < Unit.DAY or (unit > Unit.DAY and end > whole(start, unit).end):
        return Period(*sorted((edge, shift(edge, step, unit))))
    return whole(start if step < 0 else end - timedelta(microseconds=1), unit, step)


def _adjacent(unit: Unit, step: int, *, or_now: bool = False) -> When:
    def place(scene: Scene) -> Period:
        if or_now and scene.anchor is None:
            return whole(scene.now, unit, step) if unit >= Unit.DAY else last_unit(unit).resolve(scene)
        return _beside(_anchor(scene), unit, step)

    return fixed(place, unit if unit >= Unit.DAY else None)


rule("date", "THE UNIT EARLIER", "UNIT EARLIER STOP")(lambda unit: _adjacent(unit, -1))
rule("date", "THE UNIT LATER", "UNIT LATER STOP", "FOLLOWING UNIT")(lambda unit: _adjacent(unit, 1))
rule("date", "PREVIOUS UNIT", "UNIT PREVIOUS")(lambda unit: _adjacent(unit, -1, or_now=True))
rule("date", "UNIT FOLLOWING")(lambda unit: _adjacent(unit, 1))


@rule("date", "THE UNIT BEFORE date", cost=-1)
def unit_before(unit: Unit, date: When) -> When:
    return date.then(lambda _, found: _beside(found, unit, -1), unit if unit >= Unit.DAY else None)


@rule("date", "THE UNIT AFTER date", cost=-1)
def unit_after(unit: Unit, date: When) -> When:
    return date.then(lambda _, found: _beside(found, unit, 1), unit if unit >= Unit.DAY else None)


@rule("date", "THE plural_duration BEFORE date", cost=-1)
def stretch_before_date(duration: Duration, date: When) -> When:
    return date.then(lambda _, found: Period(move(found.start, duration, -1), found.start), None)


@rule("date", "THE plural_duration AFTER date", cost=-1)
def stretch_after_date(duration: Duration, date: When) -> When:
    return date.then(lambda _, found: Period(found.end, move(found.end, duration, 1)), None)


@rule("date", "PREVIOUS duration", "duration PREVIOUS", "THE plural_duration EARLIER")
def stretch_before(duration: Duration) -> When:
    def place(scene: Scene) -> Period:
        end = scene.anchor.start if scene.anchor else scene.now
        return Period(move(end, duration, -1), end)

    return fixed(place)


@rule("date", "FOLLOWING duration", "duration FOLLOWING", "THE plural_duration LATER")
def stretch_after(duration: Duration) -> When:
    return fixed(lambda scene: Period(_anchor(scene).end, move(_anchor(scene).end, duration, 1)))


def _moved(duration: Duration, sign: int) -> When | None:
    def place(scene: Scene) -> Period:
        if scene.anchor is None and sign > 0:
            return whole(move(scene.now, duration, sign), Unit.DAY)
        anchor = _anchor(scene)
        if anchor.start == floor(scene.now, Unit.DAY):
            anchor = whole(anchor.start, Unit.DAY)
        return Period(move(anchor.start, duration, sign), move(anchor.end, duration, sign))

    return fixed(place) if duration[-1][1] >= Unit.DAY else None


rule("date", "duration EARLIER STOP")(lambda duration: _moved(duration, -1))
rule("date", "duration LATER STOP")(lambda duration: _moved(duration, 1))
constant("date", fixed(_anchor), "SAME_PERIOD")


@rule("date", "THAT UNIT")
def that_unit(unit: Unit) -> When | None:
    def place(scene: Scene) -> Period:
        found = whole(_anchor(scene).start, unit)
        if _anchor(scene).end > found.end:
            raise ValueError("The earlier period is longer than that.")
        return found

    return fixed(place, unit) if unit >= Unit.DAY else None


def _elided(step: int, *, from_now: bool) -> When:
    """ "This week and the one before": the unit is that of the previous phrase."""

    def place(scene: Scene) -> Period:
        anchor, unit = _anchor(scene), scene.anchor_unit
        if unit and unit >= Unit.DAY:
            return whole(scene.now if from_now else anchor.start, unit, step)
        edge = anchor.start if step < 0 else anchor.end
        return Period(*sorted((edge, edge + step * (anchor.end - anchor.start))))

    return fixed(place)


constant("elided", _elided(-1, from_now=False), "THE_ONE EARLIER|PREVIOUS STOP", "THE PREVIOUS THE_ONE? STOP")
constant("elided", _elided(1, from_now=False), "THE_ONE LATER|FOLLOWING STOP")
constant("date", _elided(-1, from_now=False), "THE_ONE EARLIER|PREVIOUS PAUSE")
constant("date", _elided(1, from_now=False), "THE_ONE LATER|FOLLOWING PAUSE")
constant("elided", _elided(-1, from_now=True), "THE_ONE|THE? LAST STOP")
constant("elided", _elided(1, from_now=True), "THE_ONE|THE? NEXT STOP")


@rule("date", "REST OF? date|this_unit")
def rest_of(date: When) -> When:
    rest = date.then(lambda scene, found: Period(max(found.start, scene.now), found.end), None)
    return replace(rest, clock=True)
