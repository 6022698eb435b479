"""A request to a toolkit with groups, and what a reply makes of the one before."""

import re
from dataclasses import dataclass, replace

from sponda.errors import Unsure
from sponda.lang import fold
from sponda.lang.words import split, word_class
from sponda.language.mentions import place_of
from sponda.tools.tool import Call

_REPLY_WORDS = 3


@dataclass(frozen=True)
class Order:
    """`tools` are those that `text` may want, best first. A chat has them too, in case the user then says "do it".

    `calls` are the latest that were planned. The user may have been asked a filler's `question`, or whether to act.
    They are this order's own if it was `planned`.
    """

    text: str = ""
    tools: tuple[str, ...] = ()
    calls: tuple[Call, ...] = ()
    question: Unsure | None = None
    doubted: bool = False
    explained: bool = False
    planned: bool = False
    steps: tuple["Order", ...] = ()  # all those of the sentence, this one included, while it waits for an answer
    place: int = 0


def is_assent(text: str) -> bool:
    """A plain yes. "Ok, no" and "ok, but how?" are not."""
    words = [word.text for word in split(text)]
    plain = (word_class("function") | word_class("assents")) - word_class("dissents")
    return bool(words) and words[0] in word_class("assents") and set(words) <= plain and "?" not in text


def _is_value(reply: str) -> bool:
    """Short, and neither small words alone nor a refusal. Words are parted at spaces: "stop.sh" is a value."""
    words = [fold(word).strip(",.!?") for word in reply.split()]
    small = word_class("function") | word_class("assents")
    first = next((word for word in words if not {each.text for each in split(word)} <= small), "")
    return bool(first) and len(words) <= _REPLY_WORDS and first not in word_class("dissents") | word_class("negations")


def answered(order: Order, reply: str, *, stands_alone: bool) -> Order | None:
    """The order with its question settled, if `reply` does that. One that `stands_alone` must pick a choice."""
    if not (question := order.question):
        return None
    value = _choice(question, reply)
    if value is None and not stands_alone and _is_value(reply):
        value = reply
    if value is None:
        return None
    return replace(order, text=_put(value, question.about, order.text), question=None)


def _put(value: str, about: str, text: str) -> str:
    """`value` in place of `about`, where that stands on its own: "let" is not the one in "delete" or "let.txt"."""
    alone = rf"(?<![\w./-]){re.escape(about)}(?![./-]?\w)"
    found = about and (re.search(alone, text) or re.search(re.escape(about), text))
    return f"{text[: found.start()]}{value}{text[found.end() :]}" if found else f"{text} {value}"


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
    place = place_of(words[0]) if len(words) == 1 and words[0].text.isascii() else 0
    return choices[place - 1] if place and place <= len(choices) else None
