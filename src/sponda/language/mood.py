"""Whether a message gives an order, and which of its words do.

Only a clause that plainly orders counts. A question, a prohibition, a supposition, a quotation and a report have the
same verbs, and are told apart by what stands before them.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from sponda.lang.acts import Verb, listed_in, mended, verb_of
from sponda.lang.lexicon import entries, is_verb_form
from sponda.lang.words import word_class
from sponda.language.cues import QUOTED
from sponda.language.spans import Token, tokens_of

Kind = Literal["order", "doubt", "prohibition", "question", "other"]
_BREAK = re.compile(r"[,;!?]+(?!\d)|[.:](?=\s|$)|\s[-–—]+\s|\n")
_LONGEST_PHRASE, _LONGEST_VERB, _SHORT = 9, 3, 3
_NO_ORDER = ("denials", "conditions", "reports", "statements")


@dataclass(frozen=True)
class Mood:
    """`tokens` are the order's own, without what only asks, and `verb` is among them from `at` to `end`."""

    kind: Kind
    tokens: tuple[Token, ...] = ()
    verb: Verb | None = None
    at: int = 0
    end: int = 0
    context: tuple[Token, ...] = ()  # the statements before it
    aside: bool = False  # a clause was set aside that might have said more of which things


def phrase_at(tokens: Sequence[Token], at: int, lang: str, name: str, table: str = "mood") -> int:
    """The length of the longest phrase of that list that starts there, or 0."""
    known = listed_in(lang, table, name)
    ends = reversed(range(at + 1, min(at + _LONGEST_PHRASE, len(tokens)) + 1))
    return next((end - at for end in ends if tuple(each.text for each in tokens[at:end]) in known), 0)


def has(tokens: Sequence[Token], lang: str, name: str, table: str = "mood") -> bool:
    return any(phrase_at(tokens, at, lang, name, table) for at in range(len(tokens)))


def unquoted(text: str) -> tuple[Token, ...]:
    """The tokens, with all that is in quotes as one, whose `text` is a quotation mark."""
    quotes = [Token('"', next(filter(None, each.groups())), *each.span()) for each in QUOTED.finditer(text)]
    outside = (each for each in tokens_of(text) if not any(one.start <= each.start < one.end for one in quotes))
    return tuple(sorted((*outside, *quotes), key=lambda each: each.start))


@dataclass(frozen=True)
class _Clause:
    tokens: tuple[Token, ...]
    mark: str  # that ends it


def _clauses(text: str, lang: str) -> Iterator[_Clause]:
    tokens, start = unquoted(text), 0
    quoted = [each for each in tokens if each.text == '"']
    breaks = [(each.start(), each[0]) for each in _BREAK.finditer(text)]
    breaks += [(each.start, "") for at, each in enumerate(tokens) if at and phrase_at(tokens, at, lang, "reasons")]
    breaks += [
        (each.start, "")
        for at, each in enumerate(tokens)
        if at and tokens[at - 1].text.isdigit() and phrase_at(tokens, at, lang, "relatives")
    ]
    for end, mark in [*sorted(set(breaks)), (len(text), "")]:
        if not any(each.start <= end < each.end for each in quoted):
            own = tuple(each for each in tokens if start <= each.start < end)
            yield from [_Clause(own, mark)] if own else []
            start = end + len(mark)


def _skipped(tokens: Sequence[Token], at: int, lang: str, *names: str) -> int:
    while step := max(phrase_at(tokens, at, lang, name) for name in names):
        at += step
    return at


def _verb_at(tokens: Sequence[Token], at: int, lang: str, acts: Callable[[Verb], bool]) -> tuple[Verb, int] | None:
    for end in reversed(range(at + 1, min(at + _LONGEST_VERB, len(tokens)) + 1)):
        said = " ".join(each.text for each in tokens[at:end])
        verb = verb_of(said if at or end > 1 else mended(said, lang), lang)
        if (verb.kinds or end == at + 1) and acts(verb):
            return verb, end
    return None


