"""What each language's `query.toml` says of its words."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import product
from typing import Any

from sponda.lang import FOLDER, LANGUAGES, fold, load
from sponda.lang.words import spaced

Phrase = tuple[str, ...]
LONGEST_PHRASE = 6
_SHORTEST_STEM, _LONGEST_START = 3, 64
_SLOT = re.compile(r"\([^)]*\)|\S+")
_VARIED = re.compile(r"[()|*]")
_WORD = re.compile(r"[^\W\d_]+|\d+")
_CAPITALS = re.compile(r"(?<=[A-Z])(?=[A-Z][a-z]{2})")


@dataclass(frozen=True)
class Entry:
    """One meaning of a phrase. `about` names the columns that an adjective or a quality may speak of."""

    kind: str
    value: Any = None
    about: tuple[str, ...] = ()
    specific: bool = False  # to those columns
    timely: bool = False  # only about times and years


def phrases(text: str) -> Iterator[Phrase]:
    """Each phrase of a comma-separated list, in lower case and with its accents."""
    for written in filter(str.strip, text.split(",")):
        if not _VARIED.search(written):
            yield tuple(written.split())
            continue
        slots = (slot.strip("()").split("|") for slot in _SLOT.findall(written))
        forms = ([form for word in slot for form in _forms(word)] for slot in slots)
        yield from (tuple(" ".join(each).split()) for each in product(*forms))


def _forms(word: str) -> list[str]:
    return [word[:-1] + ending for ending in "oaie"] if word.endswith("*") else [word]


@cache
def entries(lang: str) -> Mapping[Phrase, tuple[Entry, ...]]:
    """A phrase is listed as written and, unless that is another word, without its accents."""
    data, found = load(lang, "query"), defaultdict[Phrase, list[Entry]](list)

    def add(text: str, entry: Entry) -> None:
        for phrase in phrases(text):
            found[phrase].append(entry)

    add(data["neutral"], Entry("neutral"))
    add(data["relations"], Entry("relation"))
    for kind, text in data["verbs"].items():
        for form in (each for (verb,) in phrases(text) for each in conjugated(verb, lang) if not _is_noun(each, lang)):
            add(form, Entry(kind))
    for kind in ("ask", "sort"):
        for verb in (each[0] for each in phrases(data["cues"][kind]) if len(each) == 1 and len(each[0]) > 4):
            add(",".join(verb + each for each in data["clitics"]), Entry(kind))
    for text in load(lang, "talk").values():
        add(text, Entry("talk"))
    for kind, text in data["cues"].items():
        add(text, Entry(kind))
    for grain, text in data["grains"].items():
        add(text, Entry("grain", grain))
    for table, kind in (
        ("numbers", "number"),
        ("multipliers", "multiplier"),
        ("lengths", "length"),
        ("repeats", "repeat"),
    ):
        for number, text in data[table].items():
            add(text, Entry(kind, int(number)))
    for number, text in enumerate(load(lang, "words")["cardinals"], 1):
        add(text.replace(" ", ","), Entry("number", number))
    for name, (more, most, up, about) in data["adjectives"].items():
        columns = tuple(fold(each.strip()) for each in about.split(","))
        specific = name in data["specific"]["adjectives"].split()
        add(more, Entry("comparative", up, columns, specific))
        add(most, Entry("superlative", up, columns, specific, name in data["specific"]["timely"].split()))
    for column, text in data["qualities"].items():
        add(text, Entry("quality", about=(fold(column),)))
    plain = defaultdict[Phrase, list[Entry]](list)
    for phrase, meanings in found.items():
        plain[tuple(map(fold, phrase))] += meanings
    return {phrase: tuple(dict.fromkeys(each)) for phrase, each in (found | plain).items()}


def _lines(lang: str, name: str) -> Iterator[tuple[str, str]]:
    for path in (FOLDER / lang).glob(name):
        sides = (line.partition("=") for line in path.read_text(encoding="utf-8").splitlines())
        yield from ((word.strip(), rest) for word, _, rest in sides)


@cache
def _irregular(lang: str) -> Mapping[str, list[str]]:
    return {
        verb: [each for word in rest.split() for each in _forms(word)] for verb, rest in _lines(lang, "irregular.txt")
    }


@cache
def verbs_of(lang: str) -> tuple[str, ...]:
    return tuple(verb for verb, _ in _lines(lang, "glossary/verbs.txt"))


@cache
def single_words(text: str) -> tuple[str, ...]:
    """A comma-separated list that holds no longer phrase."""
    return tuple(each for (each,) in phrases(text))


def conjugated(verb: str, lang: str) -> list[str]:
    """The forms that a question may use of a verb. Some are no words, which does no harm."""
    tables = load(lang, "query")["conjugations"].items()
    own = next(((verb.removesuffix(ending), text) for ending, text in tables if verb.endswith(ending)), ("", ""))
    return [verb, *(own[0] + each for each in single_words(own[1])), *_irregular(lang).get(verb, ())]


class Conjugable:
    """Finds the few verbs that a word may be a form of. Conjugating them all would take longer than an answer."""

    def __init__(self, verbs: Iterable[str], lang: str) -> None:
        orders = load(lang, "orders")
        endings = (*load(lang, "query")["conjugations"], *orders["imperatives"])
        longest = max(map(len, endings), default=0)
        self._by_start = defaultdict(set)
        for verb in verbs:
            irregular = (*_irregular(lang).get(verb, ()), *single_words(orders["irregular"].get(verb, "")))
            for start in (verb[: max(0, len(verb) - longest)], *irregular):
                self._by_start[fold(start)].add(verb)

    def behind(self, word: str) -> list[str]:
        """Every verb that has the word among its forms, and some that do not."""
        starts = (fold(word[:end]) for end in range(min(len(word), _LONGEST_START) + 1))
        return sorted({verb for start in starts for verb in self._by_start.get(start, ())})

    def with_initial(self, letter: str) -> set[str]:
        """Every verb that has a form with this first letter, and some that do not."""
        return {verb for start, verbs in self._by_start.items() if start[:1] in ("", fold(letter)) for verb in verbs}


@cache
def _conjugable(lang: str) -> Conjugable:
    return Conjugable(verbs_of(lang), lang)


@cache
def _folded_forms(verb: str, lang: str) -> frozenset[str]:
    return frozenset(map(fold, conjugated(verb, lang)))


@lru_cache(maxsize=65536)
def infinitives(word: str, lang: str) -> frozenset[str]:
    """The verbs that a folded word is a form of, where the language lists its verbs and the word is no noun too."""
    verbs = frozenset(fold(verb) for verb in _conjugable(lang).behind(word) if word in _folded_forms(verb, lang))
    return frozenset() if verbs and word in _listed_nouns(lang) and _is_noun(word, lang) else verbs


def is_verb_form(word: str, lang: str) -> bool:
    endings = load(lang, "query")["verb_endings"]
    return bool(infinitives(word, lang)) or word in endings or (len(word) > 4 and word.endswith(tuple(endings)))


def _is_noun(word: str, lang: str) -> bool:
    """A participle counts as a verb, though the glossary has it as an adjective."""
    participle = word[:-1].endswith(tuple(load(lang, "query")["participles"])) or word in _participles(lang)
    return not participle and any(_is_noun_stem(stem, lang) for stem in forms(fold(word), lang))


@cache
def _participles(lang: str) -> frozenset[str]:
    marked = (word for _, rest in _lines(lang, "irregular.txt") for word in rest.split() if word.endswith("*"))
    return frozenset(each for word in marked for each in _forms(word))


@cache
def _listed_nouns(lang: str) -> frozenset[str]:
    """Each in the singular and the plural."""
    verbs = set(verbs_of(lang))
    nouns = [fold(word) for word, _ in _lines(lang, "glossary/*.txt") if word not in verbs]
    return frozenset((*nouns, *(_plural(word, lang) for word in nouns)))


@lru_cache(maxsize=65536)
def _is_noun_stem(stem: str, lang: str) -> bool:
    rules = load(lang, "query")["inflections"]
    words = {stem, *(stem.removesuffix(instead) + ending for ending, instead in rules)}
    return any(stem in forms(noun, lang) for noun in words & _listed_nouns(lang))


def _plural(name: str, lang: str) -> str:
    ending, instead = next(each for each in load(lang, "query")["plurals"] if name.endswith(each[0]))
    return name.removesuffix(ending) + str(instead)


@cache
def listed(name: str, part: str = "query") -> frozenset[str]:
    """A list of single words that name columns or values, in every language: an API need not speak the user's."""
    return frozenset(word for lang in LANGUAGES for word in _WORD.findall(fold(load(lang, part)[name])))


