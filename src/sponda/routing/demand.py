"""What a message asks of one tool."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from sponda.lang.words import Word
from sponda.language.mentions import Naming
from sponda.language.utterance import Utterance
from sponda.period import Period
from sponda.results.artifact import Filter
from sponda.tools.tool import Tool


@dataclass(frozen=True)
class Demand:
    """`message` says what is wanted; the rest may come from earlier turns. `odds` are those of every tool."""

    message: Utterance
    tool: Tool
    odds: Mapping[str, float]
    kinds: Mapping[str, float]
    mentions: tuple[Naming, ...] = ()
    periods: tuple[Period, ...] = ()
    unread: str = ""
    filters: tuple[Filter, ...] = ()
    spent: frozenset[Word] = field(default_factory=frozenset)
    earlier: tuple["Demand", ...] = ()  # those to the same tool that this one follows on from
    refines: bool = False  # asks something else of the data that the turn before fetched
    narrows: bool = False  # picks from the last answer's rows, so that its period holds whatever the tool takes
    lost: tuple[Filter, ...] = ()  # the values that selected those rows, and that this tool cannot select by
