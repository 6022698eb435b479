"""Everyday and trade words across languages, so that a question in one finds what is named in another.

A line of `<lang>/glossary/*.txt` is a word, `=`, and its English equivalents, separated by commas.
A line of `thesaurus.txt` holds the words, of any language, that people use for one thing.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache

from sponda.lang import FOLDER
from sponda.lang.words import content_words, stems


class _Links:
    """From a word, in any of its forms, to the words that are listed with it."""

    def __init__(self, links: Iterable[tuple[str, Iterable[str]]]) -> None:
        self._others: dict[str, set[str]] = defaultdict(set)
        self._by_stem: dict[str, set[str]] = defaultdict(set)
        for word, others in links:
            self._others[word].update(others)
        for word in self._others:
            for stem in stems(word):
                self._by_stem[stem].add(word)

    def of(self, word: str) -> frozenset[str]:
        forms = (each for stem in stems(word) for each in self._by_stem.get(stem, ()))
        listed = [word] if word in self._others else forms
        return frozenset(other for each in listed for other in self._others[each]) - {word}


def _lines(pattern: str) -> list[str]:
    return [line for path in sorted(FOLDER.glob(pattern)) for line in path.read_text(encoding="utf-8").splitlines()]


def _translated(line: str) -> Iterator[tuple[str, Iterable[str]]]:
    word, _, others = line.partition("=")
    own = content_words(word)
    for other in map(content_words, others.split(",")):
        yield from ((said[0], meant) for said, meant in ((own, other), (other, own)) if len(said) == 1)


@cache
def _glossary() -> _Links:
    return _Links(link for line in _lines("*/glossary/*.txt") for link in _translated(line))


@cache
def headwords() -> tuple[str, ...]:
    """The single words that the glossary gives the English for."""
    said = (content_words(line.partition("=")[0]) for line in _lines("*/glossary/*.txt"))
    return tuple(sorted({each[0] for each in said if len(each) == 1}))


@lru_cache(maxsize=16384)
def is_foreign(word: str) -> bool:
    """Whether a folded word is of another language than English."""
    return bool(others := translations(word)) and not others <= _headwords() and word in _headwords()


@cache
def _headwords() -> frozenset[str]:
    return frozenset(headwords())


@cache
def _thesaurus() -> _Links:
    return _Links((word, words) for words in map(content_words, _lines("thesaurus.txt")) for word in words)


@lru_cache(maxsize=65536)
def translations(word: str) -> frozenset[str]:
    """What a folded word is in the other languages."""
    return _glossary().of(word)


@lru_cache(maxsize=65536)
def equivalents(word: str) -> frozenset[str]:
    """A folded word's translations and synonyms."""
    return translations(word) | _thesaurus().of(word)


@lru_cache(maxsize=65536)
def equivalent_stems(word: str) -> frozenset[str]:
    return frozenset(stem for other in equivalents(word) for stem in stems(other))
