"""How surely a user's word stands for a word of a name or a value. A cost of zero is the very word."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA, Prefix

from sponda.lang import FOLDER, LANGUAGES, load
from sponda.lang.glossary import equivalents, headwords, is_foreign, translations
from sponda.lang.lexicon import entries, forms, infinitives, words_of

INFLECTED, TRANSLATED, SHORTENED, SYNONYM, MISSPELT, DERIVED, RELATED = 0.05, 0.2, 0.45, 0.5, 0.55, 0.6, 0.8


def all_forms(word: str, lang: str) -> frozenset[str]:
    """APIs are mostly in the first language, whatever the user's."""
    return forms(word, lang) | forms(word, LANGUAGES[0])


class Groups:
    """Lines of phrases that stand for each other, found by any form of one. Spaces are left out."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._exact: dict[str, set[str]] = defaultdict(set)
        self._stems: dict[str, dict[str, set[str]]] = {}
        for line in lines:
            group = set(filter(None, ("".join(words_of(each)) for each in line.split(","))))
            for phrase in group:
                self._exact[phrase] |= group

    def of(self, phrase: str, lang: str) -> set[str]:
        if phrase in self._exact:
            return self._exact[phrase]
        if lang not in self._stems:
            by_stem: dict[str, set[str]] = defaultdict(set)
            for known, group in self._exact.items():
                for stem in forms(known, lang) if lang != LANGUAGES[0] else [known]:
                    by_stem[stem] |= group
            self._stems[lang] = by_stem
        return {
            each
            for stem in forms(phrase, lang)
            if len(stem) > (2 if lang == LANGUAGES[0] else 3)
            for each in self._stems[lang].get(stem, ())
        }


def _lines(pattern: str) -> list[str]:
    return [line for path in sorted(FOLDER.glob(pattern)) for line in path.read_text(encoding="utf-8").splitlines()]


@cache
def synonyms() -> Groups:
    return Groups(_lines("*/synonyms.txt"))


@cache
def aliases() -> Groups:
    """The names of one country, city or currency."""
    return Groups(_lines("aliases/*.txt"))


@cache
def kinds_of_names() -> tuple[Groups, ...]:
    """The same, with each kind of thing apart."""
    return tuple(Groups(_lines(f"aliases/{path.name}")) for path in sorted(FOLDER.glob("aliases/*.txt")))


@cache
def country_codes() -> Groups:
    """Apart from the aliases, since two letters mean a country only in a column of countries."""
    return Groups(_lines("country_codes.txt"))


@cache
def states() -> Groups:
    return Groups(line for lang in LANGUAGES for line in load(lang, "query")["states"])


@lru_cache(maxsize=16384)
def meanings(word: str, lang: str) -> Mapping[str, float]:
    """The stems that a folded word may stand for, each with its cost."""
    plain = {word, *forms(word, LANGUAGES[0]), *infinitives(word, lang)}
    translated = set[str]().union(*map(translations, plain))
    if lang == LANGUAGES[0] and any(map(is_foreign, translated)):
        # An English word is not the foreign one that it looks like without its ending.
        translated = set(filter(is_foreign, translated)) | {each for each in translated if word in translations(each)}
    ranked = (
        (RELATED, () if translated or lang == LANGUAGES[0] else _misspelt(word, lang)),
        (
            RELATED,
            (each for other in translated if lang != LANGUAGES[0] for each in synonyms().of(other, LANGUAGES[0])),
        ),
        (
            RELATED,
            (
                each
                for other in synonyms().of(word, LANGUAGES[0])
                for each in translations(other)
                if lang == LANGUAGES[0]
            ),
        ),
        (RELATED, (each for own in plain for each in equivalents(own))),
        (SYNONYM, synonyms().of(word, LANGUAGES[0])),
        (TRANSLATED, translated),
    )
    found = {stem: cost for cost, others in ranked for other in others for stem in (other, *_stems(other, lang))}
    return found | dict.fromkeys(all_forms(word, lang), INFLECTED)


def _misspelt(word: str, lang: str) -> Iterable[str]:
    near = process.extract(word, headwords(), scorer=OSA.distance, score_cutoff=2) if len(word) > 4 else ()
    slips = (each for each, _, _ in near if any(is_typo(word, each[:-1] + end) for end in {each[-1], word[-1]}))
    return () if (word,) in entries(lang) else (other for each in slips for other in translations(each))


def _stems(other: str, lang: str) -> Iterable[str]:
    """An English word's translation is listed in the singular, and an API in that language may use the plural."""
    return (f"{other[:-1]}{ending}" for ending in "ie") if other[-1:] in "aoe" and len(other) > 4 else ()


@lru_cache(maxsize=262144)
def distance(word: str, name: str, lang: str) -> float | None:
    """What it costs to take the user's folded word for a word of a name; None if it is another word."""
    if word == name:
        return 0
    if word.isdigit() or name.isdigit():
        return None
    if all_forms(word, lang) & all_forms(name, lang) or infinitives(word, lang) & infinitives(name, lang):
        return INFLECTED
    known = meanings(word, lang)
    costs = [known[stem] for stem in forms(name, LANGUAGES[0]) if stem in known]
    if (word,) not in entries(lang):
        shared = Prefix.similarity(word, name)
        costs += [SHORTENED] * (shared == len(name) >= 3 and not is_word(name))
        costs += [SHORTENED] * (shared == len(word) >= 3 and not is_word(word))
        costs += [DERIVED] * (shared >= 5 and shared >= min(len(word), len(name)) - 2)
        costs += [MISSPELT] * is_typo(word, name)
    # An act is called after its verb.
    roots = (each[:-3] for each in infinitives(word, lang) if len(each) > 6)
    costs += [DERIVED] * any(name.startswith(each) and len(name) - len(each) < 7 for each in roots)
    return min(costs, default=None)


def is_word(word: str) -> bool:
    """Whether the shipped vocabulary knows it, so that it is no slip and no abbreviation."""
    return any(map(translations, forms(word, LANGUAGES[0]))) or any(infinitives(word, each) for each in LANGUAGES)


def is_typo(word: str, of: str) -> bool:
    allowed = (
        0
        if (len(word) < 5 and (len(word) < 4 or sorted(word) != sorted(of))) or word[0] != of[:1]
        else 1
        if len(word) < 10
        else 2
    )
    return allowed > 0 and OSA.distance(word, of, score_cutoff=allowed) <= allowed and not is_word(word)
