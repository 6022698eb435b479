"""The arithmetic behind the facts. A missing value is skipped, never taken for zero."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from sponda.period import instant
from sponda.query.exact import mean, total
from sponda.results.artifact import Fact, Row
from sponda.results.rows import known
from sponda.results.timeline import Timeline

MOST_CATEGORIES = 12
STATISTICS = ("mean", "minimum", "maximum", "total", "median")


def elapsed(start: datetime, end: datetime) -> timedelta:
    """Real time, which differs from the wall clock's across a change to or from daylight saving."""
    return timedelta(seconds=instant(end) - instant(start))


def in_time_order(rows: Sequence[Row], when: str) -> list[Row]:
    return list(Timeline.of(rows, when).rows)


def measurements(rows: Sequence[Row], name: str, when: str | None, unit: str) -> Iterator[Fact]:
    present = [row for row in rows if row.get(name) is not None]
    if not present:
        return
    values = [row[name] for row in present]
    yield Fact("mean", mean(values), name, unit)
    picked = {"minimum": min(present, key=lambda row: row[name]), "maximum": max(present, key=lambda row: row[name])}
    if when and (dated := in_time_order(present, when)):
        picked["latest"] = dated[-1]
    for label, row in picked.items():
        yield Fact(label, row[name], name, unit, at=row.get(when or ""), detail=row)
    yield Fact("total", total(values), name, unit)


def categories(rows: Sequence[Row], name: str) -> Iterator[Fact]:
    counts = Counter(known(rows, name))
    if len(counts) <= MOST_CATEGORIES and len(counts) < len(rows):
        yield from (Fact("category", count, name, detail=value) for value, count in counts.most_common())


def ages(rows: Sequence[Row], when: str, now: datetime) -> Iterator[Fact]:
    times = known(rows, when)
    if past := [moment for moment in times if moment <= now]:
        yield Fact("oldest", elapsed(min(past), now), when)
        if len(past) < len(times):
            yield Fact("upcoming", len(times) - len(past), when)
