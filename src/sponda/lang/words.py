"""Splitting text into words, and what each language's data says about them."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import filterfalse

from sponda.lang import FOLDER, LANGUAGES, fold, load

_WORD = re.compile(r"[^\W\d_]+|\d+")
_MARKED_NAME = re.compile(r"\[[^\]]*\]")
_JOINT = re.compile(r"(?<=[a-z])(?=[A-Z])|[_.]+")
_SHORTEST_STEM = 3
_STRAY = 12  # a language that uses a word this many times less than another only borrows it


@dataclass(frozen=True)
class Word:
    """A folded run of letters or of digits, and where it stands in its text."""

    text: str
    start: int
    end: int


def split(text: str) -> list[Word]:
    return [Word(match[0], *match.span()) for match in _WORD.finditer(fold(text))]


def is_conjunction(word: Word, text: str) -> bool:
    """Judged as written, since an accent can make a verb of one."""
    return text[word.start : word.end].lower() in word_class("conjunctions") and text[word.end : word.end + 1] != "'"


def content_words(text: str) -> tuple[str, ...]:
    """The words that carry meaning; all of them where that would leave none."""
    every = tuple(_WORD.findall(fold(text)))
    return every if len(every) < 2 else tuple(filterfalse(word_class("function").__contains__, every)) or every


def spaced(identifier: str) -> str:
    """`getHistory` and `get_history` as the words they are made of."""
    return _JOINT.sub(" ", identifier).strip()


@cache
def word_class(name: str) -> frozenset[str]:
    """One of the closed classes in `words.toml`, in every language: people mix them."""
    return frozenset(fold(word) for lang in LANGUAGES for word in load(lang, "words")[name].split())


@cache
def phrase(name: str, place: str) -> str:
    """A regular expression from a table in `words.toml`, for that phrase in any language."""
    return "|".join(f"(?:{load(lang, 'words')[name][place]})" for lang in LANGUAGES)


def stands_for_rows(word: str) -> bool:
    """As "ones" does in "the open ones"."""
    return bool(re.fullmatch(phrase("narrowing", "ones"), word))


@cache
def numbered(name: str) -> dict[str, int]:
    """A table in `words.toml` whose first entry stands for one, its second for two, and so on."""
    return {
        fold(word): number
        for lang in LANGUAGES
        for number, forms in enumerate(load(lang, "words")[name], 1)
        for word in forms.split()
    }


@lru_cache(maxsize=65536)
def stems(word: str) -> frozenset[str]:
    """The word, and what is left of it without each inflection. Two forms of one word share a stem."""
    cut = (word.removesuffix(ending) for ending in word_class("endings"))
    return frozenset({word, *(stem for stem in cut if len(stem) >= _SHORTEST_STEM)})


@cache
def units() -> dict[str, tuple[str, bool]]:
    """Each word for a unit, with its symbol and whether figures in it add up."""
    return {
        word: (symbol, kind == "additive")
        for lang in LANGUAGES
        for kind, table in load(lang, "api_words")["units"].items()
        for symbol, words in table.items()
        for word in (*words.split(), *([] if symbol.isalpha() else [fold(symbol)]))
    }


@cache
def fact_names() -> dict[str, list[str]]:
    """Each built-in fact, with the words by which a question in any language can ask for it."""
    tables = [load(lang, "messages")["facts"] for lang in LANGUAGES]
    return {name: [word for table in tables for word in table[name].get("names", ())] for name in tables[0]}


@cache
def kind_examples(lang: str) -> dict[str, list[str]]:
    """Example requests for each kind of answer, with names in [brackets] and periods in {braces}."""
    return {
        path.stem: [line for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]
        for path in sorted((FOLDER / lang / "kinds").glob("*.txt"))
    }


@cache
def _frequencies(lang: str) -> Counter[str]:
    text = " ".join(line for lines in kind_examples(lang).values() for line in lines)
    written, found = f"{_MARKED_NAME.sub(' ', text)} {load(lang, 'words')['function']}", Counter[str]()
    for run, count in Counter(written.split()).items():
        for word in _WORD.findall(fold(run)):
            found[word] += count
    return found


def is_common(word: str) -> bool:
    """Whether requests in general use this word, so that it is neither a typo nor a name."""
    return word in word_class("function") or any(_frequencies(lang)[word] > 1 for lang in LANGUAGES)


def is_shared(word: str) -> bool:
    """Whether several languages have this word, as they have "per" and "in"."""
    second, first = sorted([0, *(_frequencies(lang)[word] for lang in LANGUAGES)])[-2:]
    return first < _STRAY * second


def language_of(words: Iterable[str], default: str, *, likely: str = "") -> str:
    """Words of one language decide, then `likely`, then the words that several have, and last `default`."""
    known = [word for word in words if not word.isdigit() and any(_frequencies(lang)[word] for lang in LANGUAGES)]
    telling = list(filterfalse(is_shared, known)) or ([] if likely else known)
    scores = {lang: sum(math.log1p(_frequencies(lang)[word]) for word in telling) for lang in LANGUAGES}
    scores[likely or default] += 0.5
    return max(scores, key=scores.__getitem__)
