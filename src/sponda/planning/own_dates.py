"""A file is as old as its rows, so "in March" and "after 10:00" are read from where those end, not from today."""

from dataclasses import replace
from datetime import datetime, timedelta

from sponda.lang.lexicon import listed
from sponda.language.cues import cue_spans
from sponda.language.numbers import period_spans
from sponda.language.reading import Reading
from sponda.language.spans import Span
from sponda.query.table import Table


def with_own_dates(reading: Reading) -> Reading:
    """An hour with no day, or a weekday with no week, is left unexplained where the rows span several."""
    tokens, setting = reading.tokens, reading.setting
    timed = {at for each in reading.spans if each.kind == "period" for at in range(each.start, each.end)}
    if not timed or any(tokens[at].text in listed("present") for at in timed):
        return reading
    if not (ends := [each for table in reading.schema.tables.values() for each in _extent(table)]):
        return reading
    first, last = min(ends), max(ends)
    cues = cue_spans(tokens, setting.lang)

    def periods(now: datetime) -> list[Span]:
        found = period_spans(reading.text, tokens, cues, now, setting.anchor, setting.lang)
        return [each for each in found if each.kind == "period"]

    end = last.replace(hour=23, minute=59, second=59, microsecond=999_999)
    own = periods(end if end < setting.now or first > setting.now else setting.now)
    for cycle in (each for each in (timedelta(days=1), timedelta(weeks=1)) if last.date() - first.date() >= each):
        pairs = zip(periods(end), periods(end + cycle), strict=False)
        if any(one.value.start + cycle == other.value.start for one, other in pairs):
            own = []
    return replace(reading, spans=[*(each for each in reading.spans if each.kind != "period"), *own])


def _extent(table: Table) -> list[datetime]:
    if "extent" not in table.indexes:
        columns = (name for name, column in table.columns.items() if column.kind == "time")
        times = [each for name in columns for each in table.values(name) if isinstance(each, datetime)]
        table.indexes["extent"] = [min(times), max(times)] if times else []
    extent: list[datetime] = table.indexes["extent"]
    return extent
