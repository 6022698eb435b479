"""The pieces that the code planner joins, and the means to rewrite a row of them by pattern."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, TypeVar

from sponda.language.reading import Reading
from sponda.query.query import Field, Operator, Query, Test
from sponda.query.table import Column, Place, Schema

T = TypeVar("T")
_MOST_RUNS = 8


class Unfit(Exception):
    """This way of reading the words makes no query."""


@dataclass(frozen=True)
class Piece:
    """A span, or several joined. `lead` holds the tags of the fillers before it, and `via` the links that it means."""

    kind: str
    table: str = ""
    column: str = ""
    value: Any = None
    lead: frozenset[str] = frozenset()
    via: frozenset[Place] = frozenset()
    tags: frozenset[str] = frozenset()
    at: tuple[int, int] = (0, 0)
    guessed: bool = False

    def becomes(self, kind: str, **changes: Any) -> "Piece":
        return replace(self, kind=kind, **changes)

    def after(self, other: "Piece") -> "Piece":
        """This piece, where it takes in the one before it."""
        return replace(self, lead=other.lead, via=self.via or other.via)


Pieces = list[Piece]


@dataclass
class Attempt:
    """One try at one way of reading. Where the words leave a choice, `picks` says which option to take."""

    reading: Reading
    before: Query | None = None
    alone: bool = False  # the question is about one call's rows
    picks: Sequence[int] = ()
    cost: float = 0
    options: list[int] = field(default_factory=list)
    tags: frozenset[str] = frozenset()  # of all the fillers
    roles: list[frozenset[Place]] = field(default_factory=list)  # the links that the question names
    guesses: set[Place] = field(default_factory=set)  # the columns that were taken with no word for them
    units: set[str] = field(default_factory=set)  # that the figures are asked for in
    opening: frozenset[str] = frozenset()  # the tags of the first filler
    ending: frozenset[str] = frozenset()  # the tags of the fillers after the last piece

    @property
    def schema(self) -> Schema:
        return self.reading.schema

    def column(self, piece: Piece) -> Column:
        return self.schema.column(piece.table, piece.column)

    def could_be_of(self, piece: Piece, table: str) -> bool:
        """Whether the words of a column of another table also name one of this."""
        own = self.reading.starting.get(piece.at[0], ())
        return piece.table != table and any(
            each.kind == "col" and each.table == table and each.end == piece.at[1] and each.cost < 0.9 for each in own
        )

    def choose(self, options: Sequence[T], cost: Callable[[T], float] = lambda _: 0) -> T:
        if not options:
            raise Unfit
        place = len(self.options)
        self.options += [len(options)] * (len(options) > 1)
        chosen = sorted(options, key=cost)[self.picks[place] if len(options) > 1 and place < len(self.picks) else 0]
        self.cost += cost(chosen)
        return chosen


def every_choice(attempt: Attempt, compose: Callable[[Attempt], T]) -> Iterator[tuple[Attempt, T]]:
    """What `compose` gives, and by which attempt, for each combination of the choices that it meets."""
    waiting: list[tuple[int, ...]] = [()]
    for _ in range(_MOST_RUNS):
        if not waiting:
            return
        picks = waiting.pop(0)
        own = Attempt(attempt.reading, attempt.before, attempt.alone, picks)
        try:
            made = compose(own)
        except Unfit:
            pass
        else:
            yield own, made
        for place in range(len(picks), len(own.options)):
            waiting += [(*picks, *[0] * (place - len(picks)), other) for other in range(1, own.options[place])]


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(r"(?<![^ ])" + re.sub(r"([a-z]+) ?", r"(?:\1#)", pattern).replace(" ", "").replace("#", " "))


def rewrite(pieces: Pieces, pattern: str, rule: Callable[..., Sequence[Piece] | None]) -> Pieces:
    """Replace each run whose kinds fit a regular expression. `rule` gets each group's pieces, and may decline."""
    at, kinds = 0, "".join(f"{each.kind} " for each in pieces)
    while found := _compiled(pattern).search(kinds, at):
        spans = [found.span(group) for group in range(len(found.groups()) + 1)]
        (start, end), *groups = [(kinds.count(" ", 0, max(a, 0)), kinds.count(" ", 0, max(b, 0))) for a, b in spans]
        made = rule(*(pieces[a:b] for a, b in groups))
        if made is not None:
            pieces = [*pieces[:start], *made, *pieces[end:]]
            kinds = "".join(f"{each.kind} " for each in pieces)
        at = found.start() + 1
    return pieces


def tested(piece: Piece, operator: Operator, value: Any) -> Piece:
    return piece.becomes("test", value=Test(Field(piece.table, piece.column), operator, value))


def of_kind(pieces: Sequence[Piece], *kinds: str) -> Pieces:
    return [each for each in pieces if each.kind in kinds]


def unfit(*_: object) -> Any:
    """`raise Unfit`, where an expression or a rule is wanted."""
    raise Unfit
