"""The chart that fits a result: bars for a breakdown, a line for one over time, sides for a comparison.

There is none where it would mislead: for a part of the rows, or for figures in several units.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Literal

from sponda.answers.direct import subjects
from sponda.answers.readback import Readback
from sponda.answers.showing import Worded
from sponda.answers.sides import comparable
from sponda.lang.voice import HOUR
from sponda.query.query import Measure, Query, field_of
from sponda.query.table import Schema
from sponda.results.artifact import Digest, Fact
from sponda.results.content import cell, columns, fact_text

MOST_BARS, MOST_POINTS, _MOST_CHARTS = 30, 10_000, 3
_UNITLESS = ("count", "distinct", "share")


@dataclass(frozen=True)
class Point:
    """`text` is the value as the answer gives it. A point of a line is `at` a time."""

    label: str
    value: float
    text: str
    at: datetime | None = None


@dataclass(frozen=True)
class Chart:
    """`grain` is the step of a line, where the query set one: `day`, `month`."""

    kind: Literal["bars", "line", "sides"]
    title: str
    points: tuple[Point, ...]
    grain: str = ""


def charts_of(digest: Digest) -> list[Chart]:
    planned = digest.question.planned
    if not planned or not digest.exact or digest.artifact.partial or planned.query.counted:
        return []
    query, words = planned.query, Readback(planned.schema, digest.toolkit, digest.question.voice)
    made = _sides(digest, query) if query.is_summary else _breakdowns(digest, query, words)
    return [each for each in made if _is_worth_drawing(each)][:_MOST_CHARTS]


def chart_across(digests: Sequence[Digest]) -> Chart | None:
    """One figure of each result, side by side, under what tells the results apart."""
    facts = comparable(digests)
    if not facts or len({(each.tool.name, fact.field) for each, fact in zip(digests, facts, strict=True)}) > 1:
        return None
    said = [list(subjects(each)) for each in digests]
    shared = [each for each in said[0] if all(each in other for other in said)]
    labels = [", ".join(each for each in own if each not in shared) for own in said]
    points = map(Point, labels, (_figure(each.value) or 0 for each in facts), map(fact_text, digests, facts))
    chart = Chart("sides", ", ".join(shared), tuple(points))
    return chart if all(labels) and _is_worth_drawing(chart) else None


def _is_worth_drawing(chart: Chart) -> bool:
    most = MOST_POINTS if chart.kind == "line" else MOST_BARS
    return 1 < len(chart.points) <= most and any(each.value for each in chart.points)


def _figure(value: Any) -> float | None:
    value = value.value if isinstance(value, Worded) else value
    if isinstance(value, timedelta):
        return value / HOUR
    return float(value) if isinstance(value, int | float) and not isinstance(value, bool) else None


def _sides(digest: Digest, query: Query) -> Iterator[Chart]:
    """The same figure under several conditions."""
    if len(digest.facts) != len(query.show):
        return
    alike: dict[object, list[Fact]] = {}
    for each, fact in zip(query.show, digest.facts, strict=True):
        if isinstance(each, Measure) and each.where:
            alike.setdefault((each.function, each.of, each.weight), []).append(fact)
    for facts in alike.values():
        if len({each.unit for each in facts}) == 1 and all(_figure(each.value) is not None for each in facts):
            said = (f"{digest.question.voice.value(each.value)} {each.unit}".strip() for each in facts)
            values = (_figure(each.value) or 0 for each in facts)
            yield Chart("sides", "", tuple(map(Point, (str(each.detail) for each in facts), values, said)))


def _breakdowns(digest: Digest, query: Query, words: Readback) -> Iterator[Chart]:
    rows, own = digest.untrimmed or digest.rows, words.schema.tables[query.table].columns
    names = columns(digest, rows[:1])
    figures = {
        name: each
        for each in query.show
        if isinstance(each, Measure)
        for name in names
        if name not in own and words.operand(each) in (name, name.rpartition(" (")[0])
    }
    labels = [name for name in names if name not in figures]
    if not labels or len(rows) > MOST_POINTS:
        return
    times = [each.value if isinstance(each := row.get(labels[0]), Worded) else each for row in rows]
    over_time = len(labels) == 1 == len(query.groups) and all(isinstance(each, datetime) for each in times)
    # A line through the highest few would hide those between them.
    over_time = over_time and len(rows) > 2 and not (query.top or query.having)
    if len(rows) > MOST_BARS and not over_time:
        return
    for name, measure in figures.items():
        values = [_figure(row.get(name)) for row in rows]
        if None in values or _mixes_units(measure, query, words.schema):
            continue
        points = tuple(
            Point(
                " · ".join(cell(digest, row, each) for each in labels),
                value or 0,
                cell(digest, row, name),
                at if over_time else None,
            )
            for row, value, at in zip(rows, values, times, strict=True)
        )
        yield Chart("line", name, points, query.groups[0].grain) if over_time else Chart("bars", name, points)


def _mixes_units(measure: Measure, query: Query, schema: Schema) -> bool:
    """Figures in several units are always grouped by their unit."""
    field = field_of(measure)
    if measure.function in _UNITLESS or not field.column:
        return False
    unit = schema.column(field.table, field.column).unit_column
    return any(each.column == unit for each in query.groups if unit)
