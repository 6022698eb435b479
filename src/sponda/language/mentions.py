"""Finding the words of a message that name catalogue entries."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum

from rapidfuzz import fuzz, process

from sponda.lang import fold
from sponda.lang.words import Word, is_common, numbered, word_class
from sponda.language.name_index import Meaning, Name, Names, code_parts, plain, shape
from sponda.tools.catalogue import Entry

_REACH = 4  # how many words apart two words of one name may stand
_LONGEST_CODE = 8
_JOINED = re.compile(r"[^\W_]+(?:[-_][^\W_]+)*")
SUGGESTED = 5


class Match(IntEnum):
    """How much of a name was said, weakest first."""

    STRAY = 0  # an everyday word that some name also holds
    PLURAL = 1  # "the pumps"
    HEAD = 2  # "the pump"
    PART = 3  # a word that tells one name from the others
    WHOLE = 4
    UNKNOWN = 5  # written like a name, but in no catalogue


@dataclass(frozen=True)
class Naming:
    """`entries` are those it may name, all of one catalogue; for an unknown name, the nearest."""

    text: str
    words: tuple[Word, ...]
    entries: tuple[Entry, ...]
    match: Match
    outside: Entry | None = None  # the parent that was named, where it holds no such entry
    spared: bool = False  # named only to be left out: "all but the freezer"
    loose: bool = False  # it may be of a name that is newer than the catalogue

    @property
    def catalogue(self) -> str:
        return self.entries[0].catalogue


@dataclass
class _Group:
    """Words that so far fit the same names."""

    names: set[Name]
    places: list[int]
    meanings: list[Meaning] = field(default_factory=list)

    @property
    def said(self) -> set[str]:
        return {word for meaning in self.meanings for word in meaning.words}


def nearest(text: str, entries: Iterable[Entry], limit: int = SUGGESTED) -> tuple[Entry, ...]:
    pool = list(entries)
    spellings = [fold(each) for entry in pool for each in (entry.name, entry.code)]
    found = process.extract(fold(text), spellings, scorer=fuzz.ratio, limit=2 * limit)
    return tuple(dict.fromkeys(pool[index // 2] for _, _, index in found))[:limit]


def place_of(word: Word) -> int:
    """The place in a list that "second" or "2" picks, or 0."""
    return numbered("ordinals").get(word.text) or int((number_of(word) or "0")[:9])


def number_of(word: Word) -> str | None:
    return plain(word.text) if word.text.isdecimal() else str(numbered("cardinals").get(word.text, "")) or None


def numbered_entries(entries: Iterable[Entry], number: str) -> tuple[Entry, ...]:
    """Those with this number in their name or, failing that, in their code."""
    pool = list(entries)
    named = tuple(entry for entry in pool if number in entry.name and number in code_parts(entry.name))
    return named or tuple(entry for entry in pool if number in entry.code and number in code_parts(entry.code))


class Scan:
    """One pass over `words`. `known` holds the toolkit's own words, which are neither typos nor unknown names."""

    def __init__(self, text: str, words: Sequence[Word], names: Names, known: Collection[str]) -> None:
        self._text, self._words, self._names, self._known = text, words, names, known
        self._taken: set[int] = set()

    def mentions(self) -> list[Naming]:
        found = [*self._codes(), *self._labelled_numbers()]
        for group in self._groups():
            found += self._numbered(group) or [self._named(group)]
        found += self._bare_numbers()
        return sorted(found, key=lambda mention: mention.words[0].start)

    def _mention(self, places: Iterable[int], entries: Iterable[Entry], match: Match) -> Naming:
        order = list(self._names.catalogues)
        pool = sorted(set(entries), key=lambda entry: (order.index(entry.catalogue), entry.code))
        words = tuple(self._words[place] for place in sorted(places))
        self._taken.update(self._words.index(word) for word in words)
        text = self._text[words[0].start : words[-1].end]
        # Words that fit a parent and a child alike name the parent, which is declared first.
        alike = tuple(entry for entry in pool if entry.catalogue == pool[0].catalogue)
        return Naming(text, words, nearest(text, alike) if match is Match.UNKNOWN else alike, match)

    def _codes(self) -> Iterator[Naming]:
        words, parts = self._words, [plain(word.text) for word in self._words]
        tokens = [match.span() for match in _JOINED.finditer(self._text)]
        starts, ends = dict(tokens), {end for _, end in tokens}
        for at in (at for at, word in enumerate(words) if word.start in starts and at not in self._taken):
            stops = [
                stop for stop in range(at + 1, min(at + _LONGEST_CODE, len(words)) + 1) if words[stop - 1].end in ends
            ]
            for stop in reversed(stops):
                entries = self._names.by_code.get(tuple(parts[at:stop]), [])
                written = self._text[words[at].start : words[stop - 1].end]
                if entries and (stop > at + 1 or written.isupper() or not is_common(parts[at])):
                    yield self._mention(range(at, stop), entries, Match.WHOLE)
                    break
            else:
                if stops and (catalogue := self._names.by_shape.get(shape(tuple(parts[at : stops[0]])))):
                    yield self._mention(range(at, stops[0]), catalogue.entries.values(), Match.UNKNOWN)

    def _labelled_numbers(self) -> Iterator[Naming]:
        """ "Device 4": the catalogue's own label, and a number."""
        for at, word in enumerate(self._words):
            catalogue = self._names.by_label.get(word.text)
            if catalogue and catalogue.entries and at not in self._taken and word.text not in self._names.with_word:
                yield from self._numbers_after([at], list(catalogue.entries.values()))

    def _bare_numbers(self) -> Iterator[Naming]:
        """ "In the 203": a number that some names hold, after an article or one of the toolkit's words."""
        for at, word in enumerate(self._words[1:], 1):
            names = self._names.with_word.get(plain(word.text), ()) if word.text.isdigit() else ()
            before = self._words[at - 1]
            led = before.text in word_class("function") or (before.text in self._known and before.end < word.start)
            if names and at not in self._taken and led:
                yield self._mention([at], (entry for name in names for entry in name.entries), Match.STRAY)

    def _groups(self) -> list[_Group]:
        groups: list[_Group] = []
        telling = [at for at, word in enumerate(self._words) if word.text not in word_class("function")]
        for index, at in enumerate(telling):
            places = [place for place in telling[index : index + 2] if place not in self._taken]
            if at in self._taken or self._words[at].text.isdigit():
                continue
            if not (meaning := self._names.meaning([self._words[place].text for place in places], self._known)):
                continue
            names = set().union(*(self._names.with_word[word] for word in meaning.words))
            group = next((each for each in reversed(groups[-2:]) if self._extends(each, at, meaning, names)), None)
            if group is None:
                groups.append(group := _Group(names, []))
            group.names &= names
            group.places += places[: meaning.length]
            group.meanings.append(meaning)
            self._taken.update(group.places)
            self._take_letter(group)
        return groups

    def _extends(self, group: _Group, at: int, meaning: Meaning, names: set[Name]) -> bool:
        between = self._words[group.places[-1] + 1 : at]
        apart = any(word.text in word_class("conjunctions") or word.text.isdigit() for word in between)
        return len(between) < _REACH and not apart and not meaning.words <= group.said and bool(group.names & names)

    def _take_letter(self, group: _Group) -> None:
        """The function word that ends a name, as in "Line A"."""
        at = group.places[-1] + 1
        letter = self._words[at].text if at < len(self._words) else ""
        if letter in word_class("function") and (names := group.names & self._names.with_word.get(letter, set())):
            group.names = names
            group.places.append(at)
            group.meanings.append(Meaning(frozenset([letter]), 1, False))

    def _numbered(self, group: _Group) -> list[Naming]:
        entries = [entry for name in group.names for entry in name.entries]
        if len(set(entries)) == 1 and self._match(group) is Match.WHOLE:
            return []  # "Red Ducato 2" is not Red Ducato, though its code is V-2
        found = self._numbers_after(group.places, entries)
        if found and found[0].match is Match.UNKNOWN:
            # After a whole name, or a word that heads none, a number is about something else.
            has_numbers = any(word.isdigit() for name in group.names for word in name.words)
            if not has_numbers and self._match(group) is not Match.HEAD:
                return []
        return found

    def _numbers_after(self, places: list[int], entries: Sequence[Entry]) -> list[Naming]:
        """ "Pump 2", and each number that goes on from it: "pump 2, 4 and 6"."""
        found: list[Naming] = []
        last, linked = places[-1], True
        for at in range(last + 1, len(self._words)):
            word, gap = self._words[at], self._text[self._words[at - 1].end : self._words[at].start]
            linked = linked or word.text in word_class("conjunctions") or gap.strip() in (",", "/", "&")
            if not found and re.search(r"\w|[,;?]", gap):
                break
            if (number := number_of(word)) and linked and at not in self._taken:
                chosen = numbered_entries(entries, number)
                if chosen or word.text.isdigit() or not found:
                    match = Match.WHOLE if chosen else Match.UNKNOWN
                    found.append(self._mention([at] if found else [*places, at], chosen or entries, match))
                linked = False
            elif word.text not in (
                word_class("function") | word_class("conjunctions") if found else word_class("number_marks")
            ):
                break
        return found

    def _match(self, group: _Group) -> Match:
        said, lone = group.said, len(group.meanings) == 1
        if any(said.issuperset(name.words) for name in group.names):
            return Match.WHOLE
        if lone and any(name.head in said for name in group.names):
            return Match.PLURAL if group.meanings[0].inflected else Match.HEAD
        everyday = all(is_common(self._words[at].text) for at in group.places)
        if lone and (group.meanings[0].inflected or group.meanings[0].translated or everyday):
            return Match.STRAY
        return Match.PART

    def _named(self, group: _Group) -> Naming:
        match, said = self._match(group), group.said
        names = [name for name in group.names if match is not Match.WHOLE or said.issuperset(name.words)]
        if match in (Match.HEAD, Match.PLURAL):
            names = [name for name in names if name.head in said]
        entries = [entry for name in names for entry in name.entries]
        if match in (Match.HEAD, Match.PLURAL) and (kind := self._names.by_label.get(min(said))):
            # "The hotel" is any of them, though only one has the word in its name.
            entries = list(kind.entries.values())
        return self._mention(group.places, entries, match)
