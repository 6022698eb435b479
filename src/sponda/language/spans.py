"""A question cut into tokens, and one meaning of a stretch of them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sponda.lang import fold

_TOKEN = re.compile(
    r"(?:(?<![\w)])-(?=\d))?\d+(?:[.,]\d+)*|[^\W\d_]+|[<>!]=|[<>=≥≤%#€$£,;:.?!]|(?<=\d)\+(?!\w|\s*[\d(])"
)
GUESSED = 0.7  # from this cost on, a meaning rests on a loose likeness


@dataclass(frozen=True)
class Token:
    """`text` is folded, and `written` is as it was typed."""

    text: str
    written: str
    start: int
    end: int

    @property
    def is_word(self) -> bool:
        return self.text[0].isalpha()

    @property
    def is_mark(self) -> bool:
        return not self.text[-1].isalnum()


def tokens_of(text: str) -> tuple[Token, ...]:
    return tuple(Token(each[0], text[each.start() : each.end()], *each.span()) for each in _TOKEN.finditer(fold(text)))


def stretches(tokens: Sequence[Token], longest: int) -> Iterator[tuple[int, int]]:
    """Each run of tokens that starts and ends with a word or a number."""
    for start in (at for at, token in enumerate(tokens) if not token.is_mark):
        ends = range(start + 1, min(start + longest, len(tokens)) + 1)
        yield from ((start, end) for end in ends if not tokens[end - 1].is_mark)


@dataclass(frozen=True)
class Span:
    """Tokens `start` to `end` mean `kind`, at a `cost` that grows with the doubt.

    A `filler` selects nothing, and its `tags` say how it joins what follows: `of`, `with`, `by`.
    """

    kind: str
    start: int
    end: int
    cost: float = 0
    table: str = ""
    column: str = ""
    value: Any = None
    tags: frozenset[str] = frozenset()


def is_guess(span: Span) -> bool:
    """Whether a word is taken for a name or a value on a loose likeness."""
    return bool(span.table) and span.cost >= GUESSED and span.tags.isdisjoint(("absent", "sure"))


@dataclass(frozen=True)
class Amount:
    """A number as it was written, with its unit's symbol or, for a length of time, its unit's seconds."""

    number: float
    unit: str = ""
    seconds: int = 0
    written: str = ""
