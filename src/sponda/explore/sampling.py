"""Getting a first answer from each reading operation, with identifiers from the answers before."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, time
from itertools import islice, product
from typing import Any

from sponda.errors import SpondaError
from sponda.explore.caller import DENIED, Reply
from sponda.explore.dates import date_parameters, formats_to_try, stated_formats, stated_window, written
from sponda.explore.matching import LIKELY, candidates, examples, spread
from sponda.explore.meanings import listed_values
from sponda.explore.survey import Column, Link, Probe, Survey
from sponda.explore.values import ISO_DAY, format_named
from sponda.explore.words import has, parts
from sponda.lang.voice import DAY
from sponda.schema import Json
from sponda.tools.moments import write_moment

_COLUMNS, _VALUES, _CALLS = 4, 4, 36  # what one operation may try in one round
WILDCARDS = ("", "*", "%")
_MOST_DENIALS, _ANCHORS = 3, 2
_Option = tuple[Any, Link | None]


class _Enough(Exception):
    """An operation has had its share of the requests."""


def sample(survey: Survey) -> None:
    """Operations that need least go first. The rounds that follow settle for ever weaker identifiers."""
    probes = sorted((each for each in survey.reads if not each.settled), key=lambda each: len(_needs(each)))
    undated = [each for each in probes if not set(each.period) & set(each.tool.required)]
    tried: dict[tuple[str, float], object] = {}
    for least, group in ((LIKELY, undated), (LIKELY, probes), (0, probes)):
        while sum(_attempted(survey, probe, least, tried) for probe in group):
            pass
    check_access(survey, finished=True)


def check_access(survey: Survey, *, finished: bool) -> None:
    """With no answer at all there is nothing to write, and the cause is what the user needs."""
    if survey.caller.answered:
        return
    if survey.caller.stopped:
        raise SpondaError(f"{survey.caller.stopped}.")
    failed = [(each.name, each.failure) for each in survey.reads if each.failure]
    if failed and (finished or sum(each.denied for each in survey.reads) >= _MOST_DENIALS):
        name, reply = max(failed, key=lambda each: each[1].status in DENIED)
        told = reply.status in (0, *DENIED)
        cause = reply.error if told else f"answered HTTP {reply.status}, and no call succeeded. Check --base-url."
        raise SpondaError(f"{name}: {cause}")


def _needs(probe: Probe) -> list[str]:
    return [name for name in probe.tool.required if name not in probe.period]


def _attempted(survey: Survey, probe: Probe, least: float, tried: dict[tuple[str, float], object]) -> bool:
    """Call an operation that has shown no rows, if there is something new to call it with."""
    if probe.rows or probe.denied or not survey.caller.left:
        return False
    options = [_options(survey, probe, name, least) for name in _needs(probe)]
    sources = [{link and link.column.place for _, link in each} for each in options]
    if not all(options) or tried.get((probe.name, least)) == sources:
        return False
    tried[probe.name, least] = sources
    with suppress(_Enough):
        survey.each([probe], lambda *both: _Attempt(*both).run(list(islice(product(*options), _CALLS))))
    check_access(survey, finished=False)
    return True


def _options(survey: Survey, probe: Probe, name: str, least: float) -> list[_Option]:
    """The values to try for a required parameter, best first."""
    schema = probe.schema(name)
    if given := [*([schema["default"]] if "default" in schema else []), *schema.get("enum", ())][:2]:
        return [(value, None) for value in given]
    if name in date_parameters(probe):
        return [(write_moment(survey.now, [*stated_formats(probe, name), ISO_DAY][0]), None)]
    found = [
        each for each in candidates(probe, name, survey.columns) if each[0] >= least and each[1].probe.root is not probe
    ]
    options: list[_Option] = [
        (value, Link(column, "", points >= LIKELY, blind=not points))
        for points, column in _distinct(found)[:_COLUMNS]
        for value in spread(probe, name, column, _VALUES if points >= LIKELY else 2)
    ]
    if not least:
        plain = [*examples(probe, name), *listed_values(probe.about(name))[:2]]
        if probe.is_numeric(name):
            plain += [survey.now.year] if has(name, "not_quantities") else [schema.get("minimum") or 1]
        plain += [True] if schema.get("type") == "boolean" else []
        plain += [*WILDCARDS, "a"] if is_search(probe, name) else ["a"] if has(name, "names") else []
        options += [(value, None) for value in plain]
    return options


def is_search(probe: Probe, name: str) -> bool:
    named = has(name, "searches") or has("".join(parts(probe.about(name))[:1]), "searches")
    return named and not probe.is_numeric(name) and name not in probe.takes


def _distinct(found: list[tuple[float, Column]]) -> list[tuple[float, Column]]:
    """Without the columns that only repeat a better one's values."""
    return [
        (points, column)
        for at, (points, column) in enumerate(found)
        if not any(column.distinct.keys() <= better.distinct.keys() for _, better in found[:at])
    ]


