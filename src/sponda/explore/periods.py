"""Trying an operation's period: whether its end is included, how long it may be, and whether it may lie ahead."""

from collections.abc import Callable
from datetime import datetime, time, timedelta

from sponda.explore.caller import MOST_ROWS, Reply
from sponda.explore.dates import (
    date_parameters,
    is_range,
    limit_named,
    stated_formats,
    stated_window,
    takes_days,
    written,
)
from sponda.explore.survey import Probe, Survey
from sponda.explore.values import ISO, ISO_DAY, read_moment
from sponda.explore.words import has, parts
from sponda.lang.voice import DAY
from sponda.lang.words import word_class
from sponda.tools.moments import RFC_3339, names_instant, read_iso, write_moment

_HOUR, _YEAR = timedelta(hours=1), 366
_BUCKET = 35 * DAY  # a long period may be answered by the month


def examine_period(survey: Survey, probe: Probe) -> None:
    dated = date_parameters(probe)
    if not probe.period:
        if ranges := [name for name in probe.tool.properties if is_range(probe, name)]:
            probe.note(("period",), [], f"{ranges[0]} takes both ends of a period, which no setting fills", doubt=True)
        elif dated:
            probe.note(("period",), [], f"{', '.join(dated)}: neither a start and an end, nor one day", doubt=True)
        return
    accepted, stated = bool(probe.date_format), stated_formats(probe, probe.period[0])
    if not (accepted or stated):
        probe.note((), None, f"{' and '.join(probe.period)} may take dates, in a format not found", doubt=True)
        return
    probe.date_format = form = probe.date_format or stated[0]
    lone_edge = len(probe.period) == 1 and has(probe.period[0], "starts", "ends") and probe.reads
    evidence = "only one end of a period" if lone_edge else "accepted in a call" if accepted else "from the document"
    probe.note(("period",), list(probe.period), evidence, doubt=lone_edge)
    if form != {"date": ISO_DAY, "date-time": RFC_3339}.get(str(probe.schema(probe.period[0]).get("format"))):
        guessed = form not in stated and not probe.rows
        evidence = "accepted in a call" if accepted else "from the document"
        probe.note(("date_format",), form, evidence, doubt=guessed)
    if len(probe.period) == 2:
        _window(survey, probe, included=_end(survey, probe))
    else:
        _one_day(probe)
    if probe.days:
        _future(survey, probe)


def _one_day(probe: Probe) -> None:
    """A start with a number of days is asked for one day, since more would pass for that day's figures."""
    for name in probe.tool.properties:
        if probe.is_numeric(name) and has(name, "day_counts") and not has(name, "starts", "ends", "limits"):
            probe.note(("parameters", name, "default"), 1, f"the days from {probe.period[0]}", doubt=True)


def _moments(probe: Probe, reply: Reply) -> list[datetime]:
    """When each row happened, by the field that best keeps to the period asked for."""
    if not probe.days or not (columns := [each for each in probe.columns.values() if each.in_rows and each.moments]):
        return []
    start, end = probe.days
    column = max(columns, key=lambda each: sum(start <= at <= end + DAY for at in each.moments))
    values = [row.get(column.name) for row in reply.rows]
    if names_instant(probe.date_format) and column.formats[0] == ISO:
        # The period is sent as instants, so a row's offset counts.
        stamps = (read_iso(str(value).strip()) for value in values if read_moment(value, ISO))
        return [each.astimezone().replace(tzinfo=None) for each in stamps]
    return [at for value in values if (at := read_moment(value, column.formats[0]))]


