"""A call as the model wrote it, before it is checked against a tool."""

from dataclasses import dataclass
from typing import Any, Literal, get_args

Level = Literal["native", "text", "syntax", "values"]

CUT_OFF = "The call was cut off. Send it again, complete."
UNREADABLE = "The call cannot be read. Send its name, and its arguments as one JSON object of plain values."


class Unmendable(Exception):
    """Carries the message for the model."""


@dataclass(frozen=True)
class Attempt:
    """`untyped` says that the format writes every value as text; `fault`, why the call could not be read."""

    name: str = ""
    arguments: Any = None
    level: Level = "text"
    positional: tuple[Any, ...] = ()
    untyped: bool = False
    fault: str = ""


def highest(*levels: Level) -> Level:
    return max(levels, key=get_args(Level).index)
