"""Other ways to take an order's words, where they do not read as one order for one tool."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sponda.lang.acts import verb_of
from sponda.language.cues import kinds_before
from sponda.language.mood import Mood, phrase_at
from sponda.planning.orders.effects import Effect

_MOST_PARTS = 6


def without_remarks(mood: Mood) -> Mood | None:
    """ "Close ticket 6, Tom has fixed it": the statement names somebody, and may still say nothing of the order."""
    if not mood.remarks:
        return None
    tokens = tuple(each for each in mood.tokens if each not in mood.remarks)
    before = tuple(each for each in mood.tokens[: mood.at] if each in mood.remarks)
    moved = replace(mood, tokens=tokens, at=mood.at - len(before), end=mood.end - len(before), remarks=())
    return replace(moved, context=before or mood.context, aside=True, kind="doubt" if mood.telling else mood.kind)


def ways_to_part(mood: Mood, effects: Sequence[Effect], lang: str) -> Iterator[list[Mood]]:
    """The orders that "and" or a comma joins: first each with a verb of its own, then also those that share one."""
    tokens, joints = mood.tokens, dict[int, int]()
    for at in range(mood.end, len(tokens) - 1):
        if (tokens[at].text in ",.;" or "and" in kinds_before(tokens, at + 1, lang)) and at >= max(
            joints.values(), default=0
        ):
            start = at + 1
            while step := phrase_at(tokens, start, lang, "links"):
                start += step
            joints |= {at: start} if start < len(tokens) else {}

    def orders(at: int) -> bool:
        verb = verb_of(tokens[at].text, lang)
        fits = (each for each in effects if each.cost_of(verb, lang) is not None)
        return verb.orders and any(fits)

    own = {at: start for at, start in joints.items() if orders(start)}
    for cuts in (each for each in ([own] if own == joints else [own, joints]) if 0 < len(each) < _MOST_PARTS):
        ends = [*cuts, len(tokens)]
        parts = [replace(mood, tokens=tokens[: ends[0]])]
        for (at, start), end in zip(cuts.items(), ends[1:], strict=True):
            verb = verb_of(tokens[start].text, lang) if at in own else parts[-1].verb
            parts.append(replace(mood, tokens=tokens[start:end], verb=verb, at=0, end=int(at in own), context=()))
        yield parts