def spans(survey: Survey, probe: Probe) -> list[tuple[datetime, datetime]]:
    """Periods that may hold data: recent ones, then around the dates that other results showed, then ahead."""
    today = datetime.combine(survey.now.date(), time())
    longest = stated_window(probe)
    short = min(6 * DAY, max(longest - DAY, longest / 2)) if longest else 6 * DAY
    # An API's data may stop long before today. Only what it gave unasked tells where.
    unasked = (each for each in survey.columns if not each.probe.period)
    latest = {max(past).date() for each in unasked if (past := [at for at in each.moments if at < survey.now])}
    ends = [today - DAY]
    for end in (datetime.combine(day, time()) for day in sorted(latest, reverse=True)):
        ends += [end] if end < ends[-1] - 7 * DAY and len(ends) <= _ANCHORS else []
    worked = {each.days[1] for each in survey.sampled if each.days and each.rows}
    ends.sort(key=lambda end: end not in worked)
    found = [(end - short, end) for end in ends]
    if len(probe.period) == 2:
        long = min(longest - DAY, 90 * DAY) if longest and longest > DAY else 27 * DAY
        found += [(end - long, end) for end in ends[:2]]
    elif "%d" not in "".join(stated_formats(probe, probe.period[0])[:1] or ["%d"]):
        # A month may have no data until it is over.
        found.insert(1, (before := today.replace(day=1) - DAY, before))
    else:
        found.append((today - 3 * DAY - short, today - 3 * DAY))
    # There may be data on only some days of the week, or of the year.
    rare = [(today - back * DAY - short, today - back * DAY) for back in (2, 4, 5, 6, 7, 0)]
    if len(probe.period) == 2:
        rare = [(today - DAY - length, today - DAY) for length in (89 * DAY, 364 * DAY) if not longest]
    return list(dict.fromkeys([*found, (today + DAY, today + DAY + short), *rare]))


class _Attempt:
    def __init__(self, survey: Survey, probe: Probe) -> None:
        self._survey, self._probe, self._limit = survey, probe, survey.caller.requests + _CALLS

    def run(self, combinations: list[tuple[_Option, ...]]) -> None:
        survey, probe, names = self._survey, self._probe, _needs(self._probe)
        periods = spans(survey, probe) if probe.period else []
        if not set(probe.period) & set(probe.tool.required):
            any(self._try(dict(zip(names, each, strict=True)), None) for each in combinations)
            if probe.arguments is not None:
                combinations = [tuple((probe.arguments[name], probe.takes.get(name)) for name in names)]
        # Either the period or the identifier may be why there are no rows, so both move on together.
        pairs = list(product(enumerate(periods), enumerate(combinations)))
        pairs.sort(key=lambda each: min(each[0][0], 4) + min(each[1][0], 4))
        for (_, span), (_, combination) in pairs:
            if self._try(dict(zip(names, combination, strict=True)), span):
                return

    def _try(self, options: dict[str, _Option], span: tuple[datetime, datetime] | None) -> bool:
        probe = self._probe
        arguments = {
            name: each if isinstance(each, list) else probe.typed(name, each) for name, (each, _) in options.items()
        }
        reply = self._dated(arguments, span) if span else self._call(arguments)
        if not reply.ok:
            probe.failure = reply
            return False
        if span:
            arguments |= written(probe, *span)
            probe.days = span if reply.rows or not probe.days else probe.days
        if reply.rows or probe.arguments is None:
            probe.arguments = arguments
            links = ((name, link) for name, (_, link) in options.items() if link and (link.sure or reply.rows))
            probe.takes = dict(links)
            probe.keep(arguments, reply)
        return bool(reply.rows)

    def _dated(self, arguments: Json, span: tuple[datetime, datetime]) -> Reply:
        """Until a format is accepted, try each, and any that an error names."""
        probe = self._probe
        forms = [probe.date_format] if probe.date_format else formats_to_try(probe)
        errors: list[str] = []
        for form in _popped(forms):
            reply = self._call(arguments | written(probe, *span, form))
            if reply.ok:
                probe.date_format = form
            if not reply.refused or reply.status == 404:
                break
            errors.append(re.sub(r"[\W\d]", "", reply.error))
            if (named := format_named(reply.error)) and named != form and errors.count(errors[-1]) == 1:
                forms.insert(0, named)
            elif stated_formats(probe, probe.period[0]) and len(errors) > 2:
                break
        return reply

    def _call(self, arguments: Json) -> Reply:
        caller = self._survey.caller
        if caller.requests >= self._limit or self._probe.denied:
            raise _Enough
        return caller.call(self._probe.tool, arguments)


def _popped(items: list[str]) -> Iterator[str]:
    while items:
        yield items.pop(0)
