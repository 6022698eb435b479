"""What the words in an API's names and descriptions say."""

import re
from collections.abc import Iterable
from functools import cache

from sponda.lang import LANGUAGES, fold, load
from sponda.lang.glossary import translations
from sponda.lang.words import spaced, split, stems, word_class

_SHORTEST_ABBREVIATION = 3


@cache
def api_words(name: str) -> frozenset[str]:
    """One of the classes in `api_words.toml`, in every language."""
    return frozenset(fold(word) for lang in LANGUAGES for word in load(lang, "api_words")[name].split())


@cache
def parts(text: str) -> tuple[str, ...]:
    """The folded words of a name or a sentence."""
    return tuple(word.text for word in split(spaced(text)) if not word.text.isdigit())


def leaf(field: str) -> str:
    return field.rpartition(".")[2]


@cache
def has(text: str, *classes: str) -> bool:
    return any(word in api_words(name) for word in parts(text) for name in classes)


@cache
def only(text: str, *classes: str) -> bool:
    return all(has(word, *classes) for word in parts(text))


@cache
def subjects(text: str) -> tuple[str, ...]:
    """The words that say what a name is about: `truck` in `list_truck_ids`."""
    telling = (word for word in parts(text) if len(word) > 1 and word not in word_class("function"))
    return tuple(word for word in telling if not has(word, "identifiers", "verbs", "envelopes"))


def same_word(one: str, other: str) -> bool:
    return bool(stems(one) & stems(other)) or one in singulars(other) or other in singulars(one)


@cache
def _akin(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    if same_word(one, other) or (len(short) >= _SHORTEST_ABBREVIATION and long.startswith(short)):
        return True
    return any(same_word(each, other) for each in translations(one))


def akin(ones: Iterable[str], others: Iterable[str]) -> bool:
    """Whether two sets of words share one, in any form, abbreviation or language."""
    others = tuple(others)
    return any(_akin(one, other) for one in ones for other in others)


def singulars_in(lang: str, word: str) -> list[str]:
    """What the singular may be, likeliest first, if `word` can be a plural in this language."""
    for ending, instead in load(lang, "api_words")["plurals"]:
        if word.endswith(ending) and len(word) > len(ending) + 1:
            return [word.removesuffix(ending) + each.strip("-") for each in instead.split()]
    return []


@cache
def singulars(word: str) -> tuple[str, ...]:
    return tuple(each for lang in LANGUAGES for each in singulars_in(lang, word))


def sentences(text: str) -> list[str]:
    return re.split(r"(?<=[.!?])\s+(?=[A-Z])|\n\s*\n", text)
