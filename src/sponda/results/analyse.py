"""Step 2: facts, by the shape of the result, and from the toolkit's enrichers."""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from types import MappingProxyType
from typing import Any

from sponda.errors import SpondaError
from sponda.results import statistics
from sponda.results.artifact import Digest, Fact, Row, Shape, thawed
from sponda.results.course import Course
from sponda.results.rows import fields_of, known, number_fields, text_fields, time_field
from sponda.tools.redaction import redacted

DURATION = "duration"  # the field added to each row where the tool declares how to compute one


def unit_of(digest: Digest, name: str) -> str:
    about, artifact = digest.toolkit.about(name), digest.artifact
    units = set(map(str, known([artifact.header, *artifact.rows], about.unit_field))) if about.unit_field else set()
    return units.pop() if len(units) == 1 else about.unit


def quantities(digest: Digest, rows: Sequence[Row]) -> list[str]:
    """The numeric fields that measure something: not those that the toolkit declares to be identifiers."""
    codes = {name for each in digest.catalogues.values() for name in (each.settings.code, *each.settings.parameters)}
    return [name for name in number_fields(rows) if name not in codes and not digest.toolkit.about(name).text]


def _is_on_off(digest: Digest, rows: Sequence[Row], name: str) -> bool:
    values = known(rows, name)
    countable = unit_of(digest, name) or digest.toolkit.about(name).additive
    return not countable and set(values) <= {0, 1}


def shape_of(digest: Digest, rows: Sequence[Row]) -> Shape:
    """A series has a time, and nothing but numbers that changes from row to row. Rows with a noun are things."""
    if digest.passage or (isinstance(digest.artifact.data, str) and text_fields(rows)):
        return "text"
    if digest.tool.settings.noun:
        return "records"
    numbers = quantities(digest, rows)
    if not time_field(rows) or any(len(set(known(rows, name))) > 1 for name in text_fields(rows)):
        return "records"
    if not numbers:
        unread = len(fields_of(rows)) == 2 and not all(known(rows, name) for name in fields_of(rows))
        return "measurements" if unread and len(rows) > 1 else "records"
    if len(rows) == 1 and len(digest.tool.period) < 2:
        return "records"
    return "on_off" if all(_is_on_off(digest, rows, name) for name in numbers) else "measurements"


def facts_of(digest: Digest, rows: Sequence[Row], shape: Shape) -> Iterator[Fact]:
    """`rows` are the artifact's, or some of them."""
    when, course = time_field(rows), Course(digest)
    # A state may hold through a period that has no row.
    telling = digest.artifact.rows if shape == "on_off" else rows
    yield Fact("count", len(rows))
    for name in quantities(digest, telling):
        if course.when and shape != "records" and _is_on_off(digest, telling, name):
            yield from course.switching(name, rows)
        plain = statistics.measurements(rows, name, when, unit_of(digest, name))
        yield from filter(None, (course.corrected(fact, rows) for fact in plain))
    if shape == "records":
        for name in text_fields(rows):
            yield from statistics.categories(rows, name)
        if when:
            yield from statistics.ages(rows, when, digest.question.now)
        for limit in digest.tool.settings.over:
            yield Fact("over", sum(length > limit for length in known(rows, DURATION)), DURATION, detail=limit)


def _timed(row: Row, fields: Sequence[str], now: datetime) -> Row:
    """The row with its duration; one that has no end yet runs until now."""
    start, end = row.get(fields[0]), (row.get(fields[1]) if len(fields) == 2 else None) or now
    dated = isinstance(start, datetime) and isinstance(end, datetime)
    return MappingProxyType({**row, DURATION: statistics.elapsed(start, end) if dated and start else None})


def enriched(digest: Digest, rows: Sequence[Row] | None = None) -> list[Fact]:
    """The enrichers' facts. Of some `rows` only, they are given the records behind those, where that can be told."""
    data, every = digest.artifact.data, digest.artifact.rows
    if rows is not None:
        main = (
            ""
            if isinstance(data, tuple)
            else next((key for key, each in data.items() if isinstance(each, tuple) and len(each) == len(every)), None)
            if isinstance(data, Mapping)
            else None
        )
        if main is None or len(records := data[main] if main else data) != len(every):
            return []
        chosen = set(map(id, rows))
        records = [record for record, row in zip(records, every, strict=True) if id(row) in chosen]
        data = {**data, main: records} if main else records
    enrichers = digest.toolkit.enrichers.get(digest.tool.name, ())
    return [replace(fact, enriched=True) for each in enrichers for fact in _enriched(each, data, digest)]


def _enriched(enricher: Callable[..., Any], data: Any, digest: Digest) -> Iterator[Fact]:
    offered = {
        "data": thawed(data),
        "arguments": thawed(digest.artifact.call.arguments),
        "question": digest.question.text,
        "now": digest.question.now,
        "catalogues": {name: dict(each.entries) for name, each in digest.catalogues.items()},
    }
    parameters = inspect.signature(enricher).parameters
    wanted = [name for name, each in parameters.items() if name in offered or each.default is each.empty]
    title = getattr(enricher, "__name__", type(enricher).__name__)
    try:
        if set(wanted) <= set(offered):
            facts = enricher(**{name: offered[name] for name in wanted})
        else:
            facts = enricher(*list(offered.values())[: len(wanted)])
    except Exception as error:
        raise SpondaError(f"the enricher {title} failed with {redacted(repr(error))}") from error
    if not isinstance(facts, Mapping | None):
        raise SpondaError(f"the enricher {title} must return a dict of labels and values")
    for label, value in (facts or {}).items():
        yield value if isinstance(value, Fact) else Fact(str(label), value)


def analyse(digest: Digest) -> Digest:
    rows = digest.artifact.rows
    if fields := digest.tool.settings.duration:
        rows = tuple(_timed(row, fields, digest.question.now) for row in rows)
    shape = shape_of(digest, rows)
    own = enriched(digest)
    digest = replace(digest, artifact=replace(digest.artifact, rows=rows, shape=shape), rows=rows)
    overridden = {fact.name for fact in own}
    facts = (*(fact for fact in facts_of(digest, rows, shape) if fact.name not in overridden), *own)
    return replace(digest, artifact=replace(digest.artifact, facts=facts), facts=facts)
