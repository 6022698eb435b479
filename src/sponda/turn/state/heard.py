"""What was asked. Only `prepare`, and a front end just after it, have a say in it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from sponda.language.mentions import Naming
from sponda.language.mood import Mood
from sponda.results.artifact import Question
from sponda.tools.catalogue import Catalogues
from sponda.turn.state.trace import OnProgress


@dataclass(frozen=True)
class Wishes:
    """What the user set beside the message: a `group` to force, those `closed`, and a text `attached` as data.

    With no groups, `among` names the tools of which the message must want one.
    """

    among: Sequence[str] = field(default=(), kw_only=True)
    group: str | None = None
    closed: Collection[str] = ()
    attached: str = ""
    on_progress: OnProgress | None = None


@dataclass(frozen=True)
class Order:
    """An order, with the `replies` to our questions about it by their label, and the names that were `picked`."""

    text: str
    mood: Mood
    replies: Mapping[str, str] = field(default_factory=dict)
    picked: tuple[Naming, ...] = ()
    lang: str = ""  # of its text, where a reply may be in another


@dataclass(frozen=True)
class Heard:
    """`said` is the message after those that it completes. `catalogues` are those that its names were sought in."""

    question: Question
    said: str
    catalogues: Catalogues
    kind: str = ""  # of talk, for a message that opens no tool
    order: Order | None = None  # what the message orders, in a toolkit that can write
    chosen: str = ""  # the reading of the question that the user picked
    standing: str = ""  # a client's own instructions, which may give values too

    @property
    def text(self) -> str:
        return self.question.text

    @property
    def unselective(self) -> Question:
        """The question for a table that is wanted whole."""
        return replace(self.question, filters=(), entities=(), spared=(), period=None)
