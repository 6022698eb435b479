"""From a toolkit file to a toolkit."""

import logging
import re
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, timedelta
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from sponda.errors import SpondaError
from sponda.schema import Json
from sponda.tools.declarations import Declarations
from sponda.tools.file.credentials import refuse_credentials
from sponda.tools.file.places import blamed_on, check_known, entries, table, tables, texts, validated
from sponda.tools.file.text import beside, read_toml
from sponda.tools.loading.code import Code, Kit
from sponda.tools.loading.parameters import with_parameters
from sponda.tools.loading.sources import Source, Sources
from sponda.tools.plain import plain
from sponda.tools.settings import CatalogueSettings, FieldSettings, Settings, ToolSettings

VERSION = 1
_LOG = logging.getLogger("sponda")
_CODE = ("validators", "enrichers", "fillers", "previews")
_WORDS = ("terms", "readings")
_KEYS = ("version", "sources", "tools", "fields", "catalogues", "groups", "routing", "vision_model", *_WORDS, *_CODE)
_LENGTH = re.compile(r"(\d+(?:\.\d+)?) ?(s|min|h|d|w)", re.IGNORECASE)
_SECONDS = {"s": 1, "min": 60, "h": 3600, "d": 86_400, "w": 604_800}


class _Routing(Settings):
    examples: dict[str, list[str]] = {}  # noqa: RUF012 - pydantic copies a default
    mask: str | None = None
    weights: str | None = None


def load_file(
    path: Path,
    kit: Kit,
    *,
    base_url: str | None = None,
    now: datetime | None = None,
    notify: Callable[[str], None] = _LOG.warning,
    before_request: Callable[[], Awaitable[None]] | None = None,
) -> Kit:
    """Fills an empty `kit`. `notify` is told of what was skipped, such as an operation that cannot be a tool."""
    content = plain(read_toml(path))
    with blamed_on(str(path)):
        _check_version(content.get("version"))
        for key in content:
            check_known(key, "key", key, _KEYS)
        refuse_credentials(content)
        if not (declared := [Source(*each) for each in tables("sources", content.get("sources", {}))]):
            raise SpondaError('sources: there is none. Add a table such as [sources.api] with openapi = "URL".')
        sources = Sources(path.parent, notify, base_url, now, before_request)
        sources.fill(kit, declared)
        for name, place, keys in tables("tools", content.get("tools", {})):
            _declare_tool(kit, name, place, keys)
        for name, place, keys in tables("fields", content.get("fields", {})):
            validated(FieldSettings, place, keys)
            kit.field(name, **keys)
        for name, place, keys in _parents_first(content.get("catalogues", {})):
            _declare_catalogue(kit, name, place, keys, path.parent)
        _declare_routing(kit, content, sources.code, path.parent)
        _declare_words(kit, content)
        _declare_code(kit, content, sources.code)
        if not isinstance(model := content.get("vision_model", ""), str):
            raise SpondaError('vision_model: write a text in quotes, such as "ollama:gemma3:4b".')
        if model:
            kit.vision_model = local if (local := beside(path.parent, model)).exists() else model
    return kit


def _check_version(version: Any) -> None:
    if type(version) is not int or version < 1:
        raise SpondaError(f"version: start the file with the line: version = {VERSION}")
    if version > VERSION:
        raise SpondaError(f"version: the file is version {version}; this Sponda reads {VERSION}. Upgrade Sponda.")


def _declare_tool(kit: Declarations, name: str, place: str, keys: Json) -> None:
    check_known(place, "tool", name, kit.tools)
    tool = kit.tools[name]
    if "parameters" in keys:
        tool = with_parameters(tool, f"{place}.parameters", keys.pop("parameters"))
    if not isinstance(description := keys.pop("description", tool.description), str):
        raise SpondaError(f"{place}.description: write a text in quotes.")
    keys = _with_lengths(place, keys)
    for key in ("links", "takes"):
        _check_links(kit, f"{place}.{key}", keys.get(key, {}))
    settings = validated(ToolSettings, place, keys, also=("description", "parameters"))
    for parameter, suppliers in settings.suppliers.items():
        for supplier in suppliers:
            check_known(f"{place}.suppliers.{parameter}: {supplier}", "tool", supplier, kit.tools)
    if settings.replaces:
        check_known(f"{place}.replaces", "tool", settings.replaces, kit.tools)
    with _renamed(name, place):
        kit.tools[name] = replace(tool, description=description).configured(**keys)


def _check_links(kit: Declarations, place: str, links: Any) -> None:
    for field, target in table(place, links).items():
        tool, _, key = target.partition(".") if isinstance(target, str) else ("", "", "")
        if not (tool and key):
            raise SpondaError(f'{place}.{field}: name a tool and its field, such as "list_customers.id".')
        check_known(f"{place}.{field}: {tool}", "tool", tool, kit.tools)


