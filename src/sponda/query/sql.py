"""From the parts of a query to SQL. No name or value from outside is ever written into it: values are bound."""

import sqlite3
from collections.abc import Callable, Iterable, Mapping
from itertools import count
from typing import Any

from sponda.query.cells import cut_to, folded, says, stored
from sponda.query.exact import packed, teach, unpacked
from sponda.query.query import All, Condition, Difference, Either, Field, Has, Measure, Not, Operand, Query, Test
from sponda.query.table import PARENT, ROW, Kind, Path, Schema, Step, to_one

_AGGREGATES = {
    "count": "COUNT({})",
    "distinct": "COUNT(DISTINCT {})",
    **{name: f"exact_{name}({{}})" for name in ("total", "mean", "median", "minimum", "maximum")},
}
FUNCTIONS = (*_AGGREGATES, "share")
_TEXT_TESTS = {
    "contains": "instr({0}, {1}) > 0",
    "says": "says({0}, {1})",
    "starts": "instr({0}, {1}) = 1",
    "ends": "substr({0}, -length({1})) = {1}",
}

Scope = Callable[[Operand], str]
"""Gives the SQL for an operand, on one row or in one group."""


class Statements:
    """Writes SQL for one database, and notes which columns it needs. `inner` runs a query within a condition."""

    def __init__(self, schema: Schema, inner: Callable[[Query], list[Any]]) -> None:
        self._schema, self._inner = schema, inner
        self._numbers = count()
        self._bound: dict[str, Any] = {}
        self._columns: dict[str, dict[tuple[str, str], str]] = {}
        self._sets: dict[str, list[Any]] = {}

    def run(self, statements: Iterable[str], alive: Callable[[], bool]) -> list[tuple[Any, ...]]:
        """The rows of the last statement. Only the columns that they read are loaded."""
        database = sqlite3.connect(":memory:")
        try:
            teach(database)
            database.create_function("says", 2, says, deterministic=True)
            database.set_progress_handler(lambda: not alive(), 100_000)
            for table in self._columns:
                self._load(database, table)
            for name, values in self._sets.items():
                database.execute(f"CREATE TABLE {name} (v)")
                members = ([packed(each)] for each in values if each is not None)
                database.executemany(f"INSERT INTO {name} VALUES (?)", members)
            rows = [database.execute(each, self._bound).fetchall() for each in statements][-1]
            return [tuple(map(unpacked, row)) for row in rows]
        except sqlite3.OperationalError:
            if alive():
                raise
            raise TimeoutError from None
        finally:
            database.close()

    def _load(self, database: sqlite3.Connection, table: str) -> None:
        name, columns = self.table(table), self._columns[table]
        database.execute(f"CREATE TABLE {name} ({', '.join(['r INTEGER PRIMARY KEY', *columns.values()])})")
        cells = [range(len(self._schema.tables[table].rows)), *(self._cells(table, *each) for each in columns)]
        database.executemany(f"INSERT INTO {name} VALUES ({', '.join('?' * len(cells))})", zip(*cells, strict=True))
        for (_, form), column in columns.items():
            if form == "link":
                database.execute(f"CREATE INDEX {name}{column} ON {name} ({column})")

    def _cells(self, table: str, column: str, form: str) -> Iterable[Any]:
        cells = (row.get(column) for row in self._schema.tables[table].rows)
        if column == PARENT:
            return cells
        if form == "written":
            return (None if each is None else str(each).encode(errors="replace").decode() for each in cells)
        if form in ("link", "text"):
            # One listing may write as text the identifier that another writes as a number.
            return (None if each is None else folded(each) for each in cells)
        kind = self._schema.column(table, column).kind
        return (packed(stored(cut_to(each, form) if form else each, kind)) for each in cells)

    def table(self, table: str) -> str:
        self._columns.setdefault(table, {})
        return f"t{list(self._columns).index(table)}"

    def alias(self) -> str:
        return f"a{next(self._numbers)}"

    def column(self, alias: str, table: str, column: str, form: str = "") -> str:
        if column == ROW:
            return f"{alias}.r"
        known = self._columns.setdefault(table, {})
        return f"{alias}.{known.setdefault((column, form), f'c{len(known)}')}"

    def bind(self, value: Any) -> str:
        self._bound[name := f"v{next(self._numbers)}"] = packed(value)
        return f":{name}"

    def joined(self, step: Step, alias: str) -> tuple[str, str, str]:
        """The alias of the table at the step's end, that table with its alias, and what links it to `alias`."""
        link, other = step.link, self.alias()
        below, above = (alias, other) if step.up else (other, alias)
        ends = self.column(below, link.table, link.column, "link"), self.column(above, link.target, link.key, "link")
        on = " = ".join(ends)
        return other, f"{self.table(step.end)} {other}", on

    def reach(self, path: Path, alias: str) -> tuple[str, str]:
        """The alias at the end of a path, and the FROM and WHERE that lead there from `alias`."""
        sources, links = [], []
        for step in path:
            alias, source, on = self.joined(step, alias)
            sources.append(source)
            links.append(on)
        return alias, f"FROM {' CROSS JOIN '.join(sources)} WHERE {' AND '.join(links)}"

    def operand(self, operand: Operand, alias: str) -> str:
        """An operand's value for the one row at `alias`."""
        if isinstance(operand, Difference):
            return f"exact_minus({self.operand(operand.left, alias)}, {self.operand(operand.right, alias)})"
        if isinstance(operand, Measure):
            return self.measure(operand, f"SELECT {alias}.r", self.start_of(operand))
        if not operand.path:
            return self.column(alias, operand.table, operand.column, operand.grain)
        end, source = self.reach(operand.path, alias)
        return f"(SELECT {self.column(end, operand.table, operand.column, operand.grain)} {source})"

    def start_of(self, measure: Measure) -> str:
        if isinstance(measure.of, Measure):
            return self.start_of(measure.of)
        return measure.of.path[0].start if measure.of.path else measure.of.table

    def measure(self, measure: Measure, rows: str, table: str) -> str:
        """A figure over what is reached from the `rows` of `table`. `IN` makes each row count once."""
        of = measure.of
        for step in of.path if isinstance(of, Field) else ():
            start = self.alias()
            end, source, on = self.joined(step, start)
            joined = f"{self.table(table)} {start} CROSS JOIN {source}"
            rows = f"SELECT {end}.r FROM {joined} WHERE {start}.r IN ({rows}) AND {on}"
            table = step.end
        alias = self.alias()
        value = self.column(alias, table, of.column) if isinstance(of, Field) else self.operand(of, alias)
        holds = self.condition(measure.where, alias) if measure.where else "1"
        if measure.function == "share":
            value = "1" if isinstance(of, Field) and of.column == ROW else value
            figure, holds = f"100.0 * TOTAL(CASE WHEN {holds} THEN {value} END) / TOTAL({value})", "1"
        elif measure.weight:
            weight = self.column(alias, table, measure.weight)
            figure = f"TOTAL({value} * {weight}) / TOTAL(CASE WHEN {value} IS NOT NULL THEN {weight} END)"
        else:
            figure = _AGGREGATES[measure.function].format(value)
        return f"(SELECT {figure} FROM {self.table(table)} {alias} WHERE {alias}.r IN ({rows}) AND {holds})"

    def condition(
        self, condition: Condition, alias: str, joined: Mapping[Path, str] | None = None, scope: Scope | None = None
    ) -> str:
        """True or false, never null. A link that is already `joined` is tested on the very row that is shown."""
        match condition:
            case Not():
                return f"NOT {self.condition(condition.condition, alias, None, scope)}"
            case All() | Either():
                joint = " AND " if isinstance(condition, All) else " OR "
                return f"({joint.join(self.condition(each, alias, joined, scope) for each in condition.conditions)})"
            case Has():
                return self._has(condition, alias, joined or {})
        operand = condition.operand
        if isinstance(operand, Field) and not to_one(operand.path) and not scope:
            here = Test(Field(operand.table, operand.column, (), operand.grain), condition.operator, condition.value)
            return self._has(Has(operand.path, here), alias, joined or {})
        return f"IFNULL({self._test(condition, scope or (lambda each: self.operand(each, alias)))}, 0)"

    def _has(self, has: Has, alias: str, joined: Mapping[Path, str]) -> str:
        shared = max((at for at in range(1, len(has.path) + 1) if has.path[:at] in joined), default=0)
        alias, rest = joined[has.path[:shared]] if shared else alias, has.path[shared:]
        if not rest:
            further = {path[shared:]: each for path, each in joined.items() if path[:shared] == has.path}
            return f"({alias}.r IS NOT NULL AND {self.condition(has.where, alias, further) if has.where else 1})"
        end, source = self.reach(rest, alias)
        return f"EXISTS (SELECT 1 {source} AND {self.condition(has.where, end) if has.where else 1})"

    def _test(self, test: Test, scope: Scope) -> str:
        operand, operator, value = test.operand, test.operator, test.value
        if operator == "spells" and isinstance(operand, Field):
            return (
                f"instr({scope(Field(operand.table, operand.column, operand.path, 'written'))}, {self.bind(value)}) > 0"
            )
        if operator in _TEXT_TESTS and isinstance(operand, Field):
            text = scope(Field(operand.table, operand.column, operand.path, "text"))
            return _TEXT_TESTS[operator].format(text, self.bind(folded(value)))
        left, kind = scope(operand), kind_of(operand, self._schema)
        if operator == "empty":
            return f"{left} IS NULL"
        if isinstance(value, Field):
            return f"{left} = {scope(value)}" if operator == "in" else _compared(left, operator, scope(value), kind)
        if isinstance(value, Query):
            found = self._inner(value)
            value = found if operator == "in" else _bound_of(found, operator)
        if operator == "in":
            self._sets[name := f"s{next(self._numbers)}"] = [stored(each, kind) for each in value]
            return f"{left} IN {name}"
        if operator in ("between", "during"):
            low, high = (self.bind(stored(each, kind)) for each in value)
            upper = "<=" if operator == "between" else "<"
            return f"({_compared(left, '>=', low, kind)} AND {_compared(left, upper, high, kind)})"
        return _compared(left, operator, self.bind(stored(value, kind)), kind)


def _compared(left: str, operator: str, right: str, kind: Kind) -> str:
    return f"exact_sign({left}, {right}) {operator} 0" if kind == "number" else f"{left} {operator} {right}"


def _bound_of(values: list[Any], operator: str) -> Any:
    """Above several values means above them all."""
    return (max if ">" in operator else min)((each for each in values if each is not None), key=stored, default=None)


def kind_of(operand: Operand, schema: Schema) -> Kind:
    if isinstance(operand, Difference):
        kind = kind_of(operand.left, schema)
        return "length" if kind == "time" else kind
    if isinstance(operand, Measure):
        return "number" if operand.function in ("count", "distinct", "share") else kind_of(operand.of, schema)
    return "number" if operand.column == ROW else schema.column(operand.table, operand.column).kind
