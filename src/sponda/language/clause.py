"""A message's clauses, and the phrases of `orders.toml` in them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from sponda.lang.acts import Verb, listed_in, verb_of
from sponda.lang.lexicon import entries
from sponda.language.cues import QUOTED
from sponda.language.spans import Token, tokens_of

Kind = Literal["order", "doubt", "prohibition", "question", "other"]
_BREAK = re.compile(r"[,;!?]+(?!\d)|[.:](?=\s|$)|\s[-–—]+\s|\n")
_LONGEST_PHRASE = 9


@dataclass(frozen=True)
class Mood:
    """`tokens` are the order's own, without what only asks, and `verb` is among them from `at` to `end`."""

    kind: Kind
    tokens: tuple[Token, ...] = ()
    verb: Verb | None = None
    at: int = 0
    end: int = 0
    context: tuple[Token, ...] = ()  # the statements before it
    aside: bool = False  # a clause was set aside that might have said more of which things
    remarks: tuple[Token, ...] = ()  # the statements among `tokens`, which may be no part of the order
    telling: bool = False  # a remark has a value, or says "too"


def phrase_at(tokens: Sequence[Token], at: int, lang: str, name: str, table: str = "mood") -> int:
    """The length of the longest phrase of that list that starts there, or 0."""
    known = listed_in(lang, table, name)
    ends = reversed(range(at + 1, min(at + _LONGEST_PHRASE, len(tokens)) + 1))
    return next((end - at for end in ends if tuple(each.text for each in tokens[at:end]) in known), 0)


def has(tokens: Sequence[Token], lang: str, name: str, table: str = "mood") -> bool:
    return any(phrase_at(tokens, at, lang, name, table) for at in range(len(tokens)))


def unquoted(text: str) -> tuple[Token, ...]:
    """The tokens, with all that is in quotes as one, whose `text` is a quotation mark."""
    quotes = [Token('"', next(filter(None, each.groups())), *each.span()) for each in QUOTED.finditer(text)]
    outside = (each for each in tokens_of(text) if not any(one.start <= each.start < one.end for one in quotes))
    return tuple(sorted((*outside, *quotes), key=lambda each: each.start))


@dataclass(frozen=True)
class Clause:
    tokens: tuple[Token, ...]
    mark: str  # that ends it


def clauses_of(text: str, lang: str) -> Iterator[Clause]:
    tokens, start = unquoted(text), 0
    quoted = [each for each in tokens if each.text == '"']
    breaks = [(each.start(), each[0]) for each in _BREAK.finditer(text)]
    breaks += [(each.start, "") for at, each in enumerate(tokens) if at and phrase_at(tokens, at, lang, "reasons")]
    breaks += [
        (each.start, "")
        for at, each in enumerate(tokens)
        if at and tokens[at - 1].text.isdigit() and phrase_at(tokens, at, lang, "relatives")
    ]
    breaks += [(each.start, "") for at, each in enumerate(tokens) if at and _concludes(tokens, at, lang)]
    for end, mark in [*sorted(set(breaks)), (len(text), "")]:
        if not any(each.start <= end < each.end for each in quoted):
            own = tuple(each for each in tokens if start <= each.start < end)
            yield from [Clause(own, mark)] if own else []
            start = end + len(mark)


def _concludes(tokens: Sequence[Token], at: int, lang: str) -> bool:
    """ "He is away so close it"."""
    turns = phrase_at(tokens, at, lang, "limits") == 1 and phrase_at(tokens, at + 1, lang, "frames")
    start = (
        skipped(tokens, at + 1, lang, "polite", "frames")
        if turns or phrase_at(tokens, at, lang, "conclusions")
        else len(tokens)
    )
    verb = verb_of(tokens[start].text, lang) if start < len(tokens) else None
    return bool(verb and verb.orders and verb.kinds) and tokens[at - 1].is_word


def skipped(tokens: Sequence[Token], at: int, lang: str, *names: str) -> int:
    while step := max(phrase_at(tokens, at, lang, name) for name in names):
        at += step
    return at


def kinds_of(token: Token, lang: str) -> set[str]:
    return {each.kind for each in entries(lang).get((token.text,), ())}


def without_polite(tokens: Sequence[Token], lang: str) -> list[Token]:
    kept, at = [], 0
    while at < len(tokens):
        step = phrase_at(tokens, at, lang, "polite")
        kept += [] if step else [tokens[at]]
        at += step or 1
    return kept
