"""Everyday and trade words across languages, so that a question in one finds what is named in another.

A line of `<lang>/glossary/*.txt` is a word, `=`, and its English equivalents, separated by commas.
"""

from collections import defaultdict
from functools import cache, lru_cache

from sponda.lang import FOLDER
from sponda.lang.words import content_words, stems


@cache
def _pairs() -> dict[str, set[str]]:
    """Each single word, with the words of its equivalents."""
    pairs: dict[str, set[str]] = defaultdict(set)
    for path in sorted(FOLDER.glob("*/glossary/*.txt")):
        for line in path.read_text(encoding="utf-8").splitlines():
            word, _, others = line.partition("=")
            for own, other in ((content_words(word), content_words(each)) for each in others.split(",")):
                for said, meant in ((own, other), (other, own)):
                    if len(said) == 1:
                        pairs[said[0]].update(meant)
    return pairs


@cache
def _by_stem() -> dict[str, set[str]]:
    words: dict[str, set[str]] = defaultdict(set)
    for word in _pairs():
        for stem in stems(word):
            words[stem].add(word)
    return words


@lru_cache(maxsize=65536)
def translations(word: str) -> frozenset[str]:
    """What a folded word, in any of its forms, is in the other languages."""
    listed = [word] if word in _pairs() else [each for stem in stems(word) for each in _by_stem().get(stem, ())]
    return frozenset(other for each in listed for other in _pairs()[each]) - {word}