def _mood_of(clause: _Clause, lang: str, acts: Callable[[Verb], bool]) -> Mood | None:
    """None for a clause that speaks of no change."""
    tokens = clause.tokens
    opening, framed = _skipped(tokens, 0, lang, "polite"), _skipped(tokens, 0, lang, "polite", "frames")
    asks = "?" in clause.mark and framed == opening and not has(tokens, lang, "polite")
    joined = [
        at
        for at, each in enumerate(tokens)
        if (verb := verb_of(each.text, lang)).pronoun and (verb.kinds or acts(verb))
    ]
    for at in (*joined[:1], *range(len(tokens))):
        joins = at < framed and not (at == framed - 1 == len(tokens) - 1)
        if joins or not (found := _verb_at(tokens, at, lang, acts)):
            continue
        verb, end = found
        before = tokens[framed:at]
        needed = is_verb_form(tokens[at].text, lang) and not verb.orders and has(tokens[:at], lang, "needs")
        if before and not ((verb.orders and verb.kinds) or is_verb_form(tokens[at].text, lang)):
            continue
        if before and "article" in {each.kind for each in entries(lang).get((before[-1].text,), ())} and not needed:
            continue
        enquires = before and phrase_at(tokens, opening, lang, "questions") and framed == opening
        denies = has(before, lang, "denials") or phrase_at(tokens, end, lang, "denials")
        # "Which shops don't deliver?" forbids nothing.
        if denies and not (enquires and not has(before[:2], lang, "denials")):
            return Mood("prohibition", verb=verb)
        if enquires:
            return Mood("question", verb=verb)
        fronted = verb.orders and (verb.pronoun or _is_a_place(before, lang))
        if (not before and (verb.orders or framed > opening)) or fronted or needed:
            kept = [*(each for each in tokens[:framed] if _points(each, lang) and at == framed), *tokens[framed:]]
            wish = next((to for to in range(at) if phrase_at(tokens, to, lang, "needs")), 0)
            asking = tokens[wish : wish + phrase_at(tokens, wish, lang, "needs")] if needed else ()
            kept = [each for each in kept if each not in asking]
            shift = len(kept) - len(tokens)
            doubt = asks or (needed and "?" in clause.mark)
            return Mood("doubt" if doubt else "order", tuple(kept), verb, at + shift, end + shift)
        return Mood("question" if "?" in clause.mark else "other", verb=verb)
    return None


def _points(token: Token, lang: str) -> bool:
    return (token.text,) in listed_in(lang, "values", "pronouns")


def _is_a_place(tokens: Sequence[Token], lang: str) -> bool:
    """ "On order 7", before the verb."""
    opening = {each.kind for each in entries(lang).get((tokens[0].text,), ())} if tokens else {"article"}
    plain = not any(has(tokens, lang, name) for name in ("statements", "questions", "reports"))
    return plain and "neutral" in opening and not opening & {"article", "does"} and tokens[-1].text[-1].isdigit()


def _without_polite(tokens: Sequence[Token], lang: str) -> list[Token]:
    kept, at = [], 0
    while at < len(tokens):
        step = phrase_at(tokens, at, lang, "polite")
        kept += [] if step else [tokens[at]]
        at += step or 1
    return kept


