"""Running a query, in memory."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from sponda.query.cells import cut_to, stored
from sponda.query.query import Difference, Field, Measure, Operand, Query, field_of
from sponda.query.sql import Statements, kind_of
from sponda.query.table import ROW, Path, Schema


@dataclass(frozen=True)
class Result:
    """A row holds a value for each of `columns`. That of a whole row is its place in its table."""

    columns: tuple[Operand, ...]
    rows: tuple[tuple[Any, ...], ...]


def run(query: Query, schema: Schema, alive: Callable[[], bool] = lambda: True) -> Result:
    """Raises `TimeoutError` once `alive()` is false. What the rows are ranked or selected by comes after `show`."""
    sql = Statements(schema, lambda inner: [row[0] for row in run(inner, schema, alive).rows])
    shown = query.show or query.groups or (Field(query.table),)
    ranked = [each.by for each in query.order]
    columns = tuple(dict.fromkeys([*shown, *(() if query.distinct and not query.top else ranked)]))
    found = sql.run(_Select(sql, query).statements([*columns, *ranked]), alive)
    rows = _ranked(found, query, 2 * len(columns))
    readers = [_reader(each, schema) for each in columns]
    cells = [tuple(read(*row[2 * at : 2 * at + 2]) for at, read in enumerate(readers)) for row in rows]
    if query.distinct:
        firsts = {row[: 2 * len(shown) : 2]: at for at, row in reversed(list(enumerate(rows)))}
        cells = [cells[at] for at in sorted(firsts.values())]
    return Result(columns, tuple(cells))


class _Select:
    """Each operand gives two values: what it compares by, and the place of the row that holds it."""

    def __init__(self, sql: Statements, query: Query) -> None:
        self._sql, self._query, self._root = sql, query, sql.alias()
        self._joined: dict[Path, str] = {(): self._root}
        self._sources = [f"{sql.table(query.table)} {self._root}"]

    def statements(self, operands: Sequence[Operand]) -> list[str]:
        query = self._query
        if query.is_summary:
            rows = f"SELECT {self._root}.r {self._source()}"
            return [f"SELECT {', '.join(f'{self._figure(each, rows)}, NULL' for each in operands)}"]
        if query.groups:
            return self._grouped(operands)
        cells = [
            ", ".join(self._cell(each)) if isinstance(each, Field) else f"{self._sql.operand(each, self._root)}, NULL"
            for each in operands
        ]
        return [f"SELECT {', '.join(cells)} {self._source()} ORDER BY {self._root}.r"]

    def _grouped(self, operands: Sequence[Operand]) -> list[str]:
        query = self._query
        fields = list(dict.fromkeys([*query.groups, *(each for each in operands if isinstance(each, Field))]))
        cells = [f"{value} AS k{at}, {place} AS p{at}" for at, (value, place) in enumerate(map(self._cell, fields))]
        # Numbered, since an empty key equals no other in SQL.
        group = f"DENSE_RANK() OVER (ORDER BY {', '.join(value for value, _ in map(self._cell, query.groups))})"
        base = f"SELECT {self._root}.r, {group} AS g, {', '.join(cells)} {self._source()}"

        def scope(operand: Operand) -> str:
            if isinstance(operand, Field):
                return f"one.k{fields.index(operand)}"
            return self._figure(operand, "SELECT base.r FROM base WHERE base.g = one.g")

        wanted = (f"{scope(each)}, {f'one.p{fields.index(each)}' if each in fields else 'NULL'}" for each in operands)
        having = " AND ".join(self._sql.condition(each, self._root, scope=scope) for each in query.having) or "1"
        return [
            f"CREATE TABLE base AS {base}",
            "CREATE INDEX groups_ ON base (g)",
            f"SELECT {', '.join(wanted)} FROM (SELECT *, MIN(r) FROM base GROUP BY g) one WHERE {having} ORDER BY g",
        ]

    def _figure(self, operand: Operand, rows: str) -> str:
        if isinstance(operand, Difference):
            return f"exact_minus({self._figure(operand.left, rows)}, {self._figure(operand.right, rows)})"
        assert isinstance(operand, Measure)
        return self._sql.measure(operand, rows, self._query.table)

    def _cell(self, field: Field) -> tuple[str, str]:
        for depth, step in enumerate(field.path, 1):
            if field.path[:depth] not in self._joined:
                alias, source, on = self._sql.joined(step, self._joined[field.path[: depth - 1]])
                self._joined[field.path[:depth]] = alias
                self._sources.append(f"{'LEFT JOIN' if step.up else 'JOIN'} {source} ON {on}")
        alias = self._joined[field.path]
        return self._sql.column(alias, field.table, field.column, field.grain), f"{alias}.r"

    def _source(self) -> str:
        holds = [self._sql.condition(each, self._root, self._joined) for each in self._query.where]
        return f"FROM {' '.join(self._sources)} WHERE {' AND '.join(holds) or 1}"


def _ranked(rows: list[tuple[Any, ...]], query: Query, first: int) -> list[tuple[Any, ...]]:
    """An empty value sorts last either way, and is never among the top."""
    for at, order in reversed(list(enumerate(query.order))):
        place = first + 2 * at
        known = sorted(
            (row for row in rows if row[place] is not None), key=lambda row: row[place], reverse=order.descending
        )
        rows = known if query.top and not at else [*known, *(row for row in rows if row[place] is None)]
    if not query.top or len(rows) <= query.top:
        return rows
    last = rows[query.top - 1][first::2]
    return [row for at, row in enumerate(rows) if at < query.top or (query.order and _ties(row[first::2], last))]


def _ties(one: Sequence[Any], other: Sequence[Any]) -> bool:
    """Two sums of decimals may differ in their last bits."""
    return all(
        a == b or (isinstance(a, float) and isinstance(b, float) and f"{a:.13g}" == f"{b:.13g}")
        for a, b in zip(one, other, strict=True)
    )


def _reader(operand: Operand, schema: Schema) -> Callable[[Any, Any], Any]:
    """Turns what SQLite gave back into the value as it was stored."""
    field, kind = field_of(operand), kind_of(operand, schema)
    table = schema.tables[field.table]
    if isinstance(operand, Field):

        def cell(_: Any, place: int | None) -> Any:
            value = place if place is None or field.column == ROW else table.rows[place].get(field.column)
            return cut_to(value, field.grain) if field.grain else value

        return cell
    if kind == "length":
        return lambda value, _: None if value is None else timedelta(seconds=value)
    if kind in ("time", "text"):
        # The two times of a repeated hour are equal, and so are one among a column's different values.
        cells = (row.get(field.column) for row in reversed(table.rows))
        originals = {stored(each, kind): each for each in cells if not isinstance(each, tuple)}
        return lambda value, _: originals.get(value)
    return lambda value, _: value
