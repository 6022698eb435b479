"""Typed tables, and the links between them."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

Kind = Literal["number", "text", "time", "length", "flag", "list"]
ROW = ""  # stands where a column would, for the row itself
PARENT = "^"  # in the table made of a list field, the place of the row that held the list
Place = tuple[str, str]
"""A table and one of its columns."""
_LONGEST_PATH = 4


@dataclass(frozen=True)
class Column:
    """`names` are the phrases that people use for it, and `meanings` those for each stored value that has its own.

    A `nominal` column holds codes or years: they can be compared, but never added up.
    """

    name: str
    kind: Kind
    names: tuple[str, ...] = ()
    nominal: bool = False
    additive: bool | None = None
    unit: str = ""
    unit_column: str = ""
    meanings: Mapping[str, tuple[str, ...]] = field(default_factory=dict, compare=False)

    @property
    def is_quantity(self) -> bool:
        return self.kind in ("number", "length") and not self.nominal

    @property
    def is_ordered(self) -> bool:
        return self.kind in ("number", "length", "time")


@dataclass(frozen=True, eq=False)
class Table:
    """`key` is the column that identifies a row, and `title` those that name it. A `partial` table lacks rows.

    One that is listed under each row of another has the link to that as its `holder`.
    """

    name: str
    rows: Sequence[Mapping[str, Any]]
    columns: Mapping[str, Column]
    names: tuple[str, ...] = ()
    key: str = ""
    title: tuple[str, ...] = ()
    partial: bool = False
    holder: "Link | None" = None
    _values: dict[str, tuple[Any, ...]] = field(default_factory=dict, repr=False)
    indexes: dict[str, Any] = field(default_factory=dict, repr=False)  # for whoever looks values up

    def values(self, column: str) -> tuple[Any, ...]:
        """The different values of a column, without the empty one."""
        if column not in self._values:
            cells = (row.get(column) for row in self.rows)
            self._values[column] = tuple(
                dict.fromkeys(each for each in cells if each is not None and not isinstance(each, tuple))
            )
        return self._values[column]

    def row_with(self, column: str, value: Any) -> Mapping[str, Any]:
        if (key := f"rows by {column}") not in self.indexes:
            self.indexes[key] = {row.get(column): row for row in self.rows}
        found: Mapping[str, Any] = self.indexes[key].get(value, {})
        return found

    def is_unique(self, column: str) -> bool:
        return self.columns[column].kind != "list" and len(self.values(column)) == len(self.rows)

    def has_empty(self, column: str) -> bool:
        return any(is_empty(row.get(column)) for row in self.rows)


def is_empty(value: Any) -> bool:
    return value is None or value == ()


@dataclass(frozen=True)
class Link:
    """Each row of `table` holds, in `column`, the `key` of a row of `target`."""

    table: str
    column: str
    target: str
    key: str


@dataclass(frozen=True)
class Step:
    """A link followed `up`, to the one row that it names, or down, to the many that name this one."""

    link: Link
    up: bool

    @property
    def start(self) -> str:
        return self.link.table if self.up else self.link.target

    @property
    def end(self) -> str:
        return self.link.target if self.up else self.link.table


Path = tuple[Step, ...]


def to_one(path: Path) -> bool:
    return all(step.up for step in path)


def backwards(path: Path) -> Path:
    return tuple(Step(step.link, not step.up) for step in reversed(path))


@dataclass(frozen=True, eq=False)
class Schema:
    tables: Mapping[str, Table]
    links: tuple[Link, ...] = ()
    _paths: dict[tuple[str, str], list[Path]] = field(default_factory=dict, repr=False)

    def column(self, table: str, name: str) -> Column:
        return self.tables[table].columns[name]

    def link_at(self, table: str, column: str) -> Link | None:
        return next((each for each in self.links if (each.table, each.column) == (table, column)), None)

    def origin(self, table: str, column: str) -> tuple[str, str]:
        """The key that a link's column holds; any other column is its own origin."""
        link = self.link_at(table, column)
        return (link.target, link.key) if link else (table, column)

    def owner(self, table: str) -> str:
        """The table whose rows hold these as a list of bare values; any other is its own."""
        link = self.link_at(table, PARENT)
        return link.target if link and len(self.tables[table].columns) == 2 else table

    def members(self, table: str, column: str) -> Place:
        """Where the values of a list of bare values are, one to a row; any other column is its own place."""
        inner = f"{table}.{column}"
        return (
            (inner, column)
            if inner in self.tables and self.owner(inner) == table and column in self.tables[inner].columns
            else (table, column)
        )

    def twins(self, link: Link) -> list[Link]:
        """The links between the same two tables, this one included. A list of links counts as its owner's."""
        ends = self.owner(link.table), link.target
        return [each for each in self.links if each.column != PARENT and (self.owner(each.table), each.target) == ends]

    def detour(self, path: Path) -> float:
        """Two rows that merely share a parent are seldom what a question relates. A list's values are no step away."""
        steps = [step for step in path if self.owner(step.link.table) != step.link.target]
        return len(steps) + 1.5 * sum(one.up and not other.up for one, other in itertools.pairwise(steps))

    @cached_property
    def steps(self) -> Mapping[str, list[Step]]:
        found = defaultdict(list)
        for step in (Step(link, up) for link in self.links for up in (True, False)):
            found[step.start].append(step)
        return found

    def paths(self, start: str, end: str) -> list[Path]:
        """The likeliest ways from one table to another: the shortest, and those that do not go up and down again."""
        if (start, end) not in self._paths:
            found = list(self._walks((), start, end))
            least = min(map(self.detour, found), default=0)
            self._paths[start, end] = [path for path in found if self.detour(path) == least]
        return self._paths[start, end]

    def _walks(self, path: Path, here: str, end: str) -> Iterator[Path]:
        if here == end:
            yield path
        elif len(path) < _LONGEST_PATH:
            seen = {here, *(step.start for step in path)}
            for step in (step for step in self.steps.get(here, ()) if step.end not in seen):
                if not (path and self._is_held(path[-1], up=True) and self._is_held(step, up=False)):
                    yield from self._walks((*path, step), step.end, end)

    def _is_held(self, step: Step, *, up: bool) -> bool:
        """Two listings under one parent, such as a shop's orders and its shelves, say nothing of each other."""
        return step.up == up and step.link == self.tables[step.link.table].holder
