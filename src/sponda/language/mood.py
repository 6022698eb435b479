"""Whether a message gives an order, and which of its words do.

Only a clause that plainly orders counts. A question, a prohibition, a supposition, a quotation and a report have the
same verbs, and are told apart by what stands before them.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

from sponda.lang.acts import SETS, Verb
from sponda.lang.lexicon import is_verb_form
from sponda.lang.words import word_class
from sponda.language.clause import Clause, Mood, clauses_of, has, kinds_of, phrase_at, skipped, unquoted, without_polite
from sponda.language.imperative import NO_ORDER, mood_of_clause
from sponda.language.spans import Token

__all__ = ["Mood", "has", "mood_of", "phrase_at", "unquoted"]
_SHORT = 3
_ANEW = ("pleas", "frames", "conclusions")


def mood_of(text: str, lang: str, acts: Callable[[Verb], bool], selects: Callable[[Token], bool]) -> Mood:
    """`acts` says whether a verb could order a write, and `selects` whether a word could say what to write to."""
    clauses = list(clauses_of(text, lang))
    moods = [
        None if at and _only_urges(each, lang) else mood_of_clause(each, lang, acts) for at, each in enumerate(clauses)
    ]
    ordering = [at for at, each in enumerate(moods) if each and each.tokens]
    # "Off to bed. Turn off the lights": a word that only might be a verb gives way to one that is.
    at = next((at for at in ordering if (one := moods[at]) and one.verb and one.verb.kinds), next(iter(ordering), None))
    at = at if at is None or _leans(clauses[ordering[0]].tokens, lang) else ordering[0]
    if at is None or not (mood := moods[at]):
        asks = "?" in text or (bool(clauses) and bool(phrase_at(clauses[0].tokens, 0, lang, "questions")))
        spoken = next(filter(None, moods), None)
        said = [each for each in clauses if without_polite(each.tokens, lang)]
        if not asks and (wished := _ought(said, lang)):
            return wished
        if not asks and said and not moods[clauses.index(said[-1])] and (bare := _without_a_verb(said, lang)):
            return replace(bare, kind="order") if has(unquoted(text), lang, "pleas") and not spoken else bare
        return spoken or Mood("question" if asks else "other")
    # "Update task 41: clear its owner" is one order, with the second verb.
    later = moods[at + 1] if at + 1 < len(moods) and len(mood.tokens) <= _SHORT + 1 else None
    if later and later.tokens and mood.verb and mood.verb.is_vague and mood.tokens[-1].text[-1].isdigit():
        own, at = mood.tokens[mood.end :], at + 1
        mood = replace(later, tokens=(*own, *later.tokens), at=later.at + len(own), end=later.end + len(own))
        clauses[at - 1] = Clause((), "")
    before = [token for each in clauses[:at] for token in without_polite(each.tokens, lang)]
    # "Mara: close it" is somebody's note.
    states = any(_states(each.tokens, lang) or has(each.tokens, lang, "denials") for each in clauses[:at])
    labelled = 0 < len(before) < _SHORT and not states and ":" in clauses[at - 1].mark and not before[-1].text.isdigit()
    opened = any(phrase_at(without_polite(each.tokens, lang), 0, lang, "conditions") for each in clauses[:at])
    if labelled or opened or _is_quoted(clauses[: at + 1], lang) or has(unquoted(text), lang, "sarcasm"):
        return Mood("other", verb=mood.verb)
    forbidden = [each.verb for each in moods[:at] if each and each.kind == "prohibition"]
    # "Don't delete it, just close it".
    instead = has(clauses[at].tokens, lang, "alternatives") and mood.verb not in forbidden
    waits = any(phrase_at(without_polite(each.tokens, lang), 0, lang, "waits") for each in clauses[:at])
    # Any verb may report another's words before a colon.
    cites = bool(before) and ":" in clauses[at - 1].mark and not has(before, lang, "statements") and states
    # After "she says it is broken" come her words or the user's, and only the user's are asked for anew.
    anew = set(".!") & set(clauses[at - 1].mark) or any(has(clauses[at].tokens, lang, each) for each in _ANEW)
    relayed = has(before, lang, "reports") and not anew
    supposed = any(
        phrase_at(before, to, lang, "conditions") and not (to and "to" in kinds_of(before[to - 1], lang))
        for to in range(len(before))
    )
    if supposed or relayed or waits or (cites and any(map(selects, before))) or (forbidden and not instead):
        mood = replace(mood, kind="doubt")
    repeated = {each.text for each in mood.tokens}
    narrows = _narrows(before, lang) or (not states and has(before, lang, "limits"))
    if states:
        others = any(selects(each) and each.text not in repeated for each in before)
        mood = replace(mood, context=tuple(before), aside=others or narrows)
    elif before and not (any(map(selects, before)) or has(before, lang, "times")):
        mood = replace(mood, context=tuple(before), aside=narrows or not set(".!") & set(clauses[at - 1].mark))
    elif before:
        mood = replace(mood, tokens=(*before, *mood.tokens), at=mood.at + len(before), end=mood.end + len(before))
        plain = any(each.written.islower() and each.text not in word_class("function") for each in before)
        telling = narrows or has(before, lang, "times") or ":" in clauses[at - 1].mark or _leans(before, lang)
        mood = replace(mood, remarks=tuple(before), telling=telling or not plain)
    orders = [
        each
        for each, said in zip(clauses, moods, strict=True)
        if said and said.tokens and said.verb and said.verb.kinds
    ]
    return _with_the_rest(mood, clauses[at:], orders, lang, selects)


def _without_a_verb(clauses: Sequence[Clause], lang: str) -> Mood | None:
    """ "Porch light off", alone or after a sentence of its own."""
    tokens = clauses[-1].tokens[skipped(clauses[-1].tokens, 0, lang, "polite") :]
    tokens = tokens[: tokens.index(without_polite(clauses[-1].tokens, lang)[-1]) + 1]
    before = [token for each in clauses[:-1] for token in each.tokens]
    plain = _without_and(tokens, lang)
    if any(has(plain, lang, each) for each in NO_ORDER) or any(has(before, lang, each) for each in NO_ORDER[:-1]):
        return None
    return Mood("doubt", tuple(tokens), aside=bool(before)) if not before or set(".-") & set(clauses[-2].mark) else None


def _is_quoted(clauses: Sequence[Clause], lang: str) -> bool:
    """Whether the last clause is what somebody says: after "she said", after a colon, or said twice over."""
    own = [each.text for each in clauses[-1].tokens]
    for at, clause in enumerate(clauses[:-1]):
        opens = has(clause.tokens[-_SHORT:], lang, "reports") or any(":" in each.mark for each in clauses[at:-1])
        if opens and has(clause.tokens, lang, "reports"):
            return True
        if len(clause.tokens) > len(own) and [each.text for each in clause.tokens[-len(own) :]] == own:
            return True
    return False


def _ought(clauses: Sequence[Clause], lang: str) -> Mood | None:
    """ "The price should be 12" may want it set."""
    tokens = tuple(without_polite(clauses[-1].tokens, lang)) if clauses else ()
    context = tuple(token for each in clauses[:-1] for token in each.tokens)
    if any(has((*context, *tokens), lang, each) for each in ("conditions", "reports")) or has(tokens, lang, "denials"):
        return None
    for at in range(len(tokens)):
        if (length := phrase_at(tokens, at, lang, "oughts")) and at + length < len(tokens):
            lead = Token("=", "=", tokens[at].start, tokens[at].start + 1)
            return Mood("doubt", (*tokens[:at], lead, *tokens[at + length :]), SETS, context=context)
    return None


def _only_urges(clause: Clause, lang: str) -> bool:
    rest = without_polite(clause.tokens, lang)
    return phrase_at(rest, 0, lang, "urges") == len(rest)


def _narrows(tokens: Sequence[Token], lang: str) -> bool:
    return has(tokens, lang, "narrowing") or has(tokens, lang, "excepts", "values")


def _states(tokens: Sequence[Token], lang: str) -> bool:
    """Whether a clause has a verb of its own. One that opens with "for" or "except" is a part of another."""
    own = without_polite(tokens, lang)
    verbs = any(is_verb_form(each.text, lang) for each in own[:-1])
    return has(_without_and(tokens, lang), lang, "statements") or (
        verbs and len(own) > _SHORT and not _leans(own, lang)
    )


def _without_and(tokens: Sequence[Token], lang: str) -> list[Token]:
    """Folded, the Italian "and" is "is"."""
    return [each for each in tokens if each.written.lower() != each.text or "and" not in kinds_of(each, lang)]


def _leans(tokens: Sequence[Token], lang: str) -> bool:
    kinds = kinds_of(tokens[0], lang)
    is_small = (tokens[0].text in word_class("function") or "neutral" in kinds) and not kinds & {"article", "their"}
    return bool(is_small or phrase_at(tokens, 0, lang, "limits")) and not has(tokens[:1], lang, "owners", "values")


def _with_the_rest(
    mood: Mood, clauses: Sequence[Clause], orders: Sequence[Clause], lang: str, selects: Callable[[Token], bool]
) -> Mood:
    """What follows the order is part of it, unless it only thanks, gives a reason, or has no word that could select."""
    in_text = False
    for last, clause in pairwise(clauses):
        rest, is_value = without_polite(clause.tokens, lang), ":" in last.mark
        in_text = in_text or is_value or has(last.tokens, lang, "quoting", "values")
        if not is_value and _only_urges(clause, lang):
            continue
        # "Could you move it to Park Row, Leeds?"
        goes_on = has(clauses[0].tokens, lang, "frames") and all(each.written.istitle() for each in rest)
        is_reason = phrase_at(clause.tokens, 0, lang, "reasons")
        if not is_value and has(rest, lang, "conditions") and not is_reason:
            return Mood("other", verb=mood.verb)
        retracts = not is_value and phrase_at(rest, 0, lang, "retractions")
        later = [token for each in clauses[clauses.index(clause) :] for token in each.tokens]
        # In "close 7, no sorry, 6", even an offer would hold the one that was taken back.
        if retracts and any(each.text.isdigit() for each in later) and not has(later, lang, "limits"):
            return Mood("other", verb=mood.verb)
        if retracts or (not is_value and "?" in clause.mark and not goes_on):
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
                mood = replace(
                    mood,
                    remarks=(*mood.remarks, *added),
                    telling=mood.telling or values or more or _narrows(rest, lang),
                )
        elif not states or _narrows(rest, lang):
            # A last word of its own, such as "Brilliant.", may turn all that went before.
            turns = opens and not states and len(rest) < _SHORT and mood.kind == "order"
            mood = replace(mood, aside=True, kind="doubt" if turns else mood.kind)
    return mood
