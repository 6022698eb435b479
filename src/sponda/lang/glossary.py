"""Everyday and trade words across languages, so that a question in one finds what is named in another.

A line of `<lang>/glossary/*.txt` is a word, `=`, and its English equivalents, separated by commas.
A line of `thesaurus.txt` holds the words, of any language, that people use for one thing.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache

from sponda.lang import FOLDER
from sponda.lang.words import content_words, stems, word_class


class _Links:
    """From a word, in any of its forms, to the words that are listed with it."""

    def __init__(self, links: Iterable[tuple[str, Iterable[str]]]) -> None:
        self._others: dict[str, set[str]] = defaultdict(set)
        for word, others in links:
            self._others[word].update(others)

    def of(self, word: str) -> frozenset[str]:
        endings, own = ("", *word_class("endings")), stems(word)
        near = (stem + ending for stem in own for ending in endings)
        forms = (each for each in near if each in self._others and stems(each) & own)
        listed = [word] if word in self._others else forms
        return frozenset(other for each in listed for other in self._others[each]) - {word}


def _lines(pattern: str) -> list[str]:
    return [line for path in sorted(FOLDER.glob(pattern)) for line in path.read_text(encoding="utf-8").splitlines()]


@cache
def _entries() -> list[tuple[tuple[str, ...], str]]:
    sides = (line.partition("=") for line in _lines("*/glossary/*.txt"))
    return [(content_words(word), others) for word, _, others in sides]


def _translated() -> Iterator[tuple[str, Iterable[str]]]:
    for own, others in _entries():
        for other in map(content_words, others.split(",")):
            if len(own) == 1:
                yield own[0], other
            if len(other) == 1:
                yield other[0], own


@cache
def _glossary() -> _Links:
    return _Links(_translated())


@cache
def headwords() -> tuple[str, ...]:
    """The single words that the glossary gives the English for."""
    return tuple(sorted({own[0] for own, _ in _entries() if len(own) == 1}))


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
