"""A set of tools, and what is known about their words, identifiers and results."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from os import PathLike
from typing import Any, TypeVar

from sponda.errors import SpondaError
from sponda.lang.words import content_words, spaced, stems, word_class
from sponda.tools.settings import CatalogueSettings, FieldSettings, no_such, updated
from sponda.tools.tool import Tool, tool

Source = str | PathLike[str] | Sequence[str | Mapping[str, Any]]
F = TypeVar("F", bound=Callable[..., Any])

_PLAIN_FIELD = FieldSettings()


class Toolkit:
    """Declare everything before giving the toolkit to an `Agent`."""

    def __init__(self, tools: Iterable[Any] = ()) -> None:
        self.tools: dict[str, Tool] = {}
        self.fields: dict[str, FieldSettings] = {}
        self.catalogues: dict[str, tuple[Source, CatalogueSettings]] = {}
        self.validators: dict[str, list[Callable[[Any], Any]]] = {}
        self.enrichers: dict[str, list[Callable[..., Any]]] = {}
        for function in tools:
            self.add(function)

    def add(self, function: F, /, **settings: Any) -> F:
        """Add a function, a LangChain tool or a `Tool`. Works as a decorator too."""
        made = tool(function, **settings)
        if made.name in self.tools:
            raise SpondaError(f"Two tools are named {made.name}. Rename one.")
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
            raise SpondaError(f"{place}: {source} writes, so it cannot be a catalogue's source.")
        self.catalogues[name] = (source, declared)

    def validator(self, parameter: str) -> Callable[[F], F]:
        """Register `check(value)`, which returns the value to use (None keeps it) or raises `ValueError`."""
        return _registrar(self.validators.setdefault(parameter, []))

    def enricher(self, tool: Any) -> Callable[[F], F]:
        """Register a function that returns `{label: value}` facts about a tool's result.

        It takes any of `data`, `arguments`, `question`, `now` and `catalogues`, by name or in that order.
        """
        name = tool if isinstance(tool, str) else getattr(tool, "name", None) or tool.__name__
        return _registrar(self.enrichers.setdefault(self._tool("enricher", name).name, []))

    def about(self, field: str) -> FieldSettings:
        return self.fields.get(field, _PLAIN_FIELD)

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

    def _tool(self, place: str, name: str) -> Tool:
        if name not in self.tools:
            raise no_such(place, "tool", name, self.tools)
        return self.tools[name]


def _registrar(functions: list[Any]) -> Callable[[F], F]:
    def register(function: F) -> F:
        functions.append(function)
        return function

    return register
