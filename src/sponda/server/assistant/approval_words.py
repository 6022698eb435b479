"""The question that asks a chat's user to approve writes, and how their reply is read."""

import json
from collections.abc import Sequence
from functools import cache

from sponda.lang import LANGUAGES, fold, load
from sponda.lang.approval import MOST_SHOWN, described, how_many, how_many_more, say, visible
from sponda.lang.words import spaced, split
from sponda.tools.tool import Call


def heading(lang: str, writes: Sequence[Call]) -> str:
    return how_many(lang, writes) or say(lang, "ask")


def question(lang: str, writes: Sequence[Call]) -> str:
    """Each write is an item of a list, so that no line of a preview can pass for one of the assistant's own."""
    items = ("- " + "\n  ".join(described(each)) for each in writes[:MOST_SHOWN])
    closing = "\n".join(filter(None, [how_many_more(lang, writes), say(lang, "how")]))
    return "\n".join([heading(lang, writes), *items, "", closing])


def in_words(write: Call) -> str:
    """For a write with no preview: its name and its arguments, spelt out."""
    given = "; ".join(
        f"{spaced(name)} {json.dumps(each, ensure_ascii=False)}" for name, each in write.arguments.items()
    )
    return visible(": ".join(filter(None, [spaced(write.name).capitalize(), given])))


def verdict(reply: str) -> bool | None:
    """True for a plain yes, False for a plain no. "Yes, but tomorrow" is neither: it is a new message."""
    words = {word.text for word in split(reply)} - _words("polite")
    if not words or "?" in reply:
        return None
    return True if words <= _words("confirms") else False if words <= _words("declines") else None


@cache
def _words(name: str) -> frozenset[str]:
    return frozenset(fold(word) for lang in LANGUAGES for word in load(lang, "approval")[name].split())
