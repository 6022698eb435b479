"""What a message asks of one tool, and the values that it selects."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from sponda.lang.words import Word
from sponda.models.encoder import Encoder
from sponda.period import Period
from sponda.results.artifact import Filter
from sponda.terms import Hit, by_meaning, by_spelling
from sponda.tools.tool import Tool
from sponda.understand.mentions import Mention
from sponda.understand.message import Message


@dataclass(frozen=True)
class Request:
    """`message` says what is wanted; the rest may come from earlier turns. `odds` are those of every tool."""

    message: Message
    tool: Tool
    odds: Mapping[str, float]
    kinds: Mapping[str, float]
    mentions: tuple[Mention, ...] = ()
    periods: tuple[Period, ...] = ()
    unread: str = ""
    filters: tuple[Filter, ...] = ()
    spent: frozenset[Word] = field(default_factory=frozenset)
    refines: bool = False  # asks something else of the data that the turn before fetched


def selections(tool: Tool, words: Sequence[Word], encoder: Encoder) -> Iterator[tuple[Filter, Hit]]:
    """The enum values, and the declared values of result fields, that `words` name."""
    for name in tool.selectors:
        terms = tool.terms(name)
        hits = by_spelling(words, terms, loosely=name not in tool.settings.synonyms)
        if not hits and name in tool.enums and name not in tool.settings.synonyms:
            hits = by_meaning(words, terms, encoder)
        default = str(tool.properties.get(name, {}).get("default"))
        for hit in [hit for hit in hits if hit.key != default] or hits:
            yield Filter(name, hit.key, hit.negated), hit
