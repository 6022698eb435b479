"""Reading one catalogue from its source."""

import asyncio
import os
from collections.abc import Mapping, Sequence
from typing import Any

from sponda.catalogues.csv_file import read_csv
from sponda.errors import SpondaError
from sponda.results.rows import VALUE, tabulate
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
        rows = await _from_tool(toolkit.tools[source], parent)
    elif isinstance(source, str | os.PathLike):
        columns = [settings.code, settings.name, *settings.aliases, *([parent.name] if parent else [])]
        rows = [(row, None) for row in read_csv(source, list(dict.fromkeys(columns)))]
    else:
        rows = [(item if isinstance(item, Mapping) else {VALUE: item}, None) for item in source]
    entries = (_entry(name, settings, row, above or _parent_in(row, parent)) for row, above in rows)
    return Catalogue(name, settings, {entry.code: entry for entry in entries if entry.code})


async def _from_tool(tool: Tool, parent: Catalogue | None) -> _Rows:
    """A tool that takes the parent's code is called once for each parent."""
    gate = asyncio.Semaphore(_AT_ONCE)

    async def rows(arguments: dict[str, Any], above: Entry | None) -> _Rows:
        async with gate, asyncio.timeout(tool.settings.timeout):
            data = await tool.run(arguments)
        if isinstance(data, Partial):
            raise SpondaError(f"{tool.name} has more pages than were read, so it is no catalogue. Raise most_pages")
        if not isinstance(data, Mapping | list):
            raise SpondaError(f"{tool.name} returned no list to make a catalogue of")
        return [(row, above) for row in tabulate(data, tool.settings.rows)[1]]

    taking = [name for name in tool.properties if parent and name in parent.settings.parameters]
    if not parent or not taking:
        return await rows({}, None)
    parts = await asyncio.gather(*(rows({taking[0]: code}, entry) for code, entry in parent.entries.items()))
    return [row for part in parts for row in part]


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
    return Entry(catalogue, code, str(row.get(settings.name) or code).strip(), parent, aliases)
