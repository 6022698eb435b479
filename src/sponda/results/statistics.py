"""The arithmetic behind the facts. A missing value is skipped, never taken for zero."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from statistics import median_low

from sponda.results.artifact import Fact, Row
from sponda.results.rows import known

MOST_CATEGORIES = 12
STATISTICS = ("mean", "minimum", "maximum", "total", "median")


def elapsed(start: datetime, end: datetime) -> timedelta:
    """Real time, which differs from the wall clock's across a change to or from daylight saving."""
    return end.astimezone(UTC) - start.astimezone(UTC) if start.tzinfo else end - start


def in_time_order(rows: Sequence[Row], when: str) -> list[Row]:
    return sorted((row for row in rows if row.get(when) is not None), key=lambda row: row[when])


def measurements(rows: Sequence[Row], name: str, when: str | None, unit: str) -> Iterator[Fact]:
    present = [row for row in rows if row.get(name) is not None]
    if not present:
        return
    values = [row[name] for row in present]
    total = sum(values) if all(isinstance(value, int) for value in values) else math.fsum(values)
    yield Fact("mean", total / len(values), name, unit)
    picked = {"minimum": min(present, key=lambda row: row[name]), "maximum": max(present, key=lambda row: row[name])}
    if when and (dated := in_time_order(present, when)):
        picked["latest"] = dated[-1]
    for label, row in picked.items():
        yield Fact(label, row[name], name, unit, at=row.get(when or ""), detail=row)
    yield Fact("total", total, name, unit)


def on_off(rows: Sequence[Row], name: str, when: str) -> Iterator[Fact]:
    """A start is a 0 followed by a 1 among the known samples."""
    ordered = in_time_order(rows, when)
    changes = Counter(pairwise(map(bool, known(ordered, name))))
    yield Fact("starts", changes[False, True], name)
    yield Fact("stops", changes[True, False], name)
    lengths = _sample_lengths([row[when] for row in ordered])
    for label, state in (("time_on", 1), ("time_off", 0)) if lengths else ():
        spent = (length for row, length in zip(ordered, lengths, strict=True) if row.get(name) == state)
        yield Fact(label, sum(spent, timedelta()), name)


def _sample_lengths(times: Sequence[datetime]) -> list[timedelta]:
    """How long each sample holds. In a regular series a gap is unknown time; in a log of changes it is not."""
    gaps = [elapsed(before, after) for before, after in pairwise(times)]
    if not gaps:
        return []
    step = median_low(gaps)
    if sum(abs(gap - step) <= step / 10 for gap in gaps) < 0.8 * len(gaps):
        return [*gaps, timedelta()]
    return [*(gap if gap <= 1.5 * step else step for gap in gaps), step]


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
