"""Whether one clause orders a change, by its verb and what stands before it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from sponda.lang.acts import Verb, is_courteous, listed_in, mended, verb_of
from sponda.lang.lexicon import entries, is_verb_form
from sponda.language.clause import Clause, Mood, has, kinds_of, phrase_at, skipped
from sponda.language.spans import Token

_LONGEST_VERB = 3
NO_ORDER = ("denials", "conditions", "reports", "statements")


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


def mood_of_clause(clause: Clause, lang: str, acts: Callable[[Verb], bool]) -> Mood | None:
    """None for a clause that speaks of no change."""
    tokens = clause.tokens
    if phrase_at(tokens, 0, lang, "limits") == 1 and phrase_at(tokens, 1, lang, "frames"):
        tokens = tokens[1:]
    opening, framed = skipped(tokens, 0, lang, "polite"), skipped(tokens, 0, lang, "polite", "frames")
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
        if before and not (needed or (verb.orders and verb.kinds) or is_verb_form(tokens[at].text, lang)):
            continue
        if not before and framed == opening and phrase_at(tokens, end, lang, "predicates"):
            continue
        if before and "article" in kinds_of(before[-1], lang) and not (needed or courteous):
            continue
        if (
            not before
            and verb.is_vague
            and any(_is_caused(tokens, opening, to, lang) for to in range(end, len(tokens)))
        ):
            continue
        enquires = (
            before
            and phrase_at(tokens, opening, lang, "questions")
            and tokens[opening] not in (*wish, *tokens[:framed])
        )
        denies = has(before, lang, "denials") or phrase_at(tokens, end, lang, "denials")
        # "Which shops don't deliver?" forbids nothing.
        if denies and not (enquires and not has(before[:2], lang, "denials")):
            return Mood("prohibition", verb=verb)
        if enquires:
            return Mood("question", verb=verb)
        fronted = verb.orders and (
            verb.pronoun or _is_a_place(before, lang) or (courteous and _points(tokens[at - 1], lang))
        )
        if (not before and (verb.orders or framed > opening)) or fronted or needed:
            kept = [*(each for each in tokens[:framed] if _is_a_clitic(each, lang) and at == framed), *tokens[framed:]]
            kept = [each for each in kept if each not in wish]
            shift = len(kept) - len(tokens)
            doubt = (asks and not courteous) or (needed and "?" in clause.mark and framed == opening)
            mood = Mood("doubt" if doubt else "order", tuple(kept), verb, at + shift, end + shift)
            return _with_its_particle(mood, lang, acts)
        # In "I need her email changed", "email" is no verb.
        if (
            verb.orders
            and before
            and (before[-1].text == "s" or phrase_at(before, len(before) - 1, lang, "owners", "values"))
        ):
            continue
        return Mood("question" if "?" in clause.mark else "other", verb=verb)
    return None


def _wish(tokens: Sequence[Token], opening: int, at: int, verb: Verb, lang: str) -> Sequence[Token]:
    """The words that make an order of a verb that does not open its clause: "I need it closed", "have it turn off"."""
    for start in (opening, skipped(tokens, 0, lang, "polite", "frames")):
        if _is_caused(tokens, start, at, lang):
            return tokens[start : start + phrase_at(tokens, start, lang, "causes")]
    # "Il 107 è da annullare".
    for start in (each for each in range(max(at - 2, 1), at) if tokens[each - 1].text.isdigit() and verb.orders):
        if phrase_at(tokens, start, lang, "dues") == at - start:
            return tokens[start:at]
    is_participle = not verb.orders and (is_verb_form(tokens[at].text, lang) or bool(verb.kinds))
    # "I need it set to 5", but not "I need to set it".
    if not (
        is_participle
        or (phrase_at(tokens, at, lang, "participles") and at > skipped(tokens, 0, lang, "polite", "frames"))
    ):
        return ()
    for name in ("needs", "passives")[: 1 + bool(phrase_at(tokens, opening, lang, "frames"))]:
        for start in range(at):
            if length := phrase_at(tokens[:at], start, lang, name):
                # "The ones that need closing" only says which.
                describes = name == "needs" and has(tokens[max(start - 1, 1) : start], lang, "relatives")
                return () if describes else tokens[start : start + length]
    return ()


def _is_caused(tokens: Sequence[Token], opening: int, at: int, lang: str) -> bool:
    """Only a thing is made to switch: of "have Tom close it", the order is for Tom."""
    start, verb = opening + phrase_at(tokens, opening, lang, "causes"), verb_of(tokens[at].text, lang)
    plain = opening < start <= at and not any(
        has(tokens[start : at - 1], lang, each) for each in (*NO_ORDER, "questions")
    )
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