def _parents_first(content: Any) -> list[tuple[str, str, Json]]:
    found = {name: (name, place, keys) for name, place, keys in tables("catalogues", content)}
    order = TopologicalSorter({name: [str(keys.get("parent", ""))] for name, _, keys in found.values()})
    try:
        return [found[name] for name in order.static_order() if name in found]
    except CycleError as error:
        raise SpondaError(f"catalogues.{error.args[1][0]}: it is its own ancestor. Remove a parent key.") from None


def _declare_catalogue(kit: Declarations, name: str, place: str, keys: Json, folder: Path) -> None:
    source = keys.pop("source", None)
    keys = _with_lengths(place, keys)
    validated(CatalogueSettings, place, keys, also=("source",))
    if not isinstance(source, str | list):
        raise SpondaError(f"{place}.source: give a tool's name, a CSV file, or a list of codes or records.")
    if isinstance(source, str) and source not in kit.tools and "." in source:
        if not (source := beside(folder, source).absolute()).exists():
            raise SpondaError(f"{place}.source: no such file: {source}. A path starts at the toolkit file's folder.")
    elif isinstance(source, str):
        check_known(f"{place}.source", "tool", source, kit.tools)
        if kit.tools[source].settings.writes and not kit.tools[source].presumed:
            raise SpondaError(f"{place}.source: {source} writes. If it only reads, give it writes = false.")
    with _renamed(f"catalogue {name}", place):
        kit.catalogue(name, source, **keys)


def _declare_routing(kit: Declarations, content: Json, code: Code, folder: Path) -> None:
    for name, tools in table("groups", content.get("groups", {})).items():
        with _renamed(f"group {name}", f"groups.{name}"):
            kit.group(name, texts(f"groups.{name}", tools))
    grouped = {name for tools in kit.groups.values() for name in tools}
    for name in (name for name in kit.tools if grouped and name not in grouped):
        raise SpondaError(f"groups: {name} is in no group. Add it to one.")
    routing = validated(_Routing, "routing", table("routing", content.get("routing", {})))
    for label, examples in routing.examples.items():
        kit.routing.examples[label] = [*kit.routing.examples.get(label, ()), *examples]
    if routing.mask:
        with blamed_on("routing.mask"):
            kit.routing.mask = code.function(routing.mask)
    if routing.weights:
        kit.routing.weights = beside(folder, routing.weights).absolute()


def _declare_words(kit: Declarations, content: Json) -> None:
    for phrase, place, meaning in entries("terms", content.get("terms", {}), '"overdue" = "due date before today"'):
        with _renamed(f"term {phrase!r}", place):
            kit.term(phrase, meaning)
    chosen = entries("readings", content.get("readings", {}), '"Mean amount?" = "invoices: mean net amount"')
    kit.readings |= {question: reading for question, _, reading in chosen}


def _declare_code(kit: Declarations, content: Json, code: Code) -> None:
    parameters = dict.fromkeys(name for tool in kit.tools.values() for name in tool.properties)
    for section, register in zip(_CODE, (kit.validator, kit.enricher, kit.filler, kit.preview), strict=True):
        what, known = ("parameter", parameters) if section == "validators" else ("tool", kit.tools)
        for name, specs in table(section, content.get(section, {})).items():
            check_known(place := f"{section}.{name}", what, name, known)
            if section in ("fillers", "previews") and not isinstance(specs, str):
                raise SpondaError(f'{place}: name one function, as "module:name".')
            for spec in texts(place, specs):
                with blamed_on(place):
                    register(name)(code.function(spec))


def _with_lengths(place: str, keys: Json) -> Json:
    changed: Json = {key: _length(f"{place}.{key}", keys[key]) for key in ("window", "max_age") if key in keys}
    if isinstance(keys.get("over"), list):
        changed["over"] = [_length(f"{place}.over", each) for each in keys["over"]]
    return keys | changed


def _length(place: str, value: Any) -> timedelta:
    """A bare number is refused: `window = 7` would be seven seconds."""
    try:
        if found := _LENGTH.fullmatch(str(value).strip()):
            return timedelta(seconds=float(found[1]) * _SECONDS[found[2].lower()])
        if str(value).upper().startswith("P"):
            return TypeAdapter(timedelta).validate_python(value.upper())
    except (ValueError, OverflowError):
        pass
    raise SpondaError(f'{place}: write a length, such as "30min", "12h", "7d", "2w" or "P7D".')


@contextmanager
def _renamed(called: str, place: str) -> Iterator[None]:
    """`Toolkit` starts an error with what a thing is called in Python. The reader of a file wants its key."""
    try:
        yield
    except SpondaError as error:
        cause = str(error).removeprefix(f"{called}: ").replace("period=(start, end)", 'period = ["start", "end"]')
        raise SpondaError(f"{place}: {cause}") from None
