"""What every front end says about a write's approval."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from sponda.lang import load

MOST_SHOWN = 20


class Write(Protocol):
    """Its `str` is the exact call."""

    @property
    def preview(self) -> str: ...


def say(lang: str, key: str, **values: object) -> str:
    return str(load(lang, "approval")["messages"][key].format(**values))


def say_of_each(lang: str, key: str, writes: Iterable[Write], **values: object) -> str:
    """A line for each write, so that what became of it can be read back from the text."""
    return "\n".join(say(lang, key, call=visible(str(write)), **values) for write in writes)


def how_many(lang: str, writes: Sequence[Write]) -> str:
    return say(lang, "many", n=len(writes)) if len(writes) > 1 else ""


def how_many_more(lang: str, writes: Sequence[Write]) -> str:
    return say(lang, "more", n=len(writes) - MOST_SHOWN) if len(writes) > MOST_SHOWN else ""


def preview_lines(write: Write) -> list[str]:
    return list(map(visible, write.preview.rstrip("\n").split("\n"))) if write.preview else []


def described(write: Write) -> list[str]:
    """The lines of its preview, and the exact call beneath."""
    return [*preview_lines(write), visible(str(write))]


def visible(text: str) -> str:
    """With invisible characters spelled out, so that the user reads all that they approve."""
    return "".join(each if each.isprintable() or each == "\t" else ascii(each)[1:-1] for each in text)
