"""Putting the phrases of one text on the calendar, each in the light of its neighbours."""

from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

from sponda.period import Period
from sponda.understand.periods.phrases import Phrase
from sponda.understand.periods.units import Unit, settle, shift, whole
from sponda.understand.periods.when import UNREAD, Scene, When, inside


def gather(phrases: list[Phrase]) -> list[tuple[Phrase, Phrase | None]]:
    """Joins hours to a day named elsewhere in the text, as in "yesterday, did pump 3 run from 13 to 18?".

    Each phrase comes with the one that it took its day from, which is no longer a period of its own.
    """
    gathered: list[tuple[Phrase, Phrase | None]] = []
    for phrase in phrases:
        last, joined = gathered[-1] if gathered else (None, None)
        if last and last.when and phrase.when and not joined and not phrase.linked:
            hours, day = (last, phrase) if last.when.cycle is Unit.DAY else (phrase, last)
            assert hours.when and day.when
            if hours.when.cycle is Unit.DAY and day.when.cycle is not Unit.DAY and day.when.unit is not Unit.HOUR:
                both = inside(hours.when, day.when) or UNREAD
                gathered[-1] = replace(hours, when=both, linked=last.linked), day
                continue
        gathered.append((phrase, None))
    return gathered


def place_all(phrases: list[Phrase], scene: Scene) -> list[Period | None]:
    """The period of each phrase, or None where it has none."""
    whens = [phrase.when or UNREAD for phrase in phrases]
    for index in reversed(range(1, len(phrases))):
        if phrases[index].linked:
            whens[index - 1] = _borrow(whens[index - 1], whens[index])
    periods: list[Period | None] = []
    for when in whens:
        period = None
        with suppress(ValueError, OverflowError):
            found = _place(when, scene)
            period = settle(_cut_at_now(found, when, scene))
            scene = replace(scene, anchor=found, anchor_unit=when.unit or scene.anchor_unit)
        periods.append(period)
    return periods


def _borrow(item: When, later: When) -> When:
    """In "10 and 11 February" or "May and June 2025", the first item takes its month or year from the second."""
    if item.cycle not in later.stated or (item.cycle is Unit.DAY and not later.unit):
        return item

    def place(scene: Scene, found: Period) -> Period:
        period = item.at(scene, found.start)
        if item.cycle is Unit.YEAR and period.start > shift(found.start, 6, Unit.MONTH):
            return item.at(scene, shift(found.start, -1, Unit.YEAR))
        return period

    return replace(later.then(place, item.unit), point=item.point, clock=item.clock)


def _place(when: When, scene: Scene) -> Period:
    """Hours fall on the anchor's day, and a bare day in the anchor's month."""
    anchor = scene.anchor
    if anchor and when.cycle is Unit.DAY:
        day = whole(anchor.start, Unit.DAY)
        if anchor.end <= day.end or anchor.end - anchor.start <= timedelta(hours=12):
            return when.at(scene, anchor.start)
    if anchor and when.cycle is Unit.MONTH and anchor.end <= whole(anchor.start, Unit.MONTH).end:
        period = when.at(scene, anchor.start)
        if scene.prefer != "past" or period.start <= scene.now:
            return period
    if when.vague:
        raise ValueError("A part of no particular day.")
    return when.resolve(scene)


def _cut_at_now(period: Period, when: When, scene: Scene) -> Period:
    if scene.prefer == "past" and not when.clock and period.start < scene.now < period.end:
        return Period(period.start, scene.now)
    return period
