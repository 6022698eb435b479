"""An order's words, and which of them have been given a part."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from sponda.lang.acts import ASSIGNS, Verb, fields_set_by
from sponda.lang.lexicon import words_of
from sponda.lang.voice import wordings
from sponda.lang.words import content_words, word_class
from sponda.language.cues import kinds_before
from sponda.language.mood import Mood, phrase_at
from sponda.language.spans import Token
from sponda.planning.orders.effects import SWITCHED, Effect, alike, type_of

# Fewer than in a question: "delete the text of ticket 3" must not delete the ticket.
_SMALL = {"of", "with", "to", "from", "their", "and", "is", "article", "named", "also", "adverb"}
_SELECTING = {"or", "not", "every", "any", "only", "those", "above", "below", "others"}
_NEVER_SMALL = ("limits", "conditions", "times", "denials")


@dataclass
class Words:
    """`known` gives a field's stored spelling of a text: "" if it must have one and has none, None if any will do."""

    text: str
    mood: Mood
    effect: Effect
    lang: str
    known: Callable[[Effect, str, str], str | None] = lambda *_: None
    taken: set[int] = field(default_factory=set)
    values: dict[str, Any] = field(default_factory=dict)
    wanted: list[str] = field(default_factory=list)  # the fields that are named, with no value
    doubtful: bool = False  # a text may have taken in more than its value

    @property
    def tokens(self) -> Sequence[Token]:
        return self.mood.tokens

    @property
    def verb(self) -> Verb:
        return self.mood.verb or Verb(frozenset())

    def free(self) -> list[int]:
        return [at for at in range(len(self.tokens)) if at not in self.taken]

    def left(self) -> list[int]:
        """The free tokens that say something."""
        return [at for at in self.free() if not self._is_small(at)]

    def _is_small(self, at: int) -> bool:
        token, kinds = self.tokens[at], self.kinds(at)
        if token.is_mark:
            return token.text not in '"%'
        if token.text in SWITCHED and self.effect.switches:
            if (
                token.text == SWITCHED[0]
                and self.mood.verb
                and ("switch" not in self.verb.kinds or self.values.keys() - {*self.effect.tool.enums})
            ):
                return at + 1 < len(self.tokens) and not (
                    self.listed(at - 1, "being") or self.is_led(at) or self.is_telling(at + 1)
                )
            # "On the porch", once another word has said which way to switch.
            return "article" in self.kinds(at + 1) and any(self.tokens[each].text in SWITCHED for each in self.taken)
        following = self.tokens[at + 1].text if at + 1 < len(self.tokens) else ""
        if self.listed(at, "particles") and (following in SWITCHED or "to" in self.kinds(at + 1)):
            return True
        if self.listed(at, "ways") and "set" in self.verb.kinds and "to" in self.kinds(at + 1):
            return True
        small = token.text in word_class("function") or kinds & _SMALL or self.listed(at, "leads")
        return bool(small) and not self.is_telling(at)

    def is_telling(self, at: int) -> bool:
        """Whether a word may limit the order, or put it off."""
        return bool(self.kinds(at) & _SELECTING) or any(self.listed(at, name, "mood") for name in _NEVER_SMALL)

    def kinds(self, at: int) -> set[str]:
        return kinds_before(self.tokens, at + 1, self.lang) if 0 <= at < len(self.tokens) else set()

    def listed(self, at: int, name: str, table: str = "values") -> int:
        """The length of a phrase of `orders.toml` that starts there."""
        return phrase_at(self.tokens, at, self.lang, name, table) if 0 <= at < len(self.tokens) else 0

    def is_led(self, at: int) -> bool:
        """Whether "to" or "as" stands before a token, but for an article."""
        return bool(self.listed(at - 1 - ("article" in self.kinds(at - 1)), "leads") or self.listed(at - 1, "leads"))

    def says(self, at: int, words: Iterable[str]) -> bool:
        return self.tokens[at].is_word and any(alike(self.tokens[at].text, each, self.lang) for each in words)

    def naming(self, name: str) -> list[int]:
        """The places of the free words that name a field."""
        names = (name, *self.effect.toolkit.about(name).synonyms)
        words = [word for each in names for word in content_words(" ".join(words_of(each)))]
        return [at for at in self.free() if self.says(at, words)]

    def says_others(self) -> bool:
        return any(self.listed(at, "others") for at in self.free())

    def takes_a_part(self) -> bool:
        """Whether it takes something away from a record: "remove Tom from ticket 3"."""
        left = self.left()
        away = (at for at in self.free() if self.listed(at, "away") and at - 1 in left)
        return "clear" in self.verb.kinds and any(not self.says(at - 1, self.effect.things) for at in away)

    def spoken_fields(self) -> list[str]:
        """The fields that the statements before the order name: "the address is wrong, change it to…"."""
        before = replace(self, mood=Mood("other", self.mood.context), taken=set())
        return [name for name in self.effect.fields if before.naming(name)]

    def open(self, *kinds: str) -> list[str]:
        """The fields of these types that take any value, and have none yet."""
        tool, toolkit = self.effect.tool, self.effect.toolkit
        free = (name for name in self.effect.fields if name not in (*self.values, *tool.enums))
        return [name for name in free if type_of(tool.properties[name]) in kinds and not toolkit.catalogue_of(name)]

    def open_to_people(self) -> list[str]:
        """Those that say whose a record is."""
        return [name for name in self.open("string") if not fields_set_by(ASSIGNS).isdisjoint(words_of(name))]

    def take(self, start: int, end: int) -> None:
        self.taken.update(range(start, end))

    def cover(self, start: int, end: int) -> None:
        """Take the tokens that start among these characters."""
        self.taken.update(at for at, each in enumerate(self.tokens) if start <= each.start < end)

    def give(self, name: str, value: Any, start: int, end: int) -> None:
        self.values[name] = value
        self.take(start - bool(self.listed(start - 1, "leads")), end)

    def take_the_asking(self) -> None:
        """The verb, and what is only polite."""
        self.take(self.mood.at, self.mood.end)
        # The rest of a verb of several words, where the tool's topic has it: "prendi in carico".
        for said in (words_of(each)[1:3] for each in wordings(self.effect.tool.settings.topic or {})):
            if said == tuple(each.text for each in self.tokens[self.mood.end :][:2]) and self.listed(
                self.mood.end, "leads"
            ):
                self.take(self.mood.end, self.mood.end + len(said))
        for at in self.free():
            self.take(at, at + max(self.listed(at, "spare"), self.listed(at, "recurring")))
        # Within a clause, "good" or "right" may say which.
        for at in reversed(self.free()):
            end = at + self.listed(at, "polite", "mood")
            closes = end == len(self.tokens) or self.tokens[end].is_mark or (end in self.taken and end != self.mood.at)
            if (closes or end > at + 1) and not (self.is_led(at) or "article" in self.kinds(at - 1)):
                self.take(at, end)
