"""Whether a tool reads or changes something, as far as its name and description say."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import cache
from itertools import pairwise, takewhile

from sponda.lang import LANGUAGES, fold, load
from sponda.lang.words import spaced, split

_LONGEST_DESCRIPTION = 4000
# Brackets, and a docstring's notes on parameters, say nothing of what the tool does.
_ASIDE = re.compile(r"\([^()]*\)|^[ \t]+\w+(?: \([^()\n]*\))?: .*|^[ \t]*:\w.*", re.MULTILINE)
_SENTENCE_END = re.compile(r"[.!?;]\s|\n\s*(?=[\nA-Z*-])")
_CODE = re.compile(r"`[^`]*`")
_TOKEN = re.compile(r"\w+|[,:]")

Words = Sequence[str]


class Effect(Enum):
    READS = auto()
    UNSAID = auto()
    MAY_CHANGE = auto()  # led by a word that is a changing verb or a noun: `refund_order`, `order_lines`
    CHANGES = auto()


def effect_of(name: str, description: str) -> Effect:
    named = [word.text for word in split(spaced(name)) if not word.text.isdigit()]
    texts = _SENTENCE_END.split(_ASIDE.sub(" ", description[:_LONGEST_DESCRIPTION]))
    sentences = [words for text in texts if (words := _TOKEN.findall(fold(_CODE.sub("_", text))))]
    if _name_changes(named) or any(_sentence_changes(each, is_first=not at) for at, each in enumerate(sentences)):
        return Effect.CHANGES
    opening = _without_lead_in(sentences[0]) if sentences else []
    if _starts(named, _listed("reads")) or _starts(opening, _verbs("reads")):
        return Effect.READS
    about_facts = len(named) > 1 and named[-1] in _listed("facts")
    if (_starts(named, _listed("acts")) and not about_facts) or _may_be_act(opening, named):
        return Effect.MAY_CHANGE
    if not opening:
        prefixed = not _starts(named, _listed("acts")) and _listed("reads").intersection(named[1:-1])
        return Effect.READS if prefixed else Effect.UNSAID
    if any(_mentions_change(each) for each in sentences):
        return Effect.UNSAID
    # A write returns something too, so this verb counts only where what is returned is what the tool is named for.
    returns = opening[0] in _verbs("gives") and (about_facts or _starts(named, frozenset(opening)))
    echoes_name = len(named) > 1 and named[0] == opening[0] and not about_facts
    plain = returns or opening[0] in _listed("openers") or (_is_noun_phrase(opening) and not echoes_name)
    return Effect.READS if plain else Effect.UNSAID


def only_searches(name: str, description: str, inputs: Words, *, lists: bool) -> bool:
    """Whether both plainly say so, which it takes to trust a method that is made for writing.

    "Get" and "list" also obtain a token or put a thing on sale, so they count only where rows come back: `lists`.
    """
    named, said, taken = ({word.text for word in split(spaced(text))} for text in (name, description, " ".join(inputs)))
    verbs = _verbs("lookups") | (_verbs("listings") if lists else frozenset())
    # A statement in a query language can do anything.
    if not named & verbs or named & _listed("changes") or (named | said | taken) & _listed("statements"):
        return False
    if effect_of(name, description) in (Effect.CHANGES, Effect.MAY_CHANGE):
        return False
    opening = _without_lead_in(_TOKEN.findall(fold(description[:200])))
    gives = _starts(opening, _verbs("listings") | _verbs("gives") | _verbs("reads"))
    return not _mentions_change(opening) and (gives or bool(verbs.intersection(opening[:4])))


@cache
def _listed(kind: str) -> frozenset[str]:
    return frozenset(fold(word) for lang in LANGUAGES for word in load(lang, "api_words")[kind].split())


@cache
def _verbs(kind: str, forms: str = "verb_forms") -> frozenset[str]:
    """The listed verbs, and the forms in which a description has them."""
    return _listed(kind) | {
        fold(word.removesuffix(ending) + instead)
        for table in (load(lang, "api_words") for lang in LANGUAGES)
        for word in table[kind].split()
        for ending, instead in table[forms]
        if word.endswith(ending)
    }


def _starts(words: Words, among: frozenset[str]) -> bool:
    return bool(words) and words[0] in among


def _is_phrasal(words: Words) -> bool:
    """`check in`, `logs out`."""
    pairs = (each.split("-") for each in _listed("phrasal_changes"))
    return len(words) > 1 and any(words[0].startswith(verb) and words[1] == rest for verb, rest in pairs)


def _name_changes(words: Words) -> bool:
    """Its first verb decides, and so does one that is joined on: `user_delete`, `get_or_create`, not `get_reset`."""
    has_read = False
    for at, (before, word) in enumerate(pairwise(["", *words])):
        joined = before in _listed("joiners")
        leads = joined or not (has_read or before in _listed("openers"))
        if leads and (word in _listed("changes") or _is_phrasal(words[at:])):
            return True
        if joined and word in _listed("acts") and words[max(at - 2, 0)] in _listed("reads"):
            return True
        has_read = has_read or word in _listed("reads")
    return False


def _without_lead_in(words: Words) -> Words:
    """From the verb on, in "Use this tool to search"."""
    skipped = list(takewhile(lambda word: word in _listed("lead_ins") or word in ",:", words))
    return words[len(skipped) :]


def _clauses(sentence: Words) -> Iterator[tuple[str, str, Words]]:
    """What follows each joining word or comma, after that mark and the word before it."""
    for at, (before, mark) in enumerate(pairwise(sentence)):
        if mark in _listed("joiners") or mark in ",:":
            yield before, mark, _without_lead_in(sentence[at + 2 :])


def _takes_object(words: Words) -> bool:
    """Whether a changing verb leads, with an article or a pronoun after it: no noun would have one."""
    return _starts(words, _verbs("changes") | _verbs("acts")) and _starts(words[1:], _listed("determiners"))


def _sentence_changes(sentence: Words, *, is_first: bool) -> bool:
    words = _without_lead_in(sentence)
    if _starts(words, _verbs("gives")):
        words = []
    if _takes_object(words) or _is_phrasal(words):
        return True
    # "Updates of a device" is a noun, and "Set `limit` to page" is advice to the caller.
    is_advice = not is_first and any("_" in each for each in words[1:2])
    if _starts(words, _verbs("changes")) and not (is_advice or _starts(words[1:], _listed("possessives"))):
        return True
    for before, mark, clause in _clauses(sentence):
        if _starts(clause, _verbs("gives")):
            continue
        after_pronoun = _starts(clause, _listed("pronouns")) and _starts(clause[1:], _verbs("changes"))
        if after_pronoun or _takes_object(clause) or _is_phrasal(clause):
            return True
        if (
            mark == ","
            and _starts(clause, _verbs("changes", "gerunds"))
            and _starts(clause[1:], _listed("determiners"))
        ):
            return True
        if before in _verbs("reads") and _starts(clause, _verbs("changes") | _verbs("acts")) and mark not in ",:":
            return True
        # In "create and update times" and in "commits and updates", the word is no verb.
        has_object = len(clause) > 1 and not _starts(clause[1:], _listed("facts") | _listed("links") | {","})
        if mark not in ",:" and _starts(clause, _verbs("changes")) and has_object:
            return True
    return False


def _may_be_act(opening: Words, named: Words) -> bool:
    """A description such as "Refund for an order" may be an action's. "Refunds for an order" is not."""
    if not _starts(opening, _verbs("acts") - _verbs("gives")) or _starts(opening[1:], _listed("possessives")):
        return False
    return opening[0] in _listed("acts") or not (opening[0] in named or _starts(opening[1:], _listed("links")))


def _mentions_change(sentence: Words) -> bool:
    return any(
        before not in _listed("openers") and (word in _verbs("changes") or _takes_object(sentence[at:]))
        for at, (before, word) in enumerate(pairwise(sentence), 1)
    )


def _is_noun_phrase(words: Words) -> bool:
    """As in "Trips that a van made". A verb would have its object next: "Water the plants"."""
    ends = _listed("links") | _listed("possessives") | _listed("joiners") | {",", ":"}
    head = list(takewhile(lambda word: word not in ends, words))
    if not head or _listed("determiners").intersection(head[1:2]):
        return False
    rest = words[len(head) :]
    is_plural_thing = head[0] in _verbs("acts") - _listed("acts") - _verbs("gives")
    return (
        bool(_listed("facts").intersection(head[:1] + head[-1:]))
        or _starts(rest, _listed("possessives"))
        or (len(head) == 1 and bool(rest))
        or is_plural_thing
    )
