"""What a question means, as one frozen value."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeVar, cast

from sponda.query.table import ROW, Path

Operator = Literal[
    "in", "<", "<=", ">", ">=", "between", "during", "contains", "says", "spells", "starts", "ends", "empty"
]
OPPOSITES: dict[str, Operator] = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
T = TypeVar("T")


@dataclass(frozen=True)
class Field:
    """A column of the `table` at the end of `path`, or the row itself. `grain` cuts a time down: `day`, `month`."""

    table: str
    column: str = ROW
    path: Path = ()
    grain: str = ""


@dataclass(frozen=True)
class Measure:
    """A figure over the rows that `of` leads to, each counted once. `where` starts from their table.

    `function` is `count`, `distinct`, `total`, `mean`, `median`, `minimum`, `maximum` or `share`: the percentage
    for which `where` holds. Any other is a fact of a series or of an enricher. `weight` is a column of the same table.
    """

    function: str
    of: "Field | Measure"
    where: "Condition | None" = None
    weight: str = ""


@dataclass(frozen=True)
class Difference:
    left: "Operand"
    right: "Operand"


Operand = Field | Measure | Difference


@dataclass(frozen=True)
class Test:
    """`value` is a constant, a `Field` or a `Query`. For `in` it is a tuple or a query, and for a range a pair."""

    __test__ = False

    operand: Operand
    operator: Operator
    value: Any = None


@dataclass(frozen=True)
class Has:
    """Some row at the end of `path` meets `where`, which starts from there."""

    path: Path
    where: "Condition | None" = None


@dataclass(frozen=True)
class Not:
    condition: "Condition"


@dataclass(frozen=True)
class All:
    conditions: tuple["Condition", ...]


@dataclass(frozen=True)
class Either:
    conditions: tuple["Condition", ...]


Condition = Test | Has | Not | All | Either


@dataclass(frozen=True)
class Order:
    by: Operand
    descending: bool = False


@dataclass(frozen=True)
class Query:
    """A result has a row for each group; else one row if `show` holds only measures; else one for each row.

    `where` selects rows and `having` groups. `top` keeps that many, and all that tie with the last. With `counted`,
    the answer is the number of rows that the rest gives.
    """

    table: str
    show: tuple[Operand, ...] = ()
    where: tuple[Condition, ...] = ()
    groups: tuple[Field, ...] = ()
    having: tuple[Condition, ...] = ()
    order: tuple[Order, ...] = ()
    top: int | None = None
    distinct: bool = False
    counted: bool = False

    @property
    def is_summary(self) -> bool:
        return not self.groups and bool(self.show) and all(map(is_figure, self.show))


def is_figure(operand: Operand) -> bool:
    return is_figure(operand.left) if isinstance(operand, Difference) else isinstance(operand, Measure)


def field_of(operand: Operand) -> Field:
    """The field at the bottom of an operand."""
    while not isinstance(operand, Field):
        operand = operand.of if isinstance(operand, Measure) else operand.left
    return operand


def all_of(conditions: "list[Condition] | tuple[Condition, ...]") -> Condition | None:
    return All(tuple(conditions)) if len(conditions) > 1 else next(iter(conditions), None)


def negated(condition: Condition) -> Condition:
    """An empty value is not X, but neither is it at most 4."""
    if isinstance(condition, Test) and condition.operator in OPPOSITES:
        return Test(condition.operand, OPPOSITES[condition.operator], condition.value)
    return condition.condition if isinstance(condition, Not) else Not(condition)


_PARTS = (Query, Order, Field, Measure, Difference, Test, Has, Not, All, Either)


def mapped(value: T, change: Callable[[Any], Any]) -> T:
    """A query or a piece of one with `change` applied to each of its parts, innermost first."""
    if isinstance(value, tuple):
        return cast(T, tuple(mapped(each, change) for each in value))
    if not isinstance(value, _PARTS):
        return value
    return cast(T, change(replace(value, **{name: mapped(each, change) for name, each in vars(value).items()})))


def tidied(query: Query) -> Query:
    """A key that is reached by its link is in the link's own column already."""

    def nearer(part: Any) -> Any:
        if isinstance(part, Field) and part.path and (last := part.path[-1]).up and last.link.key == part.column != ROW:
            return Field(last.link.table, last.link.column, part.path[:-1])
        return part

    return mapped(query, nearer)


def paths(query: Query) -> list[Path]:
    return [*(each.path for each in parts(query, Field)), *(each.path for each in parts(query, Has))]


def links_in(query: Query) -> set[tuple[str, str]]:
    """The columns that a query follows as links, or uses."""
    followed = ((step.link.table, step.link.column) for path in paths(query) for step in path)
    return {*followed, *((each.table, each.column) for each in parts(query, Field))}


def parts(value: object, kind: type[T]) -> Iterator[T]:
    """Every part of that kind in a query or a piece of one, at any depth."""
    if isinstance(value, kind):
        yield value
    inner = vars(value).values() if isinstance(value, _PARTS) else value if isinstance(value, tuple | list) else ()
    for each in inner:
        yield from parts(each, kind)
