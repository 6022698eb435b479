"""Which tools a message's own words want, clause by clause, and what they forbid."""

import re
from collections.abc import Sequence
from dataclasses import replace

from sponda.lang.words import is_conjunction, split
from sponda.routing.intent_training import AGAIN
from sponda.routing.intents import Intent
from sponda.routing.orders import Order
from sponda.turn.grouped.leaning import asks_for_data, own_request
from sponda.turn.grouped.stance import Stance, without_quoted_orders
from sponda.turn.setup import Setup
from sponda.turn.state import Turn

_SURE_OF_A_STEP = 0.9  # how sure each half of a sentence must be to count as a step of its own
_LIKELY, _SURE, _CERTAIN = 0.5, 0.8, 0.95
_OPENING_WORDS = 6
_SYMBOL = re.compile(r"\b(?:\w+_\w+|[A-Za-z][a-z\d]+[A-Z]\w*)\b")


def writes(setup: Setup, tools: Sequence[str]) -> bool:
    return bool(tools) and setup.toolkit.tools[tools[0]].settings.writes


def wanted(setup: Setup, text: str, stance: Stance, before: Order, forced: str | None) -> tuple[Intent, str]:
    """The intent, and the request for its filler. A clause that orders nothing has no say in which write opens."""
    router, names = setup.intents(), setup.toolkit.routing.names
    whole = router.read(text, forced)
    if (
        whole.follows == AGAIN
        and (own := own_request(text, stance.lang))
        and (writes(setup, before.tools) or names(own))
    ):
        whole = router.read(own)
    if stance.said("order") and writes(setup, whole.tools) and not whole.follows:
        unquoted = router.read(without_quoted_orders(text, stance.lang))
        whole = unquoted if unquoted.opens else whole
    if stance.forbidden and (rest := stance.allowed):
        whole = router.read(rest)
        if whole.opens and not writes(setup, whole.tools):
            # "The tmp files, except this one" needs its exception, where a prohibition would only mislead.
            return whole, text if stance.said("exclusion") else allowed_in(setup, text, stance)
    if stance.is_mixed and stance.kind == "order" and whole.opens and writes(setup, whole.tools):
        ordered = router.read(stance.said("order", "plain", "wish"))
        # "It crashes, why? Fix it": the order alone may say too little, but it must not want something else.
        if ordered.opens or stance.said("prohibition") or not stance.said("order"):
            return ordered, text
    return claimed(setup, text, stance, whole), text


def allowed_in(setup: Setup, text: str, stance: Stance) -> str:
    """The message less what it forbids, but with the file or the symbol that only the prohibition names."""
    rest, names = stance.allowed, setup.toolkit.routing.names
    if not rest or names(rest) or _SYMBOL.search(rest):
        return rest
    return " ".join([rest, *(names(text) or _SYMBOL.findall(text) * stance.points)])


def claimed(setup: Setup, text: str, stance: Stance, intent: Intent) -> Intent:
    """The user's own things outvote the classifier, where they explain the whole of a message that stands alone."""
    whole = len(stance.clauses) == 1 or (stance.kind == "order" and not (stance.is_mixed or stance.forbidden))
    wants = stance.kind == "order" or (stance.kind == "question" and intent.opens)
    if intent.follows or not (whole and wants):
        return intent
    if not (tool := setup.toolkit.routing.claims(text, intent.ranking, stance.kind == "order")):
        return intent
    return replace(intent, acts=1, group=setup.toolkit.group_of(tool), tools=(tool,))


def computing(turn: Turn, stance: Stance, intent: Intent) -> Order | None:
    """The read for a figure that may be the user's own, which the model or the web could only get wrong."""
    if stance.kind not in ("question", "past", "maybe") or stance.names_a_change:
        return None
    if intent.opens and intent.confidence >= _CERTAIN:
        return None
    sure = intent.confidence >= (_LIKELY if intent.opens else _SURE)
    tool = turn.setup.toolkit.routing.computes(turn.heard.said, intent.tools[0] * intent.opens, sure)
    return Order(turn.heard.said, (tool,), turn.earlier.order.calls) if tool and asks_for_data(turn) else None


def spared(turn: Turn, stance: Stance) -> str:
    """A thing that a planned write would touch, though only a prohibition names it."""
    names = turn.setup.toolkit.routing.names
    if not stance.forbidden:
        return ""
    calls = [each.call for each in turn.course.pending if writes(turn.setup, [each.call.name])]
    allowed = set(names(stance.allowed))
    if stance.points and not allowed:
        # "Don't delete a.txt, rename it": it is only the forbidden deed that must not be done.
        deeds = as_an_order(turn.setup, stance.forbidden)[:1]
        calls = [each for each in calls if each.name in deeds]
    values = [value for call in calls for value in call.arguments.values()]
    touched = [each for value in values for each in (value if isinstance(value, list | tuple) else [value])]
    return next((name for name in names(stance.forbidden) if name in touched and name not in allowed), "")


def as_an_order(setup: Setup, text: str) -> tuple[str, ...]:
    """A question's own odds say little of which tool it is about. Without its first words, it reads as an order."""
    words = text.split()
    endings = (setup.intents().read(" ".join(words[at:])) for at in range(min(_OPENING_WORDS, len(words))))
    return max(endings, key=lambda each: each.acts).tools


def steps_of(setup: Setup, order: Order) -> list[Order]:
    """The two halves of a sentence, if each surely wants another group."""
    text, router = order.text, setup.intents()
    for joint in [word for word in split(text)[2:-2] if is_conjunction(word, text)][:2]:
        halves = text[: joint.start].rstrip(", "), text[joint.end :].strip()
        if any(halves[0].count(quote) % 2 for quote in '"`'):
            continue
        first, second = map(router.read, halves)
        sure = all(each.opens and each.confidence >= _SURE_OF_A_STEP for each in (first, second))
        if sure and first.group != second.group and order.tools[0] in (first.tools[0], second.tools[0]):
            return [Order(halves[0], first.tools, order.calls), Order(halves[1], second.tools)]
    return [order]
