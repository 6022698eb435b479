"""What no question means, though its words can be put together so."""

from collections.abc import Iterator
from datetime import datetime

from sponda.planning.pieces import Attempt, Pieces, of_kind
from sponda.query.query import Field, Measure, Query, Test, field_of, is_figure, links_in, parts, paths
from sponda.query.table import to_one
from sponda.results.traits import unit_of


def is_sound(query: Query, pieces: Pieces, attempt: Attempt) -> bool:
    return all(_rules(query, pieces, attempt))


def _rules(query: Query, pieces: Pieces, attempt: Attempt) -> Iterator[bool]:
    steps = [step for path in paths(query) for step in path]
    used = links_in(query)
    # A link that the question names is followed.
    yield all(role & used for role in attempt.roles)
    # A verb such as "uses" joins two things.
    yield (
        "verb" not in attempt.tags
        or "settled" in attempt.tags
        or bool(
            steps or query.where or query.order or query.groups or len(of_kind(pieces, "col", "figure", "table")) > 1
        )
    )
    yield not any(field_of(each) in query.groups for each in parts(query.show, Measure) if each.function == "total")
    # A measured quantity makes groups only on request.
    measured = [each for each in query.groups if each.column and attempt.schema.column(each.table, each.column).unit]
    yield not measured or bool(of_kind(pieces, "each", "common")) or "by" in attempt.tags or attempt.before is not None
    # Nobody asks for just what they said.
    given = {
        test.operand
        for test in query.where
        if isinstance(test, Test) and test.operator == "in" and isinstance(test.value, tuple) and len(test.value) == 1
    }
    yield not query.show or not set(query.show) <= given
    yield not any(
        one.operand == other.operand
        and one.operator[0] == ">"
        and other.operator[0] == "<"
        and isinstance(one.value, int | float)
        and isinstance(other.value, int | float)
        and one.value > other.value
        for one in query.where
        if isinstance(one, Test)
        for other in query.where
        if isinstance(other, Test)
    )
    periods = [each for each in query.where if isinstance(each, Test) and each.operator == "during"]
    yield not any(
        test.operand == period.operand
        and isinstance(test.value, datetime)
        and (test.value >= period.value[1] if ">" in test.operator else test.value <= period.value[0])
        for period in periods
        for test in query.where
        if isinstance(test, Test)
    )
    shares = [each for each in query.show if isinstance(each, Measure) and each.function == "share"]
    yield not shares or len({field_of(each).table for each in query.show if is_figure(each)}) == 1
    # Beside a ranking, a bare number of parents is how many are wanted, and no test of each group.
    exact = (each.operand for each in parts(query.having, Test) if each.operator == "in")
    yield not (query.top and any(field_of(each).path and to_one(field_of(each).path) for each in exact))
    # One named row is not ranked.
    table = attempt.schema.tables[query.table]
    yield not (query.top and not query.groups) or not any(
        isinstance(each, Field)
        and not each.path
        and each.column in (table.key, *table.title[:1])
        and table.is_unique(each.column)
        for each in given
    )
    # A group of many rows has no one value of another column to be ordered by.
    columns = {each.column for each in query.groups}
    shared = columns and all(
        each.column and not each.path and not table.is_unique(each.column) for each in query.groups
    )
    yield not shared or not any(
        isinstance(each.by, Field) and not each.by.path and each.by.column not in columns for each in query.order
    )
    held = {unit_of(attempt.schema.column(each.table, each.column)) for each in parts(query, Field) if each.column}
    yield attempt.units <= held
    # An order needs something that can be ordered.
    yield not query.top or all(
        is_figure(each.by) or attempt.schema.column(field_of(each.by).table, field_of(each.by).column).is_ordered
        for each in query.order[:1]
    )
