"""The verbs that order a change, in each language, and the phrases of `orders.toml`."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import product

from sponda.lang import LANGUAGES, fold, load
from sponda.lang.glossary import translations
from sponda.lang.lexicon import Conjugable, Phrase, conjugated, entries, forms, phrases, single_words, verbs_of
from sponda.lang.likeness import is_typo

Form = tuple[str, bool, bool]  # its infinitive, whether it can order, and whether it has a pronoun


@dataclass(frozen=True)
class Verb:
    """`words` are its plain form and translations, and `kinds` the lists that it is in. `state` is `on` or `off`."""

    words: frozenset[str]
    kinds: frozenset[str] = frozenset()
    state: str = ""
    orders: bool = False  # is in a form that can give an order
    pronoun: bool = False  # has one joined to it
    undoes: "Verb | None" = None

    @property
    def is_vague(self) -> bool:
        """Whether it may as well ask for an answer: "give", "make", "put"."""
        return not self.state and bool(self.kinds & {"light", "set", "create"})


ASSIGNS = Verb(frozenset(), frozenset({"assign"}))
SETS = Verb(frozenset(), frozenset({"set"}), orders=True)
"""The verb of an order that only says what a value should be."""


@cache
def listed_in(lang: str, table: str, name: str) -> frozenset[Phrase]:
    return frozenset(tuple(map(fold, each)) for each in phrases(load(lang, "orders")[table][name]))


@cache
def _lists(table: str) -> Mapping[str, frozenset[str]]:
    """Each phrase of any language, with the lists of that table that hold it."""
    found = defaultdict(set)
    for lang in LANGUAGES:
        for name in load(lang, "orders")[table]:
            for phrase in listed_in(lang, table, name):
                found[" ".join(phrase)].add(name)
    return {phrase: frozenset(names) for phrase, names in found.items()}


@cache
def _conjugable(lang: str) -> Conjugable:
    data = load(lang, "orders")
    own = (phrase[0] for table in ("acts", "states") for name in data[table] for phrase in listed_in(lang, table, name))
    return Conjugable({verb for verb in (*verbs_of(lang), *own) if verb.endswith(tuple(data["imperatives"]))}, lang)


@cache
def _forms(verb: str, lang: str) -> Mapping[str, list[Form]]:
    data, found = load(lang, "orders"), defaultdict(list)
    ending = next(each for each in data["imperatives"] if verb.endswith(each))
    regular = [verb.removesuffix(ending) + each for each in single_words(data["imperatives"][ending])]
    orders = single_words(data["irregular"].get(verb, "")) or regular
    for form in (each for each in conjugated(verb, lang) if len(each) > 3):
        found[fold(form)].append((verb, form == verb, False))
    for form in orders:
        found[form].append((verb, True, False))
    for form, clitic in product((*orders, verb[:-1]), single_words(data["clitics"])):
        found[form + clitic].append((verb, True, clitic[-2] == "l"))
    return found


def _readings(word: str, lang: str) -> list[Form]:
    return [each for verb in _conjugable(lang).behind(word) for each in _forms(verb, lang).get(word, ())]


@lru_cache(maxsize=16384)
def verb_of(phrase: str, lang: str) -> Verb:
    """What a folded word or phrase would mean as a verb."""
    again = load(lang, "orders")["again"]
    if known := _readings(phrase, lang) or (phrase.startswith(again) and _readings(phrase[len(again) :], lang)):
        plain, orders = {verb for verb, _, _ in known}, any(each for _, each, _ in known)
        pronoun = any(each for _, _, each in known)
    else:
        plain, pronoun = {phrase, *(forms(phrase, LANGUAGES[0]) if lang == LANGUAGES[0] else ())}, False
        plain |= {each[:-1] for each in plain if each != phrase and each[-1:] == each[-2:-1]}
        orders = lang == LANGUAGES[0] and not phrase.endswith(("ed", "ing"))
    anew = {each.removeprefix(again) for each in plain if len(each) > len(again) + 3 and not _is_listed(each)}
    words = plain | anew | {other for each in plain | anew if lang != LANGUAGES[0] for other in translations(each)}
    states = {name for each in plain for name in _lists("states").get(each, ())}
    kinds = {name for each in plain | anew for name in _lists("acts").get(each, ())} | ({"switch"} if states else set())
    return Verb(frozenset(words), frozenset(kinds), min(states, default=""), orders, pronoun, _undone(phrase, lang))


@lru_cache(maxsize=4096)
def mended(word: str, lang: str) -> str:
    """The listed verb that a word is a slip for, or else the word."""
    if (word,) in entries(lang) or word in _lists("acts") or _readings(word, lang):
        return word
    # A slip keeps its first letter.
    own = (form for verb in _conjugable(lang).with_initial(word[:1]) for form in _forms(verb, lang))
    known = sorted((*_lists("acts"), *own))
    return next((each for each in known if is_typo(word, each) and verb_of(each, lang).kinds), word)


def is_courteous(word: str, lang: str) -> bool:
    """Whether a verb has the form that asks politely, so that its question mark raises no doubt."""
    return bool(re.search(load(lang, "orders")["courteous"], word))


def _undone(verb: str, lang: str) -> Verb | None:
    """What "unassign" takes back."""
    prefix = load(lang, "orders")["undoing"]
    return verb_of(verb.removeprefix(prefix), lang) if verb.startswith(prefix) and len(verb) > len(prefix) + 3 else None


def _is_listed(word: str) -> bool:
    return word in _lists("acts") or word in _lists("states")


def fields_set_by(verb: Verb) -> frozenset[str]:
    return frozenset(word for word, kinds in _lists("fields").items() if kinds & verb.kinds)
