"""A table that is listed under each row of another: which of those rows a question names, and which a query needs."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from sponda.language.reading import Reading
from sponda.query.query import Condition, Field, Has, Measure, Query, mapped, parts, paths
from sponda.query.run import run
from sponda.query.table import Link, Path, Schema, Step, Table, to_one

_PLAINLY = 0.5  # the most that a name may cost


def rows_named(reading: Reading, table: Table) -> list[int]:
    """The places of the rows whose name, code or number is in the text. Only a guess at what is worth fetching."""
    naming = [name for name, each in table.columns.items() if name in table.title or (each.nominal and each.names)]
    spans = (each for each in reading.spans if each.kind == "value" and each.cost <= _PLAINLY)
    said = {(each.column, value) for each in spans if each.table == table.name for value in each.value}
    digits = {each.text for each in reading.tokens if each.text.isdigit() and not said}
    return [
        at
        for at, row in enumerate(table.rows)
        if any((name, row.get(name)) in said or str(row.get(name)) in digits for name in naming)
    ]


def is_confined(query: Query, schema: Schema, holder: Link, lacking: Collection[Any]) -> bool:
    """Whether the query's result cannot depend on the rows under the parents that are `lacking`."""
    way, down = _way_up(schema, query.table, holder.target), Step(holder, up=False)
    entering = [path for path in paths(query) if any(step.end == holder.table for step in path)]
    if way is None or (way and way[-1].link != holder):
        return query.table != holder.table and not entering and len(list(parts(query, Query))) == 1
    own = way[:-1] if way else (down,)
    returns = any(step.end == holder.table for path in entering for step in path[len(own) :])
    if returns or any(path[: len(own)] != own for path in entering) or len(list(parts(query, Query))) > 1:
        return False
    if not (way or entering):
        return True
    where = tuple(filter(None, (_from_above(each, way) for each in query.where)))
    needed = run(Query(holder.target, (Field(holder.target, holder.key),), where), schema).rows
    return not any(key in lacking for (key,) in needed)


def _way_up(schema: Schema, start: str, end: str) -> Path | None:
    if start == end:
        return ()
    holder = schema.tables[start].holder
    rest = _way_up(schema, holder.target, end) if holder and holder.target in schema.tables else None
    return None if rest is None or not holder else (Step(holder, up=True), *rest)


def _from_above(condition: Condition, way: Path) -> Condition | None:
    """The condition as seen from the end of `way`, if it is about nothing before that."""

    def moved(field: Field) -> Field | None:
        if way and (field.path, field.column) == (way[:-1], way[-1].link.column):
            return Field(way[-1].end, way[-1].link.key)
        beyond = field.path[: len(way)] == way and to_one(field.path)
        return replace(field, path=field.path[len(way) :]) if beyond else None

    if any(parts(condition, Has)) or any(parts(condition, Measure)) or not all(map(moved, parts(condition, Field))):
        return None
    return mapped(condition, lambda part: moved(part) if isinstance(part, Field) else part)
