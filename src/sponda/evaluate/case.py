"""A case: what is said, and what is expected of the last answer."""

from datetime import datetime
from typing import Annotated, Any

from pydantic import Field, FiniteFloat, StrictInt, StringConstraints

from sponda.tools.settings import Settings
from sponda.turn.prepare import MOST_CHARACTERS

CHAT = "chat"
MOST_TURNS = 50

Phrase = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MOST_CHARACTERS)]


class ExpectedCall(Settings):
    """Arguments that are not named may have any value."""

    operation: Phrase
    args: dict[str, Any] = Field(default_factory=dict)


class Expect(Settings):
    """Each entry of `words` lists alternatives, of which one must occur."""

    intent: Phrase | None = None
    calls: tuple[ExpectedCall, ...] = ()
    numbers: tuple[StrictInt | FiniteFloat, ...] = ()
    words: tuple[Annotated[tuple[Phrase, ...], Field(min_length=1)], ...] = ()
    asks: bool = False
    declines: bool = False
    no_calls: bool = False


class Case(Settings):
    id: str = ""
    lang: str = ""
    kind: str = ""
    now: datetime | None = None
    turns: Annotated[tuple[Phrase, ...], Field(min_length=1, max_length=MOST_TURNS)]
    expect: Expect
