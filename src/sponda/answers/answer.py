"""What a turn gives back: the text, the data behind it, and how it was reached."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from sponda.models.protocol import Usage
from sponda.results.artifact import Artifact
from sponda.tools.tool import Call

Path = Literal["chat", "ask", "direct", "planned", "decline", "loop"]


@dataclass(frozen=True)
class Event:
    """One decision. `stage` names what took it: `route`, `period`, a guard, `model`, `ground`."""

    stage: str
    text: str


@dataclass(frozen=True)
class Trace:
    intent: str
    path: Path
    calls: tuple[Call, ...] = ()
    usage: Usage = field(default_factory=Usage)
    seconds: float = 0
    model: str = ""
    events: tuple[Event, ...] = ()


@dataclass(frozen=True)
class Section:
    """One result's part of an answer, for front ends that draw tables and plots. `text` is its plain form."""

    text: str
    headline: str
    columns: tuple[str, ...] = ()
    rows: tuple[tuple[str, ...], ...] = ()
    series: tuple[tuple[datetime, float], ...] = ()
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Answer:
    """`text` is complete on its own, and holds the text of each section. `failed` says that a tool or the model did.

    `choices` are the replies that a question offers. Each can be sent as the next message.
    """

    text: str
    trace: Trace
    lang: str
    artifacts: tuple[Artifact, ...] = ()
    sections: tuple[Section, ...] = ()
    failed: bool = False
    choices: tuple[str, ...] = ()

    def __str__(self) -> str:
        return self.text
