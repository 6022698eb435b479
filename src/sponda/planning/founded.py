"""The parts of a query for which the question's words give no ground."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from sponda.language.spans import Span
from sponda.planning.held import DESCENDING, Held
from sponda.query.query import (
    OPPOSITES,
    Either,
    Has,
    Measure,
    Not,
    Query,
    Test,
    field_of,
    parts,
)
from sponda.results.traits import echoes, ends_of


class Founded:
    """`spans` are one way of reading the question. What the query keeps of the one `before` needs no words."""

    def __init__(self, held: Held, spans: Sequence[Span], before: Held | None) -> None:
        self._held, self._spans, self._before = held, spans, before
        self._kinds = {span.kind for span in spans}

    def _said(self, *kinds: str) -> list[Span]:
        return [span for span in self._spans if span.kind in kinds]

    def wordless(self) -> Iterator[tuple[str, bool]]:
        """The name of each table, column and value that no word names, and whether it needs one."""
        held, schema, before = self._held, self._held.schema, self._before
        places = {schema.origin(span.table, span.column) for span in self._spans if span.column} | (
            before.places if before else set()
        )
        tables = (
            {span.table for span in self._spans} | {table for table, _ in places} | (before.tables if before else set())
        )
        tables |= {
            link.target
            for link in schema.links
            if any((link.table, link.column) in span.value for span in self._said("role"))
        }
        tested = {
            held.origin(field_of(each.operand))
            for each in held.tests
            if any(
                held.says(span, each, value)
                for value in held.constants(each)
                for span in self._said("value", "period", "literal", "term")
            )
        }
        dated = {
            held.origin(field_of(each.operand))
            for each in held.tests
            if (values := held.constants(each))
            and all(isinstance(value, datetime) or value in range(1800, 2100) for value in values)
        }
        deciding = {
            held.origin(field_of(each))
            for each in (
                *held.measures,
                *(test.operand for test in held.tests if held.constants(test) or test.operator in OPPOSITES),
                *(order.by for order, _ in held.orders),
            )
        }
        for place in sorted(each for each in held.places - places - tested - dated if each[1]):
            table = schema.tables[place[0]]
            plain = place[1] in (table.key, *table.title)
            yield held.name(place), not plain and (place in deciding or not self._said("col"))
        ends = (
            {each.path[-1].end for each in parts(held.query, Has) if not each.where}
            | {field_of(each).table for each in held.measures}
            | {held.query.table}
        )
        for name in sorted(held.tables - tables):
            linking = sum(each.table == name for each in schema.links) > 1
            yield held.name((name, "")), name in ends and not linking
        for test in held.tests:
            for value in held.constants(test):
                known = before and any(value in before.constants(each) for each in before.tests)
                stored = isinstance(value, str) and value in schema.tables[field_of(test.operand).table].values(
                    field_of(test.operand).column
                )
                if stored and not known and not any(held.says(span, test, value) for span in self._spans):
                    yield value.lower(), True

    def faults(self) -> Iterator[str]:
        held, kinds, before, query = self._held, self._kinds, self._before, self._held.query
        kept = before or Held(Query(query.table), held.reading)
        for test in (each for each in held.tests if each not in kept.tests):
            yield from self._of_test(test)
        if any(parts(query, Not)) and not (kinds & {"not", "empty"} or kept.denies):
            yield "a denial"
        if any(parts(query, Either)) and not ("or" in kinds or any(parts(kept.query, Either))):
            yield "an alternative"
        said = {span.value for span in self._said("function")} | kept.functions
        said |= (
            {"count", "distinct", "total"} if kinds & {"count", "most", "common", "much"} or "total" in said else set()
        )
        said |= {"count", "distinct"} if query.having or any(parts(query.where, Measure)) else set()
        said |= {"maximum" if span.value else "minimum" for span in self._said("best", "most")}
        said |= set(DESCENDING) if "cmp" in kinds and len(held.queries) > 1 else set()
        yield from sorted(held.functions - said)
        ranks = kinds & {"best", "most", "common", "top"} or said & set(DESCENDING) or kept.query.top
        if any(top for _, top in held.orders) and not ranks:
            yield "a ranking"
        if any(
            each.top not in (None, 1, kept.query.top, *(span.value.number for span in self._said("number")))
            for each in held.queries
        ):
            yield "a number of rows"
        extreme = any(span.value in DESCENDING for span in self._said("function")) or "best" in kinds
        if (
            extreme
            and held.orders
            and not (
                any(top for _, top in held.orders)
                or kinds & {"sort", "direction"}
                or sum(each.kind in ("best", "function") for each in self._spans) > 1
            )
        ):
            yield "an order"
        asked = "count" in kinds and not (
            kinds & {"function", "most", "common", "cmp", "orcmp", "sort", "direction", "between"}
        )
        if asked and not any(
            isinstance(each, Measure)
            or (field_of(each).column and held.schema.column(field_of(each).table, field_of(each).column).is_quantity)
            for each in query.show
        ):
            yield "a list"
        if (
            query.groups
            and any(isinstance(each, Measure) for each in query.show)
            and not (
                kinds & {"each", "compare", "most", "common", "function", "and"}
                or query.having
                or kept.query.groups
                or any("by" in span.tags for span in self._spans)
            )
        ):
            yield "groups"
        yield from self._of_links(kept)
        if before and "those" in kinds and not all(self._is_kept(each) for each in before.tests):
            yield "other rows than before"

    def _is_kept(self, old: Test) -> bool:
        held = self._held
        return any(held.origin(field_of(each.operand)) == held.origin(field_of(old.operand)) for each in held.tests)

    def of_values(self) -> Iterator[str]:
        held, before = self._held, self._before
        kept = [value for each in before.tests for value in before.constants(each)] if before else []
        for test in held.tests:
            for value in (each for each in held.constants(test) if isinstance(each, str) and each not in kept):
                if not any(held.says(span, test, value) or span.kind == "literal" for span in self._spans):
                    yield f"the value {value}"

    def _of_test(self, test: Test) -> Iterator[str]:
        held, field = self._held, field_of(test.operand)
        if test.operator == "empty" and not self._kinds & {"not", "empty"}:
            yield "an empty value"
        for value in held.constants(test):
            spans = [span for span in self._spans if held.says(span, test, value)]
            stored = isinstance(value, str) and value in held.schema.tables[field.table].values(field.column)
            known = self._before and any(value in self._before.constants(each) for each in self._before.tests)
            if not (spans or stored or known or (isinstance(test.operand, Measure) and value == 0)):
                yield f"the value {value}"
            if isinstance(value, str) and test.operator == "in" and not stored:
                yield f"the value {value}, which no row has"
            for span in (each for each in spans[:1] if each.kind == "number" and not isinstance(value, datetime)):
                if test.operator not in self._signs_at(span):
                    yield f"the comparison with {value}"

    def _signs_at(self, number: Span) -> set[str]:
        """The comparisons that the words around a number allow."""
        near = [span for span in self._spans if span.kind not in ("filler", "col", "table", "unknown")]
        at = near.index(number)
        before = list(near[max(0, at - 3) : at])
        signs = {
            span.value
            for span in (*before[-1:], *near[at + 1 : at + 2])
            if (span.kind == "orcmp" and span.start > number.start)
            or (span.kind in ("cmp", "timecmp") and span.start < number.start)
        }
        if signs and any(span.kind == "not" for span in before):
            signs |= {OPPOSITES[each] for each in signs}
        ranged = any(span.kind == "between" for span in before) or any(
            span.tags & {"from", "to"} and span.end == number.start for span in self._spans
        )
        return signs | ({"between", ">=", "<="} if ranged else set()) or {"in", "contains"}

    def _of_links(self, kept: Held) -> Iterator[str]:
        """Of two links to one table, the words must say which."""
        held, schema = self._held, self._held.schema
        used = (held.links | {(each.table, each.column) for each in held.fields}) - kept.links
        named = {place for span in self._said("role", "table") if span.value for place in span.value} | {
            (span.table, span.column) for span in self._said("col")
        }
        for tag in ("from", "to"):
            named |= ends_of(schema, tag == "to") if any(tag in span.tags for span in self._spans) else frozenset()
        for link in (each for each in schema.links if (each.table, each.column) in used - named):
            twins = schema.twins(link)
            if (
                len(twins) > 1
                and not any(echoes(schema, each) for each in twins)
                and not all((each.table, each.column) in used for each in twins)
            ) or (echoes(schema, link) and not all((each.table, each.column) in used for each in twins)):
                yield f"the link {link.column}"
