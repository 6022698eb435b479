"""What a conversation keeps of its queries and tables, and which messages are put to the tables."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from sponda.lang import LANGUAGES, load
from sponda.lang.words import split, word_class
from sponda.language.mentions import place_of
from sponda.models.protocol import Message
from sponda.query.query import Query
from sponda.query.table import Table
from sponda.results.artifact import Artifact, Digest

FRESH_SECONDS = 60
MOST_QUESTIONS = 6  # of a thread
_REPLY_WORDS = 4
_ASKS = ("ask_readings", "ask_confirm", "ask_without")


@dataclass(frozen=True)
class Loaded:
    """A listing as far as the `focus` step, and its tables.

    One that is listed `under` another is made of `parts`, by their call, and is `lacking` those of some parents.
    """

    digest: Digest
    tables: tuple[Table, ...]
    at: float = field(default_factory=time.monotonic)
    under: Table | None = None
    parts: Mapping[str, Artifact] = field(default_factory=dict)
    lacking: frozenset[object] = frozenset()

    def is_fresh(self, lang: str) -> bool:
        return time.monotonic() - self.at < FRESH_SECONDS and self.digest.question.voice.lang == lang


@dataclass(frozen=True)
class Asked:
    """A question, and the reading of it that the user chose."""

    text: str
    chosen: str = ""


@dataclass(frozen=True)
class Thread:
    """The questions that led to the last `query`. Where that is unknown, as on a replica, it is planned again."""

    questions: tuple[Asked, ...] = ()
    query: Query | None = None
    failed: bool = False  # the last question is known to have had none
    held: Query | None = None  # the query before that one, should the user choose a reading of it
    tables: Mapping[str, Loaded] = field(default_factory=dict)

    def holding(self, name: str, table: Loaded) -> "Thread":
        return replace(self, tables={**self.tables, name: table})


def offered(reply: str) -> list[str]:
    """The readings that a reply asks the user to choose from."""
    lines = reply.splitlines()
    ends = [load(lang, "messages")["query"][key].rpartition("}")[2] for lang in LANGUAGES for key in _ASKS]
    at = next((at for at, line in enumerate(lines) if line.endswith(tuple(ends))), len(lines))
    return [line.removeprefix("- ") for line in lines[at + 1 :] if line.startswith("- ")]


def choice_in(text: str, history: Sequence[Message]) -> Asked | None:
    """The question before, if the message picks one of its readings: whole, by its place, or with a yes."""
    if [each.role for each in history[-2:]] != ["user", "assistant"] or not (readings := offered(history[-1].content)):
        return None
    words = split(text)
    telling = [
        word
        for word in words
        if word.text not in word_class("function") or word.text in word_class("assents") or place_of(word)
    ]
    chosen = next((each for each in readings if each.casefold() == text.removeprefix("- ").casefold()), "")
    if not chosen and telling and len(words) <= _REPLY_WORDS:
        if len(readings) == 1 and all(word.text in word_class("assents") for word in telling):
            chosen = readings[0]
        elif all(map(place_of, telling)) and place_of(telling[0]) <= len(readings):
            chosen = readings[place_of(telling[0]) - 1]
    return Asked(history[-2].content, chosen) if chosen else None
