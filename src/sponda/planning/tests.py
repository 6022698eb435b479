"""Joining columns with values, numbers and periods into tests on one table."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from sponda.lang import LANGUAGES
from sponda.lang.lexicon import entries, words_of
from sponda.language.cues import TIMES
from sponda.language.names import SUMMED
from sponda.language.spans import Amount
from sponda.language.traits import YEARS, amounts, ends_of, is_named, is_year, seconds_in, time_cost, unit_of
from sponda.language.values import ABSENT, sides
from sponda.period import Period
from sponda.planning.pieces import Attempt, Piece, Pieces, Unfit, of_kind, rewrite
from sponda.query.query import OPPOSITES, Field, Measure, Not, Operand, Operator, Query, Test, field_of, parts
from sponda.query.sql import kind_of
from sponda.query.table import ROW, Column, Table

_YEAR = 31_557_600
_WORDLESS = 0.5  # the cost of a column that a bare number could be about, as any other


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


def tested(piece: Piece, operator: Operator, value: Any) -> Piece:
    return piece.becomes("test", value=Test(Field(piece.table, piece.column), operator, value))


def value_tests(pieces: Pieces, attempt: Attempt) -> Pieces:
    schema = attempt.schema

    def like(before: Pieces, denial: Pieces, cue: Pieces, text: Pieces, after: Pieces) -> Pieces | None:
        columns = [each for each in (*of_kind(after, "col"), *before) if attempt.column(each).kind == "text"]
        if not columns and text[0].kind == "value":
            return None
        column = columns[0] if columns else _title(pieces, cue[0], attempt)
        rest = [
            each
            for each in (*before, *after)
            if each is not column and (each.table, each.column) != (column.table, column.column)
        ]
        attempt.cost -= 0.9
        return [*rest, *denial, tested(column, cue[0].value, text[0].value)]

    def within(thing: Pieces, text: Pieces, column: Pieces) -> Pieces | None:
        """ "With 'x' in its name"."""
        if "their" not in column[0].lead or attempt.column(column[0]).kind != "text":
            return None
        attempt.cost -= 0.9
        if thing and "with" in thing[0].lead and attempt.column(thing[0]).kind == "text":
            return [tested(thing[0], "contains", text[0].value)]
        return [*thing, tested(column[0].after(text[0]), "contains", text[0].value)]

    def named(column: Pieces, owner: Pieces, denial: Pieces, value: Pieces) -> Pieces | None:
        own, given = column[0], value[0]
        if owner and "is" not in given.lead:
            return None
        if "title" in own.tags and given.table == own.table and given.column in schema.tables[own.table].title:
            own = replace(own, column=given.column)
        if given.kind == "literal":
            if attempt.column(own).kind != "text" or given.lead & {"of", "from", "with", "to"}:
                return None
            given = given.becomes("value", value=(given.value,), tags=ABSENT)
        elif schema.origin(own.table, own.column) != (given.table, given.column) or "flag" in given.tags:
            return None
        attempt.cost -= 0.3
        return [*owner, *denial, given.becomes("value", table=own.table, column=own.column).after(own)]

    def trailing(value: Pieces, column: Pieces) -> Pieces | None:
        """ "The PPT type"."""
        own, given = column[0], value[0]
        if schema.origin(own.table, own.column) != (given.table, given.column) or own.lead - {"neutral", "their"}:
            return None
        attempt.cost -= 0.3
        return [replace(given, table=own.table, column=own.column)]

    def titled(owner: Pieces, text: Pieces) -> Pieces | None:
        if not (title := schema.tables[owner[0].table].title) or text[0].lead - {
            "neutral",
            "named",
            "is",
            "with",
            "of",
            "than",
        }:
            return None
        if text[0].lead and "named" not in text[0].lead:
            return None
        return [
            *owner,
            text[0].becomes("value", table=owner[0].table, column=title[0], value=(text[0].value,), tags=ABSENT),
        ]

    def emptied(column: Pieces, denial: Pieces) -> Pieces:
        return [*denial, tested(column[0], "empty", None)]

    pieces = rewrite(pieces, "(like) like", lambda first: first)
    pieces = rewrite(pieces, "(col)? (not)? (like) (literal) (table? col)?", like)
    pieces = rewrite(pieces, "(col)? (literal) (col)", within)
    pieces = rewrite(pieces, "(col) (table)? (not)? (value|literal)", named)
    pieces = rewrite(pieces, "(value) (col)", trailing)
    pieces = rewrite(pieces, "(table) (literal)", titled)
    pieces = rewrite(pieces, "(col) (not)? empty", emptied)
    pieces = rewrite(pieces, "empty (col)", lambda column: emptied(column, []))
    ends = ends_of(schema, True) | ends_of(schema, False)
    for each in of_kind(pieces, "value"):
        place = each.table, each.column
        attempt.cost += 1.0 * bool(each.via and place in ends and place not in each.via)
        attempt.cost += 0.15 * ("named" in each.lead and each.column not in schema.tables[each.table].title)
    return [tested(each, "in", each.value) if each.kind == "value" else each for each in pieces]


def _title(pieces: Pieces, cue: Piece, attempt: Attempt) -> Piece:
    """With no column named, the last text that was, or else the name of the last table."""
    before = pieces[: pieces.index(cue)] if cue in pieces else pieces
    for each in reversed(of_kind(before, "table", "col")):
        if each.kind == "col" and attempt.column(each).kind == "text":
            return each
        if title := attempt.schema.tables[each.table].title:
            return Piece("col", each.table, title[0])
    raise Unfit


def bounds(pieces: Pieces, attempt: Attempt) -> Pieces:
    """Numbers and periods, with the words that compare them."""

    def bound(first: Piece, operator: Operator, *ends: Piece) -> Pieces:
        values = tuple(
            Period(attempt.reading.setting.now, attempt.reading.setting.now) if each.kind == "now" else each.value
            for each in ends
        )
        return [first.becomes("bound", value=Bound(operator, values, first.kind == "timecmp"))]

    def ranged(low: Pieces, high: Pieces) -> Pieces | None:
        return bound(low[0], "between", *low, *high) if "from" in low[0].lead and "to" in high[0].lead else None

    def turned(sign: Pieces, column: Pieces, than: Pieces) -> Pieces | None:
        """ "A higher price than"."""
        return (
            [column[0].after(sign[0]), replace(sign[0], lead=frozenset()), *than]
            if "than" in than[0].lead and not sign[0].column
            else None
        )

    def inverted(sign: Pieces, column: Pieces, number: Pieces) -> Pieces | None:
        """ "Above age 20"."""
        return (
            None
            if number[0].lead or sign[0].column
            else [column[0].after(sign[0]), replace(sign[0], lead=frozenset()), *number]
        )

    pieces = rewrite(pieces, "(cmp|timecmp) (col) (number)", inverted)
    pieces = rewrite(pieces, "(cmp) (col) (number|function|test|table|figure)", turned)
    pieces = rewrite(
        pieces, "(between) (number|period) and (number|period)", lambda cue, a, b: bound(cue[0], "between", *a, *b)
    )
    pieces = rewrite(pieces, "(number) (number)", ranged)
    pieces = rewrite(pieces, "(cmp|timecmp) (number|period|now)", lambda sign, end: bound(sign[0], sign[0].value, *end))
    pieces = rewrite(
        pieces,
        "(number|period) (table|col)? (orcmp)",
        lambda end, noun, sign: [*bound(end[0], sign[0].value, *end), *noun],
    )
    return rewrite(pieces, "(number|period)", lambda end: bound(end[0], "in", *end))


def bound_tests(pieces: Pieces, attempt: Attempt) -> Pieces:
    """Each bound with what it limits: a column or figure beside it, a count of rows, or what the words imply."""

    def following(subject: Pieces, owner: Pieces, denial: Pieces, bound: Pieces) -> Pieces | None:
        own, limit = subject[0], bound[0]
        # "Revenue 2026" is that of the year.
        dated = limit.value.is_dated and limit.value.operator == "in"
        if dated and (own.tags & SUMMED or (own.kind == "figure" and own.value.function not in ("minimum", "maximum"))):
            return None
        if owner and ("of" not in owner[0].lead or (limit.value.operator == "in" and "is" not in limit.lead)):
            return None
        if limit.lead & {"with", "relation"} or (limit.column and limit.column != own.column):
            return None
        if own.kind == "figure" and not ("with" in own.lead or "is" in limit.lead):
            return None
        if (
            own.kind == "col"
            and own.lead & {"ask", "their"}
            and not (own.lead & {"with"} or limit.lead & {"is"} or limit.value.operator != "in")
        ):
            return None
        made = _applied(limit, own, attempt)
        return None if made is None else [*owner, *denial, made.after(own)]

    def leading(bound: Pieces, distinct: Pieces, between: Pieces, subject: Pieces) -> Pieces | None:
        own, limit = subject[0], bound[0]
        if own.lead - {"neutral", "of", "than"} or limit.column:
            return None
        counted = own.kind == "table" or (
            own.kind == "col" and not attempt.column(own).is_quantity and limit.value.operator != "in"
        )
        if counted and limit.value.whole is not None and not limit.value.is_dated:
            attempt.cost += 0.3 * (limit.value.operator == "in")
            measure = Measure("distinct" if own.column else "count", Field(own.table, own.column))
            return [_limit(limit, own.becomes("figure", value=measure), attempt).after(limit), *between]
        made = None if own.kind == "table" or between or distinct else _applied(limit, own, attempt)
        return None if made is None else [made.after(limit)]

    def repeated(table: Pieces, between: Pieces, bound: Pieces) -> Pieces | None:
        """ "Ordered more than once"."""
        first = bound[0].value.values[0]
        if not isinstance(first, Amount) or first.unit != TIMES:
            return None
        plain = replace(
            bound[0],
            value=replace(bound[0].value, values=tuple(replace(each, unit="") for each in bound[0].value.values)),
        )
        return [
            _limit(plain, table[0].becomes("figure", value=Measure("count", Field(table[0].table))), attempt),
            *between,
        ]

    def summed(function: Pieces, bound: Pieces, column: Pieces) -> Pieces | None:
        """ "A total of more than 5 platforms"."""
        if not attempt.column(column[0]).is_quantity:
            return None
        made = _applied(
            bound[0],
            column[0].becomes("figure", value=Measure(function[0].value, Field(column[0].table, column[0].column))),
            attempt,
        )
        return [made.after(function[0])] if made else None

    pieces = rewrite(pieces, "(table) (test*) (bound)", repeated)
    pieces = rewrite(pieces, "(function) (bound) (col)", summed)
    pieces = rewrite(pieces, "(bound) (distinct)? (test*) (table)", leading)
    pieces = rewrite(pieces, "(col|figure) (table)? (not)? (bound)", following)
    pieces = rewrite(pieces, "(bound) (distinct)? (test*) (col|figure)", leading)
    for at, piece in enumerate(pieces):
        if piece.kind == "bound":
            pieces[at] = _implied(piece, pieces[:at], pieces[at + 1 :], attempt).after(piece)
    return pieces


def _applied(bound: Piece, subject: Piece, attempt: Attempt) -> Piece | None:
    try:
        return _limit(bound, subject, attempt)
    except Unfit:
        return None


def _limit(bound: Piece, subject: Piece, attempt: Attempt) -> Piece:
    operand = subject.value if subject.kind == "figure" else Field(subject.table, subject.column)
    test = typed(bound.value, operand, attempt)
    return subject.becomes("limit" if subject.kind == "figure" else "test", value=test, via=subject.via or bound.via)


def _implied(bound: Piece, before: Pieces, after: Pieces, attempt: Attempt) -> Piece:
    limit: Bound = bound.value
    schema, first = attempt.schema, limit.values[0]
    if bound.column:
        return _limit(bound, bound.becomes("col"), attempt)
    if (
        before
        and before[-1].kind == "table"
        and limit.operator == "in"
        and not limit.is_dated
        and not bound.lead - {"neutral", "named"}
    ):
        table = schema.tables[before[-1].table]
        numbers = [
            each.name
            for each in table.columns.values()
            if each.nominal and each.name != table.key and is_named(each, "tallies")
        ]
        if (
            isinstance(first, Amount)
            and not (first.unit or first.seconds)
            and (keys := [*filter(None, [table.key]), *numbers])
        ):
            key = attempt.choose(
                keys,
                lambda name: 0.5 * (first.number not in table.values(name) and first.written not in table.values(name)),
            )
            return _limit(bound, before[-1].becomes("col", column=key), attempt)
    # "Above 40 and below 60" goes on with the column before.
    for each in reversed(of_kind(before, "test", "limit")[-1:]):
        if isinstance(each.value, Test) and (
            of_kind(before[before.index(each) :], "and", "or", "comma") or before[-1] is each
        ):
            subject = each.becomes("figure", value=each.value.operand) if each.kind == "limit" else each.becomes("col")
            ordered = kind_of(each.value.operand, schema) in ("number", "time", "length")
            if ordered and limit.is_dated == _is_dated(each, attempt) and (made := _applied(bound, subject, attempt)):
                return made
    tables = [
        each.table
        for each in (*after[:1], *reversed(before), *after)
        if each.table and (each.kind != "test" or not of_kind([*before, *after], "table", "figure"))
    ]
    if after and after[0].lead - {"neutral"} and any(each.table for each in before):
        tables = tables[1:] if after[0].table and after[0].kind != "test" else tables
    if attempt.before and not of_kind([*before, *after], "table") and limit.is_dated:
        # Another period is on the column that the last one was.
        for test in reversed(list(parts(attempt.before.where, Test))):
            field = field_of(test.operand)
            if field.column and _is_dated(piece := Piece("col", field.table, field.column), attempt):
                return _limit(bound, piece, attempt)
    if attempt.before and not of_kind([*before, *after], "table") and not limit.is_dated:
        for test in reversed(list(parts((attempt.before.where, attempt.before.having), Test))):
            if test.operator not in ("in", "empty") or kind_of(test.operand, schema) == "number":
                same = limit.operator == "in" and test.operator in OPPOSITES and limit.whole != 0
                return Piece(
                    "edit",
                    value=(
                        test,
                        typed(replace(limit, operator=test.operator) if same else limit, test.operand, attempt),
                    ),
                )
        for figure in (
            each for each in attempt.before.show if isinstance(each, Measure) and not attempt.before.is_summary
        ):
            return Piece(
                "limit", field_of(figure).table, value=typed(limit, figure, attempt), tags=frozenset({"placed"})
            )
    tables += [attempt.before.table] if attempt.before else list(schema.tables)[: 1 if len(schema.tables) == 1 else 0]
    near = [step.end for name in tables[:1] for step in schema.steps.get(name, ())] if limit.is_dated else []
    shown = [
        (each.table, each.column or field_of(each.value).column)
        for each in of_kind([*before, *after], "col", "figure", "best")
    ]
    for name in dict.fromkeys([*tables, *near]):
        if options := _candidates(limit, schema.tables[name], shown, attempt):
            column = attempt.choose(list(options), options.__getitem__)
            attempt.cost += 0.5 * (name not in tables)
            if options[column] >= _WORDLESS and not limit.is_dated and not attempt.alone:
                attempt.guesses.add((name, column))
            return _limit(bound, Piece("col", name, column), attempt)
    raise Unfit


def _is_dated(test: Piece, attempt: Attempt) -> bool:
    if test.kind == "limit":
        return False
    return attempt.column(test).kind == "time" or is_year(attempt.column(test), attempt.schema.tables[test.table])


def _is_past(column: Column, table: Table, now: datetime) -> bool:
    return all(each <= now for each in table.values(column.name) if isinstance(each, datetime))


def _candidates(limit: Bound, table: Table, shown: Sequence[tuple[str, str]], attempt: Attempt) -> dict[str, float]:
    """The columns that a bound may be about when none is named, each with its doubt."""
    first, columns = limit.values[0], table.columns.values()
    if isinstance(first, Amount) and first.unit == TIMES:
        return {}
    if limit.is_dated:
        now = attempt.reading.setting.now
        # Nothing has come to be tomorrow.
        ahead = isinstance(first, Period) and first.start > now and limit.operator == "in" and not attempt.alone
        dated = {
            each.name: time_cost(each, table)
            for each in columns
            if each.kind == "time" and not (ahead and is_named(each, "beginnings") and _is_past(each, table, now))
        }
        if dated := {each.name: 0.0 for each in columns if is_year(each, table)} | dated:
            return {
                name: cost + 0.15 * (len(dated) > 1 and table.columns[name].kind == "time")
                for name, cost in dated.items()
            }
    if not isinstance(first, Amount) or limit.timely:
        return {}
    quantities = [each for each in columns if each.is_quantity and not is_year(each, table) and not sides(table, each)]
    if first.seconds == _YEAR:
        return {each.name: 0 for each in quantities if is_named(each, "ages")}
    if first.seconds or first.unit:
        fitting = [
            each for each in quantities if unit_of(each) == first.unit != "" or (first.seconds and seconds_in(each))
        ]
        priced = [each for each in quantities if first.unit.isupper() and is_named(each, "amounts")]
        quantities = fitting or priced or [each for each in quantities if not first.seconds and len(quantities) == 1]
    elif limit.operator == "in":
        return {}
    fits = first.unit or first.seconds
    own = [name for name in amounts(table) if is_named(table.columns[name], "amounts")]
    return {
        each.name: 0.1
        if (table.name, each.name) in shown
        else 0.2
        if [each.name] == own
        else 0.4
        if fits
        else _WORDLESS
        for each in quantities
    }


def typed(limit: Bound, operand: Operand, attempt: Attempt) -> Test:
    """The test, with its values in the operand's own terms."""
    schema, field = attempt.schema, field_of(operand)
    counts = field.column == ROW or (isinstance(operand, Measure) and operand.function in ("count", "distinct"))
    column = Column("", "number") if counts else schema.column(field.table, field.column)
    operator, values = limit.operator, limit.values
    if column.kind == "time":
        if isinstance(first := values[0], Amount) and first.seconds and operator in ("<", ">", "<=", ">="):
            return Test(
                operand,
                operator,
                attempt.reading.setting.now - timedelta(seconds=min(first.number * first.seconds, 500 * _YEAR)),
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
    if value.number not in YEARS or value.unit or value.seconds:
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
            return timedelta(seconds=min(value.number * value.seconds, 500 * _YEAR))
        if not (own := _YEAR if is_named(column, "ages") else seconds_in(column)) or yearly:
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


def same_tests(pieces: Pieces, attempt: Attempt, inner: Callable[[Pieces], Query]) -> Pieces:
    """ "The same colour as X" holds of the others."""

    def same(cue: Pieces, shared: Pieces, owner: Pieces, named: Pieces) -> Pieces | None:
        own, other = shared[0], named[0]
        if own.kind == "table":
            links = [each for each in attempt.schema.links if (each.table, each.target) == (other.table, own.table)]
            if len(links) != 1:
                return None
            own = own.becomes("col", table=other.table, column=links[0].column)
        if own.table != other.table or not attempt.schema.tables[other.table].is_unique(other.column):
            return None
        query = replace(inner([replace(own, lead=frozenset()), other]), show=(Field(own.table, own.column),))
        return [tested(own.after(cue[0]), "in", query), other.becomes("test", value=Not(other.value), lead=frozenset())]

    return rewrite(pieces, "(same) (col|table) (table)? (test)", same)


def nested_tests(pieces: Pieces, attempt: Attempt, inner: Callable[[Pieces], Query]) -> Pieces:
    """Comparisons with a figure, with another row or with another column. `inner` composes the other side."""

    def compared(column: Pieces, owner: Pieces, sign: Pieces, other: Pieces, scope: Pieces) -> Pieces | None:
        cue, than = sign[0], other[0]
        own = cue.becomes("col") if cue.column else column[0] if column else None
        if own is None and than.kind == "figure":
            own = Piece("col", than.table, than.column)
        if own is None or not own.column or not attempt.column(own).is_ordered:
            return None
        kept = [each for each in column if each is not own and each.column != own.column]
        field = Field(own.table, own.column)
        if than.kind == "those" and attempt.before and attempt.before.is_summary:
            return [*kept, *owner, tested(own, cue.value, attempt.before), *scope]
        if than.kind == "col" and than.table == own.table and than.column != own.column and not scope:
            if than.lead & {"any", "every"}:
                return None
            if (
                attempt.column(own).kind != attempt.column(than).kind
                or attempt.column(own).nominal != attempt.column(than).nominal
            ):
                return None
            return [*kept, *owner, tested(own, cue.value, Field(than.table, than.column))]
        if than.kind == "figure":
            asked = [than]
        elif than.kind == "function":
            asked = [Piece("figure", own.table, own.column, Measure(than.value, field))]
        elif than.lead & {"any", "every"}:
            # "More than any" is more than all to most people, and more than one to some.
            above_all = "every" in than.lead or attempt.choose([True, False])
            function = "maximum" if (">" in cue.value) == above_all else "minimum"
            asked = [Piece("figure", own.table, own.column, Measure(function, field)), than]
        elif of_kind([than, *scope], "test", "best"):
            asked = [Piece("col", own.table, own.column), *([] if than.kind == "col" else [than])]
        else:
            return None
        query: Query = inner([*asked, *scope])
        query = replace(query, show=query.show[-1:])
        return [*kept, *owner, tested(own if column and not kept else own.after(cue), cue.value, query)]

    return rewrite(
        pieces,
        "(col)? (table)? (cmp|timecmp) (figure|function|col|table|test|best|those) ((?:table|test|not|or test)*)",
        compared,
    )
