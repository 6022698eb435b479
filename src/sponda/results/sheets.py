"""A sheet as typed tables. Each different cell is read once, and a row is only a place in the columns."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from sponda.query.table import Table
from sponda.results.artifact import Digest, Row
from sponda.results.clean import typed_columns
from sponda.results.tables import tables_of
from sponda.tools.moments import on_clock
from sponda.tools.settings import ToolSettings
from sponda.tools.sheets import Sheet
from sponda.tools.tool import Tool
from sponda.tools.toolkit import Toolkit


class _Place(Mapping[str, Any]):
    __slots__ = ("_at", "_columns")

    def __init__(self, columns: Mapping[str, Sequence[Any]], at: int) -> None:
        self._columns, self._at = columns, at

    def __getitem__(self, name: str) -> Any:
        return self._columns[name][self._at]

    def get(self, name: str, default: Any = None) -> Any:
        try:
            return self._columns[name][self._at]
        except KeyError:
            return default

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)


def toolkit_of(sheets: Sequence[Sheet], reader: Tool) -> Toolkit:
    """A listing for each sheet, so that all that is known of a toolkit's tables holds for these."""
    toolkit = Toolkit()
    for sheet in sheets:
        settings = ToolSettings(
            writes=False,
            noun=dict(sheet.noun),
            aliases=sheet.aliases,
            links=dict(sheet.links),
            returns=tuple(sheet.columns),
            budget=reader.settings.budget,
        )
        toolkit.tools[sheet.name] = Tool(sheet.name, "", {}, reader.run, settings)
        for name, synonyms in sheet.synonyms.items():
            toolkit.field(name, synonyms=synonyms)
    return toolkit


def with_rows(sheet: Sheet, digest: Digest) -> tuple[Digest, list[Table]]:
    """`digest` with the sheet's rows, and their tables. Both are made once for as long as the sheet is kept."""
    if not sheet.made:
        columns = _typed(sheet, digest)
        sheet.made["rows"] = tuple(_Place(columns, at) for at in range(len(sheet)))
    rows: tuple[Row, ...] = sheet.made["rows"]
    digest = replace(digest, artifact=replace(digest.artifact, data=rows, rows=rows), rows=rows)
    if "tables" not in sheet.made:
        table, *lists = tables_of(digest)
        meant = {name: replace(table.columns[name], meanings=said) for name, said in sheet.meanings.items()}
        sheet.made["tables"] = [replace(table, columns={**table.columns, **meant}), *lists]
    return digest, sheet.made["tables"]


def _typed(sheet: Sheet, digest: Digest) -> dict[str, Sequence[Any]]:
    now = digest.question.now
    texts = {
        name: list(dict.fromkeys(each for each in cells if isinstance(each, str)))
        for name, cells in sheet.columns.items()
        if name != sheet.prose
    }
    values = typed_columns(texts, digest)
    typed: dict[str, Sequence[Any]] = {}
    for name, cells in sheet.columns.items():
        read = dict(zip(texts.get(name, ()), values.get(name, ()), strict=True))
        typed[name] = [
            read.get(each, each)
            if isinstance(each, str)
            else on_clock(each, now)
            if isinstance(each, datetime) and each.tzinfo is not now.tzinfo
            else each
            for each in cells
        ]
    return typed
