"""The check, both ways: each word has a part in the query, and each part has its words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any

from sponda.language.reading import Reading
from sponda.language.spans import Amount, Span
from sponda.language.values import squashed
from sponda.models.encoder import Encoder
from sponda.planning.relinking import IS_ABOUT, STANDS_FOR, name_of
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
    parts,
    paths,
)
from sponda.query.table import Place
from sponda.results.traits import echoes, ends_of

_LENIENCE = 1.3  # how much dearer than the likeliest a way of reading may be
_SELECTING = ("value", "literal", "period", "term", "share", "difference", "like", "direction")
_EXTREMES = {"maximum": True, "minimum": False}


@dataclass(frozen=True)
class Verdict:
    """`left` are the words that have no part, and `unfounded` the parts that have no words."""

    spans: tuple[Span, ...]
    left: tuple[str, ...]
    unfounded: tuple[str, ...]

    @property
    def passes(self) -> bool:
        return not (self.left or self.unfounded)


def check(
    query: Query, reading: Reading, before: Query | None, encoder: Encoder, composed: Sequence[Span] = ()
) -> Verdict:
    """With `before`, what the query keeps of it needs no words. A plan `composed` of spans is held to those."""
    held = _Held(query, reading)
    if composed:
        lost = [span for span in composed if span.kind in _SELECTING and not held.has(span)]
        if any(span.kind == "counting" for span in composed):
            lost = [span for span in lost if span.kind != "value"]
        faults = _Founded(held, composed, _Held(before, reading) if before else None).of_values()
        return Verdict(tuple(composed), tuple(reading.words(span.start, span.end) for span in lost), tuple(faults))
    fitting = replace(reading, spans=[span for span in reading.spans if span.kind == "unknown" or held.has(span)])
    cost, spans = next(fitting.ways())
    strange = {span.start for span in reading.likeliest if span.kind in ("unknown", "literal") or span.cost >= 0.8}
    strange |= {
        at
        for span in reading.likeliest
        if span.kind == "literal" or (span.kind in ("col", "table") and span.cost >= 0.45)
        for at in range(span.start, span.end)
    }
    unknown = [span for span in spans if span.kind == "unknown"]
    left = [span for span in unknown if span.start not in strange]
    if not unknown and cost > next(reading.ways())[0] + _LENIENCE:
        left = [span for span in reading.likeliest if span not in spans and span.kind != "filler"]
    founded = _Founded(held, spans, _Held(before, reading) if before else None)
    wordless = list(founded.wordless())
    vague = [span for span in unknown if span.start in strange]
    for span in vague:
        word = reading.words(span.start, span.end).lower()
        if not _vouched(word, wordless, held, encoder):
            left.append(span)
    unfounded = [
        *founded.faults(),
        *(
            name
            for name, needed in wordless
            if needed
            and not _is_vouched_for(name, [reading.words(each.start, each.end).lower() for each in vague], encoder)
        ),
    ]
    return Verdict(
        spans,
        tuple(reading.words(span.start, span.end) for span in sorted(left, key=lambda span: span.start)),
        tuple(unfounded),
    )


def _cosine(word: str, names: Sequence[str], encoder: Encoder) -> float:
    return float((encoder.encode(list(names)) @ encoder.encode([word])[0]).max()) if names else 0


def _vouched(word: str, wordless: Sequence[tuple[str, bool]], held: "_Held", encoder: Encoder) -> bool:
    """The model took the word for something, and the encoder agrees that it could be."""
    return (
        _cosine(word, [name for name, _ in wordless], encoder) >= STANDS_FOR
        or _cosine(word, held.names, encoder) >= IS_ABOUT
    )


def _is_vouched_for(name: str, words: Sequence[str], encoder: Encoder) -> bool:
    return _cosine(name, words, encoder) >= STANDS_FOR


class _Held:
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
            return span.kind == "term" and test in parts(span.value, Test)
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
                return any(each.operator == own.operator for own in parts(value, Test) for each in self.tests) and (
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
                ordered = any(order.descending == _EXTREMES.get(value) for order, _ in self.orders)
                return value in self.functions or ordered or (value == "total" and counts)
            case "best":
                own = (span.table, span.column)
                ranked = any(
                    order.descending == value and (field_of(order.by).table, field_of(order.by).column) == own
                    for order, _ in self.orders
                )
                return ranked or any(
                    _EXTREMES.get(each.function) == value and (field_of(each).table, field_of(each).column) == own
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

    def _is_turned(self, test: Test) -> bool:
        """Whether the test is the opposite of a comparison that the question denies."""
        return any(span.kind == "cmp" and span.value == OPPOSITES[test.operator] for span in self.reading.spans)


class _Founded:
    """The other way: what in the query the words give no ground for."""

    def __init__(self, held: _Held, spans: Sequence[Span], before: _Held | None) -> None:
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
        kept = before or _Held(Query(query.table), held.reading)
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
        said |= set(_EXTREMES) if "cmp" in kinds and len(held.queries) > 1 else set()
        yield from sorted(held.functions - said)
        ranks = kinds & {"best", "most", "common", "top"} or said & set(_EXTREMES) or kept.query.top
        if any(top for _, top in held.orders) and not ranks:
            yield "a ranking"
        if any(
            each.top not in (None, 1, kept.query.top, *(span.value.number for span in self._said("number")))
            for each in held.queries
        ):
            yield "a number of rows"
        extreme = any(span.value in _EXTREMES for span in self._said("function")) or "best" in kinds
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

    def _of_links(self, kept: _Held) -> Iterator[str]:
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
