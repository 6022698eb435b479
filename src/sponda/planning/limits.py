"""A comparison with a number or a period, in its column's own type and unit."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from sponda.lang import LANGUAGES
from sponda.lang.lexicon import entries, words_of
from sponda.language.numbers import AGE
from sponda.language.spans import Amount
from sponda.period import Period
from sponda.planning.pieces import Attempt, Unfit
from sponda.query.query import Measure, Operand, Operator, Test, field_of
from sponda.query.table import ROW, Column
from sponda.results.traits import (
    is_named,
    is_year,
    seconds_in,
    unit_of,
)

YEAR = 31_557_600
_DATED = range(1800, 2200)  # the numbers that may be a date's year
_TURNED: dict[str, Operator] = {"<": ">", ">": "<", "<=": ">=", ">=": "<="}


@dataclass(frozen=True)
class Bound:
    """What a comparison asks of a column that is still to be found. `timely` says that it is about time."""

    operator: Operator
    values: tuple[Amount | Period, ...]
    timely: bool = False

    @property
    def whole(self) -> int | None:
        """The one plain whole number that it holds, if that is all."""
        first = self.values[0]
        plain = isinstance(first, Amount) and isinstance(first.number, int) and not (first.unit or first.seconds)
        return int(first.number) if isinstance(first, Amount) and plain else None

    @property
    def is_dated(self) -> bool:
        return self.timely or isinstance(self.values[0], Period) or (self.whole or 0) in range(1900, 2100)


def typed(limit: Bound, operand: Operand, attempt: Attempt) -> Test:
    """The test, with its values in the operand's own terms."""
    schema, field = attempt.schema, field_of(operand)
    counts = field.column == ROW or (isinstance(operand, Measure) and operand.function in ("count", "distinct"))
    column = Column("", "number") if counts else schema.column(field.table, field.column)
    operator, values = limit.operator, limit.values
    if column.kind == "time":
        if isinstance(first := values[0], Amount) and first.seconds and operator in ("<", ">", "<=", ">="):
            # What is more than a year old is from before a year ago.
            return Test(
                operand,
                _TURNED[operator] if first.unit == AGE else operator,
                attempt.reading.setting.now - timedelta(seconds=min(first.number * first.seconds, 500 * YEAR)),
            )
        periods = [_period(each, attempt.reading.setting.now) for each in values]
        if operator in ("in", "between"):
            return Test(operand, "during", (periods[0].start, periods[-1].end))
        late = operator in (">", "<=")
        return Test(operand, ">=" if ">" in operator else "<", periods[0].end if late else periods[0].start)
    if column.kind == "text" and operator == "in" and isinstance(values[0], Amount):
        if not any(str(each).isdigit() for each in schema.tables[field.table].values(field.column)):
            raise Unfit
        return Test(operand, "in", (values[0].written,))
    yearly = not counts and is_year(column, schema.tables[field.table])
    if not column.is_ordered or (limit.timely and not yearly):
        raise Unfit
    numbers = [_number(each, column, yearly, attempt) for each in values]
    if operator == "between":
        return Test(operand, operator, tuple(sorted(numbers)))
    return Test(operand, operator, tuple(numbers) if operator == "in" else numbers[0])


def _period(value: Amount | Period, now: datetime) -> Period:
    if isinstance(value, Period):
        return value
    if value.number not in _DATED or value.unit or value.seconds:
        raise Unfit
    year = int(value.number)
    return Period(datetime(year, 1, 1, tzinfo=now.tzinfo), datetime(year + 1, 1, 1, tzinfo=now.tzinfo))


def _number(value: Amount | Period, column: Column, yearly: bool, attempt: Attempt) -> Any:
    if isinstance(value, Period):
        if (
            not yearly
            or value.start.timetuple()[1:3] != (1, 1)
            or (value.end - timedelta(seconds=1)).year != value.start.year
            or (value.end.timetuple()[1:3] != (1, 1) and value.end != attempt.reading.setting.now)
        ):
            raise Unfit
        return value.start.year
    if value.seconds:
        if column.kind == "length":
            return timedelta(seconds=min(value.number * value.seconds, 500 * YEAR))
        if not (own := YEAR if is_named(column, "ages") else seconds_in(column)) or yearly:
            raise Unfit
        return value.number if own == value.seconds else value.number * value.seconds / own
    # A column may be in millions itself.
    scales = [
        entry.value
        for name in column.names
        for word in words_of(name)
        for lang in LANGUAGES
        for entry in entries(lang).get((word,), ())
        if entry.kind == "multiplier" and len(word) > 1
    ]
    if scales and abs(value.number) >= scales[0]:
        raise Unfit
    if column.kind == "length" or (
        value.unit and (unit_of(column) not in ("", value.unit) or column.unit_column or column.nominal)
    ):
        raise Unfit
    return value.number
