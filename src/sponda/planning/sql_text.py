"""From the SQL that a model wrote to a query. The text is never run: its joins are written again from the links."""

import logging
import re
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

import sqlglot
from sqlglot import exp

from sponda.language.values import squashed
from sponda.planning.pieces import Unfit, unfit
from sponda.planning.prompt import Dialect
from sponda.planning.rerooting import from_its_own_table
from sponda.query.query import (
    All,
    Condition,
    Difference,
    Either,
    Field,
    Has,
    Measure,
    Not,
    Operand,
    Operator,
    Order,
    Query,
    Test,
    all_of,
    field_of,
    is_figure,
    negated,
)  # fmt: skip
from sponda.query.sql import kind_of
from sponda.query.table import ROW, Path, Step, to_one

_FUNCTIONS: dict[type, str] = {
    exp.Sum: "total",
    exp.Avg: "mean",
    exp.Min: "minimum",
    exp.Max: "maximum",
    exp.Median: "median",
}
_SIGNS: dict[type, Operator] = {exp.EQ: "in", exp.NEQ: "in", exp.GT: ">", exp.GTE: ">=", exp.LT: "<", exp.LTE: "<="}
_LONGEST = 2000
logging.getLogger("sqlglot").addHandler(logging.NullHandler())


def parsed(text: str, dialect: Dialect, now: datetime) -> Query:
    """Raises `Unfit` for anything that is not one SELECT that a query can hold."""
    found = re.search(r"(?is)\bselect\b.*?(?=;|```|$)", text[:_LONGEST])
    try:
        return _query(sqlglot.parse_one(found[0] if found else "", read="sqlite"), dialect, now)
    except (sqlglot.errors.SqlglotError, RecursionError, ValueError, OverflowError) as error:
        raise Unfit from error


def _query(node: exp.Expr, dialect: Dialect, now: datetime) -> Query:
    node = node.unnest()
    if isinstance(node, exp.Select):
        return _Select(node, dialect, now).query()
    if not isinstance(node, exp.SetOperation) or node.args.get("order") or node.args.get("limit"):
        raise Unfit
    left, right = (_query(each, dialect, now) for each in (node.this, node.expression))
    first, other = (each.show[0] if each.show else None for each in (left, right))
    if not isinstance(first, Field) or not isinstance(other, Field) or left.top or left.groups:
        raise Unfit
    if dialect.schema.origin(first.table, first.column) != dialect.schema.origin(other.table, other.column):
        raise Unfit
    among: Condition = _among(first, replace(right, show=(other,)), dialect)
    if isinstance(node, exp.Union):
        where: tuple[Condition, ...] = (Either((all_of(left.where) or among, among)),) if left.where else ()
    else:
        where = (*left.where, Not(among) if isinstance(node, exp.Except) else among)
    return replace(left, where=where, distinct=True)


def _among(field: Field, inner: Query, dialect: Dialect) -> Condition:
    """`id IN (SELECT order_id FROM …)` is a link."""
    shown = inner.show[0] if len(inner.show) == 1 else None
    if not isinstance(shown, Field):
        return Test(field, "in", inner) if shown else unfit()
    schema, plain = dialect.schema, not (inner.groups or inner.top or shown.path)
    link = schema.link_at(shown.table, shown.column)
    if plain and link and (link.target, link.key) == (field.table, field.column):
        return Has((*field.path, Step(link, False)), all_of(inner.where))
    if schema.origin(field.table, field.column) != schema.origin(shown.table, shown.column):
        raise Unfit
    return Test(field, "in", inner)


