"""What is said about a write's approval, by the assistant and by the user."""

from functools import cache

from sponda.lang import LANGUAGES, fold, load
from sponda.lang.words import split
from sponda.tools.tool import Call


def say(lang: str, key: str, call: Call | None = None) -> str:
    return str(load(lang, "approval")["messages"][key].format(call=call and visible(str(call))))


def question(lang: str, call: Call) -> str:
    preview = "\n".join(map(visible, call.preview.rstrip("\n").split("\n")))
    return "\n".join(filter(None, [say(lang, "ask", call), preview, say(lang, "how")]))


def visible(text: str) -> str:
    """With invisible characters spelled out, so that the user reads all that they approve."""
    return "".join(each if each.isprintable() or each == "\t" else ascii(each)[1:-1] for each in text)


def verdict(reply: str) -> bool | None:
    """True for a plain yes, False for a plain no. "Yes, but tomorrow" is neither: it is a new message."""
    words = {word.text for word in split(reply)} - _words("polite")
    if not words or "?" in reply:
        return None
    return True if words <= _words("confirms") else False if words <= _words("declines") else None


@cache
def _words(name: str) -> frozenset[str]:
    return frozenset(fold(word) for lang in LANGUAGES for word in load(lang, "approval")[name].split())