@lru_cache(maxsize=65536)
def words_of(name: str) -> Phrase:
    """The folded words of an identifier or a label."""
    return tuple(_WORD.findall(fold(spaced(_CAPITALS.sub(" ", name)))))


@lru_cache(maxsize=65536)
def forms(word: str, lang: str) -> frozenset[str]:
    """A folded word and its stems. Two forms of one word share one."""
    rules = load(lang, "query")["inflections"]
    cut = (word.removesuffix(ending) + instead for ending, instead in rules if word.endswith(ending))
    return frozenset({word, *(stem for stem in cut if len(stem) >= _SHORTEST_STEM - (word[-1:] == "s"))})


def is_plural(word: str, lang: str) -> bool:
    """As far as its ending tells."""
    return word.endswith(tuple(load(lang, "query")["plural_endings"]))


def plural_of(name: str, lang: str) -> str:
    """A name in the plural, if its last word is one of that language's nouns; else as it is."""
    first = words_of(name)[-1:] if len(words_of(name)) < 3 else ()
    if not first or first[0] not in _nouns(lang) or len(forms(first[0], lang) & _nouns(lang)) > 1:
        return name
    return _plural(name, lang)


def singular_of(name: str, lang: str) -> str:
    """A name in the singular, if its last word is the plural of one of that language's nouns; else as it is."""
    start, _, last = name.rpartition(" ")
    nouns = sorted(each for each in forms(last, lang) & _nouns(lang) if each != last == plural_of(each, lang))
    return f"{start} {nouns[0]}".strip() if nouns else name


def singular_word(word: str, lang: str) -> str:
    """By its ending alone, for a word that may be in no dictionary."""
    return min((each for each in forms(word, lang) if each != word == _plural(each, lang)), key=len, default=word)


@cache
def _nouns(lang: str) -> frozenset[str]:
    return frozenset(_WORD.findall((FOLDER / lang / "synonyms.txt").read_text(encoding="utf-8")))
