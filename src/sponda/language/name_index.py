"""An index from words and codes to the catalogue entries that they may name."""

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from sponda.lang.glossary import equivalents, translations
from sponda.lang.voice import wordings
from sponda.lang.words import content_words, split, stems, word_class
from sponda.terms import likeness
from sponda.tools.catalogue import Catalogue, Catalogues, Entry

Parts = tuple[str, ...]

_MIXED = re.compile(r"\d[^\W\d_]|[^\W\d_]{2}\d+ \w")  # a name such as a number plate, which is typed like a code


def plain(word: str) -> str:
    """A number without its leading zeros; any other word as it is."""
    return word.lstrip("0") or "0" if word.isdigit() else word


def code_parts(text: str) -> Parts:
    return tuple(plain(word.text) for word in split(text))


def shape(parts: Parts) -> tuple[str | bool, ...]:
    """What codes of one family share: their first part, and where the numbers stand."""
    return (parts[0], *(part.isdigit() for part in parts[1:]))


@dataclass(frozen=True, eq=False)
class Name:
    """One way of writing the name of some entries. Its `head` is the word that says what they are."""

    words: Parts
    head: str
    entries: list[Entry]


@dataclass(frozen=True)
class Meaning:
    """The words of names that `length` words of a message stand for."""

    words: frozenset[str]
    length: int
    inflected: bool
    translated: bool = False


class Names:
    def __init__(self, catalogues: Catalogues) -> None:
        self.catalogues = catalogues
        self.with_word: dict[str, set[Name]] = defaultdict(set)
        self.by_code: dict[Parts, list[Entry]] = defaultdict(list)
        self.by_shape: dict[tuple[str | bool, ...], Catalogue] = {}
        self.by_label: dict[str, Catalogue] = {}
        self._phrases: dict[Parts, set[str]] = defaultdict(set)
        for catalogue in catalogues.values():
            self._add(catalogue)
        self._translated = self._translate()
        self._by_stem: dict[str, set[str]] = defaultdict(set)
        self._by_initial: dict[str, set[str]] = defaultdict(set)
        for word in {word for phrase in self._phrases for word in phrase}:
            self._by_initial[word[0]].add(word)
            for stem in stems(word):
                self._by_stem[stem].add(word)

    def _add(self, catalogue: Catalogue) -> None:
        synonyms = catalogue.settings.synonyms
        named: dict[Parts, list[Entry]] = defaultdict(list)
        for entry in catalogue.entries.values():
            for text in (entry.name, *entry.aliases, *synonyms.get(entry.code, ()), *synonyms.get(entry.name, ())):
                if words := _name_words(text):
                    named[words].append(entry)
                if _MIXED.search(text) and code_parts(text) != code_parts(entry.code):
                    self.by_code[code_parts(text)].append(entry)
            parts = code_parts(entry.code)
            for key in _code_keys(parts):
                self.by_code[key].append(entry)
            if len(parts) > 1 and not parts[0].isdigit():
                self.by_shape[shape(parts)] = catalogue
        for entry in catalogue.entries.values():
            # "AHU 7", for the entry AHU-522 that is named "Air handler 7".
            key = (*code_parts(entry.code)[:1], *code_parts(entry.name)[-1:])
            if len(key) == 2 and len(key[0]) > 2 and key[0] not in entry.name.lower() and key[1].isdigit():
                self.by_code.setdefault(key, [entry])
        heads = _heads(named)
        for name in (Name(words, heads[words], entries) for words, entries in named.items()):
            for word in name.words:
                self.with_word[word].add(name)
                if not word.isdigit():
                    self._phrases[word,].add(word)
        for said, phrases in synonyms.items():
            if len(words := content_words(said)) == 1 and words[0] in self.with_word:
                for phrase in phrases:
                    self._phrases[content_words(phrase)].add(words[0])
        for label in (catalogue.name, *wordings(catalogue.settings.label or {})):
            said = " ".join(content_words(label))
            self.by_label = dict.fromkeys(equivalents(said), catalogue) | self.by_label | {said: catalogue}

    def _translate(self) -> set[str]:
        """Let a word of a name be shortened or translated, unless the toolkit has its own synonyms for it."""
        taught = {word for phrase, words in self._phrases.items() for word in words if phrase != (word,)}
        heads = {name.head for names in self.with_word.values() for name in names}
        found: dict[Parts, set[str]] = defaultdict(set)
        for word in self.with_word.keys() - taught:
            short = (each for each in equivalents(word) if len(each) > 2 and word.startswith(each))
            # The head says what a thing is, so a mere synonym of it would name too much.
            others = translations(word).union(short) if word in heads else equivalents(word)
            for other in others - word_class("function"):
                if (other,) not in self._phrases and not stems(other) & stems(word):
                    found[other,].add(word)
        self._phrases |= found
        return {other for (other,) in found}

    def meaning(self, words: Sequence[str], known: Collection[str]) -> Meaning | None:
        """What the first of `words`, or the first two, stand for. A word in `known` is not taken for a typo."""
        firsts, inflected = self._spellings(words[0], known)
        seconds = self._spellings(words[1], known)[0] if firsts and len(words) > 1 else ()
        for phrases in ([(first, second) for first in firsts for second in seconds], [(first,) for first in firsts]):
            if found := frozenset(word for phrase in phrases for word in self._phrases.get(phrase, ())):
                lone = len(phrases[0]) == 1
                return Meaning(found, len(phrases[0]), inflected and lone, lone and firsts <= self._translated)
        return None

    def _spellings(self, word: str, known: Collection[str]) -> tuple[set[str], bool]:
        neighbours = self._by_initial.get(word[0], set())
        if (word,) in self._phrases:
            return {word}, False
        if inflections := {other for stem in stems(word) for other in self._by_stem.get(stem, ())}:
            return inflections, True
        misspelt = word not in known and not translations(word)
        return {other for other in neighbours if misspelt and likeness(word, other)}, False


def _heads(named: Mapping[Parts, Sequence[Entry]]) -> dict[Parts, str]:
    """A name's first or last word, whichever more names hold: one language puts the noun first, another last."""
    spelt = {words: [word for word in words if len(word) > 1 and not word.isdigit()] or words for words in named}
    holders = Counter(word for words, own in spelt.items() for word in set(own) for _ in named[words])
    leads = {words: holders[own[0]] - holders[own[-1]] for words, own in spelt.items()}
    usual = sum((lead > 0) - (lead < 0) for lead in leads.values())
    return {words: own[0] if (leads[words] or usual) >= 0 else own[-1] for words, own in spelt.items()}


def _name_words(text: str) -> Parts:
    # A last letter tells "Line A" from "Line B", though elsewhere it would be a function word.
    parts = code_parts(text)
    kept = [part for part in parts[:-1] if part not in word_class("function")]
    return (*kept, *parts[-1:])


def _code_keys(parts: Parts) -> Iterator[Parts]:
    """The code, and each stretch of it that is a word and its number: `PMP-3` for `DIG-PMP-003`."""
    if not all(map(str.isdigit, parts)) or len("".join(parts)) > 3:
        yield parts
    if len(parts) > 2:
        yield from (pair for pair in itertools.pairwise(parts) if len(pair[0]) > 1 and pair[1].isdigit())
