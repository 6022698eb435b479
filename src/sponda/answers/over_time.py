"""Running a query on a series, in which a counter's total is its increase and a level's mean is weighted by time."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta

from sponda.period import instant
from sponda.query.cells import cut_to
from sponda.query.query import Field, Measure, Query, mapped, parts
from sponda.query.run import Result, run
from sponda.query.table import Column, Table
from sponda.results.artifact import Artifact, Digest, Planned
from sponda.results.course import Course
from sponda.tools.tool import Call

_GRAINS = {"hour": timedelta(hours=1), "day": timedelta(days=1), "week": timedelta(weeks=1)}


def _measures(own: Course, planned: Planned) -> Iterator[tuple[Measure, Field, Course]]:
    """Those over the numbers of a listing that has times."""
    courses = {own.digest.tool.name: own}
    for measure in dict.fromkeys(parts(planned.query, Measure)):
        if not isinstance(field := measure.of, Field) or not field.column or measure.weight:
            continue
        if field.table not in courses and field.table in own.digest.toolkit.tools:
            courses[field.table] = _linked(own.digest, planned.schema.tables[field.table])
        course = courses.get(field.table)
        if course and course.when and field.column in course.numbers:
            yield measure, field, course


def _linked(digest: Digest, table: Table) -> Course:
    listed = Artifact(Call(table.name), None, digest.artifact.fetched, rows=tuple(table.rows), partial=table.partial)
    return Course(replace(digest, tool=digest.toolkit.tools[table.name], artifact=listed))


def _weights(course: Course, name: str, query: Query) -> dict[int, float]:
    """Within a group of an hour or a day, a sample holds no longer than to its end."""
    weights = course.weights(name)
    for grain in (each.grain for each in query.groups if weights and each.grain in _GRAINS):
        for row, at in zip(course.line.rows, course.line.times, strict=True):
            if start := cut_to(row[course.when], grain):
                weights[id(row)] = min(weights[id(row)], instant(start + _GRAINS[grain]) - at)
    return weights


def _widened(table: Table, added: dict[str, dict[int, float]]) -> Table:
    rows = [{**row, **{name: cells.get(id(row)) for name, cells in added.items()}} for row in table.rows]
    return replace(table, rows=rows, columns={**table.columns, **{name: Column(name, "number") for name in added}})


def run_over_time(own: Course, planned: Planned) -> Result:
    query, schema = planned.query, planned.schema
    added: dict[str, dict[str, dict[int, float]]] = defaultdict(dict)
    instead: dict[object, Measure] = {}
    for measure, field, course in _measures(own, planned):
        name = f"{field.column}\0{measure.function}"
        if measure.function == "total" and course.is_counter(field.column):
            added[field.table][name] = course.increases(field.column)
            instead[measure] = replace(measure, of=replace(field, column=name))
        elif measure.function == "mean" and (weights := _weights(course, field.column, query)):
            added[field.table][name], instead[measure] = weights, replace(measure, weight=name)
    if not instead:
        return run(query, schema, planned.alive)
    wider = {name: _widened(schema.tables[name], columns) for name, columns in added.items()}
    back = {new: old for old, new in instead.items()}
    result = run(
        mapped(query, lambda part: instead.get(part, part) if isinstance(part, Measure) else part),
        replace(schema, tables={**schema.tables, **wider}),
        planned.alive,
    )
    columns = mapped(result.columns, lambda part: back.get(part, part) if isinstance(part, Measure) else part)
    return replace(result, columns=columns)


def remarks(own: Course, planned: Planned) -> Iterator[str]:
    """How a figure was worked out from a series, where there is more than one way."""
    voice = own.digest.question.voice
    for measure, field, course in _measures(own, planned):
        function, name = measure.function, field.column
        if function == "total" and course.is_counter(name):
            yield voice.say("increase")
        elif function == "total" and course.might_be_counter(name):
            yield voice.say("only_rising")
        elif function == "mean" and course.weights(name):
            yield voice.say("weighted")
        elif function in ("mean", "median") and course.is_uneven(name):
            yield voice.say("unweighted")
        elif function in ("time_on", "time_off") and course.opens_late(name):
            yield voice.say("unknown_before", time=voice.moment(course.line.rows[0][course.when]))
