"""The parts of a query: its conditions, groups, order and figures, each with what it could be instead."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from sponda.answers.parts.part import (
    BLANK,
    TITLE,
    Kind,
    Option,
    Part,
    Typed,
    mark,
    others,
    period_said,
    phrase,
    setting,
)
from sponda.answers.readback import Readback
from sponda.period import Period
from sponda.planning.given import given
from sponda.planning.sense import without_nobody
from sponda.planning.series import ON_OFF
from sponda.query.query import (
    Condition,
    Field,
    Has,
    Measure,
    Operand,
    Order,
    Query,
    Test,
    field_of,
    is_figure,
    mapped,
    parts,
)
from sponda.query.table import to_one
from sponda.results.artifact import Digest
from sponda.results.kept import is_kept

_STATISTICS = ("total", "mean", "median", "minimum", "maximum")
_GRAINS = ("hour", "day", "week", "month", "quarter", "year")
_FEW_GROUPS = 30
_TYPED: dict[type, Typed] = {int: "number", float: "number", str: "text"}


@dataclass(frozen=True)
class QueryParts:
    digest: Digest
    query: Query
    words: Readback

    @classmethod
    def of(cls, digest: Digest) -> Iterator[Part]:
        if planned := digest.question.planned:
            yield from cls(digest, planned.query, Readback(planned.schema, digest.toolkit, digest.question.voice))

    def __iter__(self) -> Iterator[Part]:
        query, planned = self.query, self.digest.question.planned
        # These were not asked for on their own: they come and go with an argument or with a ranking.
        implied = [
            *without_nobody(replace(query, where=()), self.words.schema).where,
            *(each.condition for each in (given(self.digest) if planned and not planned.alone else ())),
        ]
        yield from (self._condition(each, "condition") for each in query.where if each not in implied)
        yield from map(self._group, query.groups)
        yield from (self._condition(each, "limit") for each in query.having)
        yield from (self._order(at, each) for at, each in enumerate(query.order))
        yield from (self._shown(each) for each in query.show if each not in (*query.groups, Field(query.table)))
        if Field(query.table) in query.show and Field(query.table) not in query.groups and self._has_figures:
            text = self.words.voice.tell("by", field=self.words.noun(query.table, plural=False))
            text = text if self.digest.artifact.shape == "records" else ""
            yield Part("group", text, "each row", "", text)
        if query.top and not query.order:
            yield Part("top", text := self._phrase("first", n=query.top), "first", str(query.top), text, True)
        for name in (name for name in ("distinct", "counted") if getattr(query, name)):
            yield Part("field", text := self._phrase(name), name, "", text, removable=True)

    def _phrase(self, key: str, **values: object) -> str:
        return phrase(self.words.voice, key, **values)

    def _said(self, condition: Condition) -> str:
        if isinstance(condition, Test) and condition.operator == "during":
            period = Period(*condition.value)
            voice = self.words.voice
            return self.words.condition(condition).replace(voice.period(period), period_said(voice, period))
        if isinstance(condition, Test) and self._is_a_flag(condition) and condition.value == (False,):
            return self._phrase("unset", field=self.words.operand(condition.operand))
        text = self.words.condition(condition)
        leads = any(text.startswith(self.words.voice.tell(key, noun="")) for key in ("has", "lacks"))
        return text if leads else self._phrase("with", condition=text)

    def _is_a_flag(self, test: Test) -> bool:
        field = field_of(test.operand)
        return bool(field.column) and self.words.schema.column(field.table, field.column).kind == "flag"

    def _condition(self, condition: Condition, kind: Kind) -> Part:
        condition = mapped(condition, _flattened)
        text, removable = self.words.condition(condition), kind != "limit" or not self._is_bare
        part = Part(kind, text, kind, mark(condition), self._said(condition), removable)
        tests = list(parts(condition, Test))
        if len(tests) != 1 or isinstance((test := tests[0]).value, Query | Field) or test.operator == "empty":
            return part

        def set_to(value: object) -> Condition:
            return mapped(condition, lambda each: replace(each, value=value) if isinstance(each, Test) else each)

        part = replace(part, slot=f"{kind} {mark(set_to(None))}", value=setting(test.value))
        if test.operator == "during":
            form = part.said.replace(period_said(self.words.voice, Period(*test.value)), BLANK)
            return replace(part, kind="period", typed="period", form=form) if condition == test else part
        if test.operator != "in":
            typed = _TYPED.get(type(test.value))
            return replace(part, typed=typed, form=self._said(set_to(BLANK))) if typed else part
        field, schema = test.operand, self.words.schema
        if not (isinstance(field, Field) and field.column and not field.grain):
            return part
        column = schema.column(field.table, field.column)
        values = schema.tables[field.table].values(field.column) if self._is_kept(field) else ()
        if column.kind in ("text", "number"):
            part = replace(part, typed="text" if column.kind == "text" else "number", form=self._said(set_to((BLANK,))))
        if len(values) > _FEW_GROUPS or column.kind in ("time", "length"):
            return part
        options = (
            Option(self.words.value(field, each), setting(each), self._said(set_to((each,))))
            for each in sorted(values, key=lambda each: (isinstance(each, str), each))
        )
        return others(replace(part, typed="", form="") if values else part, options)

    @property
    def _has_figures(self) -> bool:
        return any(map(is_figure, self.query.show))

    @property
    def _is_bare(self) -> bool:
        """Whether it gives groups with no figure, which mean nothing without what picks among them."""
        return bool(self.query.groups) and not self._has_figures

    def _is_kept(self, field: Field) -> bool:
        return is_kept(self.digest.toolkit, field.table, field.column)

    def _group(self, group: Field) -> Part:
        query, table = self.query, self.words.schema.tables[self.query.table]

        def option(field: Field) -> Option:
            text = self.words.voice.tell("by", field=self.words.operand(field))
            return Option(text, mark(field), text)

        own = option(group)
        needed = len(query.groups) == 1 and (query.having or query.order or query.counted)
        part = Part("group", own.text, "group", own.value, own.said, not needed)
        if self._is_bare or any(each.by == group for each in query.order):
            return replace(part, removable=False)
        tested = {each.operand for each in query.where if isinstance(each, Test) and each.operator == "in"}
        kinds = (
            Field(table.name, name)
            for name, each in table.columns.items()
            if each.names
            and each.kind == "text"
            and 1 < len(table.values(name)) <= min(_FEW_GROUPS, len(table.rows) - 1)
        )
        fields = [replace(group, grain=each) for each in _GRAINS] if group.grain else filter(self._is_kept, kinds)
        return others(part, (option(each) for each in fields if each not in (*query.groups, *tested)))

    def _order(self, at: int, order: Order) -> Part:
        top, field = 0 if at else self.query.top or 0, self.words.operand(order.by)

        def option(descending: bool) -> Option:
            one = replace(self.query, where=(), groups=(), having=(), order=(Order(order.by, descending),), top=top)
            said = self._phrase(("sorted_up", "sorted_down")[descending], field=field)
            return Option(next(self.words.parts(one)), str(descending), said)

        own = option(order.descending)
        if not top:
            part = Part("order", own.text, f"order {at} {mark(order.by)}", own.value, own.said, True)
            return others(part, [option(not order.descending)])
        key, slot = ("bottom", "top")[order.descending], f"top {mark(order)}"
        said, form = (self._phrase(key, n=each, field=field) for each in (top, BLANK))
        removable = not (self.query.order[1:] or self._is_bare)
        return Part("top", own.text, slot, str(top), said, removable, (), "number", form)

    def _shown(self, operand: Operand) -> Part:
        query = self.query

        def option(each: Operand) -> Option:
            text = self.words.operand(each)
            return Option(text, mark(each), text)

        own, figures = option(operand), list(filter(is_figure, query.show))
        if isinstance(operand, Field):
            table = self.words.schema.tables[query.table]
            if not operand.path and operand.column in (table.title or (table.key,)):
                return Part("field", own.text, "field" if figures else TITLE, own.value, own.said)
            return Part("field", own.text, "field", own.value, own.said, not query.distinct or len(query.show) > 1)
        is_used = operand in list(parts((query.order, query.having), Measure))
        lists = self.digest.artifact.shape == "records" and not query.groups
        part = Part("measure", own.text, "measure", own.value, own.said, not is_used and (lists or len(figures) > 1))
        if is_used or not isinstance(operand, Measure) or operand.weight:
            return part
        field = field_of(operand)
        is_quantity = bool(field.column) and self.words.schema.column(field.table, field.column).is_quantity
        functions = ON_OFF if operand.function in ON_OFF else _STATISTICS if is_quantity else ()
        if functions is _STATISTICS and operand.function not in (*_STATISTICS, "latest"):
            return part
        instead = (replace(operand, function=each) for each in functions if each != "total" or self._adds_up(field))
        return others(part, (option(each) for each in instead if each not in query.show))

    def _adds_up(self, field: Field) -> bool:
        return self.words.schema.column(field.table, field.column).additive is not False


def _flattened(part: Any) -> Any:
    """ "Has a maker whose name is X" and "maker's name X" are one condition, where there is only one maker."""
    if isinstance(part, Has) and to_one(part.path) and isinstance(test := part.where, Test):
        plain = isinstance(test.operand, Field) and test.operator != "empty" and not isinstance(test.value, Field)
        if plain and isinstance(test.operand, Field):
            return replace(test, operand=replace(test.operand, path=(*part.path, *test.operand.path)))
    return part
