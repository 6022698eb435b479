"""Paging that no name gives away, found by asking for a second page."""

from dataclasses import replace

from sponda.explore.survey import Probe, Survey
from sponda.explore.words import has
from sponda.tools.openapi import Paging

_ROUND = 5  # a full page has a multiple of so many rows


def find_paging(survey: Survey, probe: Probe) -> None:
    if probe.operation.paging or not probe.rows or probe.arguments is None:
        return
    numbers = (name for name in probe.tool.properties if probe.is_numeric(name) and "enum" not in probe.schema(name))
    for name in [name for name in numbers if name not in (*probe.takes, *probe.period)]:
        if paging := _tried(survey, probe, name):
            probe.operation = replace(probe.operation, paging=paging)
            probe.tool, probe.whole = (
                replace(tool, settings=probe.tool.settings) for tool in survey.paged(probe.name, paging)
            )
            probe.arguments, probe.samples = {key: each for key, each in probe.arguments.items() if key != name}, []
            probe.keep(probe.arguments, survey.ask(probe, {}))
            probe.note((), None, f"{name} was found by calls to choose the page")
            return


def _tried(survey: Survey, probe: Probe, name: str) -> Paging | None:
    schema, base = probe.schema(name), survey.ask(probe, {})
    told, full = has(probe.about(name), "page_words"), len(base.rows) % _ROUND == 0
    first = schema.get("default", schema.get("minimum", 1))
    if first not in (0, 1) or not (told or full) or not base.rows:
        return None
    second = survey.ask(probe, {name: first + 1})
    if len(base.rows) > 2 and second.rows[: len(base.rows) - 1] == base.rows[1:]:
        return Paging(style="offset", parameter=name, first=first)
    if survey.ask(probe, {name: first}).rows != base.rows or any(row in base.rows for row in second.rows[:_ROUND]):
        return None
    # A floor or a week also gives other rows. A page goes with a count of pages or rows that stays the same.
    counted = any(type(value) is int and value == second.header.get(key) for key, value in base.header.items())
    follows = counted and 0 < len(second.rows) <= len(base.rows)
    return Paging(style="page", parameter=name, first=first) if told or follows else None
