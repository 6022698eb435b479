"""Running a query, and putting its result into the digest as facts or rows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from rapidfuzz import process

from sponda.answers.over_time import remarks, run_over_time
from sponda.answers.readback import Readback
from sponda.query.cells import stored
from sponda.query.query import Field, Measure, Operand, Query, Test, field_of, parts
from sponda.query.run import Result, run
from sponda.query.sql import FUNCTIONS
from sponda.query.table import PARENT, Table, to_one
from sponda.results.analyse import enriched, facts_of, unit_of
from sponda.results.artifact import Digest, Fact, Planned, Row
from sponda.results.content import columns
from sponda.results.course import Course
from sponda.results.kept import is_kept
from sponda.results.rows import known
from sponda.results.tables import is_identifier
from sponda.results.traits import is_of_people

_GAPS_WORTH_SAYING = 0.1
_MOST_LISTED, _NEAREST = 10, 3
_FEW_FIELDS, _MANY_FIELDS, _LONG = 6, 12, 40
_MONTHLY = {"year": "{0.year}", "month": "{month} {0.year}"}


class Worded(str):
    """A cell in words, which keeps the number or the time that it stands for, to be sorted and drawn by."""

    value: Any

    @classmethod
    def of(cls, text: str, value: Any) -> "Worded":
        made = cls(text)
        made.value = value
        return made


def _gives(fact: Fact, measure: Measure) -> bool:
    return fact.name == measure.function and (fact.enriched or fact.field == field_of(measure).column)


class Showing:
    def __init__(self, digest: Digest, planned: Planned) -> None:
        self._digest, self._planned, self._query, self._schema = digest, planned, planned.query, planned.schema
        self._voice = digest.question.voice
        self._words = Readback(planned.schema, digest.toolkit, self._voice)
        self._table = planned.schema.tables[planned.query.table]
        self._is_series = digest.artifact.shape == "measurements"
        self._course = Course(replace(digest, question=replace(digest.question, planned=planned)))
        self._is_own = self._table.name == digest.tool.name

    def digest(self) -> Digest:
        query, artifact = self._query, self._digest.artifact
        if (
            artifact.partial
            and artifact.total
            and self._is_own
            and self._digest.tool.settings.counts
            and self._counts_all()
        ):
            whole = replace(artifact, partial=False)
            return replace(
                self._digest, artifact=whole, query=query, facts=(Fact("count", artifact.total),), rows=(), notes=()
            )
        if self._is_own and self._wants_facts():
            made = self._with_facts()
        else:
            result = run_over_time(self._course, self._planned)
            if query.counted:
                made = replace(self._digest, facts=(self._count(len(result.rows), query),), rows=())
            else:
                made = self._with_figures(result) if query.is_summary else self._with_rows(result)
        said = dict.fromkeys(remarks(self._course, self._planned))
        return replace(made, query=query, notes=(*made.notes, *said, *self._absences()))

    def _counts_all(self) -> bool:
        return self._query == Query(self._table.name, (Measure("count", Field(self._table.name)),))

    def _wants_facts(self) -> bool:
        """Whether it is answered by what `analyse` computes: a series' facts, each with its time, or an enricher's."""
        query, measures = self._query, [each for each in self._query.show if isinstance(each, Measure)]
        if (
            query.groups
            or query.top
            or not measures
            or any(each.where or each.weight or field_of(each).path for each in measures)
        ):
            return False
        facts = [
            each for each in self._digest.artifact.facts if each.enriched or self._digest.artifact.shape != "records"
        ]
        return Field(query.table) in query.show or all(
            each.function not in FUNCTIONS or any(_gives(fact, each) for fact in facts) for each in measures
        )

    def _selected(self) -> list[Row]:
        rows = self._table.rows
        found = (
            run(Query(self._table.name, where=self._query.where), self._schema, self._planned.alive).rows
            if self._query.where
            else None
        )
        return list(rows) if found is None else [rows[at] for (at,) in found]

    def _with_facts(self) -> Digest:
        digest, rows = self._digest, self._selected()
        facts = digest.artifact.facts
        if len(rows) < len(self._table.rows):
            facts = (*facts_of(self._course.digest, rows, digest.artifact.shape), *enriched(digest, rows))
        wanted = [each for each in self._query.show if isinstance(each, Measure)]
        chosen = [fact for each in wanted for fact in facts if _gives(fact, each)]
        listed = rows if Field(self._table.name) in self._query.show else ()
        chosen = list({id(fact): fact for fact in chosen}.values())
        return replace(digest, facts=tuple(chosen), rows=tuple(listed), notes=(*digest.notes, *self._gaps(rows)))

    def _gaps(self, rows: Sequence[Row]) -> Iterator[str]:
        names = {
            field.column
            for each in self._query.show
            if isinstance(each, Measure)
            and (field := field_of(each)).column
            and not field.path
            and each.function != "distinct"
        }
        kinds = {name: self._table.columns[name].kind for name in names}
        missing = max(
            (sum(stored(row.get(name), kind) is None for row in rows) for name, kind in kinds.items()), default=0
        )
        if len(rows) > missing > _GAPS_WORTH_SAYING * len(rows):
            yield self._voice.say("gaps", missing=missing, total=len(rows))

    def _count(self, number: int, query: Query) -> Fact:
        """A count of the tool's own rows is worded by its noun."""
        if query.counted and (query.groups or query.distinct):
            return self._labelled(
                self._voice.tell("distinct", field=", ".join(map(self._words.operand, query.groups or query.show))),
                number,
            )
        if self._is_own and (
            self._digest.tool.settings.noun.get(self._voice.lang) or not self._planned.alone or self._table.partial
        ):
            return Fact("count", number)
        return self._labelled("", f"{number} {self._words.noun(query.table, number != 1)}")

    def _labelled(self, label: str, value: Any, unit: str = "") -> Fact:
        return Fact("figure", value, unit=unit, detail=label)

    def _unit(self, operand: Operand, rows: Sequence[Row] | None = None) -> str:
        field = field_of(operand)
        if isinstance(operand, Measure) and operand.function in ("count", "distinct", "share"):
            return "%" if operand.function == "share" else ""
        if not field.column:
            return ""
        column = self._schema.column(field.table, field.column)
        units = (
            set(
                map(
                    str,
                    known(
                        self._schema.tables[field.table].rows if rows is None or field.path else rows,
                        column.unit_column,
                    ),
                )
            )
            if column.unit_column
            else set()
        )
        return (
            units.pop()
            if len(units) == 1
            else unit_of(self._digest, field.column)
            if field.table == self._digest.tool.name
            else column.unit
        )

    def _with_figures(self, result: Result) -> Digest:
        digest, rows, facts = self._digest, self._selected(), list[Fact]()
        for operand, value in zip(result.columns, result.rows[0], strict=True):
            field, unit = field_of(operand), self._unit(operand, rows)
            plain = (
                isinstance(operand, Measure)
                and isinstance(operand.of, Field)
                and not (operand.where or operand.weight or field.path)
            )
            if plain and isinstance(operand, Measure) and operand.function == "count":
                facts += [self._count(value, self._query), *self._beside(rows, "upcoming")]
            elif value is None and len(result.columns) == 1:
                facts += [self._labelled(self._words.operand(operand), None)] if rows and not self._is_series else []
            elif (
                plain
                and isinstance(operand, Measure)
                and self._is_own
                and operand.function not in ("distinct", "share")
                and value is not None
            ):
                facts.append(Fact(operand.function, value, field.column, unit))
            else:
                facts.append(self._labelled(self._words.operand(operand), value, unit if value is not None else ""))
        return replace(digest, facts=tuple(facts), rows=(), notes=(*digest.notes, *self._gaps(rows)))

    def _beside(self, rows: Sequence[Row], name: str) -> list[Fact]:
        """What a toolkit says of any count or list: how many rows are still to come, or last long."""
        wanted = (
            self._is_own and any(fact.name == name for fact in self._digest.artifact.facts) and not self._planned.alone
        )
        return (
            [fact for fact in facts_of(self._digest, rows, "records") if fact.name == name]
            if wanted or (name == "over" and self._is_own and self._digest.tool.settings.over)
            else []
        )

    def _with_rows(self, result: Result) -> Digest:
        query, digest = self._query, self._digest
        whole = Field(query.table) in result.columns
        shown = (
            [name for name in columns(replace(digest, columns=()), self._table.rows[:200]) if name != PARENT]
            if whole
            else []
        )
        shown = self._briefly(shown, many=len(result.rows) > 1)
        rows, names = [], dict(digest.names)
        for cells in result.rows:
            if (
                any(
                    value is None and isinstance(each, Measure)
                    for each, value in zip(result.columns, cells, strict=True)
                )
                and len(result.columns) == 2
            ):
                continue
            row: dict[str, Any] = {}
            for operand, value in zip(result.columns, cells, strict=True):
                row |= self._table.rows[value] if operand == Field(query.table) else self._cells(operand, value)
            rows.append(row)
        extra = [
            name for operand in result.columns if operand != Field(query.table) for name in self._cells(operand, None)
        ]
        if whole and any(isinstance(each, Measure) for each in result.columns):
            shown = list(self._table.title) or shown
        for operand in (each for each in result.columns if isinstance(each, Field) and not each.path):
            # An identifier that was asked for is given as it is.
            if (
                operand.column in names
                and operand.column not in digest.tool.settings.codes
                and is_identifier(operand.column)
            ):
                del names[operand.column]
        # A row stands once for each of the linked rows that are shown beside it.
        repeats = any(isinstance(each, Field) and not to_one(each.path) for each in result.columns)
        counted = not (query.groups or query.top or query.distinct or repeats) and (
            len(rows) > 1 or (whole and bool(rows) and not self._planned.alone)
        )
        facts = [self._count(len(rows), query), *self._beside(rows, "over")] if counted else []
        tied = (self._voice.tell("tie"),) if query.top and len(rows) > query.top else ()
        return replace(
            digest,
            facts=tuple(facts),
            rows=tuple(rows),
            names=names,
            columns=tuple(dict.fromkeys([*shown, *extra])),
            notes=(*digest.notes, *tied),
        )

    def _briefly(self, names: list[str], *, many: bool) -> list[str]:
        """Of a wide table, what names a row, what the question used, and the first few fields that tell rows apart."""
        table = self._table
        most = _FEW_FIELDS if many or is_of_people(table) else _MANY_FIELDS
        if len(names) <= _MANY_FIELDS or self._digest.tool.settings.keep or not self._planned.alone:
            return names
        used = {each.column for each in parts(self._query, Field) if each.table == table.name}

        def rank(name: str) -> int:
            column, values = table.columns[name], table.values(name)
            naming = name in table.title or (column.nominal and name == names[0])
            dull = column.kind == "flag" or column.nominal or (len(values) < 2 and column.kind != "list")
            dull = dull or any(len(str(each)) > _LONG for each in values[:20])
            return 0 if naming else 1 if name in used and not many else 3 if dull else 2

        kept = sorted(names, key=rank)[:most]
        return [name for name in names if name in kept]

    def _cells(self, operand: Operand, value: Any) -> dict[str, Any]:
        """A field of the tool's own rows keeps its name, and so its label and unit. Any other is named in words."""
        voice, field = self._voice, field_of(operand)
        if isinstance(operand, Field) and not operand.column:
            table: Table = self._schema.tables[operand.table]
            own = (
                table.title
                or tuple(filter(None, [table.key]))
                or tuple(name for name in table.columns if name != PARENT)
            )
            return {
                self._words.operand(operand): None
                if value is None
                else " ".join(voice.value(table.rows[value].get(name)) for name in own)
            }
        if isinstance(operand, Field) and operand.grain:
            month = value and voice.messages["months"][value.month - 1]
            return {
                self._words.operand(operand): Worded.of(_MONTHLY[operand.grain].format(value, month=month), value)
                if value and operand.grain in _MONTHLY
                else value
            }
        if isinstance(operand, Field):
            return {
                self._words.operand(operand) if operand.path else operand.column: voice.say("missing")
                if value is None and operand in self._query.groups
                else value
            }
        if isinstance(operand, Measure) and operand.function == "count" and not operand.where:
            counted = Worded.of(f"{value} {self._words.noun(field.table, value != 1)}", value)
            return {self._words.operand(operand): counted}
        unit = (
            ""
            if any(
                each.column == self._schema.column(field.table, field.column).unit_column
                for each in self._query.groups
                if field.column
            )
            else self._unit(operand)
        )
        label = self._words.operand(operand)
        return {f"{label} ({unit})" if unit else label: value}

    def _absences(self) -> Iterator[str]:
        """ "None" is only half an answer where the value itself is in no row."""
        for test in parts(self._query, Test):
            field = test.operand
            if isinstance(field, Field) and field.column and test.operator == "in" and isinstance(test.value, tuple):
                column, table = self._schema.column(field.table, field.column), self._schema.tables[field.table]
                shown = column.kind == "text" and is_kept(self._digest.toolkit, field.table, field.column)
                values = table.values(field.column) if shown else ()
                held = {stored(each, "text") for each in values}
                for value in (
                    each for each in test.value if values and stored(each, "text") not in held and isinstance(each, str)
                ):
                    texts, few = list(map(str, values)), len(values) <= _MOST_LISTED
                    near = texts if few else [each for each, _, _ in process.extract(value, texts, limit=_NEAREST)]
                    yield self._voice.tell(
                        "absent" if few else "nearest",
                        field=self._words.operand(field),
                        value=value,
                        values=", ".join(near),
                    )
