"""A query that was written over a join, started again from the table whose rows it is about."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from sponda.planning.clauses import through
from sponda.query.query import (
    All,
    Condition,
    Difference,
    Either,
    Field,
    Has,
    Measure,
    Not,
    Order,
    Query,
    Test,
    all_of,
    field_of,
    parts,
)  # fmt: skip
from sponda.query.table import Schema, backwards


def from_its_own_table(query: Query, schema: Schema, *, optional: bool) -> Query:
    """There each row counts once, and one with no links counts zero. An `optional` join keeps such rows."""
    wanted = [*query.groups] or [*map(field_of, (*query.show, *(each.by for each in query.order)))]
    path = wanted[0].path
    if not path or any(each.path[: len(path)] != path for each in wanted):
        return query
    back, table = backwards(path), schema.tables[wanted[0].table]
    outer = [
        each
        for each in query.where
        if isinstance(each, Test | Not | Either | All)
        and not any(parts(each, Has))
        and all(field_of(test.operand).path[: len(path)] == path for test in _own_tests(each))
    ]
    inner = [each for each in query.where if each not in outer]

    def moved(value: Any) -> Any:
        if isinstance(value, Field):
            return replace(
                value, path=value.path[len(path) :] if value.path[: len(path)] == path else (*back, *value.path)
            )
        if isinstance(value, Measure):
            return replace(value, of=moved(value.of), where=all_of(inner) if query.groups else None)
        if isinstance(value, Test):
            return replace(
                value,
                operand=moved(value.operand),
                value=moved(value.value) if isinstance(value.value, Field) else value.value,
            )
        if isinstance(value, Not | All | Either | Order | Difference):
            return replace(value, **{name: moved(each) for name, each in vars(value).items()})
        return tuple(map(moved, value)) if isinstance(value, tuple) else value

    if query.groups:
        by_row = len(query.groups) == 1 and query.groups[0].column in (table.key, *table.title)
        figures = [field_of(each) for each in parts((query.show, query.order, query.having), Measure)]
        if (
            not by_row
            or any(each.path for each in figures)
            or any(each.path[: len(path)] != path for each in query.show if isinstance(each, Field))
        ):
            return query
        return Query(
            table.name, moved(query.show), moved((*outer, *query.having)), order=moved(query.order), top=query.top
        )
    reached = [] if optional and not inner else list(through(back, inner))
    if optional and len(inner) == 1 and isinstance(test := inner[0], Test) and test.operator == "empty":
        reached = [Not(Has(back))]
    return replace(
        query,
        table=table.name,
        show=moved(query.show),
        where=(*moved(tuple(outer)), *reached),
        order=moved(query.order),
    )


def _own_tests(condition: Condition) -> Iterator[Test]:
    """The tests of a condition, but not those of a query inside it."""
    if isinstance(condition, Test):
        yield condition
    elif not isinstance(condition, Has):
        inner = (condition.condition,) if isinstance(condition, Not) else condition.conditions
        yield from (test for each in inner for test in _own_tests(each))
