"""Running a query on a series, in which a counter's total is its increase and a level's mean is weighted by time."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta

from sponda.period import instant
from sponda.query.cells import cut_to
from sponda.query.query import Field, Measure, Query, mapped, parts
from sponda.query.run import Result, run
from sponda.query.table import Column
from sponda.results.artifact import Planned
from sponda.results.course import Course
from sponda.results.rows import number_fields

_GRAINS = {"hour": timedelta(hours=1), "day": timedelta(days=1), "week": timedelta(weeks=1)}


def _measures(course: Course, query: Query) -> dict[Measure, Field]:
    """Those over the numbers of the result's own rows, if it has times."""
    own = course.digest.tool.name
    found = {
        each: each.of
        for each in parts(query, Measure)
        if isinstance(each.of, Field) and each.of.table == own and each.of.column and not each.weight
    }
    numbers = number_fields(course.digest.artifact.rows) if found and course.when else []
    return {measure: field for measure, field in found.items() if field.column in numbers}


def _weights(course: Course, name: str, query: Query) -> dict[int, float]:
    """Within a group of an hour or a day, a sample holds no longer than to its end."""
    weights = course.weights(name)
    for grain in (each.grain for each in query.groups if weights and each.grain in _GRAINS):
        for row, at in zip(course.line.rows, course.line.times, strict=True):
            if start := cut_to(row[course.when], grain):
                weights[id(row)] = min(weights[id(row)], instant(start + _GRAINS[grain]) - at)
    return weights


def run_over_time(course: Course, planned: Planned) -> Result:
    query, schema = planned.query, planned.schema
    added: dict[str, dict[int, float]] = {}
    instead: dict[object, Measure] = {}
    for measure, field in _measures(course, query).items():
        name = f"{field.column}\0{measure.function}"
        if measure.function == "total" and course.is_counter(field.column):
            added[name] = course.increases(field.column)
            instead[measure] = replace(measure, of=replace(field, column=name))
        elif measure.function == "mean" and (weights := _weights(course, field.column, query)):
            added[name], instead[measure] = weights, replace(measure, weight=name)
    if not instead:
        return run(query, schema, planned.alive)
    table = schema.tables[course.digest.tool.name]
    rows = [{**row, **{name: cells.get(id(row)) for name, cells in added.items()}} for row in table.rows]
    wider = replace(table, rows=rows, columns={**table.columns, **{name: Column(name, "number") for name in added}})
    back = {new: old for old, new in instead.items()}
    result = run(
        mapped(query, lambda part: instead.get(part, part) if isinstance(part, Measure) else part),
        replace(schema, tables={**schema.tables, table.name: wider}),
        planned.alive,
    )
    columns = mapped(result.columns, lambda part: back.get(part, part) if isinstance(part, Measure) else part)
    return replace(result, columns=columns)


def remarks(course: Course, query: Query) -> Iterator[str]:
    """How a figure was worked out from a series, where there is more than one way."""
    voice = course.digest.question.voice
    for measure, field in _measures(course, query).items():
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
