"""A result at its two levels: the artifact that holds all of it, and the content that the model reads."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from types import MappingProxyType
from typing import Any, Literal

from sponda.lang.voice import Voice
from sponda.lang.words import Word
from sponda.models.encoder import Encoder
from sponda.period import Period
from sponda.query.query import Query
from sponda.query.table import Schema
from sponda.tools.catalogue import Catalogues, Entry
from sponda.tools.passage import Passage
from sponda.tools.tool import Call, Tool
from sponda.tools.toolkit import Toolkit

Row = Mapping[str, Any]
Shape = Literal["records", "on_off", "measurements", "text"]
SCALARS = (str, int, float, type(None))  # quicker to test for than `Mapping`, and most values are one


@dataclass(frozen=True)
class Fact:
    """One computed figure. `name` says which (`mean`, `starts`), or is an enricher's label."""

    name: str
    value: Any
    field: str = ""
    unit: str = ""
    at: datetime | None = None
    detail: Any = None
    enriched: bool = False


@dataclass(frozen=True)
class Artifact:
    """The whole of one result, read-only. `data` is what the tool returned; `rows` are its records, cleaned."""

    call: Call
    data: Any
    fetched: datetime
    header: Row = field(default_factory=dict)
    rows: tuple[Row, ...] = ()
    shape: Shape = "records"
    facts: tuple[Fact, ...] = ()
    partial: bool = False  # the source holds more rows than these
    total: int | None = None  # how many, where it says


@dataclass(frozen=True)
class Filter:
    """A value that the question asks for, or rules out, in a parameter or field."""

    field: str
    value: str
    negated: bool = False


@dataclass(frozen=True)
class Question:
    """What the result steps know of the request. `words` leaves out those that named entities and periods."""

    text: str
    voice: Voice
    now: datetime
    kinds: Mapping[str, float] = field(default_factory=dict)
    words: tuple[Word, ...] = ()
    spent: frozenset[Word] = frozenset()
    filters: tuple[Filter, ...] = ()
    entities: tuple[tuple[Entry, ...], ...] = ()
    period: Period | None = None
    source: str = ""  # the text in which `words` stand, if another: an earlier message, or a masked one
    spared: tuple[tuple[Entry, ...], ...] = ()  # the entities that it rules out
    sides: bool = False  # it is put to several calls
    earlier: tuple["Question", ...] = ()  # those put to the same tool, which this one may follow on from
    planned: "Planned | None" = None  # the query, where it was settled before the `focus` step


@dataclass(frozen=True)
class Planned:
    """A query that passed the check, and the tables that it runs on. `alive` turns false when time is up."""

    query: Query
    schema: Schema
    alive: Callable[[], bool] = lambda: True
    alone: bool = False  # the query holds all that was asked, and no call selected its rows


@dataclass(frozen=True)
class Digest:
    """A result on its way through the steps. Each step takes one and returns one."""

    artifact: Artifact
    question: Question
    tool: Tool
    toolkit: Toolkit
    catalogues: Catalogues
    encoder: Encoder
    facts: tuple[Fact, ...] = ()
    rows: tuple[Row, ...] = ()
    names: Mapping[str, Mapping[Any, str]] = field(default_factory=dict)
    about: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    exact: bool = True
    passage: Passage | None = None
    query: Query | None = None
    columns: tuple[str, ...] = ()  # the fields to show, where the query chose them
    read_back: str = ""  # for the trace: the whole query in words
    explained: tuple[str, ...] = ()  # for the trace: what each of the question's words was taken for
    unexplained: tuple[str, ...] | None = None  # with no query: the words that had no meaning
    untrimmed: tuple[Row, ...] = ()  # all the rows in their order, of which `trim` kept the first

    def shown(self, name: str, value: Any) -> str:
        """A field's value as the user reads it."""
        meaning = self.names.get(name, {}).get(str(value))
        return meaning or self.question.voice.value(value)


def frozen(data: Any) -> Any:
    if isinstance(data, SCALARS):
        return data
    if isinstance(data, Mapping):
        return MappingProxyType({key: frozen(value) for key, value in data.items()})
    return tuple(map(frozen, data)) if isinstance(data, list | tuple) else data


def thawed(data: Any) -> Any:
    """A copy made of plain dicts and lists."""
    if isinstance(data, Mapping):
        return {key: thawed(value) for key, value in data.items()}
    return list(map(thawed, data)) if isinstance(data, list | tuple) else data
