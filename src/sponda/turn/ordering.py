"""Whether a message orders a write, and what is done with one that only speaks of one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sponda.lang import LANGUAGES, load
from sponda.lang.acts import Verb
from sponda.lang.lexicon import words_of
from sponda.lang.words import word_class
from sponda.language.mood import Mood, has, mood_of, unquoted
from sponda.language.spans import Token
from sponda.models.protocol import Message
from sponda.planning.effects import Effect
from sponda.tools.catalogue import Catalogues
from sponda.understand.request import Request

_MOST_REPLIES = 4


@dataclass(frozen=True)
class Order:
    """An order's text, with the `replies` that gave the values which it lacked."""

    text: str
    mood: Mood
    replies: tuple[str, ...] = ()
    request: Request | None = None  # as routed, with the names that it carries over
    planned: bool = False  # code has had its try


def order_in(text: str, lang: str, effects: Sequence[Effect], catalogues: Catalogues) -> Order:
    names = {
        word
        for each in catalogues.values()
        if len(each.entries) < 5000
        for entry in each.entries.values()
        for name in (entry.name, *entry.aliases)
        for word in words_of(name)
    }
    names |= {word for each in effects for name in each.fields for word in words_of(name)}
    names -= word_class("function")

    def acts(verb: Verb) -> bool:
        return any(each.cost_of(verb, lang) is not None for each in effects)

    def selects(token: Token) -> bool:
        return (
            token.text in names
            or token.text == '"'
            or token.text[-1].isdigit()
            or (token.written[0].isupper() and len(token.text) > 2 and token.start > 0)
        )

    return Order(text, mood_of(text, lang, acts, selects))


def waiting(text: str, history: Sequence[Message], lang: str) -> tuple[str, tuple[str, ...]] | None:
    """The message that our last questions were about and the replies to them, if this message is one more."""
    tokens, replies, at = unquoted(text), [text], len(history)
    if "?" in text or (tokens and tokens[0].text in word_class("dissents")) or has(tokens[:2], lang, "retractions"):
        return None
    while (
        at >= 2
        and len(replies) <= _MOST_REPLIES
        and history[at - 1].role == "assistant"
        and _asks_a_value(history[at - 1].content)
    ):
        at -= 2
        replies.insert(0, history[at].content)
    return (replies[0], tuple(replies[1:])) if len(replies) > 1 else None


def _asks_a_value(reply: str) -> bool:
    ends = (re.split(r"\{\w+\}", load(lang, "messages")["ask_value"]) for lang in LANGUAGES)
    return any(reply.rpartition("\n")[2].startswith(each[0]) and reply.endswith(each[-1]) for each in ends)


def confirmed(order: Order) -> Order:
    return replace(order, mood=replace(order.mood, kind="order")) if order.mood.kind == "doubt" else order
