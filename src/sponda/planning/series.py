"""The measures that a question wants of a series, of one record or of an enricher, which it seldom spells out."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from sponda.lang.words import Word, fact_names, spaced, word_class
from sponda.language.reading import Reading
from sponda.query.query import Field, Measure, Operand
from sponda.query.table import ROW, Table
from sponda.results.artifact import Digest
from sponda.results.course import Course
from sponda.results.rows import fields_of
from sponda.results.states import state_of
from sponda.results.statistics import STATISTICS
from sponda.results.traits import namesakes
from sponda.terms import Hit, by_meaning, by_spelling

_SURE = 0.5  # a kind must be this likely before one figure is given as the answer
_BEYOND = 0.35  # and this likely before the question is taken to want what no measure gives
ON_OFF = ("starts", "stops", "time_on", "time_off")
_RANGE = ("mean", "minimum", "maximum")


def likeliest(kinds: Mapping[str, float], **merged: str) -> str:
    """The likeliest kind of answer, after adding up those that mean the same here."""
    odds: dict[str, float] = {}
    for kind, probability in kinds.items():
        odds[merged.get(kind, kind)] = odds.get(merged.get(kind, kind), 0) + probability
    best = max(odds, key=odds.__getitem__, default="summary")
    return best if odds.get(best, 0) >= (_BEYOND if best == "other" else _SURE) else "summary"


def facts_named(words: Sequence[Word], names: Iterable[str]) -> list[Hit]:
    return by_spelling(words, {name: fact_names()[name] for name in names})


def enrichments_named(digest: Digest) -> list[Hit]:
    question = digest.question
    labels = {
        fact.name: (spaced(fact.name),)
        for fact in digest.artifact.facts
        if fact.enriched and fact.name not in fact_names() and fact.name != "count"
    }
    free = [word for word in question.words if word not in question.spent]
    return (by_spelling(free, labels, loosely=True) or by_meaning(free, labels, digest.encoder)) if labels else []


@dataclass(frozen=True)
class Series:
    """What the words say counts first, and then the classifier of answer kinds."""

    digest: Digest
    table: Table
    reading: Reading

    @cached_property
    def _quantities(self) -> list[str]:
        return [each.name for each in self.table.columns.values() if each.is_quantity or each.kind == "flag"]

    @cached_property
    def _named(self) -> list[str]:
        spans = (
            span for span in self.reading.likeliest if span.kind in ("col", "best") and span.table == self.table.name
        )
        whole = namesakes(self.table) if any(span.kind == "table" for span in self.reading.likeliest) else []
        names = dict.fromkeys([span.column for span in spans] or whole)
        return [name for name in names if name in self._quantities or not self.table.values(name)]

    @cached_property
    def _said(self) -> list[str]:
        """The statistics that the question names."""
        spans = self.reading.likeliest
        said = [
            "latest" if "timely" in span.tags and span.value == "maximum" else span.value
            for span in spans
            if span.kind == "function"
        ]
        timed = [span for span in spans if span.kind == "best" and self.table.columns[span.column].kind == "time"]
        said += [
            "maximum" if span.value else "minimum"
            for span in spans
            if span.kind in ("best", "most", "top") and span not in timed
        ]
        return list(dict.fromkeys([*said, *("latest" for span in timed if span.value)]))

    def _kind(self, **merged: str) -> str:
        return likeliest(self.digest.question.kinds, **merged)

    def _of(self, names: Sequence[str], fields: Sequence[str]) -> list[Operand]:
        return [Measure(name, Field(self.table.name, field)) for name in names for field in fields]

    def measures(self) -> list[Operand] | None:
        """None if the question wants something else. The row itself among them stands for a list of the rows."""
        if not (fields := self._named or self._quantities):
            return self._of(["mean"], [name for name in self.table.columns if not self.table.values(name)])
        switched = [fact.field for fact in self.digest.artifact.facts if fact.name == "starts" and fact.field in fields]
        if self.digest.artifact.shape == "on_off" or (switched and self._kind() in ("count", "duration")):
            return self._on_off(switched or fields)
        return self._measurements()

    def _on_off(self, fields: Sequence[str]) -> list[Operand] | None:
        question = self.digest.question
        off = any(state_of(each.value) == int(each.negated) for each in question.filters)
        said = [hit.key for hit in facts_named(question.words, ("starts", "stops"))]
        if set(self._said) & {"mean", "median"} or self._kind() == "other":
            return None
        match self._kind(total="duration"):
            case "count":
                return self._of(said or ["stops" if off else "starts"], fields)
            case "duration":
                return self._of(["time_off" if off or facts_named(question.words, ["time_off"]) else "time_on"], fields)
        return self._of(list(dict.fromkeys([*(said or ["starts"]), "time_off" if off else "time_on"])), fields)

    def _wants_increase(self) -> bool:
        """Of a counter, "how much" and "how many" ask what it gained. Only its own word asks what it shows."""
        reading = any(word.text in word_class("readings") for word in self.digest.question.words)
        return not reading and self._kind(count="total", field="total") in ("total", "summary")

    def _measurements(self) -> list[Operand] | None:
        digest, columns, kind = self.digest, self.table.columns, self._kind()
        course = Course(digest)
        counters = [name for name in self._named or self._quantities if course.is_counter(name)]
        if counters and set(self._said) <= {"total"} and (self._said or self._wants_increase()):
            return self._of(["total"], counters)
        if counters and "total" in self._said:
            # "The highest total" is no reading of the counter.
            return None
        summable = [name for name in self._quantities if columns[name].additive]
        counts = [name for name in summable if not columns[name].unit] if kind == "count" else []
        fields = (
            self._named
            or counts
            or (self._quantities if set(self._said) & set(_RANGE) else summable or self._quantities)
        )
        additive = bool(fields) and all(
            columns[name].additive or (kind == "count" and self._named and columns[name].additive is None)
            for name in fields
        )
        if kind == "count" and not (additive or self._named or self._said):
            return self._of(["count"], [ROW])
        kind = self._kind(count="total", field="total", latest="total") if additive else kind
        said = [
            name
            for name in self._said
            if name != "total" or all(columns[each].additive is not False for each in fields)
        ]
        # A parameter that the question set, and that is no field of the rows, chose their grain: by hour, by week.
        grained = any(each.field not in fields_of(digest.artifact.rows) for each in digest.question.filters)
        if not set(said) & set(_RANGE) and (grained or (additive and kind == "list" and not said)):
            return [*self._of(["total"] if additive else [], fields), Field(self.table.name)]
        if said:
            return self._of(said, fields)
        if kind in (*STATISTICS, "latest") and (
            kind != "total" or all(columns[each].additive is not False for each in fields)
        ):
            return self._of([kind], fields)
        return None if kind == "other" else self._of(["total"] if additive else _RANGE, fields)
