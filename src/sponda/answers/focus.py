"""The `focus` step: the question's query runs, and its result takes the place of the rows."""

from dataclasses import replace
from datetime import datetime

from sponda.answers.readback import Readback
from sponda.answers.showing import Showing
from sponda.answers.two_ways import two_ways
from sponda.language.reading import Reading
from sponda.planning.given import given
from sponda.planning.result import plan_result
from sponda.planning.sense import beyond_reach, by_unit, without_nobody
from sponda.planning.series import enrichments_named, likeliest
from sponda.planning.setting import reading_for
from sponda.query.query import Query
from sponda.query.table import Schema
from sponda.results.artifact import Digest, Planned, Row
from sponda.results.rows import fields_of
from sponda.results.tables import schema_of, table_of, tables_of

_MANY_FIELDS, _LONG = 12, 600
_FEW_FIGURES = 2  # a record with no more is shown whole, since picking the wrong one costs more than a spare one


def focus(digest: Digest) -> Digest:
    """With no query that explains every word there is no figure: the digest keeps its rows, and says why."""
    if planned := digest.question.planned:
        return _shown(digest, planned)
    artifact, settings = digest.artifact, digest.tool.settings
    if artifact.shape == "text" or settings.writes:
        one = len(artifact.rows) == 1 or artifact.shape == "text"
        return replace(
            digest,
            facts=() if one else tuple(each for each in digest.facts if each.name == "count"),
            exact=not digest.passage and settings.writes,
        )
    if beside := _beside_the_rows(digest):
        return replace(digest, facts=(), rows=(beside,))
    schema = schema_of(tables_of(digest), digest.toolkit)
    if len(artifact.rows) == 1 and not settings.noun and len(digest.tool.period) < 2 and not enrichments_named(digest):
        return _one_record(digest, reading_for(digest, schema))
    outcome = plan_result(digest, schema)
    queries = [with_given(each.query, digest) for each in outcome.plans]
    doubts = [two_ways(each, schema, digest.toolkit, digest.question.voice) for each in queries if each]
    if (
        len(queries) == 1
        and not any(doubts)
        and not outcome.plans[0].guesses
        and queries[0]
        and (query := by_unit(queries[0], schema))
        and not beyond_reach(query, schema)
    ):
        made, voice = _shown(digest, Planned(without_nobody(query, schema), schema)), digest.question.voice
        aside = outcome.reading.set_aside
        notes = [voice.tell("not_understood", words=voice.quoted(aside))] if aside else []
        return replace(made, notes=(*made.notes, *notes), explained=outcome.reading.explained(outcome.plans[0].spans))
    facts = tuple(each for each in digest.facts if each.enriched)
    return replace(
        digest,
        facts=facts if not outcome.reading.unknown and outcome.plans else (),
        notes=(*digest.notes, *filter(None, doubts[:1])),
        exact=False,
        unexplained=tuple(outcome.reading.unknown),
    )


def with_given(query: Query, digest: Digest) -> Query | None:
    """The query with what the call left to select. None if that cannot be selected."""
    known = given(digest)
    conditions = [each.condition for each in known if each.condition and each.condition not in query.where]
    if any(each.lost for each in known) or (conditions and query.table != digest.tool.name):
        return None
    return replace(query, where=(*conditions, *query.where))


def _shown(digest: Digest, planned: Planned) -> Digest:
    words, query = Readback(planned.schema, digest.toolkit, digest.question.voice), planned.query
    known = [] if planned.alone else given(digest)
    own = replace(query, where=tuple(each for each in query.where if each not in [one.condition for one in known]))
    subject = [words.noun(query.table)] if planned.alone or query.table != digest.tool.name else []
    made = Showing(digest, planned).digest()
    summary = likeliest(digest.question.kinds, list="summary", field="summary", latest="summary") == "summary"
    enriched = [
        each
        for each in digest.artifact.facts
        if each.enriched and each not in made.facts and summary and not query.where
    ]
    return replace(
        made,
        question=replace(digest.question, planned=planned),
        read_back=words.whole(query),
        facts=(*made.facts, *enriched),
        about=(*(each.said for each in known), *subject, *words.parts(own)),
    )


def _one_record(digest: Digest, reading: Reading) -> Digest:
    """A record is shown with its labels, so a word that was not understood cannot make it false. It is still named."""
    row, voice = digest.artifact.rows[0], digest.question.voice
    columns = reading.schema.tables[digest.tool.name].columns
    named = {span.column for span in reading.likeliest if span.kind == "col"}
    numbers = [name for name in row if columns[name].is_quantity]
    # Text fields are short and give the figures their context, so only other figures are left out.
    sure = not (reading.unknown or any(span.kind == "unit" for span in reading.spans))
    if len(numbers) > _FEW_FIGURES and named.intersection(numbers) and sure:
        row = {name: row[name] for name in row if name in named or name not in numbers}
    is_wide = len(row) > _MANY_FIELDS or any(isinstance(each, str) and len(each) > _LONG for each in row.values())
    row = {name: row[name] for name in row if name in named} if is_wide and named else row
    known = given(digest)
    beyond = (
        (is_wide and bool(reading.unknown) and not named and not digest.toolkit.groups)
        or any(each.lost for each in known)
        or (likeliest(digest.question.kinds) in ("mean", "other") and bool(reading.unknown or not named))
    )
    unknown = reading.unknown if not digest.toolkit.groups and not beyond else []
    notes = [voice.tell("not_understood", words=voice.quoted(unknown))] if unknown else []
    facts = tuple(each for each in digest.facts if each.enriched)
    return replace(
        digest,
        facts=facts,
        rows=(row,),
        about=tuple(each.said for each in known),
        notes=(*digest.notes, *notes),
        exact=not beyond,
    )


def _beside_the_rows(digest: Digest) -> Row:
    """The fields around a list that the question is about, such as the next due date beside a history."""
    kind, now = likeliest(digest.question.kinds), digest.question.now
    sent = set(map(str, digest.artifact.call.arguments.values()))
    header = {
        name: value for name, value in digest.artifact.header.items() if value is not None and str(value) not in sent
    }
    if kind == "next" and not any(fact.name == "upcoming" for fact in digest.facts):
        return {name: value for name, value in header.items() if isinstance(value, datetime) and value >= now}
    if not header or kind != "field":
        return {}
    inside = fields_of(digest.artifact.rows)
    table = table_of(digest, [{**dict.fromkeys(inside), **header}])
    reading = reading_for(digest, Schema({table.name: table}))
    named = [span.column for span in reading.likeliest if span.kind == "col"]
    return (
        {name: header[name] for name in named} if set(named) <= header.keys() - inside and not reading.unknown else {}
    )
