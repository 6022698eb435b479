"""A request to a toolkit with groups, and what a reply makes of the one before."""

from dataclasses import dataclass, replace

from sponda.errors import Unsure
from sponda.lang import fold
from sponda.lang.words import split, word_class
from sponda.tools.tool import Call
from sponda.understand.mentions import place_of

_REPLY_WORDS = 3


@dataclass(frozen=True)
class Order:
    """`tools` are those that `text` may want, best first. A chat has them too, in case the user then says "do it".

    `calls` are the latest that were planned. The user may have been asked a filler's `question`, or whether to act.
    """

    text: str = ""
    tools: tuple[str, ...] = ()
    calls: tuple[Call, ...] = ()
    question: Unsure | None = None
    doubted: bool = False


def is_assent(text: str) -> bool:
    words = [word.text for word in split(text)]
    return bool(words) and words[0] in word_class("assents") and set(words) <= word_class("function") | {words[0]}


def answered(order: Order, reply: str, *, stands_alone: bool) -> Order | None:
    """The order with its question settled, if `reply` does that. One that `stands_alone` must pick a choice."""
    if not (question := order.question):
        return None
    value = _choice(question, reply)
    if value is None and not stands_alone and len(reply.split()) <= _REPLY_WORDS:
        value = reply if any(word.text not in word_class("function") for word in split(reply)) else None
    if value is None:
        return None
    before, found, after = order.text.partition(question.about) if question.about else (order.text, "", "")
    return replace(order, text=f"{before}{'' if found else ' '}{value}{after}", question=None)


def _choice(question: Unsure, reply: str) -> str | None:
    choices = question.choices
    if len(choices) == 1 and is_assent(reply):
        return choices[0]
    if exact := [each for each in choices if each == reply] or [each for each in choices if fold(each) == fold(reply)]:
        return exact[0]
    words = [word for word in split(reply) if word.text not in word_class("function")]
    holders = [each for each in choices if {word.text for word in words} <= {word.text for word in split(each)}]
    if words and len(holders) == 1:
        return holders[0]
    place = place_of(words[0]) if len(words) == 1 else 0
    return choices[place - 1] if place and place <= len(choices) else None
