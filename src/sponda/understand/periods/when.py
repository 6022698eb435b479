"""What a phrase means before it is put on the calendar, and the ways in which meanings combine.

Placing a meaning raises `ValueError` when no such period exists, or `OverflowError` beyond the calendar's ends.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from sponda.period import Period
from sponda.understand.periods.units import Unit, floor, shift

# 29 February can be eight years away.
_MOST_CYCLES = 9


@dataclass(frozen=True)
class Scene:
    """All that a phrase can depend on besides its own words."""

    now: datetime
    prefer: str
    anchor: Period | None = None
    anchor_unit: Unit | None = None
    future_tense: bool = False

    @property
    def looks_ahead(self) -> bool:
        """Whether the caller or the sentence allows a reading that only makes sense in the future."""
        return self.prefer != "past" or self.future_tense


@dataclass(frozen=True)
class When:
    """A period that is fixed ("yesterday") or comes round once in every `cycle` ("Monday", once a week)."""

    place: Callable[[Scene, datetime], Period]
    """The period, given the start of a cycle. A fixed one ignores that."""
    unit: Unit | None = None
    """The calendar unit that it fills. `HOUR` stands for any part of a day."""
    cycle: Unit | None = None
    stated: frozenset[Unit] = frozenset()
    """The cycles that the phrase names: the month in "10 February"."""
    point: bool = False
    """An instant: a range that runs to it stops at its start."""
    clock: bool = False
    """It ends at a time that the user gave, so it is not cut short at the present."""
    twelve_hour: bool = False
    """Its hours could be twelve later."""
    vague: bool = False
    """It means something only on a day that is given elsewhere."""

    def resolve(self, scene: Scene, prefer: str | None = None) -> Period:
        """The occurrence that `prefer`, or else the scene, asks for."""
        now, prefer = scene.now, prefer or scene.prefer
        if self.cycle is None:
            return self.place(scene, now)
        if prefer == "past":
            return self.first(scene, -1, lambda period: period.start <= now)
        coming = self.first(scene, 1, lambda period: period.end > now)
        if prefer == "future":
            return coming
        past = self.resolve(scene, "past")
        return past if now - past.end < coming.start - now else coming

    def first(self, scene: Scene, step: int, fits: Callable[[Period], bool]) -> Period:
        """The first occurrence that `fits`, walking back (`step` -1) or forward (1) from the present."""
        for period in self.around(scene, scene.now, range(-step, step * _MOST_CYCLES, step)):
            if fits(period):
                return period
        raise ValueError("No such date.")

    def around(self, scene: Scene, moment: datetime, offsets: range) -> Iterator[Period]:
        """The occurrences that exist in the cycles at `offsets` from the one that holds `moment`."""
        assert self.cycle
        for offset in offsets:
            with suppress(ValueError, OverflowError):
                yield self.place(scene, shift(floor(moment, self.cycle), offset, self.cycle))

    def at(self, scene: Scene, moment: datetime) -> Period:
        """The occurrence in the cycle that holds `moment`."""
        return self.place(scene, floor(moment, self.cycle or Unit.DAY))

    def then(self, change: Callable[[Scene, Period], Period], unit: Unit | None) -> "When":
        """A meaning that recurs as this one does, with each occurrence changed."""
        return When(lambda scene, start: change(scene, self.place(scene, start)), unit, self.cycle, self.stated)

    def stop(self, period: Period) -> datetime:
        """Where a range that runs to this occurrence ends."""
        return period.start if self.point else period.end


def fixed(place: Callable[[Scene], Period], unit: Unit | None = None) -> When:
    """A meaning that does not recur."""
    return When(lambda scene, _: place(scene), unit)


def instant(moment: Callable[[Scene], datetime]) -> When:
    """A moment with no length: it can bound a range, and is not read alone."""
    return When(lambda scene, _: Period(moment(scene), moment(scene)), point=True)


def _refuse(_: Scene) -> Period:
    raise ValueError("The phrase is about time, but names no definite period.")


UNREAD = fixed(_refuse)


def inside(part: When, container: When) -> When | None:
    """ "Monday" of "last week", "the 4th" of "October": the part must recur once in the container's unit."""
    if part.cycle is None or part.cycle is not container.unit:
        return None
    return replace(
        part,
        place=lambda scene, start: part.at(scene, container.place(scene, start).start),
        cycle=container.cycle,
        stated=part.stated | container.stated | {part.cycle},
        vague=False,
    )


def neighbour(when: When, step: int) -> When | None:
    """The latest occurrence that is over (`step` -1), or the first that has not begun (1)."""
    if when.cycle is None:
        return None

    def place(scene: Scene, _: datetime) -> Period:
        return when.first(scene, step, lambda found: found.end <= scene.now if step < 0 else found.start > scene.now)

    return replace(when, place=place, cycle=None, vague=False)


def between(first: When, last: When) -> When:
    """From the start of `first` to the end of `last`. The one that says less takes the rest from the other."""

    def complete(scene: Scene, known: Period, other: When, step: int) -> Period:
        if other.cycle is None:
            ends = [(known, other.resolve(scene))]
        else:
            ends = [(known, found) for found in other.around(scene, known.start, range(0, 2 * step, step))]
        for pair in ends:
            opening, closing = pair[::step]
            period = Period(opening.start, last.stop(closing))
            if period.start < period.end and not (opening == closing and other.cycle is Unit.WEEK):
                if first.cycle and _is_backwards(period, other):
                    break
                return period
        raise ValueError("The range ends before it starts.")

    if first.cycle and (last.cycle is None or last.cycle > first.cycle):
        joined = last.then(lambda scene, known: complete(scene, known, first, -1), None)
    else:
        joined = first.then(lambda scene, known: complete(scene, known, last, 1), None)
    return replace(joined, clock=last.clock)


def _is_backwards(period: Period, inferred: When) -> bool:
    """Whether a range that had to wrap round is more likely a slip, as in "from 7 to 4 October"."""
    if inferred.unit is not Unit.DAY or inferred.cycle not in (Unit.MONTH, Unit.YEAR):
        return False
    wraps = floor(period.start, inferred.cycle) != floor(period.end - timedelta(seconds=1), inferred.cycle)
    return wraps and (period.end - period.start).total_seconds() > 0.8 * inferred.cycle
