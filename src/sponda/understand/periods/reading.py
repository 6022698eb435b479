"""The entry points: from a text and a clock to periods."""

from dataclasses import dataclass
from datetime import datetime

from sponda.errors import SpondaError
from sponda.lang import LANGUAGES
from sponda.period import Period
from sponda.understand.periods.phrases import Parse, Phrase, parse
from sponda.understand.periods.placing import gather, place_all
from sponda.understand.periods.units import filled_unit
from sponda.understand.periods.when import UNREAD, Scene

PREFERENCES = ("past", "future", "nearest")

Span = tuple[int, int]


@dataclass(frozen=True)
class Mention:
    """A period, and the character offsets of the words that name it."""

    period: Period
    span: Span
    day_span: Span | None = None
    """Where the day is named, when that is apart from the hours: "yesterday, did it run from 13 to 18?"."""


@dataclass(frozen=True)
class TimeReading:
    """All that a text says about time, each kind in order of mention."""

    mentions: tuple[Mention, ...] = ()
    unread: tuple[Span, ...] = ()
    """Phrases that are about time but name no definite or possible period."""
    present: tuple[Span, ...] = ()
    """Words for the present moment, such as "right now"."""


def find_periods(text: str, *, now: datetime, lang: str | None = None, prefer: str = "past") -> list[Period]:
    """The half-open periods that `text` names, in order of mention.

    `prefer` chooses among the occurrences of "Monday" or "10 February": `past`, `future` or `nearest`. With `past`, a
    period that is still running ends at `now`. Without `lang`, every language is tried.
    """
    return [mention.period for mention in read_time(text, now=now, lang=lang, prefer=prefer).mentions]


def read_time(
    text: str, *, now: datetime, lang: str | None = None, prefer: str = "past", anchor: Period | None = None
) -> TimeReading:
    """As `find_periods`, with positions and what could not be read. "The day before" counts from `anchor`."""
    if prefer not in PREFERENCES:
        raise SpondaError(f"Unknown preference {prefer!r}. Use one of: {', '.join(PREFERENCES)}.")
    parses = parse(text, LANGUAGES if lang is None else (lang,))
    phrases = _merge(parses)
    gathered = gather([phrase for phrase in phrases if phrase.when])
    anchor = anchor and Period(_as_clock(anchor.start, now), _as_clock(anchor.end, now))
    scene = Scene(
        now, prefer, anchor, filled_unit(anchor, now) if anchor else None, future_tense=parses[0].future_tense
    )

    mentions: list[Mention] = []
    unread: list[Span] = []
    for (phrase, day), period in zip(gathered, place_all([phrase for phrase, _ in gathered], scene), strict=True):
        span, day_span = (phrase.start, phrase.end), (day.start, day.end) if day else None
        if period:
            mentions.append(Mention(period, span, day_span))
        else:
            unread += [span, day_span] if day_span else [span]
    present = tuple((phrase.start, phrase.end) for phrase in phrases if not phrase.when)
    return TimeReading(tuple(mentions), tuple(sorted(unread)), present)


def _merge(parses: list[Parse]) -> list[Phrase]:
    """Where languages disagree the longer phrase wins, then the one that has a reading, then the likelier language."""
    taken: set[int] = set()
    merged = []
    phrases = [phrase for found in parses for phrase in found.phrases]
    for phrase in sorted(phrases, key=lambda phrase: (phrase.start - phrase.end, phrase.when is UNREAD)):
        if taken.isdisjoint(range(phrase.start, phrase.end)):
            taken.update(range(phrase.start, phrase.end))
            merged.append(phrase)
    return sorted(merged, key=lambda phrase: phrase.start)


def _as_clock(moment: datetime, now: datetime) -> datetime:
    return moment.astimezone(now.tzinfo) if moment.tzinfo and now.tzinfo else moment.replace(tzinfo=now.tzinfo)
