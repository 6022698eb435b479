"""Telling a known name from another that only shares words with it: "White Transit" is not "Blue Transit"."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from rapidfuzz import fuzz, process

from sponda.lang import LANGUAGES
from sponda.lang.lexicon import entries, is_verb_form
from sponda.lang.words import Word, is_common, numbered, stems, units, word_class
from sponda.language.mentions import Match, Naming, nearest
from sponda.language.name_index import Names, Parts, code_parts, plain
from sponda.terms import likeness

_BEFORE, _AFTER = -1, 1
_GOES_ON = re.compile(r"[.,:/-]\d|\s*[%°€$£]|[^\W\d_]{2}")  # after digits that are a figure, not a name's number
_FAMILIAR = 88


@dataclass(frozen=True)
class Strangers:
    """The words beside each mention. `known` holds the toolkit's own words, which are never part of a new name."""

    text: str
    words: Sequence[Word]
    names: Names
    known: Collection[str]

    def among(self, mentions: Sequence[Naming]) -> list[Naming]:
        """The mentions, each unknown if it is of some other name, and `loose` if it may be."""
        joined: list[Naming] = []
        for mention in mentions:
            if joined and self._are_halves(joined[-1], mention):
                joined[-1] = self._unknown(
                    replace(mention, entries=(*joined[-1].entries, *mention.entries)), joined[-1].words
                )
            else:
                joined.append(mention)
        taken = {word for each in joined if each.match > Match.STRAY for word in each.words}
        judged = [self._judged(each, taken) for each in joined]
        spent = {word for each in judged if each.match is Match.UNKNOWN for word in each.words}
        return [each for each in judged if each.match is Match.UNKNOWN or spent.isdisjoint(each.words)]

    def _judged(self, mention: Naming, taken: set[Word]) -> Naming:
        if mention.match in (Match.UNKNOWN, Match.PLURAL) or not self._is_by_name(mention):
            return mention
        beside = [(word, side) for word, side in self._neighbours(mention) if word not in taken]
        if strangers := [word for word, side in beside if self._is_stranger(word, side, mention)]:
            return self._unknown(mention, strangers)
        said = {word for name in self._spellings(mention) for word in name}
        near = [word for word in mention.words if word.text not in said and any(likeness(word.text, s) for s in said)]
        if mention.match is Match.WHOLE and any(self._is_namesake(word, said) for word in near):
            return self._unknown(mention, ())
        by_code = any(word.text.isdigit() and plain(word.text) not in said for word in mention.words)
        loose = ((near or by_code) and mention.match > Match.HEAD) or any(
            self._may_be_a_name(word) for word, _ in beside
        )
        return replace(mention, loose=bool(loose))

    def _unknown(self, mention: Naming, more: Sequence[Word]) -> Naming:
        words = tuple(sorted({*mention.words, *more}, key=lambda word: word.start))
        text = self.text[words[0].start : words[-1].end]
        return Naming(text, words, nearest(text, dict.fromkeys(mention.entries)), Match.UNKNOWN)

    def _is_by_name(self, mention: Naming) -> bool:
        """A code stands for its entry whatever is beside it, and an everyday word needs a capital to be a name."""
        first = mention.words[0]
        if mention.match is Match.STRAY:
            return self._written(first).istitle()
        return code_parts(mention.text) not in self.names.by_code and first.text not in (
            self.names.by_label.keys() - self.names.with_word.keys()
        )

    def _neighbours(self, mention: Naming) -> Iterator[tuple[Word, int]]:
        for edge, side in ((mention.words[0], _BEFORE), (mention.words[-1], _AFTER)):
            at = self.words.index(edge) + side
            if not (0 <= at < len(self.words) and self._touch(edge, word := self.words[at])):
                continue
            yield word, side
            # "House of Cards" and "House of Sand".
            link = f" {word.text} "
            held = word.text in word_class("function") and any(link in each.name.lower() for each in mention.entries)
            if held and 0 <= at + side < len(self.words) and self._touch(word, further := self.words[at + side]):
                yield from [(further, side)] if self._lacks(mention, side) and self._is_capital(further) else []

    def _is_stranger(self, word: Word, side: int, mention: Naming) -> bool:
        whole, lacks = mention.match is Match.WHOLE, self._lacks(mention, side)
        if word.text.isdigit():
            return whole and side == _AFTER and not mention.words[-1].text.isdigit() and not self._is_figure(word)
        if len(word.text) == 1:
            return side == _AFTER and self._is_capital(word) and word.text not in word_class("capital_words")
        if word.text in word_class("function") or self._is_familiar(word):
            return word.text in word_class("qualifiers") and lacks and word.text not in self.known
        if self._is_capital(word) and (side == _AFTER or lacks or self._is_capital(mention.words[0])):
            return word.text not in units() and not self._shapes_a_question(word)
        if word.text in word_class("qualifiers"):
            return lacks
        if mention.match is Match.HEAD:
            return self._is_rare(word)
        # Whoever gives a name its capital would give the rest of it one too.
        typed_alike = self._written(word).istitle() or mention.text.islower() or self.text.isupper()
        return lacks and typed_alike and self._is_rare(word) and not self._is_verb(word)

    def _are_halves(self, one: Naming, other: Naming) -> bool:
        """ "Red Transit", where there are a Red Ducato and a Blue Transit."""
        words = (*one.words, *other.words)
        return (
            one.catalogue == other.catalogue
            and self._touch(one.words[-1], other.words[0])
            and set(one.entries).isdisjoint(other.entries)
            and self._lacks(one, _AFTER)
            and self._lacks(other, _BEFORE)
            and (all(self._written(word).istitle() for word in words) or not any(map(self._is_familiar, words)))
        )

    def _lacks(self, mention: Naming, side: int) -> bool:
        """Whether each name that it may be goes on to that side, with a word that was not said."""
        said = {word.text for word in mention.words}
        ends = [name[0 if side == _BEFORE else -1] for name in self._spellings(mention) if said.intersection(name)]
        return bool(ends) and any(end not in said for end in ends) and not self._is_whole(mention)

    def _is_whole(self, mention: Naming) -> bool:
        """A number picks an entry, as in "Transit 2", though it may leave words of its name unsaid."""
        return mention.match is Match.WHOLE and not mention.words[-1].text.isdigit()

    def _spellings(self, mention: Naming) -> list[Parts]:
        return [code_parts(name) for entry in mention.entries for name in (entry.name, *entry.aliases)]

    def _is_namesake(self, word: Word, said: set[str]) -> bool:
        """ "Maria" is no inflection of "Mario"."""
        alike = (each for each in said if len(each) == len(word.text) and stems(each) & stems(word.text))
        return self._is_capital(word) and not self._is_familiar(word) and any(alike)

    def _is_figure(self, word: Word) -> bool:
        after = next((each.text for each in self.words if each.start >= word.end), "")
        timely = any(entry.kind == "length" for lang in LANGUAGES for entry in entries(lang).get((after,), ()))
        measured = (after in units() or timely) and after not in word_class("function")
        return measured or bool(_GOES_ON.match(self.text, word.end))

    def _written(self, word: Word) -> str:
        return self.text[word.start : word.end]

    def _touch(self, one: Word, other: Word) -> bool:
        return self.text[min(one.end, other.end) : max(one.start, other.start)] in (" ", "-", "")

    def _is_capital(self, word: Word) -> bool:
        """Whether it has a capital that neither the start of a sentence nor the typist's habit explains."""
        opens = self.text[: word.start].rstrip(" \"'“«")[-1:] in ("", ".", "?", "!", ":", "\n")
        return self._written(word)[0].isupper() and not (opens or self.text.isupper() or self._is_titled())

    def _is_titled(self) -> bool:
        return self.text.istitle() and any(word.text in word_class("function") for word in self.words[1:-1])

    def _is_familiar(self, word: Word) -> bool:
        return bool(process.extractOne(word.text, list(self.known), scorer=fuzz.ratio, score_cutoff=_FAMILIAR))

    def _shapes_a_question(self, word: Word) -> bool:
        naming = word.text in word_class("qualifiers") or word.text in numbered("cardinals")
        return not naming and any((word.text,) in entries(lang) for lang in LANGUAGES)

    def _is_verb(self, word: Word) -> bool:
        return any(is_verb_form(word.text, lang) for lang in LANGUAGES) or self._shapes_a_question(word)

    def _may_be_a_name(self, word: Word) -> bool:
        return self._is_rare(word) or (self._is_capital(word) and word.text not in word_class("capital_words"))

    def _is_rare(self, word: Word) -> bool:
        return len(word.text) > 2 and not (word.text.isdigit() or is_common(word.text) or self._is_familiar(word))
