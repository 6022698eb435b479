"""Dates by name and number: "10 February", "Monday", "Q4 2025", "the first week of March".

A `date` is any calendar period that can stand alone. A `day`, `month` or `year` may be a bare number or a doubtful
word, which needs company.
"""

from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, timedelta

from sponda.period import Period
from sponda.understand.periods.digits import Digits, day_and_month
from sponda.understand.periods.grammar.rules import rule, same
from sponda.understand.periods.units import Duration, Unit, floor, move, shift, whole
from sponda.understand.periods.when import UNREAD, Scene, When, fixed, inside

_YEARS_AHEAD = 20

same("nth", "ORDINAL", "NUMBER ORDINAL_ENDING")


@rule("day", "NUMBER|nth")
@rule("marked_day", "DAY_ARTICLE NUMBER", "THE NUMBER ORDINAL_ENDING", "DAY_LABEL NUMBER")
def day_of_month(number: int) -> When | None:
    if number > 39:
        return None
    return When(lambda _, month: whole(month.replace(day=number), Unit.DAY), Unit.DAY, Unit.MONTH)


same("day", "THE day", "marked_day")


@rule("month", "MONTH|DOUBTFUL_MONTH")
@rule("date", "MONTH", "IN|SINCE|FOR|OF DOUBTFUL_MONTH STOP", "THE? MONTH_LABEL MONTH|DOUBTFUL_MONTH")
@rule("date", "IN VERB_LIKE_MONTH")
def month_of_year(number: int) -> When:
    return When(lambda _, year: whole(year.replace(month=number), Unit.MONTH), Unit.MONTH, Unit.YEAR)


@rule("weekday", "WEEKDAY|DOUBTFUL_WEEKDAY")
@rule("date", "WEEKDAY", "ON DOUBTFUL_WEEKDAY STOP")
def day_of_week(number: int) -> When:
    return When(lambda _, monday: whole(monday, Unit.DAY, number - 1), Unit.DAY, Unit.WEEK)


@rule("date", "WEEKEND")
def weekend() -> When:
    return When(lambda _, monday: Period(monday + timedelta(days=5), monday + timedelta(days=7)), None, Unit.WEEK)


def _full_year(year: int, now: datetime) -> int:
    latest = now.year + _YEARS_AHEAD
    return year if year >= 100 else latest - (latest - year) % 100


@rule("year", "DAY_ARTICLE? YEAR")
@rule("date", "YEAR_LEAD YEAR")
def calendar_year(year: int) -> When:
    def place(scene: Scene) -> Period:
        return whole(floor(scene.now, Unit.YEAR).replace(year=_full_year(year, scene.now)), Unit.YEAR)

    return fixed(place, Unit.YEAR)


@rule("date", "YEAR_LABEL NUMBER")
def labelled_year(year: int) -> When | None:
    return calendar_year(year) if year >= 100 else None


@rule("date", "DECADE_BEFORE NUMBER", "IN THE? NUMBER DECADE_AFTER")
def decade(year: int) -> When | None:
    if year % 10 or not (20 <= year < 100 or 1900 <= year < 2100):
        return None
    return calendar_year(year).then(lambda _, first: Period(first.start, shift(first.start, 10, Unit.YEAR)), None)


@rule("date", "day OF|DASH|SLASH? MONTH", "day OF|DASH|SLASH? DOUBTFUL_MONTH STOP")
@rule("date", "marked_day OF? DOUBTFUL_MONTH")
def day_then_month(day: When, month: int) -> When | None:
    return inside(day, month_of_year(month))


@rule("date", "LEADING_MONTH DOT|DASH|SLASH? day")
def month_then_day(month: int, day: When) -> When | None:
    return day_then_month(day, month)


@rule("date", "day OF|DASH|SLASH? month DOT? COMMA|OF|DASH|SLASH? year")
def day_month_year(day: When, month: When, year: When) -> When | None:
    dated = inside(day, month)
    return dated and inside(dated, year)


rule("date", "month DOT? day COMMA? year")(lambda month, day, year: day_month_year(day, month, year))
rule("date", "year DASH|SLASH month DASH|SLASH day")(lambda year, month, day: day_month_year(day, month, year))


@rule("date", "day OF? month OF? DAY_ARTICLE? NUMBER PAUSE", "day OF? month OF DAY_ARTICLE? NUMBER STOP")
@rule("date", "day DASH|SLASH month DASH|SLASH NUMBER")
def short_year(day: When, month: When, year: int) -> When | None:
    return day_month_year(day, month, calendar_year(year)) if 20 <= year < 100 else None


@rule("date", "date COMMA|OF|IN? year", "month DOT|DASH|SLASH? year", "date OF|IN|COMMA? date", "day OF date")
@rule("date", "weekday OF? date", "day OF this_unit", "year_part OF|DASH|SLASH? year|date")
def part_then_container(part: When, container: When) -> When | None:
    return inside(part, container)


@rule("date", "date COMMA? ON|OF|IN|FOR? date", "year DASH? year_part|month", "date COMMA? ON? marked_day STOP")
def container_then_part(container: When, part: When) -> When | None:
    return inside(part, container)


@rule("date", "DIGITS", "ON|DAY_ARTICLE BARE_DIGITS")
@rule("bare_date", "BARE_DIGITS")
def numeric_date(digits: Digits) -> When:
    def place(scene: Scene, year: datetime) -> Period:
        if digits.year is not None:
            year = calendar_year(digits.year).resolve(scene).start
        days = [whole(year.replace(month=month, day=day), Unit.DAY) for day, month in digits.readings]
        if len(days) > 1 and digits.year is not None and scene.prefer == "past":
            days = [day for day in days if day.start <= scene.now]
        if len(days) != 1:
            raise ValueError("The day and the month cannot be told apart.")
        return days[0]

    if digits.year is None:
        return When(place, Unit.DAY, Unit.YEAR, frozenset({Unit.MONTH}))
    return When(place, Unit.DAY, None, frozenset({Unit.MONTH, Unit.YEAR}))


