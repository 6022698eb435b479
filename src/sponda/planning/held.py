"""What a query holds, and whether it holds what a span of the question means."""

from datetime import datetime, timedelta
from functools import cached_property
from typing import Any

from sponda.language.reading import Reading
from sponda.language.spans import Amount, Span
from sponda.language.values import squashed
from sponda.planning.relinking import name_of
from sponda.planning.sense import tables_in
from sponda.query.query import (
    OPPOSITES,
    Difference,
    Either,
    Field,
    Has,
    Measure,
    Not,
    Query,
    Test,
    field_of,
    negated,
    parts,
    paths,
)
from sponda.query.table import Place

DESCENDING = {"maximum": True, "minimum": False}


class Held:
    """What a query holds, by kind."""

    def __init__(self, query: Query, reading: Reading) -> None:
        self.query, self.reading, self.schema = query, reading, reading.schema
        self.queries, self.tests = list(parts(query, Query)), list(parts(query, Test))
        self.fields, self.measures = list(parts(query, Field)), list(parts(query, Measure))
        self.steps = {step for path in paths(query) for step in path}
        self.links = {(step.link.table, step.link.column) for step in self.steps}
        self.places = {self.origin(each) for each in self.fields if each.column}
        self.tables = tables_in(query) | {table for table, _ in self.places}
        self.orders = [(each, bool(own.top)) for own in self.queries for each in own.order]
        self.functions = {each.function for each in self.measures}
        self.denies = any(parts(query, Not)) or any(
            each.operator == "empty" or each.value in ((0,), 0) for each in self.tests
        )

    def origin(self, field: Field) -> Place:
        return self.schema.origin(field.table, field.column)

    def name(self, place: Place) -> str:
        return name_of(self.reading, *place)

    @cached_property
    def names(self) -> list[str]:
        return [self.name(each) for each in (*((table, "") for table in sorted(self.tables)), *sorted(self.places))]

    def constants(self, test: Test) -> tuple[Any, ...]:
        return (
            ()
            if isinstance(test.value, Query | Field | None)
            else test.value
            if isinstance(test.value, tuple)
            else (test.value,)
        )

    def says(self, span: Span, test: Test, value: Any) -> bool:
        """Whether a span gives a test's constant."""
        words = self.reading.words(span.start, span.end)
        if span.kind == "value" and test.operator == "in":
            return (
                self.origin(field_of(test.operand)) == self.schema.origin(span.table, span.column)
                and value in span.value
            )
        if span.kind in ("value", "literal"):
            return (
                isinstance(value, str)
                and squashed(value) == squashed(words)
                and (test.operator != "in" or span.kind == "literal")
            )
        if span.kind == "period":
            return value in (span.value.start, span.value.end) or (
                value == span.value.start.year == (span.value.end - timedelta(days=1)).year
            )
        if span.kind != "number":
            return span.kind == "term" and test in self._tests_of(span)
        amount: Amount = span.value
        if isinstance(value, datetime):
            return value.timetuple()[:4] in ((amount.number, 1, 1, 0), (amount.number + 1, 1, 1, 0))
        return value in (amount.number, amount.written)

    def has(self, span: Span) -> bool:
        kind, value, query = span.kind, span.value, self.query
        counts = bool(self.functions & {"count", "distinct"}) or query.counted
        match kind:
            case "table":
                return span.table in self.tables and (not value or bool(value & self.links))
            case "col":
                members = self.schema.members(span.table, span.column)
                whole = any(
                    not each.column and each.table == span.table for each in query.show if isinstance(each, Field)
                )
                return (
                    whole
                    or self.schema.origin(span.table, span.column) in self.places
                    or not {(span.table, span.column), members}.isdisjoint({*self.links, *self.places})
                )
            case "event":
                return span.table in self.tables
            case "role":
                return bool(value & (self.links | {(each.table, each.column) for each in self.fields}))
            case "term":
                return any(each.operator == own.operator for own in self._tests_of(span) for each in self.tests) and (
                    any(self.says(span, test, each) for test in self.tests for each in self.constants(test) or [None])
                    or not any(map(self.constants, parts(value, Test)))
                )
            case "value" | "literal" | "period":
                return any(self.says(span, test, each) for test in self.tests for each in self.constants(test))
            case "number":
                some = value.number == 1 and (any(parts(query, Has)) or bool(self.steps))
                return (
                    some
                    or any(each.top == value.number for each in self.queries)
                    or any(self.says(span, test, each) for test in self.tests for each in self.constants(test))
                )
            case "function":
                ordered = any(order.descending == DESCENDING.get(value) for order, _ in self.orders)
                return value in self.functions or ordered or (value == "total" and counts)
            case "best":
                own = (span.table, span.column)
                ranked = any(
                    order.descending == value and (field_of(order.by).table, field_of(order.by).column) == own
                    for order, _ in self.orders
                )
                return ranked or any(
                    DESCENDING.get(each.function) == value and (field_of(each).table, field_of(each).column) == own
                    for each in self.measures
                )
            case "most" | "common":
                return any(order.descending == value and top for order, top in self.orders)
            case "direction":
                return any(order.descending == value for order, _ in self.orders)
            case "cmp" | "timecmp" | "orcmp":
                tests = [each for each in self.tests if not span.column or field_of(each.operand).column == span.column]
                return any(
                    value[0] in each.operator
                    or (each.operator in OPPOSITES and any(one.kind == "not" for one in self.reading.likeliest))
                    for each in tests
                ) or (value == ">=" and bool(self.steps))
            case "count" | "much":
                quantities = any(self.schema.column(*each).is_quantity for each in self.places if each[1])
                return (counts and kind == "count") or quantities
            case "each" | "compare":
                return bool(query.groups) or not query.is_summary
            case "between":
                return any(each.operator in ("between", "during") or each.operator in OPPOSITES for each in self.tests)
            case "or":
                return any(parts(query, Either)) or any(len(self.constants(each)) > 1 for each in self.tests)
            case "both":
                return not any(parts(query, Either)) and not any(
                    each.operator == "in" and len(self.constants(each)) > 1 for each in self.tests
                )
            case "like":
                return any(each.operator == value for each in self.tests)
            case "distinct":
                return "count" not in self.functions or bool(query.groups) or not query.is_summary or not self.steps
            case "not" | "empty":
                return self.denies or any(
                    each.operator in OPPOSITES for each in self.tests if kind == "not" and self._is_turned(each)
                )
        return {
            "sort": bool(self.orders), "top": any(top for _, top in self.orders),
            "difference": any(parts(query, Difference)), "share": "share" in self.functions,
            "grain": any(each.grain for each in self.fields), "first": bool(self.orders),
            "same": len(self.queries) > 1, "counting": not any(self.tests), "now": False,
        }.get(kind, True)  # fmt: skip

    def _tests_of(self, term: Span) -> list[Test]:
        """With their opposites, where the question denies something."""
        own = list(parts(term.value, Test))
        denies = any(span.kind == "not" for span in self.reading.likeliest)
        return [*own, *(parts([negated(each) for each in own], Test) if denies else ())]

    def _is_turned(self, test: Test) -> bool:
        """Whether the test is the opposite of a comparison that the question denies."""
        return any(span.kind == "cmp" and span.value == OPPOSITES[test.operator] for span in self.reading.spans)
