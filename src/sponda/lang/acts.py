"""The verbs that order a change, in each language, and the phrases of `orders.toml`."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache

from sponda.lang import LANGUAGES, fold, load
from sponda.lang.glossary import translations
from sponda.lang.lexicon import Phrase, conjugated, entries, forms, phrases, verbs_of
from sponda.lang.likeness import is_typo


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
def _forms(lang: str) -> Mapping[str, tuple[tuple[str, bool, bool], ...]]:
    """Each form of a language that conjugates: its infinitive, whether it can order, and whether it has a pronoun."""
    data, found = load(lang, "orders"), defaultdict(list)
    endings, clitics = data["imperatives"], [each for (each,) in phrases(data["clitics"])]
    own = (phrase[0] for table in ("acts", "states") for name in data[table] for phrase in listed_in(lang, table, name))
    for verb in {*verbs_of(lang), *own} if endings else ():
        if not (ending := next((each for each in endings if verb.endswith(each)), "")):
            continue
        orders = [verb.removesuffix(ending) + each for (each,) in phrases(endings[ending])]
        orders = [each for (each,) in phrases(data["irregular"].get(verb, ""))] or orders
        for form in (each for each in conjugated(verb, lang) if len(each) > 3):
            found[fold(form)].append((verb, form == verb, False))
        for form in orders:
            found[form].append((verb, True, False))
        for form, clitic in ((form, clitic) for form in (*orders, verb[:-1]) for clitic in clitics):
            found[form + clitic].append((verb, True, clitic[-2] == "l"))
    return {form: tuple(each) for form, each in found.items()}


@lru_cache(maxsize=16384)
def verb_of(phrase: str, lang: str) -> Verb:
    """What a folded word or phrase would mean as a verb."""
    again = load(lang, "orders")["again"]
    if known := _forms(lang).get(phrase) or (phrase.startswith(again) and _forms(lang).get(phrase[len(again) :])):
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
    known = (
        ()
        if (word,) in entries(lang)
        else sorted((*_lists("acts"), *_forms(lang)) if lang != LANGUAGES[0] else _lists("acts"))
    )
    return (
        word
        if word in known
        else next((each for each in known if is_typo(word, each) and verb_of(each, lang).kinds), word)
    )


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
