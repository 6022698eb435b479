"""One message, read for what code can find in it: periods, entities and its language."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from sponda.lang.voice import DAY
from sponda.lang.words import Word, is_common, split, word_class
from sponda.language.entities import without_echoes
from sponda.language.mentions import Match, Naming, Scan
from sponda.language.name_index import Names
from sponda.language.strangers import Strangers
from sponda.period import Period
from sponda.terms import is_equivalent
from sponda.understand.classifier import Sample
from sponda.understand.kinds import NAME, TIME
from sponda.understand.periods import read_time
from sponda.understand.periods.reading import Span


@dataclass(frozen=True)
class Utterance:
    """`words` leaves out those about time. `times` holds the place of each period and of each phrase not read."""

    text: str
    words: tuple[Word, ...]
    mentions: tuple[Naming, ...]
    times: tuple[Span, ...]
    present: tuple[Span, ...]
    moves_on: bool = False
    spans_days: bool = False
    within_a_month: bool = False  # a period that starts after the first of its month

    @property
    def named(self) -> tuple[Naming, ...]:
        """The mentions that surely are of an entity."""
        return tuple(mention for mention in self.mentions if mention.match >= Match.HEAD)

    @property
    def subject(self) -> Naming | None:
        """The mention that is deepest among the catalogues: its parents only say which one is meant."""
        return max(self.named, key=lambda each: len(list(each.entries[0].lineage())), default=None)

    @property
    def rest(self) -> tuple[Word, ...]:
        """The words that say what is wanted: neither about time nor part of a name."""
        taken = {word for mention in self.named if mention.match > Match.HEAD for word in mention.words}
        return tuple(word for word in self.words if word not in taken)

    @property
    def identifiers(self) -> list[str]:
        """The tokens with a digit that are neither a period nor a name."""
        taken = {word for mention in self.named for word in mention.words}
        free = [word.start for word in self.words if word.text.isdigit() and word not in taken]
        tokens = re.finditer(r"\w(?:[\w./-]*\w)?", self.text)
        return [token[0] for token in tokens if any(token.start() <= at < token.end() for at in free)]

    @property
    def opens_as_follow_up(self) -> bool:
        openers = (word for word in self.words[:2] if word is self.words[0] or len(word.text) > 2)
        return self.moves_on or any(word.text in word_class("openers") for word in openers) or self.has("switches")

    def has(self, kind: str) -> bool:
        return any(word.text in word_class(kind) for word in self.words)

    def moving_on(self) -> "Utterance":
        """The message, where a leading "now" only turns to the next thing."""
        leads = self.present and self.words and self.present[0][1] <= self.words[0].start
        if not (leads and self.words[0].text in word_class("next_steps")):
            return self
        return replace(self, words=self.words[1:], present=self.present[1:], moves_on=True)

    @property
    def masked(self) -> str:
        """The text with a placeholder for each name and period, so that only the wording is left to learn from."""
        holes = [(*span, TIME) for span in self.times]
        for mention in self.named:
            holes += [
                (start, end, "" if index else NAME) for index, (start, end) in enumerate(self._runs(mention.words))
            ]
        pieces, at = [], 0
        for start, end, filler in sorted(holes):
            if start >= at:
                pieces += [self.text[at:start], filler]
                at = end
        return " ".join("".join([*pieces, self.text[at:]]).split())

    def _runs(self, words: Sequence[Word]) -> list[Span]:
        runs = [(words[0].start, words[0].end)]
        for word in words[1:]:
            between = split(self.text[runs[-1][1] : word.start])
            joined = all(each.text in word_class("function") for each in between)
            runs[-1:] = [(runs[-1][0], word.end)] if joined else [runs[-1], (word.start, word.end)]
        return runs

    @property
    def sample(self) -> Sample:
        marks = [f"names {subject.catalogue}"] if (subject := self.subject) else []
        plain = (word.text for each in self.named if each.match <= Match.HEAD for word in each.words)
        # With no name to go by, "the night" may be all that says which tool is meant.
        timely = () if self.named else (self.text[start:end] for start, end in self.times)
        return Sample(self.masked, (*marks, "period" if self.times else "no period"), (*plain, *timely))

    def part(self, start: int, end: int) -> "Utterance":
        """The same message with all but one stretch blanked out."""
        return replace(
            self,
            text=" " * start + self.text[start:end],
            words=tuple(word for word in self.words if start <= word.start < end),
            mentions=tuple(each for each in self.mentions if start <= each.words[0].start < end),
            present=tuple(span for span in self.present if start <= span[0] < end),
            times=tuple(span for span in self.times if start <= span[0] < end),
        )


def read_message(
    text: str, names: Names, known: Collection[str], now: datetime, anchor: Period | None = None
) -> Utterance:
    time = read_time(text, now=now, anchor=anchor)
    # Beside a period that was read, a lone word such as "nights" may be the name of a field.
    unread = [span for span in time.unread if not (time.mentions and _is_known(text[slice(*span)], known))]
    spans = sorted([*(span for each in time.mentions for span in (each.span, each.day_span) if span), *unread])
    timely = {at for start, end in (*spans, *time.present) for at in range(start, end)}
    words = tuple(word for word in split(text) if word.start not in timely)
    mentions = Strangers(text, words, names, known).among(Scan(text, words, names, known).mentions())
    mentions = without_echoes(mentions, words, text)
    mentions, words = _with_exceptions(mentions, words, text)
    within_a_month = any(each.period.start.day > 1 for each in time.mentions)
    spans_days = any(each.period.end - each.period.start > 2 * DAY for each in time.mentions)
    return Utterance(text, words, tuple(mentions), tuple(spans), time.present, False, spans_days, within_a_month)


def _with_exceptions(
    mentions: Sequence[Naming], words: tuple[Word, ...], text: str
) -> tuple[list[Naming], tuple[Word, ...]]:
    """A name after a negation is left out, and so is each that is listed with it. The negation is then spent."""
    marked: list[Naming] = []
    for mention in mentions:
        start = marked[-1].words[-1].end if marked else 0
        between = [word for word in words if start <= word.start < mention.words[0].start]
        telling = [
            word for word in between if word.text not in word_class("function") or word.text in word_class("exceptions")
        ]
        denial = next(
            (
                word
                for word in telling[-2:]
                if word.text in word_class("exceptions") and "," not in text[word.end : mention.words[0].start]
            ),
            None,
        )
        if denial and denial is not telling[-1] and is_common(telling[-1].text):
            denial = None
        goes_on = bool(marked) and marked[-1].spared and not telling and marked[-1].catalogue == mention.catalogue
        spared = mention.match >= Match.PLURAL and bool(denial or goes_on)
        words = tuple(word for word in words if not (spared and word is denial))
        marked.append(replace(mention, spared=spared))
    return marked, words


def _is_known(text: str, known: Collection[str]) -> bool:
    words = split(text)
    return len(words) == 1 and any(is_equivalent(words[0].text, each) for each in known)
