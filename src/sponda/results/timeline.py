"""Rows in the order of their instants, and how long each holds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from itertools import groupby, pairwise
from statistics import median_low

from sponda.period import Period, instant
from sponda.results.artifact import Row

_MOSTLY = 0.8  # of the gaps are alike in a regular series
_SLOWER = 3  # long gaps in a row are a slower pace, and no hole


def instants(times: Sequence[datetime]) -> list[float]:
    """In seconds. Local times that go through the repeated hour twice are told apart by the order they came in."""
    seconds = list(map(instant, times))
    late = [instant(each.replace(fold=1)) for each in times]
    if late == seconds:
        return seconds
    if any(one < other for one, other in zip(late, seconds, strict=True)):
        # An hour that this clock skips shows that the times are not on this clock.
        return [each.replace(tzinfo=UTC).timestamp() for each in times]
    if any(each.fold for each in times):
        return seconds
    for step in (1, -1):
        told: list[float] = []
        for first, second in zip(seconds[::step], late[::step], strict=True):
            told.append(second if told and first <= told[-1] else first)
        if all(one < other for one, other in pairwise(told)):
            return told[::step]
    return seconds


@dataclass(frozen=True)
class Timeline:
    """`times` are those of `rows`, rising. Only the time from `start` to `end` counts, which may be infinite."""

    rows: Sequence[Row]
    times: Sequence[float]
    start: float = -math.inf
    end: float = math.inf

    @classmethod
    def of(cls, rows: Sequence[Row], when: str, period: Period | None = None) -> "Timeline":
        dated = [row for row in rows if row.get(when) is not None]
        times = instants([row[when] for row in dated])
        order = sorted(range(len(dated)), key=times.__getitem__)
        ends = (instant(period.start), instant(period.end)) if period else ()
        return cls([dated[at] for at in order], [times[at] for at in order], *ends)

    @cached_property
    def gaps(self) -> list[float]:
        return [after - before for before, after in pairwise(self.times)]

    @cached_property
    def step(self) -> float | None:
        """The time between samples, if there is a usual one."""
        step = median_low(self.gaps) if self.gaps else 0
        alike = sum(abs(gap - step) <= step / 10 for gap in self.gaps)
        return step if self.gaps and alike >= _MOSTLY * len(self.gaps) else None

    @cached_property
    def _paced(self) -> list[float]:
        """The gaps of a regular series, in which a hole is unknown time."""
        step, paced = self.step or math.inf, list[float]()
        for long, run in groupby(self.gaps, lambda gap: gap > 1.5 * step):
            gaps = list(run)
            paced += [step] * len(gaps) if long and len(gaps) < _SLOWER else gaps
        return paced

    @cached_property
    def is_even(self) -> bool:
        """Whether each sample stands for as much time as any other."""
        step = self.step
        return not self.gaps or (step is not None and all(abs(gap - step) <= step / 2 for gap in self._paced))

    @property
    def is_mostly_holes(self) -> bool:
        return sum(self._paced) < sum(self.gaps) / 2

    def holds(self, *, logged: bool = False) -> list[float]:
        """The seconds that each row holds: a sample until the next is due, and a `logged` change until the next."""
        if self.step is not None and not logged:
            lengths = [*self._paced, self.step]
        else:
            lengths = [*self.gaps, math.inf if self.end < math.inf else 0][: len(self.times)]
        return [
            max(0, min(at + length, self.end) - max(at, self.start))
            for at, length in zip(self.times, lengths, strict=True)
        ]
