"""A query in plain words. It is written from the query, so it shows what ran."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from sponda.lang import LANGUAGES
from sponda.lang.lexicon import listed, plural_of, singular_of, words_of
from sponda.lang.voice import Voice
from sponda.lang.words import spaced, word_class
from sponda.period import Period
from sponda.query.query import All, Condition, Difference, Either, Field, Has, Not, Operand, Query, Test, field_of
from sponda.query.sql import FUNCTIONS
from sponda.query.table import PARENT, Path, Schema, to_one
from sponda.results.content import label_of
from sponda.tools.toolkit import Toolkit

_SIGNS = {"in": "=", "<=": "≤", ">=": "≥"}
_MOST_VALUES = 6


@dataclass(frozen=True)
class Readback:
    schema: Schema
    toolkit: Toolkit
    voice: Voice

    def noun(self, table: str, plural: bool = True) -> str:
        nouns = self.toolkit.tools[table].settings.noun if table in self.toolkit.tools else {}
        if pair := nouns.get(self.voice.lang) or next(iter(nouns.values()), None):
            return pair[plural]
        name = self.schema.tables[table].names[0]
        if set(words_of(name)[-1:]) <= word_class("function"):
            return name
        return plural_of(name, LANGUAGES[0]) if plural else singular_of(name, LANGUAGES[0])

    def label(self, column: str) -> str:
        return label_of(self.toolkit, column, self.voice)

    def _reached(self, path: Path, plural: bool) -> str:
        """What the end of a path is called: by its link, where the link has a name of its own."""
        twins = [step for step in path if step.link.column != PARENT and len(self.schema.twins(step.link)) > 1]
        noun = self.noun(path[-1].end, plural)
        if not twins:
            return noun
        role = " ".join(
            word
            for word in self.label(twins[-1].link.column).split()
            if word.lower() not in listed("identifiers", "api_words")
        )
        return role if twins[-1] is path[-1] and path[-1].up else f"{noun} ({role})"

    def operand(self, operand: Operand) -> str:
        tell = self.voice.tell
        if isinstance(operand, Difference):
            return tell("difference")
        if isinstance(operand, Field):
            return self._field(operand)
        field = field_of(operand)
        of = self.operand(operand.of)
        noun = of if field.column else self._reached(field.path, True) if field.path else self.noun(field.table)
        if operand.function not in FUNCTIONS:
            return str(self.voice.messages["facts"].get(operand.function, {}).get("label", spaced(operand.function)))
        text = tell(
            "weighted" if operand.weight else operand.function, field=of, noun=noun, weight=self.label(operand.weight)
        )
        return f"{text} ({self.condition(operand.where)})" if operand.where else text

    def _field(self, field: Field) -> str:
        if field.grain:
            times = sum(each.kind == "time" for each in self.schema.tables[field.table].columns.values())
            grain: str = self.voice.messages["query"]["grains"][field.grain]
            return f"{grain} ({self.label(field.column)})" if times > 1 else grain
        owner = self._reached(field.path, False) if field.path else ""
        table = self.schema.tables[field.table]
        if not field.column or (owner and table.title == (field.column,)):
            return owner or self.noun(field.table, False)
        label = self.label(field.column)
        is_list = PARENT in table.columns and len(table.columns) == 2
        if not owner or is_list or set(words_of(owner)) <= set(words_of(label)):
            return label
        return self.voice.tell("owned", owner=owner, field=label)

    def value(self, operand: Operand, value: Any) -> str:
        if isinstance(value, Query):
            return f"({self.whole(value)})"
        if isinstance(value, Field):
            return self.operand(value)
        field = field_of(operand)
        meanings = (
            self.toolkit.tools[field.table].settings.codes.get(field.column, {})
            if field.table in self.toolkit.tools
            else {}
        )
        column = self.schema.column(field.table, field.column) if field.column else None
        unit = column.unit if column else ""
        if column and not meanings and str(value).isdigit() and column.name != self.schema.tables[field.table].key:
            value = column.meanings.get(str(value), (value,))[0]
        return (
            self.voice.pick(meanings[str(value)])
            if str(value) in meanings
            else f"{self.voice.value(value)} {unit}".strip()
        )

    def condition(self, condition: Condition, denied: bool = False) -> str:
        tell = self.voice.tell
        match condition:
            case Not():
                return self.condition(condition.condition, not denied)
            case Has() if isinstance(test := condition.where, Test) and self._is_a_member(condition.path, test):
                return self._equality(
                    replace(test, operand=replace(field_of(test.operand), path=condition.path)), denied
                )
            case Has():
                text = tell("lacks" if denied else "has", noun=self._reached(condition.path, not condition.path[-1].up))
                return f"{text} ({self.condition(condition.where)})" if condition.where else text
            case All() | Either():
                joint = f" {tell('and') if isinstance(condition, All) else self.voice.say('or')} "
                text = joint.join(
                    f"({self.condition(each)})" if isinstance(each, All | Either) else self.condition(each)
                    for each in condition.conditions
                )
                return tell("not", condition=text) if denied else text
        if condition.operator in ("in", "empty") and not isinstance(condition.value, Query | Field):
            return self._equality(condition, denied)
        return tell("not", condition=self._comparison(condition)) if denied else self._comparison(condition)

    def _is_a_member(self, path: Path, test: Test) -> bool:
        """ "Tags red" says enough of a list that holds it."""
        is_list = self.schema.owner(path[0].end) == path[0].start and to_one(path[1:])
        plain = isinstance(test.operand, Field) and not test.operand.path and isinstance(test.value, tuple)
        return is_list and plain and test.operator == "in"

    def _equality(self, test: Test, denied: bool) -> str:
        field = self.operand(test.operand)
        if test.operator == "empty":
            return self.voice.tell("filled" if denied else "empty", field=field)
        values = list(
            {(text := self.value(test.operand, each)).casefold(): text for each in reversed(test.value)}.values()
        )[::-1]
        said = self.voice.either(values) if 0 < len(values) <= _MOST_VALUES else f"{', '.join(values[:_MOST_VALUES])}…"
        return self.voice.tell("is_not", field=field, value=said) if denied else f"{field} {said}"

    def _comparison(self, test: Test) -> str:
        tell, field, operator = self.voice.tell, self.operand(test.operand), test.operator
        if operator == "during":
            own = field_of(test.operand)
            alone = (
                not own.path
                and sum(each.kind == "time" for each in self.schema.tables[own.table].columns.values()) == 1
            )
            return f"{'' if alone else field} {self.voice.period(Period(*test.value))}".strip()
        if operator == "between":
            return tell(
                "between",
                field=field,
                low=self.value(test.operand, test.value[0]),
                high=self.value(test.operand, test.value[1]),
            )
        if operator in ("contains", "says", "spells", "starts", "ends"):
            return tell(operator, field=field, value=test.value)
        if operator == "in" and isinstance(test.value, Query):
            return (
                tell("among", field=field, query=self.whole(test.value))
                if field_of(test.operand).column or field_of(test.operand).path
                else ", ".join(self.parts(test.value))
            )
        return f"{field} {_SIGNS.get(operator, operator)} {self.value(test.operand, test.value)}"

    def parts(self, query: Query) -> Iterator[str]:
        """What selects, groups and orders the rows."""
        tell = self.voice.tell
        yield from map(self.condition, query.where)
        if query.groups:
            yield tell("by", field=f" {tell('and')} ".join(map(self.operand, query.groups)))
        yield from map(self.condition, query.having)
        for at, order in enumerate(query.order):
            keys = (
                ("ascending", "descending")
                if at or not query.top
                else ("lowest", "highest")
                if query.top == 1
                else ("bottom", "top")
            )
            yield tell(keys[order.descending], field=self.operand(order.by), n=query.top)

    def whole(self, query: Query) -> str:
        """All of it, for a choice between readings."""
        wanted = ", ".join(self.operand(each) for each in query.show if each not in query.groups)
        text = ", ".join([self.noun(query.table), *self.parts(query)])
        text = f"{text}: {wanted}" if wanted else text
        return self.voice.tell("count", noun=f"({text})") if query.counted else text