class _Select:
    def __init__(self, node: exp.Select, dialect: Dialect, now: datetime) -> None:
        self._node, self._dialect, self._schema, self._now = node, dialect, dialect.schema, now
        joins = node.args.get("joins") or []
        source = node.args.get("from_")
        if (
            not source
            or node.args.get("offset")
            or node.args.get("with_")
            or any(each.side not in ("", "LEFT") for each in joins)
        ):
            raise Unfit
        names = {said.lower(): name for name, said in dialect.tables.items()}
        self._tables: dict[str, str] = {}
        for table in (source.this, *(each.this for each in joins)):
            if not isinstance(table, exp.Table) or table.name.lower() not in names:
                raise Unfit
            self._tables[table.alias_or_name.lower()] = names[table.name.lower()]
        self._optional = any(each.side for each in joins)
        self._named = {each.alias.lower(): each.this for each in node.expressions if isinstance(each, exp.Alias)}
        tests = [
            one
            for each in (*(join.args.get("on") for join in joins), (node.args.get("where") or exp.Where()).this)
            if each
            for one in _conjuncts(each)
        ]
        self._edges: list[tuple[str, str, Step]] = []
        self._tests = [each for each in tests if not isinstance(each, exp.Boolean) and not self._joins(each)]
        self._grain = next(iter(self._tables))

    def _column(self, node: exp.Column) -> tuple[str, str]:
        """The alias and the column. A column of a table that is not in FROM brings its table in."""
        own, wanted = node.table.lower(), node.name.lower()
        for alias, table in sorted(
            self._tables.items(), key=lambda each: own not in (each[0], self._dialect.tables[each[1]].lower())
        ):
            for name, said in self._dialect.columns[table].items():
                if said.lower() == wanted:
                    return alias, name
        holders = [
            (table, name)
            for table, columns in self._dialect.columns.items()
            for name, said in columns.items()
            if said.lower() == wanted
        ]
        holders = [each for each in holders if self._dialect.tables[each[0]].lower() == own] or holders
        if len(holders) != 1:
            raise Unfit
        self._tables[f"+{holders[0][0]}"] = holders[0][0]
        return f"+{holders[0][0]}", holders[0][1]

    def _joins(self, test: exp.Expr) -> bool:
        """Whether the test only joins two tables. If it follows a link, that is noted."""
        if not (
            isinstance(test, exp.EQ) and isinstance(test.this, exp.Column) and isinstance(test.expression, exp.Column)
        ):
            return False
        if not (test.this.table and test.expression.table) or test.this.table == test.expression.table:
            return False
        sides = [(each.table.lower(), each.name.lower()) for each in (test.this, test.expression)]
        if any(alias not in self._tables for alias, _ in sides):
            raise Unfit
        for (below, column), (above, _) in (sides, sides[::-1]):
            name = next(
                (name for name, said in self._dialect.columns[self._tables[below]].items() if said.lower() == column),
                "",
            )
            if (link := self._schema.link_at(self._tables[below], name)) and link.target == self._tables[above]:
                self._edges += [(below, above, Step(link, True)), (above, below, Step(link, False))]
                break
        return True

    def _path(self, start: str, end: str, seen: tuple[str, ...] = ()) -> Path | None:
        if start == end:
            return ()
        for _, to, step in (each for each in self._edges if each[0] == start and each[1] not in seen):
            if (rest := self._path(to, end, (*seen, start))) is not None:
                return (step, *rest)
        return None

    def path(self, start: str, end: str) -> Path:
        if (written := self._path(start, end)) is not None:
            return written
        found = self._schema.paths(self._tables[start], self._tables[end])
        return found[0] if len(found) == 1 and found[0] else unfit()

    def query(self) -> Query:
        node = self._node
        for column in node.find_all(exp.Column):
            if (
                column.parent_select is node
                and column.name.lower() not in self._named
                and not column.is_star
                and not column.this.args.get("quoted")
                and not isinstance(column.parent, exp.EQ)
            ):
                self._column(column)
        aliases = list(self._tables)
        # Each row of the join is one row of the table from which all the others are reached by going up.
        self._grain = next(
            (each for each in aliases if all(to_one(self.path(each, other)) for other in aliases)), aliases[0]
        )
        grouped = [self._operand(each) for each in (node.args.get("group") or exp.Group()).expressions]
        show = [self._operand(each) for each in node.expressions]
        ordering = (node.args.get("order") or exp.Order()).expressions
        limit = node.args.get("limit")
        top = int(limit.expression.name) if limit else None
        having = (
            [self._condition(each) for each in _conjuncts(node.args["having"].this)] if node.args.get("having") else []
        )
        order = [Order(self._operand(each.this), bool(each.args.get("desc"))) for each in ordering]
        figures = any(map(is_figure, (*show, *(each.by for each in order)))) or having
        if (top is not None and (top < 1 or not order)) or not all(isinstance(each, Field) for each in grouped):
            raise Unfit
        groups = [each for each in grouped or (show if figures else ()) if isinstance(each, Field)]
        if figures and not grouped and groups and not (order or having):
            raise Unfit
        if figures and not groups:
            order, top = ([], None) if all(map(is_figure, show)) and not having and not top else unfit()
        where = [self._condition(each) for each in self._tests]
        made = Query(
            self._tables[self._grain],
            tuple(dict.fromkeys(show)),
            tuple(where),
            tuple(groups if figures else ()),
            tuple(having),
            tuple(order),
            top,
            bool(node.args.get("distinct")) or bool(groups and not figures),
        )
        return from_its_own_table(made, self._schema, optional=self._optional)

    def _operand(self, node: exp.Expr) -> Operand:
        node = node.unalias().unnest()
        if isinstance(node, exp.Star) or (isinstance(node, exp.Column) and node.is_star):
            alias = (
                node.table.lower()
                if isinstance(node, exp.Column) and node.table.lower() in self._tables
                else next(iter(self._tables))
            )
            return Field(self._tables[alias], ROW, self.path(self._grain, alias))
        if isinstance(node, exp.Column):
            if not node.table and isinstance(named := self._named.get(node.name.lower()), exp.AggFunc):
                return self._operand(named)
            alias, column = self._column(node)
            return Field(self._tables[alias], column, self.path(self._grain, alias))
        if isinstance(node, exp.Count):
            if isinstance(node.this, exp.Distinct) and len(node.this.expressions) == 1:
                return Measure("distinct", self._field(node.this.expressions[0]))
            if not isinstance(node.this, exp.Star | exp.Column):
                raise Unfit
            return Measure("count", Field(self._tables[self._grain]))
        if isinstance(node, exp.Sub):
            left, right = self._operand(node.this), self._operand(node.expression)
            return Difference(left, right) if is_figure(left) == is_figure(right) else unfit()
        if (function := _FUNCTIONS.get(type(node))) is None:
            raise Unfit
        field = self._field(node.this)
        own = self._schema.column(field.table, field.column)
        ordered = own.is_ordered and (function in ("minimum", "maximum") or own.kind != "time")
        fits = own.is_quantity if function == "total" else ordered
        return Measure(function, field) if fits else unfit()

    def _field(self, node: exp.Expr) -> Field:
        return field if isinstance(field := self._operand(node), Field) and field.column else unfit()

    def _condition(self, node: exp.Expr) -> Condition:
        node = node.unnest()
        if isinstance(node, exp.And | exp.Or):
            sides = [self._condition(each) for each in node.flatten()]
            return All(tuple(sides)) if isinstance(node, exp.And) else _either(sides)
        if isinstance(node, exp.Not):
            return negated(self._condition(node.this))
        if isinstance(node, exp.Exists) or not isinstance(node, exp.Predicate):
            raise Unfit
        test = self._test(node, self._named_by(self._operand(node.this), node.expression))
        return Not(test) if isinstance(node, exp.NEQ) or node.args.get("negate") else test

    def _named_by(self, operand: Operand, value: exp.Expr | None) -> Operand:
        """A link that is compared with a name stands for the name of the row that it links to."""
        link = self._schema.link_at(operand.table, operand.column) if isinstance(operand, Field) else None
        if not (link and isinstance(operand, Field) and isinstance(value, exp.Literal) and value.is_string):
            return operand
        target = self._schema.tables[link.target]
        texts = (name for name, each in target.columns.items() if each.kind == "text" and name != link.key)
        holder = next((name for name in texts if value.name in target.values(name)), None)
        return Field(target.name, holder, (*operand.path, Step(link, True))) if holder else operand

    def _test(self, node: exp.Expr, operand: Operand) -> Condition:
        if isinstance(node, exp.Is) and isinstance(node.expression, exp.Null):
            return Test(operand, "empty")
        if isinstance(node, exp.Between):
            low, high = self._value(node.args["low"], operand), self._value(node.args["high"], operand)
            whole_day = isinstance(high, datetime) and high.time() == datetime.min.time()
            return (
                Test(operand, "during", (low, high + timedelta(days=1)))
                if whole_day
                else Test(operand, "between", (low, high))
            )
        if isinstance(node, exp.Like) and isinstance(node.expression, exp.Literal) and isinstance(operand, Field):
            text = node.expression.name
            if kind_of(operand, self._schema) == "time" and (year := re.fullmatch(r"(\d{4})-?%", text)):
                ends = (datetime(int(year[1]) + more, 1, 1, tzinfo=self._now.tzinfo) for more in (0, 1))
                return Test(operand, "during", tuple(ends))
            if "%" in text.strip("%") or kind_of(operand, self._schema) != "text":
                raise Unfit
            operator: Operator = ("in", "starts", "ends", "contains")[text.endswith("%") + 2 * text.startswith("%")]
            return Test(
                operand, operator, (self._value(node.expression, operand),) if operator == "in" else text.strip("%")
            )
        other = node.args.get("query") if isinstance(node, exp.In) else node.expression
        sign = "in" if isinstance(node, exp.In) else _SIGNS.get(type(node)) or unfit()
        if isinstance(other, exp.Subquery):
            inner = _query(other, self._dialect, self._now)
            if sign == "in" and isinstance(operand, Field):
                return _among(operand, inner, self._dialect)
            return (
                Test(operand, sign, inner)
                if len(inner.show) == 1 and (inner.is_summary or inner.where or inner.top)
                else unfit()
            )
        if isinstance(node, exp.In):
            return Test(operand, "in", tuple(self._value(each, operand) for each in node.expressions))
        if isinstance(other, exp.Column) and not other.this.args.get("quoted"):
            return Test(operand, sign, self._field(other))
        value = self._value(other or unfit(), operand)
        if sign != "in" and kind_of(operand, self._schema) == "text":
            raise Unfit
        return Test(operand, sign, (value,) if sign == "in" else value)

    def _value(self, node: exp.Expr, operand: Operand) -> Any:
        """A constant in its column's own type and spelling."""
        negative = isinstance(node, exp.Neg)
        node = node.this if negative else node
        if not isinstance(node, exp.Literal | exp.Boolean | exp.Column):
            raise Unfit
        text = str(int(node.this)) if isinstance(node, exp.Boolean) else "-" * negative + node.name
        kind, field = kind_of(operand, self._schema), field_of(operand)
        if kind == "time":
            return datetime.fromisoformat(text).replace(tzinfo=self._now.tzinfo)
        if kind == "number":
            return int(text) if text.lstrip("-").isdigit() else float(text)
        if kind == "flag":
            return {"1": True, "0": False, "true": True, "false": False}.get(text.lower(), text)
        if kind != "text":
            raise Unfit
        return next(
            (each for each in self._schema.tables[field.table].values(field.column) if str(each) == text), None
        ) or next(
            (
                each
                for each in self._schema.tables[field.table].values(field.column)
                if squashed(str(each)) == squashed(text)
            ),
            text,
        )


def _conjuncts(node: exp.Expr) -> list[exp.Expr]:
    node = node.unnest()
    return [each for side in node.flatten() for each in _conjuncts(side)] if isinstance(node, exp.And) else [node]


def _either(sides: list[Condition]) -> Condition:
    tests = [
        each for each in sides if isinstance(each, Test) and each.operator == "in" and isinstance(each.value, tuple)
    ]
    if len(tests) == len(sides) and len({each.operand for each in tests}) == 1:
        return replace(tests[0], value=tuple(value for each in tests for value in each.value))
    return Either(tuple(sides))
