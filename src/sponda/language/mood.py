"""Whether a message gives an order, and which of its words do.

Only a clause that plainly orders counts. A question, a prohibition, a supposition, a quotation and a report have the
same verbs, and are told apart by what stands before them.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Literal

from sponda.lang.acts import Verb, is_courteous, listed_in, mended, verb_of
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
    remarks: tuple[Token, ...] = ()  # the statements among `tokens`, which may be no part of the order
    telling: bool = False  # a remark has a value, or says "too"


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


def _may_act(tokens: Sequence[Token], lang: str, acts: Callable[[Verb], bool], verb: Verb) -> bool:
    """By itself, or with a particle further on."""
    joined = (verb_of(f"{tokens[0].text} {each.text}", lang) for each in tokens[1:] if each.is_word)
    return acts(verb) or (verb.orders and any(each.kinds and acts(each) for each in joined))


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
        if joins or not (found := _verb_at(tokens, at, lang, partial(_may_act, tokens[at:], lang, acts))):
            continue
        verb, end = found
        before = tokens[framed:at]
        wish = _wish(tokens, opening, at, verb, lang)
        needed, courteous = bool(wish), verb.orders and is_courteous(tokens[at].text, lang)
        if before and not ((verb.orders and verb.kinds) or is_verb_form(tokens[at].text, lang)):
            continue
        if not before and framed == opening and phrase_at(tokens, end, lang, "predicates"):
            continue
        if before and "article" in _kinds(before[-1], lang) and not (needed or courteous):
            continue
        if not before and verb.is_vague and any(_is_caused(tokens, opening, to, lang) for to in range(end, len(tokens))):
            continue
        enquires = before and phrase_at(tokens, opening, lang, "questions") and tokens[opening] not in (*wish, *tokens[:framed])
        denies = has(before, lang, "denials") or phrase_at(tokens, end, lang, "denials")
        # "Which shops don't deliver?" forbids nothing.
        if denies and not (enquires and not has(before[:2], lang, "denials")):
            return Mood("prohibition", verb=verb)
        if enquires:
            return Mood("question", verb=verb)
        fronted = verb.orders and (verb.pronoun or _is_a_place(before, lang) or (courteous and _points(tokens[at - 1], lang)))
        if (not before and (verb.orders or framed > opening)) or fronted or needed:
            kept = [*(each for each in tokens[:framed] if _is_a_clitic(each, lang) and at == framed), *tokens[framed:]]
            kept = [each for each in kept if each not in wish]
            shift = len(kept) - len(tokens)
            doubt = (asks and not courteous) or (needed and "?" in clause.mark and framed == opening)
            mood = Mood("doubt" if doubt else "order", tuple(kept), verb, at + shift, end + shift)
            return _with_its_particle(mood, lang, acts)
        # In "I need her email changed", "email" is no verb.
        if verb.orders and before and (before[-1].text == "s" or phrase_at(before, len(before) - 1, lang, "owners", "values")):
            continue
        return Mood("question" if "?" in clause.mark else "other", verb=verb)
    return None


def _kinds(token: Token, lang: str) -> set[str]:
    return {each.kind for each in entries(lang).get((token.text,), ())}


def _wish(tokens: Sequence[Token], opening: int, at: int, verb: Verb, lang: str) -> Sequence[Token]:
    """The words that make an order of a verb that does not open its clause: "I need it closed", "have it turn off"."""
    if _is_caused(tokens, opening, at, lang):
        return tokens[opening : opening + phrase_at(tokens, opening, lang, "causes")]
    is_participle = is_verb_form(tokens[at].text, lang) and not verb.orders
    # "I need it set to 5", but not "I need to set it".
    if not (is_participle or (phrase_at(tokens, at, lang, "participles") and at > _skipped(tokens, 0, lang, "polite", "frames"))):
        return ()
    for name in ("needs", "passives")[: 1 + bool(phrase_at(tokens, opening, lang, "frames"))]:
        for start in range(at):
            if length := phrase_at(tokens[:at], start, lang, name):
                return tokens[start : start + length]
    return ()


def _is_caused(tokens: Sequence[Token], opening: int, at: int, lang: str) -> bool:
    """Only a thing is made to switch: of "have Tom close it", the order is for Tom."""
    start, verb = opening + phrase_at(tokens, opening, lang, "causes"), verb_of(tokens[at].text, lang)
    plain = opening < start < at and not any(has(tokens[start : at - 1], lang, each) for each in (*_NO_ORDER, "questions"))
    return plain and "switch" in verb.kinds and verb.orders


def _with_its_particle(mood: Mood, lang: str, acts: Callable[[Verb], bool]) -> Mood:
    """ "Turn it down" has the verb "turn down"."""
    if not mood.verb or mood.end - mood.at > 1:
        return mood
    for at, token in list(enumerate(mood.tokens))[mood.end :]:
        joined = (verb_of(f"{word} {token.text}", lang) for word in sorted(mood.verb.words))
        if verb := next((each for each in joined if each.kinds and acts(each)), None):
            return replace(mood, verb=verb, tokens=(*mood.tokens[:at], *mood.tokens[at + 1 :]))
    return mood


def _is_a_clitic(token: Token, lang: str) -> bool:
    return _points(token, lang) and has([token], lang, "polite")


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
    moods = [None if at and _only_urges(each, lang) else _mood_of(each, lang, acts) for at, each in enumerate(clauses)]
    ordering = [at for at, each in enumerate(moods) if each and each.tokens]
    # "Off to bed. Turn off the lights": a word that only might be a verb gives way to one that is.
    at = next(
        (at for at in ordering if (said := moods[at]) and said.verb and said.verb.kinds), next(iter(ordering), None)
    )
    at = at if at is None or clauses[ordering[0]].tokens[0].text in word_class("function") else ordering[0]
    if at is None or not (mood := moods[at]):
        asks = "?" in text or (bool(clauses) and bool(phrase_at(clauses[0].tokens, 0, lang, "questions")))
        spoken = next(filter(None, moods), None)
        said = [each for each in clauses if _without_polite(each.tokens, lang)]
        if spoken or asks or len(said) != 1 or any(has(said[0].tokens, lang, each) for each in _NO_ORDER):
            return spoken or Mood("question" if asks else "other")
        pleads = has(unquoted(text), lang, "pleas")
        return Mood("order" if pleads else "doubt", tuple(_without_polite(said[0].tokens, lang)))
    # "Update task 41: clear its owner" is one order, with the second verb.
    later = moods[at + 1] if at + 1 < len(moods) and len(mood.tokens) <= _SHORT + 1 else None
    if later and later.tokens and mood.verb and mood.verb.is_vague and mood.tokens[-1].text[-1].isdigit():
        own, at = mood.tokens[mood.end :], at + 1
        mood = replace(later, tokens=(*own, *later.tokens), at=later.at + len(own), end=later.end + len(own))
        clauses[at - 1] = _Clause((), "")
    before = [token for each in clauses[:at] for token in _without_polite(each.tokens, lang)]
    # "Mara: close it" is somebody's note.
    states = any(_states(each.tokens, lang) or has(each.tokens, lang, "denials") for each in clauses[:at])
    labelled = 0 < len(before) < _SHORT and not states and ":" in clauses[at - 1].mark and not before[-1].text.isdigit()
    opened = any(phrase_at(_without_polite(each.tokens, lang), 0, lang, "conditions") for each in clauses[:at])
    # "He keeps on close it, close it".
    echoes = any(each and each.kind == "other" and each.verb == mood.verb for each in moods[:at])
    if labelled or opened or echoes or has(before, lang, "reports") or has(unquoted(text), lang, "sarcasm"):
        return Mood("other", verb=mood.verb)
    forbidden = [each.verb for each in moods[:at] if each and each.kind == "prohibition"]
    # "Don't delete it, just close it".
    instead = has(clauses[at].tokens, lang, "alternatives") and mood.verb not in forbidden
    waits = any(phrase_at(_without_polite(each.tokens, lang), 0, lang, "waits") for each in clauses[:at])
    # Any verb may report another's words before a colon.
    cites = bool(before) and ":" in clauses[at - 1].mark and not has(before, lang, "statements") and states
    if has(before, lang, "conditions") or waits or (cites and any(map(selects, before))) or (forbidden and not instead):
        mood = replace(mood, kind="doubt")
    own = {each.text for each in mood.tokens}
    narrows = _narrows(before, lang) or (not states and has(before, lang, "limits"))
    if states:
        others = any(selects(each) and each.text not in own for each in before)
        mood = replace(mood, context=tuple(before), aside=others or narrows)
    elif before and not (any(map(selects, before)) or has(before, lang, "times")):
        mood = replace(mood, context=tuple(before), aside=narrows or not set(".!") & set(clauses[at - 1].mark))
    elif before:
        mood = replace(mood, tokens=(*before, *mood.tokens), at=mood.at + len(before), end=mood.end + len(before))
    orders = [each for each, said in zip(clauses, moods, strict=True) if said and said.tokens and said.verb and said.verb.kinds]
    return _with_the_rest(mood, clauses[at:], orders, lang, selects)


def _only_urges(clause: _Clause, lang: str) -> bool:
    rest = _without_polite(clause.tokens, lang)
    return phrase_at(rest, 0, lang, "urges") == len(rest)


def _narrows(tokens: Sequence[Token], lang: str) -> bool:
    return has(tokens, lang, "narrowing") or has(tokens, lang, "excepts", "values")


def _states(tokens: Sequence[Token], lang: str) -> bool:
    """Whether a clause has a verb of its own. One that opens with "for" or "except" is a part of another."""
    own = _without_polite(tokens, lang)
    leans = not own or phrase_at(own, 0, lang, "limits") or _kinds(own[0], lang) & {"to", "from", "of", "with"}
    verbs = any(is_verb_form(each.text, lang) for each in own[:-1])
    return has(tokens, lang, "statements") or (verbs and not leans and len(own) > _SHORT)


def _with_the_rest(
    mood: Mood, clauses: Sequence[_Clause], orders: Sequence[_Clause], lang: str, selects: Callable[[Token], bool]
) -> Mood:
    """What follows the order is part of it, unless it only thanks, gives a reason, or has no word that could select."""
    in_text = False
    for last, clause in pairwise(clauses):
        rest, is_value = _without_polite(clause.tokens, lang), ":" in last.mark
        in_text = in_text or is_value or has(last.tokens, lang, "quoting", "values")
        if not is_value and _only_urges(clause, lang):
            continue
        is_reason = phrase_at(clause.tokens, 0, lang, "reasons")
        if not is_value and has(rest, lang, "conditions") and not is_reason:
            return Mood("other", verb=mood.verb)
        if not is_value and (phrase_at(rest, 0, lang, "retractions") or "?" in clause.mark):
            mood = replace(mood, kind="doubt")
        states = is_reason or _states(clause.tokens, lang)
        opens = last.mark.strip()[:1] in tuple(".!?")
        said = [replace(each, written=each.text) if opens and each is clause.tokens[0] else each for each in rest]
        limits = phrase_at(rest, 0, lang, "limits") or (not states and has(rest, lang, "limits"))
        timely = not states and has(rest, lang, "times")
        if in_text or limits or any(map(selects, said)) or timely or ":" in clause.mark or clause in orders:
            end, mark = mood.tokens[-1].end, last.mark.strip()[:1] or ","
            added = (Token(mark, mark, end, end + 1), *clause.tokens)
            mood = replace(mood, tokens=(*mood.tokens, *added))
            # Nothing says where a text ends that has no quotes.
            if in_text and not is_value and (states or opens):
                mood = replace(mood, kind="doubt")
            elif states and not (in_text or limits or clause in orders):
                own = {each.text for each in mood.tokens[: -len(added)]}
                values = any(selects(each) and not each.written.istitle() and each.text not in own for each in said)
                more = has(clause.tokens, lang, "additions") or has(clause.tokens[-2:], lang, "closers", "leaning")
                mood = replace(mood, remarks=(*mood.remarks, *added), telling=mood.telling or values or more or _narrows(rest, lang))
        elif not states or _narrows(rest, lang):
            # A last word of its own, such as "Brilliant.", may turn all that went before.
            turns = opens and not states and len(rest) < _SHORT and mood.kind == "order"
            mood = replace(mood, aside=True, kind="doubt" if turns else mood.kind)
    return mood