def _tried_end(survey: Survey, probe: Probe) -> bool | None:
    if not probe.days:
        return None
    inside = sorted(at for at in _moments(probe, survey.ask(probe, {})) if probe.days[0] < at < probe.days[1])
    if not inside:
        return None
    moment = inside[len(inside) // 2]
    if not takes_days(probe):
        if read_moment(write_moment(moment, probe.date_format), probe.date_format) != moment:
            return None
        upto, beyond = (survey.ask(probe, written(probe, moment - _HOUR, end)) for end in (moment, moment + _HOUR))
        return moment in _moments(probe, upto) if upto.ok and moment in _moments(probe, beyond) else None
    day = datetime.combine(moment.date(), time())
    alone, longer = (survey.ask(probe, written(probe, day, end)) for end in (day, day + DAY))
    few, many = (sum(at.date() == day.date() for at in _moments(probe, each)) for each in (alone, longer))
    return (few >= many or alone.partial) if many and (alone.ok or alone.refused) else None


def _end(survey: Survey, probe: Probe) -> bool:
    if (included := _tried_end(survey, probe)) is not None:
        probe.note(("end_included",), included, f"rows at the end of the period are {'in' if included else 'left out'}")
        return included
    about = probe.about(probe.period[1])
    if has(about, "included", "excluded"):
        included = (
            has(about, "included") and not has(about, "excluded") and not word_class("negations") & set(parts(about))
        )
        probe.note(("end_included",), included, "from the description")
        return included
    if probe.reads:
        probe.note((), None, "could not tell whether the end of the period is included", doubt=True)
    return takes_days(probe)


def _window(survey: Survey, probe: Probe, *, included: bool) -> None:
    stated, days = stated_window(probe), probe.days
    if not days:
        if stated:
            probe.note(("window",), _spelt(stated), "from the description, not tried", doubt=True)
        return

    def ask(length: timedelta) -> Reply:
        gap = DAY if included and takes_days(probe) else timedelta()
        return survey.ask(probe, written(probe, days[1] - length + gap, days[1]))

    if not stated and not (year := ask(_YEAR * DAY)).refused:
        if kept := _silent_limit(survey, probe, ask):
            probe.note(("window",), f"{kept}d", "trap: a longer period is answered, but only for a part of it")
            return
        probe.note((), None, "a period of a year is accepted" if year.ok else "no long period tried", doubt=not year.ok)
        return
    hint = stated or limit_named(year.error)
    if hint and ask(hint).ok:
        step = DAY if takes_days(probe) or not hint % DAY else _HOUR
        if ask(hint + step).refused:
            probe.note(("window",), _spelt(hint), f"{_spelt(hint)} is accepted, {_spelt(hint + step)} is refused")
            return
        if stated:
            probe.note(("window",), _spelt(hint), "from the description; a longer one was not refused", doubt=True)
            return
    longest = _longest(lambda count: ask(count * DAY).ok, hint.days if hint and ask(hint).refused else _YEAR)
    if longest and ask((longest + 1) * DAY).refused:
        probe.note(("window",), f"{longest}d", f"{longest}d is accepted, {longest + 1}d is refused")
    else:
        probe.note(("window",) if hint else (), hint and _spelt(hint), "the longest period is unconfirmed", doubt=True)


def _silent_limit(survey: Survey, probe: Probe, ask: Callable[[timedelta], Reply]) -> int:
    """The days that are answered in full, if the answer for a year lacks rows that a shorter period has."""
    assert probe.days
    year, end = ask(_YEAR * DAY), probe.days[1]
    seen, recent = _moments(probe, year), _moments(probe, survey.ask(probe, {}))
    if not year.ok or year.partial or not recent or len(year.rows) >= MOST_ROWS:
        return 0
    if not seen or max(seen) < max(recent) - _BUCKET:

        def reaches(count: int) -> bool:
            return max(_moments(probe, ask(count * DAY)), default=datetime.min) >= max(recent)

        return _longest(reaches, _YEAR)
    first = datetime.combine(min(seen).date(), time())
    if first < end - _YEAR * DAY + _BUCKET:
        return 0
    before = _moments(probe, survey.ask(probe, written(probe, first - 7 * DAY, first - DAY)))
    if not any(first - 7 * DAY <= at < first for at in before):
        return 0
    return _longest(lambda count: len(ask(count * DAY).rows) < len(year.rows), (end - first).days + 3) or 1


def _longest(accepted: Callable[[int], bool], refused: int) -> int:
    good = 0
    while refused - good > 1:
        middle = (good + refused) // 2
        good, refused = (middle, refused) if accepted(middle) else (good, middle)
    return good


def _spelt(length: timedelta) -> str:
    return f"{length // _HOUR}h" if length % DAY else f"{length.days}d"


def _future(survey: Survey, probe: Probe) -> None:
    assert probe.days
    start = datetime.combine(survey.now.date(), time()) + 2 * DAY
    reply = survey.ask(probe, written(probe, start, start + min(probe.days[1] - probe.days[0], 6 * DAY)))
    moments = _moments(probe, reply)
    if reply.rows and (not moments or max(moments) >= start) and reply.rows != survey.ask(probe, {}).rows:
        only_ahead = probe.days[0] > survey.now
        evidence = f"{'only ' if only_ahead else ''}days ahead have rows{'' if only_ahead else ' too'}"
        probe.note(("prefer",), "future" if only_ahead else "nearest", evidence)
