"""A set of tools, and what is known about their words, identifiers and results."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

from sponda.errors import SpondaError
from sponda.lang.voice import Text
from sponda.lang.words import content_words, spaced, stems, word_class
from sponda.tools.settings import CatalogueSettings, FieldSettings, no_such, updated
from sponda.tools.tool import Call, Tool, tool

Source = str | PathLike[str] | Sequence[str | Mapping[str, Any]]
T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])

Filler = Callable[[str, Sequence[Call]], Sequence[Call]]

_PLAIN_FIELD = FieldSettings()


@dataclass
class Routing:
    """What a toolkit with groups adds to its tools' examples.

    `examples` holds messages labelled `chat`, `proceed` ("ok, do it") or `again` ("now the other one").
    `mask` rewrites a message before it is classified. `weights` were trained ahead, and hold until the examples change.

    `names` gives the user's own things that a message names. For one that is about them, and so is not the model's to
    answer, `reading` gives the tools to try and the request for their fillers. `looks` says whether a call to a tool
    that can write changes nothing, so that a question may lead to it. `claims` gets a message, the tools from likeliest
    down, and whether it is an order. It names a tool that overrules them, as those things explain every word, or "".
    `computes` gets a question for a figure, the tool that the router chose ("" for none), and whether it was fairly
    sure. It names a tool that should try first, as the figure may be the user's own, or "".
    """

    examples: dict[str, list[str]] = field(default_factory=dict)
    mask: Callable[[str], str] = str
    weights: Path | None = None
    vectors: Path | None = field(default=None, compare=False)  # of any toolkit's examples; they only save time
    names: Callable[[str], Sequence[str]] = lambda text: ()
    reading: Callable[[str], tuple[Sequence[str], str] | None] = lambda text: None
    looks: Callable[[Call], bool] = lambda call: False
    claims: Callable[[str, Sequence[str], bool], str] = lambda text, ranking, orders: ""
    computes: Callable[[str, str, bool], str] = lambda text, tool, sure: ""


class Declarations:
    """All of a `Toolkit` but `load`, so that the loader can fill one without importing it."""

    def __init__(self, tools: Iterable[Any] = ()) -> None:
        self.tools: dict[str, Tool] = {}
        self.fields: dict[str, FieldSettings] = {}
        self.catalogues: dict[str, tuple[Source, CatalogueSettings]] = {}
        self.validators: dict[str, list[Callable[[Any], Any]]] = {}
        self.enrichers: dict[str, list[Callable[..., Any]]] = {}
        self.groups: dict[str, tuple[str, ...]] = {}
        self.routing = Routing()
        self.fillers: dict[str, Filler] = {}
        self.previews: dict[str, Callable[..., Text]] = {}
        self.terms: dict[str, str] = {}
        self.readings: dict[str, str] = {}
        self.vision_model: Any = None  # for an `Agent` that is given none
        for function in tools:
            self.add(function)

    def add(self, function: T, /, **settings: Any) -> T:
        """Add a function, a LangChain tool or a `Tool`. Works as a decorator too."""
        made = tool(function, **settings)
        if made.name in self.tools:
            raise SpondaError(f"Two tools are named {made.name}. Rename one.")
        if made.origin:
            for other in {each.origin for each in self.tools.values() if each.origin}:
                made.origin.meet(other)
        self.tools[made.name] = made
        return function

    def configure(self, name: str, /, **settings: Any) -> None:
        """Change a tool's settings: its window, date format, synonyms, code tables and so on."""
        self.tools[name] = self._tool("configure", name).configured(**settings)

    def field(self, name: str, /, **settings: Any) -> None:
        """Describe a field of any result: its label, unit, aliases and synonyms."""
        self.fields[name] = updated(self.about(name), f"field {name}", settings)

    def catalogue(self, name: str, /, source: Source, **settings: Any) -> None:
        """Declare the complete listing of one kind of thing: a list, a CSV file, or the name of a tool."""
        place = f"catalogue {name}"
        declared = updated(CatalogueSettings(parameters=(name,)), place, settings)
        known = dict.fromkeys(parameter for each in self.tools.values() for parameter in each.properties)
        for parameter in (parameter for parameter in settings.get("parameters", ()) if parameter not in known):
            raise no_such(place, "parameter", parameter, known)
        if declared.parent is not None and declared.parent not in self.catalogues:
            raise no_such(place, "parent catalogue", declared.parent, self.catalogues)
        if isinstance(source, str) and "." not in source and self._tool(place, source).settings.writes:
            if not self.tools[source].presumed:
                fix = "If it only reads, give it writes=False"
                raise SpondaError(f"{place}: {source} writes, so it cannot be a catalogue's source. {fix}.")
            self.configure(source, writes=False)
        self.catalogues[name] = (source, declared)

    def term(self, phrase: str, meaning: str) -> None:
        """Give a word of your trade its meaning, in words that Sponda knows: `"due before now and state open"`."""
        if not (content_words(phrase) and meaning.strip()):
            raise SpondaError(f"term {phrase!r}: give a phrase and its meaning, both in words.")
        self.terms[phrase] = meaning

    def validator(self, parameter: str) -> Callable[[F], F]:
        """Register `check(value)`, which returns the value to use (None keeps it) or raises `ValueError`."""
        return _registrar(self.validators.setdefault(parameter, []))

    def enricher(self, tool: Any) -> Callable[[F], F]:
        """Register a function that returns `{label: value}` facts about a tool's result.

        It takes any of `data`, `arguments`, `question`, `now` and `catalogues`, by name or in that order.
        """
        return _registrar(self.enrichers.setdefault(self._name("enricher", tool), []))

    def group(self, name: str, /, tools: Iterable[Any]) -> None:
        """Put tools under one intent. A toolkit with groups is routed by intent, and each of its tools needs one."""
        self.groups[name] = (*self.groups.get(name, ()), *(self._name(f"group {name}", each) for each in tools))

    def filler(self, tool: Any) -> Callable[[F], F]:
        """Register `fill(request, earlier)`, which returns the calls that a request to this tool needs.

        `earlier` holds the calls of the request before. The model writes any required argument that is left out.
        Calls to other tools only give it something to read first. Raise `Unsure` to ask the user.
        """
        return _setter(self.fillers, self._name("filler", tool))

    def preview(self, tool: Any) -> Callable[[F], F]:
        """Register a function that takes a write's arguments and says what it would do, or raises `ToolError`."""
        return _setter(self.previews, self._name("preview", tool))

    @property
    def is_bare(self) -> bool:
        """Whether nothing is declared of the tools beyond their schemas."""
        declared = (each.settings.examples or each.settings.shapes for each in self.tools.values())
        return not (self.catalogues or self.groups or any(declared))

    def about(self, field: str) -> FieldSettings:
        return self.fields.get(field, _PLAIN_FIELD)

    def group_of(self, tool: str) -> str:
        for name, tools in self.groups.items():
            if tool in tools:
                return name
        raise SpondaError(f"{tool} is in no group. Add it to one with `toolkit.group(name, [{tool}])`.")

    @property
    def has_examples(self) -> bool:
        return any(each.settings.examples for each in self.tools.values())

    def lineage(self, name: str) -> list[str]:
        """A tool after the listings that it `takes` its arguments from, outermost first."""
        names = [name]
        while parent := self._tool(f"{name}: takes", names[0]).parent:
            if parent in names:
                raise SpondaError(f"{name}: takes leads back to {parent}. A listing cannot be under itself.")
            names.insert(0, parent)
        for place in self.tools[name].settings.takes.values():
            if place.partition(".")[0] not in names[:-1]:
                raise SpondaError(
                    f"{name}: takes {place}, but {names[-2]} is not listed under that. Put the parent last."
                )
        return names

    def catalogue_of(self, parameter: str) -> str | None:
        """The catalogue whose codes this parameter takes."""
        return next((name for name, (_, each) in self.catalogues.items() if parameter in each.parameters), None)

    def suppliers(self, tool: Tool, parameter: str) -> list[str]:
        """The tools that look up an identifier: those declared, or else the reads named after it.

        `find_customer` supplies `customer_id`.
        """
        if parameter not in tool.required or parameter in (*tool.period, *tool.enums) or self.catalogue_of(parameter):
            return []
        if parameter in tool.settings.suppliers:
            return [self._tool(tool.name, name).name for name in tool.settings.suppliers[parameter]]
        words = content_words(spaced(parameter))
        subjects = [word for word in words if word not in word_class("identifiers")]
        if len(subjects) == len(words):
            return []
        reads = (each for each in self.tools.values() if not each.settings.writes and parameter not in each.required)
        named = ((each.name, content_words(spaced(each.name))) for each in reads)
        return [name for name, parts in named if any(stems(word) & stems(part) for word in subjects for part in parts)]

    def _name(self, place: str, tool: Any) -> str:
        return self._tool(place, tool if isinstance(tool, str) else getattr(tool, "name", None) or tool.__name__).name

    def _tool(self, place: str, name: str) -> Tool:
        if name not in self.tools:
            raise no_such(place, "tool", name, self.tools)
        return self.tools[name]


def _setter(functions: dict[str, Any], name: str) -> Callable[[F], F]:
    def register(function: F) -> F:
        functions[name] = function
        return function

    return register


def _registrar(functions: list[Any]) -> Callable[[F], F]:
    def register(function: F) -> F:
        functions.append(function)
        return function

    return register
