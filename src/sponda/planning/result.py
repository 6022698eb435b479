"""Planning, by code, on what one call returned."""

from dataclasses import dataclass, replace
from datetime import datetime

from sponda.language.arithmetic import arithmetic_in
from sponda.language.reading import Reading
from sponda.planning.code import Plan, plans
from sponda.planning.leaning import UNKNOWN
from sponda.planning.series import ON_OFF, Series, enrichments_named, facts_named
from sponda.planning.setting import reading_for
from sponda.query.cells import cut_to
from sponda.query.query import Field, Measure, Query
from sponda.query.table import Schema, Table
from sponda.results.artifact import Digest

# What makes a question about a series more than a choice among its facts.
_STRUCTURE = (
    "number",
    "period",
    "value",
    "literal",
    "not",
    "share",
    "difference",
    "sort",
    "direction",
    "term",
    "distinct",
    "common",
)
_SURE_OF_A_COUNT = 0.6


@dataclass(frozen=True)
class Replanned:
    reading: Reading
    plans: list[Plan]
    before: Query | None = None


def plan_result(digest: Digest, schema: Schema, instead: Reading | None = None) -> Replanned:
    """The questions that led up to this one are planned again first, on the same rows."""
    before, known = None, True
    for question in digest.question.earlier:
        found = _plan(replace(digest, question=question), schema, before, known, None).plans
        before, known = found[0].query if len(found) == 1 else None, len(found) == 1
    return replace(_plan(digest, schema, before, known, instead), before=before)


def _plan(digest: Digest, schema: Schema, before: Query | None, known: bool, instead: Reading | None) -> Replanned:
    table = schema.tables[digest.tool.name]
    if enriched := enrichments_named(digest):
        reading = instead or reading_for(digest, schema, (word for hit in enriched for word in hit.words))
        show = tuple(Measure(hit.key, Field(table.name)) for hit in enriched)
        found = (
            plans(reading, None, table.name)
            if _has_structure(reading, table) or reading.unknown
            else [Plan(Query(table.name), reading.likeliest)]
        )
        return Replanned(
            reading,
            [
                replace(each, query=replace(each.query, show=show))
                for each in found
                if not (each.query.groups or each.query.top)
            ],
        )
    if digest.artifact.shape in ("on_off", "measurements") or (not table.rows and not digest.tool.settings.noun):
        return _series(digest, schema, before, instead)
    reading = instead or reading_for(digest, schema)
    found = plans(reading, before if known else UNKNOWN, table.name)
    return Replanned(reading, [replace(each, query=_with_kind(each, digest)) for each in found])


def _with_kind(plan: Plan, digest: Digest) -> Query:
    """A terse question may want a count and have no word for it."""
    query = plan.query
    plain = not (query.show or query.groups or query.order) and all(span.kind != "details" for span in plan.spans)
    if (
        not (query.groups or query.distinct or query.counted)
        and query.show
        and all(isinstance(each, Field) and not each.path for each in query.show)
    ):
        # One call's rows are few and short, and a column without the rest of its row seldom tells enough.
        return replace(query, show=(Field(query.table), *(each for each in query.show if each != Field(query.table))))
    if plain and digest.question.kinds.get("count", 0) >= _SURE_OF_A_COUNT:
        return replace(query, show=(Measure("count", Field(query.table)),))
    return query


def _series(digest: Digest, schema: Schema, before: Query | None, instead: Reading | None) -> Replanned:
    question, table = digest.question, schema.tables[digest.tool.name]
    switched = not table.rows or any(fact.name == "starts" for fact in digest.artifact.facts)
    names = ON_OFF if switched else ()
    reading = instead or reading_for(
        digest, schema, (word for name in names for hit in facts_named(question.words, [name]) for word in hit.words)
    )
    if reading.unknown:
        return Replanned(reading, [])
    if _has_structure(reading, table) or (before and (before.where or before.groups)):
        return Replanned(reading, [] if digest.artifact.shape == "on_off" else plans(reading, before, table.name))
    show = Series(digest, table, reading).measures() if table.rows else []
    return Replanned(reading, [] if show is None else [Plan(Query(table.name, tuple(show)), reading.likeliest)])


def _has_structure(reading: Reading, table: Table) -> bool:
    spans = reading.likeliest
    if any(span.kind in _STRUCTURE for span in spans) or arithmetic_in(reading):
        return True
    # "Which day" and "per day" group the rows, unless they are days already.
    times = next((table.values(name) for name, each in table.columns.items() if each.kind == "time"), ())
    for at, span in enumerate(spans):
        leads = at and (spans[at - 1].kind == "each" or spans[at - 1].tags & {"ask", "by"})
        if span.kind == "grain" and (leads or len(reading.words(span.start, span.end)) > len(span.value) + 1):
            groups = {cut_to(each, span.value) for each in times if isinstance(each, datetime)}
            if 1 < len(groups) < len(times) or (len(groups) > 1 and spans[at - 1].kind == "each"):
                return True
    return False
