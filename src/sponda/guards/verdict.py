"""What a guard is given, and what it may answer. It answers None to let a call pass."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from datetime import datetime

from sponda.lang.voice import Voice
from sponda.period import Period
from sponda.tools.catalogue import Catalogues
from sponda.tools.tool import Call, Tool
from sponda.tools.toolkit import Toolkit


@dataclass(frozen=True)
class Heal:
    """Go on with `call` instead. `note` is for the trace, `notice` for the user."""

    call: Call
    note: str
    notice: str = ""


@dataclass(frozen=True)
class Block:
    """Do not run the call. `reason` tells the model what would be valid."""

    reason: str


@dataclass(frozen=True)
class Ask:
    """End the turn with a question to the user."""

    question: str


@dataclass(frozen=True)
class Context:
    """`said` is the user's own text, `seen` that of this turn's results, and `made` the calls that gave them."""

    tool: Tool
    toolkit: Toolkit
    catalogues: Catalogues
    voice: Voice
    now: datetime
    opened: Collection[str] = ()
    period: Period | None = None
    unread: str = ""
    said: str = ""
    seen: str = ""
    made: Sequence[Call] = ()
    settled: Collection[str] = ()  # the arguments that code resolved


Verdict = Heal | Block | Ask | None
Guard = Callable[[Call, Context], Verdict]
