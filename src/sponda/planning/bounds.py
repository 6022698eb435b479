"""Joining numbers and periods with the words that compare them, and with what they limit."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from sponda.language.names import SUMMED
from sponda.language.numbers import AGE, TIMES
from sponda.language.spans import Amount
from sponda.language.values import sides
from sponda.period import Period
from sponda.planning.limits import YEAR, Bound, typed
from sponda.planning.pieces import Attempt, Piece, Pieces, Unfit, of_kind, rewrite
from sponda.query.query import OPPOSITES, Field, Measure, Operator, Test, field_of, parts
from sponda.query.sql import kind_of
from sponda.query.table import Column, Table
from sponda.results.traits import (
    amounts,
    is_named,
    is_of_people,
    is_year,
    seconds_in,
    time_cost,
    unit_of,
)

_WORDLESS = 0.5  # the cost of a column that a bare number could be about, as any other


def bounds(pieces: Pieces, attempt: Attempt) -> Pieces:
    """Numbers and periods, with the words that compare them."""

    def bound(first: Piece, operator: Operator, *ends: Piece) -> Pieces:
        values = tuple(
            Period(attempt.reading.setting.now, attempt.reading.setting.now) if each.kind == "now" else each.value
            for each in ends
        )
        if len(values) > 1 and isinstance(values[0], Amount) and isinstance(last := values[1], Amount):
            # "Between 30 and 55 years".
            bare = not (values[0].unit or values[0].seconds)
            values = (replace(last, number=values[0].number) if bare else values[0], last)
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
        opens = own.kind == "figure" and own is pieces[0] and not own.column
        if opens or (own.kind == "figure" and not ("with" in own.lead or "is" in limit.lead)):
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
        and not (limit.is_dated and (bound.lead or not _is_a_key(limit, schema.tables[before[-1].table])))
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
            and (keys := [name for name in (table.key, *numbers) if name and table.columns[name].names])
        ):
            key = attempt.choose(
                keys,
                lambda name: 0.5 * (first.number not in table.values(name) and first.written not in table.values(name)),
            )
            return _limit(bound, before[-1].becomes("col", column=key), attempt)
    owners = [schema.tables[each.table] for each in of_kind(before, "table")[-1:]]
    if owners and before[-1].kind == "not" and limit.operator == "in" and _is_a_key(limit, owners[0]):
        # "All the orders except 108".
        return _limit(bound, Piece("col", owners[0].name, owners[0].key), attempt)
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
        if options := columns_for(limit, schema.tables[name], shown, attempt):
            column = attempt.choose(list(options), options.__getitem__)
            attempt.cost += 0.5 * (name not in tables)
            if options[column] >= _WORDLESS and not limit.is_dated and not attempt.alone:
                attempt.guesses.add((name, column))
            return _limit(bound, Piece("col", name, column), attempt)
    raise Unfit


def _is_a_key(limit: Bound, table: Table) -> bool:
    return limit.whole is not None and not {limit.whole, str(limit.whole)}.isdisjoint(table.values(table.key))


def _is_dated(test: Piece, attempt: Attempt) -> bool:
    if test.kind == "limit":
        return False
    return attempt.column(test).kind == "time" or is_year(attempt.column(test), attempt.schema.tables[test.table])


def _is_past(column: Column, table: Table, now: datetime) -> bool:
    return all(each <= now for each in table.values(column.name) if isinstance(each, datetime))


def columns_for(limit: Bound, table: Table, shown: Sequence[tuple[str, str]], attempt: Attempt) -> dict[str, float]:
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
    ages = [each for each in quantities if is_named(each, "ages")]
    if first.unit == AGE and not ages:
        return {each.name: time_cost(each, table) for each in columns if each.kind == "time"}
    if first.seconds == YEAR:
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
    if is_of_people(table) and not fits:
        own = [each.name for each in quantities if is_named(each, "ages")]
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