@rule("date", "ON|DAY_ARTICLE NUMBER DASH NUMBER STOP")
def dashed_date(first: int, second: int) -> When | None:
    readings = day_and_month(first, second, "either")
    return numeric_date(Digits(readings)) if readings else None


@rule("date", "MONTH_AND_YEAR")
def numeric_month(numbers: tuple[int, int]) -> When | None:
    return inside(month_of_year(numbers[0]), calendar_year(numbers[1]))


@rule("date", "weekday DOT|COMMA? date", "weekday day STOP")
def named_date(weekday: When, day: When) -> When | None:
    """ "Monday 23 February" is read only if the 23rd, the preferred one or the other nearby, is a Monday."""
    if day.unit is not Unit.DAY or Unit.MONTH not in day.stated | {day.cycle}:
        return None

    def place(scene: Scene, _: datetime) -> Period:
        for prefer in (scene.prefer, "nearest"):
            with suppress(ValueError):
                found = day.resolve(scene, prefer)
                if weekday.at(scene, found.start) == found:
                    return found
        raise ValueError("The weekday contradicts the date.")

    return replace(day, place=place, cycle=None)


@rule("year_part", "QUARTER_LETTER NUMBER")
@rule("date", "QUARTER_LETTER NUMBER")
def quarter(number: int) -> When | None:
    return part_of_year(number, Unit.QUARTER)


@rule("year_part", "DOUBTFUL_QUARTER_LETTER NUMBER")
def doubtful_quarter(number: int) -> When | None:
    return quarter(number)


@rule("year_part", "SEMESTER_LETTER NUMBER")
def semester(number: int) -> When | None:
    return part_of_year(number, Unit.SEMESTER)


@rule("date", "nth|ROMAN UNIT")
def part_of_year(number: int, unit: Unit) -> When | None:
    if unit not in (Unit.QUARTER, Unit.SEMESTER) or not 1 <= number <= Unit.YEAR // unit:
        return None
    return When(lambda _, year: whole(year, unit, number - 1), unit, Unit.YEAR)


@rule("date", "WEEK_LABEL NUMBER STOP", "WEEK_LABEL NUMBER OF? year")
def numbered_week(number: int, year: When | None = None) -> When | None:
    def place(_: Scene, start: datetime) -> Period:
        monday = date.fromisocalendar(start.year, number, 1)
        return whole(datetime.combine(monday, start.timetz()), Unit.WEEK)

    week = When(place, Unit.WEEK, Unit.YEAR)
    return inside(week, year) if year else week


@rule("date", "WEEK_LABEL OF date|marked_day")
def week_of(day: When) -> When | None:
    return day.then(lambda _, found: whole(found.start, Unit.WEEK), Unit.WEEK) if day.unit is Unit.DAY else None


same("container", "OF|IN date|year|month|this_unit")


def _within(part: Period, container: Period) -> Period:
    if part.start < container.start or part.end > container.end:
        raise ValueError("The part lies outside the whole.")
    return part


@rule("date", "nth weekday container")
def nth_weekday(number: int, weekday: When, container: When) -> When:
    """Counted from the end when `number` is negative."""

    def place(scene: Scene, found: Period) -> Period:
        week = found.start if number > 0 else found.end - timedelta(days=7)
        day = next(day for day in weekday.around(scene, week, range(2)) if day.start >= week)
        return _within(whole(day.start, Unit.DAY, 7 * max(number - 1, 0)), found)

    return container.then(place, Unit.DAY)


rule("date", "LATEST|LAST weekday container")(lambda weekday, container: nth_weekday(-1, weekday, container))


@rule("date", "nth UNIT container")
def nth_unit(number: int, unit: Unit, container: When) -> When | None:
    """The first week of a month is its first seven days."""
    if container.unit is None or not Unit.DAY <= unit < container.unit:
        return UNREAD

    def place(_: Scene, found: Period) -> Period:
        start = shift(found.start, number - 1, unit)
        return _within(Period(start, shift(start, 1, unit)), found)

    return container.then(place, None if unit is Unit.WEEK else unit)


@rule("date", "FIRST duration container")
def first_stretch(duration: Duration, container: When) -> When:
    return container.then(lambda _, found: _within(Period(found.start, move(found.start, duration, 1)), found), None)


@rule("date", "LATEST|LAST duration|one_unit container")
def last_stretch(duration: Duration, container: When) -> When:
    def place(scene: Scene, found: Period) -> Period:
        end = scene.now if found.start < scene.now < found.end and duration[0][1] < Unit.DAY else found.end
        return _within(Period(move(end, duration, -1), end), found)

    count, unit = duration[0]
    return container.then(place, unit if count == 1 and unit >= Unit.DAY and unit is not Unit.WEEK else None)


@rule("date", "nth HALF container")
def half(number: int, container: When) -> When | None:
    """The first half of a month is its first fifteen days."""

    def place(_: Scene, month: Period) -> Period:
        middle = shift(month.start, 15, Unit.DAY)
        return Period(month.start, middle) if number == 1 else Period(middle, month.end)

    if container.unit is Unit.MONTH and number in (1, 2):
        return container.then(place, None)
    semester = part_of_year(number, Unit.SEMESTER)
    return (semester and inside(semester, container)) or UNREAD
