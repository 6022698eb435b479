"""Cuts a request into pieces, each the longest phrase of a vocabulary that starts there. No word is left out."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from sponda import ToolError, Unsure
from sponda.lang import fold
from sponda.lang.words import numbered
from sponda.workspace.mentions import QUOTED
from sponda.workspace.messages import say
from sponda.workspace.vocabulary import vocabulary

MAX_CHARACTERS = 1000

TOKEN = re.compile(r"""(?:[^\s"'`“”‘’«»,;:?!()<>]|\?(?=[\w.?*]))+|\S""")
_END = r"(?:(?<=['(,;:])|(?![\w/*~]|[.-]+\w))"


@dataclass(frozen=True)
class Piece:
    """`role` is a vocabulary's, or `quoted`, or `word` for what it lacks. `parts` are a phrase's named groups."""

    role: str
    text: str
    start: int
    end: int
    parts: dict[str, str] = field(default_factory=dict)


@cache
def _phrases(path: Path) -> list[tuple[str, re.Pattern[str]]]:
    """Each line of a role is a regular expression, in which <name> stands for one of the `terms`."""
    terms = {name: "|".join(each.values()) for name, each in vocabulary(path).get("terms", {}).items()}
    terms["cardinal"] = "|".join([r"\d{1,9}", *sorted(numbered("cardinals"), key=len, reverse=True)])

    def expanded(line: str) -> str:
        return re.sub(r"(?<!\?P)<(\w+)>", lambda match: f"(?:{expanded(terms[match[1]])})", line)

    roles = vocabulary(path)["roles"].items()
    lines = ((role, line) for role, each in roles for text in each.values() for line in text.strip().splitlines())
    return [(role, re.compile(_spaced(expanded(each)) + _END)) for role, line in lines for each in _alternatives(line)]


def _alternatives(line: str) -> Iterator[str]:
    """Apart, since of those in one expression the first would win, and not the longest."""
    depth = start = 0
    for mark in re.finditer(r"\\.|\[[^\]]*\]|[(|)]", line):
        depth += (mark[0] == "(") - (mark[0] == ")")
        if mark[0] == "|" and not depth:
            yield line[start : mark.start()]
            start = mark.end()
    yield line[start:]


def _spaced(expression: str) -> str:
    return re.sub(r"\[[^\]]*\]| ", lambda match: "(?: +)" if match[0] == " " else match[0], expression)


def pieces(request: str, words: Path, others: Callable[[int], Iterable[Piece]] = lambda _: ()) -> list[Piece]:
    """`others` gives more candidates at a position. Of two as long, the vocabulary's earlier role wins."""
    if len(request) > MAX_CHARACTERS:
        raise ToolError(say("select_too_long", limit=MAX_CHARACTERS))
    folded, at = re.sub(r"\s", " ", fold(request)), 0
    found: list[Piece] = []
    while token := TOKEN.search(request, at):
        start = token.start()
        if quoted := QUOTED.match(request, start):
            found.append(Piece("quoted", quoted[quoted.lastindex or 0], start, quoted.end()))
        else:
            text = bare(token[0])
            word = Piece("word", text, start, start + len(text))
            found.append(max([*_known(request, folded, start, words), word, *others(start)], key=lambda p: p.end))
        at = found[-1].end
    return found


def bare(token: str) -> str:
    """Without the full stop that ends a sentence."""
    return token if token.rpartition("/")[2] in (".", "..") else token.rstrip(".") or token


def _known(request: str, folded: str, start: int, words: Path) -> Iterator[Piece]:
    for role, phrase in _phrases(words):
        if (match := phrase.match(folded, start)) and match.end() > start:
            parts = {name: request[slice(*match.span(name))] for name, text in match.groupdict().items() if text}
            yield Piece(role, request[start : match.end()], start, match.end(), parts)


def number(text: str) -> int:
    return int(text) if text.isdecimal() else numbered("cardinals")[fold(text)]


def not_understood(request: str, unread: Sequence[Piece]) -> Unsure:
    """The reply takes the place of the words, if they stand together."""
    stretch = request[unread[0].start : unread[-1].end]
    together = len(stretch.split()) <= sum(len(each.text.split()) for each in unread) + 2
    words = stretch if together else ", ".join(each.text for each in unread)
    return Unsure(say("select_unread", words=words), stretch if together else unread[0].text)