def mood_of(text: str, lang: str, acts: Callable[[Verb], bool], selects: Callable[[Token], bool]) -> Mood:
    """`acts` says whether a verb could order a write, and `selects` whether a word could say what to write to."""
    clauses = list(_clauses(text, lang))
    moods = [_mood_of(each, lang, acts) for each in clauses]
    ordering = [at for at, each in enumerate(moods) if each and each.tokens]
    # "Off to bed. Turn off the lights": a word that only might be a verb gives way to one that is.
    at = next(
        (at for at in ordering if (said := moods[at]) and said.verb and said.verb.kinds), next(iter(ordering), None)
    )
    at = at if at is None or clauses[ordering[0]].tokens[0].text in word_class("function") else ordering[0]
    if at is None or not (mood := moods[at]):
        asks = "?" in text or (bool(clauses) and bool(phrase_at(clauses[0].tokens, 0, lang, "questions")))
        spoken = next(filter(None, moods), None)
        if spoken or asks or len(clauses) != 1 or any(has(clauses[0].tokens, lang, each) for each in _NO_ORDER):
            return spoken or Mood("question" if asks else "other")
        return Mood("doubt", tuple(_without_polite(clauses[0].tokens, lang)))
    # "Update task 41: clear its owner" is one order, with the second verb.
    later = moods[at + 1] if at + 1 < len(moods) and len(mood.tokens) <= _SHORT + 1 else None
    if later and later.tokens and mood.verb and mood.verb.is_vague and mood.tokens[-1].text[-1].isdigit():
        own, at = mood.tokens[mood.end :], at + 1
        mood = replace(later, tokens=(*own, *later.tokens), at=later.at + len(own), end=later.end + len(own))
        clauses[at - 1] = _Clause((), "")
    before = [token for each in clauses[:at] for token in _without_polite(each.tokens, lang)]
    # "Mara: close it" is somebody's note.
    states = any(has(each.tokens, lang, name) for each in clauses[:at] for name in ("statements", "denials"))
    labelled = 0 < len(before) < _SHORT and not states and ":" in clauses[at - 1].mark and not before[-1].text.isdigit()
    opened = any(phrase_at(_without_polite(each.tokens, lang), 0, lang, "conditions") for each in clauses[:at])
    if labelled or opened or has(before, lang, "reports") or has(unquoted(text), lang, "sarcasm"):
        return Mood("other", verb=mood.verb)
    if has(before, lang, "conditions") or any(each and each.kind == "prohibition" for each in moods[:at]):
        mood = replace(mood, kind="doubt")
    if states:
        mood = replace(mood, context=tuple(before), aside=any(map(selects, before)) or has(before, lang, "limits"))
    elif before and not (any(map(selects, before)) or has(before, lang, "times")):
        mood = replace(mood, aside=True)
    elif before:
        mood = replace(mood, tokens=(*before, *mood.tokens), at=mood.at + len(before), end=mood.end + len(before))
    return _with_the_rest(mood, clauses[at:], lang, selects)


def _with_the_rest(mood: Mood, clauses: Sequence[_Clause], lang: str, selects: Callable[[Token], bool]) -> Mood:
    """What follows the order is part of it, unless it only thanks, gives a reason, or has no word that could select."""
    for last, clause in pairwise(clauses):
        rest, is_value = _without_polite(clause.tokens, lang), ":" in last.mark
        if not is_value and has(rest, lang, "conditions") and not phrase_at(clause.tokens, 0, lang, "reasons"):
            return Mood("other", verb=mood.verb)
        if not is_value and (phrase_at(rest, 0, lang, "retractions") or (rest and "?" in clause.mark)):
            mood = replace(mood, kind="doubt")
        states = phrase_at(clause.tokens, 0, lang, "reasons") or has(clause.tokens, lang, "statements")
        opens = last.mark.strip()[:1] in tuple(".!?")
        said = [replace(each, written=each.text) if opens and each is clause.tokens[0] else each for each in rest]
        limits = phrase_at(rest, 0, lang, "limits") or any(map(selects, said))
        timely = not states and has(rest, lang, "times")
        if is_value or limits or timely or ":" in clause.mark:
            end, mark = mood.tokens[-1].end, last.mark.strip()[:1] or ","
            mood = replace(mood, tokens=(*mood.tokens, Token(mark, mark, end, end + 1), *clause.tokens))
        elif rest and (not states or has(rest, lang, "limits") or has(rest, lang, "narrowing")):
            # A last word of its own, such as "Brilliant.", may turn all that went before.
            turns = opens and not states and len(rest) < _SHORT and mood.kind == "order"
            mood = replace(mood, aside=True, kind="doubt" if turns else mood.kind)
    return mood
