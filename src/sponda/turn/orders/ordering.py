"""Whether a message orders a write, or replies to our question about one."""

from collections.abc import Sequence
from dataclasses import replace

from sponda.lang import LANGUAGES
from sponda.lang.lexicon import words_of
from sponda.lang.words import word_class
from sponda.language.cues import cue_spans, kinds_before
from sponda.language.mood import Mood, has, mood_of, unquoted
from sponda.language.spans import Token
from sponda.models.protocol import Message
from sponda.planning.orders.effects import SWITCHED
from sponda.routing.interpreter import Interpretation
from sponda.turn.replying import asked_for, is_a_name, label_in
from sponda.turn.setup import Setup
from sponda.turn.state import Memory
from sponda.turn.state.heard import Order

_MOST_REPLIES, _MOST_NAMES = 4, 5000


def mood_in(text: str, lang: str, setup: Setup) -> Mood:
    entries = (entry for each in setup.store.catalogues.values() for entry in list(each.entries.values())[:_MOST_NAMES])
    said = [*(name for each in entries for name in (each.name, *each.aliases))]
    said += [name for each in setup.effects for name in each.fields]
    names = {word for each in said for word in words_of(each)} - word_class("function")

    def selects(token: Token) -> bool:
        proper = token.start > 0 and token.written[0].isupper() and len(token.text) > 2
        return proper or token.text in (*names, '"', "@") or token.text[-1].isdigit()

    mood = mood_of(text, lang, lambda verb: any(e.cost_of(verb, lang) is not None for e in setup.effects), selects)
    # "Alerts by team" starts with a table's name, and no verb has that form in an order.
    plurals = {
        pair[1] for each in setup.toolkit.tools.values() for pair in each.settings.noun.values() if pair[0] != pair[1]
    }
    is_noun = mood.verb and mood.tokens and lang == LANGUAGES[0] and mood.tokens[mood.at].text in plurals
    # "I'd like to know how many…" has the frame of a request, and asks.
    opening = (each for each in cue_spans(mood.tokens, lang) if each.start <= mood.at)
    knows = (
        mood.verb and not mood.verb.kinds and "neutral" in kinds_before(mood.tokens, mood.at + 1, lang)
        if mood.tokens
        else False
    )
    asks = knows or any(
        each.kind in ("count", "much") or (each.kind == "compare" and each.end > mood.at) for each in opening
    )
    return Mood("other") if is_noun else Mood("question") if asks else mood


def order_in(text: str, read: Interpretation, memory: Memory, setup: Setup, *, anew: bool) -> Order:
    """The order in the message or, if this only replies to our questions, in the one that they were about."""
    order, lang = Order(text, mood_in(text, read.lang, setup)), memory.earlier.lang or read.lang
    # In reply to our question, "Mark Evans" orders nothing.
    verb = None if asked_for(memory.history) and is_a_name(text) else order.mood.verb
    if anew or (verb and not verb.is_vague and order.mood.kind == "order" and order.mood.tokens[1:]):
        return order
    first, replies = _asked_about(text, memory.history, read.lang)
    picked = read.requests[0].mentions if read.continues and memory.earlier.choices else ()
    if not replies and read.continues and memory.said:
        first, *later = f"{memory.said}\n{text}".split("\n")
        replies = {"": later[-1]}
    before = Order(first, mood_in(first, lang, setup), replies, picked, lang=lang) if replies else order
    return before if before.mood.tokens else order


def is_an_order(order: Order, read: Interpretation) -> bool:
    """With no verb, only routing, a last "on" or a last "to 12" can say that it may be one."""
    mood = order.mood
    if not mood.tokens:
        return False
    sets = mood.tokens[-1].text[-1].isdigit() and "to" in kinds_before(mood.tokens, len(mood.tokens) - 1, read.lang)
    return bool(mood.verb or is_routed_to_a_write(read) or mood.tokens[-1].text in SWITCHED or sets)


def is_routed_to_a_write(read: Interpretation) -> bool:
    return any(each.tool.settings.writes for each in read.requests)


def _asked_about(text: str, history: Sequence[Message], lang: str) -> tuple[str, dict[str, str]]:
    """The message that our last questions were about, and the reply to each by the label that it asked for."""
    tokens, replies = unquoted(text), dict[str, str]()
    if "?" in text or (tokens and tokens[0].text in word_class("dissents")) or has(tokens[:2], lang, "retractions"):
        return text, {}
    for asked, question in list(zip(history[-2::-2], history[::-2], strict=False))[:_MOST_REPLIES]:
        if question.role != "assistant" or (label := label_in(question.content)) is None:
            break
        replies, text = {label: text, **replies}, asked.content
    return text, replies


def confirmed(order: Order) -> Order:
    return replace(order, mood=replace(order.mood, kind="order")) if order.mood.kind == "doubt" else order
