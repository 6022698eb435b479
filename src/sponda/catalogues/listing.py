"""Reading one catalogue from its source."""

import asyncio
import os
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from sponda.catalogues.csv_file import read_csv
from sponda.errors import SpondaError
from sponda.results.reshape import VALUE
from sponda.results.rows import fields_of, nested, tabulate
from sponda.tools.catalogue import Catalogue, Catalogues, Entry
from sponda.tools.partial import Partial
from sponda.tools.settings import CatalogueSettings, no_such
from sponda.tools.tool import Tool
from sponda.tools.toolkit import Toolkit

_AT_ONCE = 8
_Rows = Sequence[tuple[Mapping[str, Any], Entry | None]]


async def load_catalogue(toolkit: Toolkit, name: str, loaded: Catalogues) -> Catalogue:
    """`loaded` holds the catalogue's parent, if it has one."""
    source, settings = toolkit.catalogues[name]
    parent = loaded[settings.parent] if settings.parent else None
    rows: _Rows
    if isinstance(source, str) and source in toolkit.tools:
        rows = await _from_tool(toolkit.tools[source], settings, parent)
    elif isinstance(source, str | os.PathLike):
        columns = [
            settings.code,
            settings.name,
            *settings.aliases,
            *([settings.parent_field or parent.name] if parent else []),
        ]
        rows = [(row, None) for row in read_csv(source, list(dict.fromkeys(columns)))]
    else:
        rows = [(item if isinstance(item, Mapping) else {VALUE: item}, None) for item in source]
    if parent and settings.parent_field:
        rows = _placed(name, rows, settings.parent_field, parent)
    entries = (_entry(name, settings, row, above or _parent_in(row, parent)) for row, above in rows)
    return Catalogue(name, settings, {entry.code: entry for entry in entries if entry.code})


async def _from_tool(tool: Tool, settings: CatalogueSettings, parent: Catalogue | None) -> _Rows:
    """A tool that takes the parent's code is called once for each parent, and for each choice that it requires."""
    gate = asyncio.Semaphore(_AT_ONCE)

    async def rows(arguments: dict[str, Any], above: Entry | None) -> _Rows:
        async with gate, asyncio.timeout(tool.settings.timeout):
            data = await tool.run(arguments)
        if isinstance(data, Partial):
            raise SpondaError(f"{tool.name} has more pages than were read, so it is no catalogue. Raise most_pages")
        if not isinstance(data, Mapping | list):
            raise SpondaError(f"{tool.name} returned no list to make a catalogue of")
        if not settings.rows:
            return [(row, above) for row in tabulate(data, tool.settings.rows)[1]]
        found = nested(data, settings.rows)
        if not found and not above and not _mentions(data, settings.rows.rpartition(".")[2]):
            raise SpondaError(f"{tool.name} returned no list at {settings.rows}. Check the catalogue's rows")
        return [(row, above or _holder(outer, parent)) for row, outer in found]

    taking = [name for name in tool.properties if parent and name in parent.settings.parameters]
    calls: list[tuple[dict[str, Any], Entry | None]] = [({}, None)]
    if parent and taking and (taking[0] in tool.required or not settings.parent_field):
        several = tool.properties[taking[0]].get("type") == "array"
        taken = (entry for code, entry in parent.entries.items() if tool.accepts(taking[0], code))
        calls = [({taking[0]: [entry.code] if several else entry.code}, entry) for entry in taken]
    for name in (name for name in tool.required if name in tool.enums and name not in taking):
        calls = [(arguments | {name: value}, above) for arguments, above in calls for value in tool.enums[name]]
    parts = await asyncio.gather(*(rows(arguments, above) for arguments, above in calls))
    return [row for part in parts for row in part]


def _mentions(data: Any, name: str) -> bool:
    """Whether a result has such a field at any depth, or has no rows that could have it."""
    if isinstance(data, Mapping):
        return name in data or any(_mentions(value, name) for value in data.values())
    return isinstance(data, list) and (not data or any(_mentions(item, name) for item in data))


def _holder(outer: Mapping[str, Any], parent: Catalogue | None) -> Entry | None:
    return parent.entries.get(str(outer.get(parent.settings.code)).strip()) if parent else None


def _placed(catalogue: str, rows: _Rows, field: str, parent: Catalogue) -> _Rows:
    """Each row under the parent whose code, or else whose name, is in `field`. A name that two share places none."""
    if rows and field not in (known := fields_of([row for row, _ in rows])):
        raise no_such(f"catalogue {catalogue}", "field", field, known)
    uses = Counter(entry.name.casefold() for entry in parent.entries.values())
    named = {name: entry for entry in parent.entries.values() if uses[name := entry.name.casefold()] == 1}
    texts = ((row, str(row.get(field)).strip(), above) for row, above in rows)
    return [(row, parent.entries.get(text) or named.get(text.casefold()) or above) for row, text, above in texts]


def _parent_in(row: Mapping[str, Any], parent: Catalogue | None) -> Entry | None:
    if not parent:
        return None
    codes = (str(row[name]) for name in (parent.name, *parent.settings.parameters) if name in row)
    return parent.entries.get(next(codes, ""))


def _entry(catalogue: str, settings: CatalogueSettings, row: Mapping[str, Any], parent: Entry | None) -> Entry:
    if row.keys() == {VALUE}:
        row = {settings.code: row[VALUE]}
    if settings.code not in row:
        raise no_such(f"catalogue {catalogue}", "field", settings.code, row)
    code = "" if row[settings.code] is None else str(row[settings.code]).strip()
    aliases = tuple(str(row[name]) for name in settings.aliases if row.get(name))
    name = row.get(settings.name) or " ".join(str(row[part]).strip() for part in settings.name.split() if row.get(part))
    return Entry(catalogue, code, str(name or code).strip(), parent, aliases)
