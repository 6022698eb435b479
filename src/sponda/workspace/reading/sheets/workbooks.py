"""The tables of an Excel workbook or an SQLite database. Neither file is written to."""

import sqlite3
import warnings
from collections.abc import Iterator
from contextlib import closing
from datetime import date, datetime, time
from pathlib import Path
from typing import Any

from sponda import ToolError
from sponda.workspace.messages import say
from sponda.workspace.reading.documents import refuse_swollen
from sponda.workspace.reading.sheets.cells import plain
from sponda.workspace.reading.sheets.grids import MAX_CELLS, Grid, grid

Links = dict[str, dict[str, tuple[str, str]]]
"""By table and column, the table and column that it refers to."""

_OWN_TABLES = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite_%' AND rootpage > 0"


def worksheets(path: str, file: Path) -> dict[str, Grid]:
    """The visible sheets that hold a table. A formula counts by the value that was saved with it."""
    import openpyxl  # type: ignore[import-untyped]

    refuse_swollen(path, file)
    grids, faults = {}, []
    try:
        with warnings.catch_warnings(action="ignore"), file.open("rb") as stream:
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
            for sheet in (each for each in book.worksheets if each.sheet_state == "visible"):
                sheet.reset_dimensions()  # Some programs save a wrong size, which would cut rows off.
                rows = ([*map(_cell, row)] for row in sheet.iter_rows(values_only=True))
                try:
                    grids[sheet.title] = grid(f"{path} ({sheet.title})", enumerate(rows, 1), ragged=True)
                except ToolError as error:
                    faults.append(error)
    except Exception:  # A damaged file can make the parser raise anything.
        raise ToolError(say("read_damaged", path=path)) from None
    if faults:
        raise faults[0]
    return {name: each for name, each in grids.items() if any(each.columns.values())}


def _cell(value: Any) -> Any:
    if isinstance(value, date) and not isinstance(value, datetime):
        return datetime.combine(value, time())
    return str(value) if isinstance(value, time) else value


def is_database(file: Path) -> bool:
    with file.open("rb") as stream:
        return stream.read(16) == b"SQLite format 3\0"


def database(path: str, file: Path) -> tuple[dict[str, Grid], Links]:
    # Merely opening a database in WAL mode leaves files beside it, unless it is declared not to change.
    in_use = any(file.with_name(file.name + each).exists() for each in ("-wal", "-journal"))
    try:
        with closing(sqlite3.connect(f"{file.as_uri()}?mode=ro&immutable={int(not in_use)}", uri=True)) as base:
            base.text_factory = lambda data: data.decode(errors="replace")
            base.execute("BEGIN")
            names = [name for (name,) in base.execute(_OWN_TABLES)]
            sizes = (_count(base, name) * len(_keys(base, name)) for name in names)
            if sum(sizes) > MAX_CELLS:
                raise ToolError(say("read_table_huge", path=path, limit=MAX_CELLS))
            grids = {name: _table(base, name) for name in names}
            return grids, {name: dict(_links(base, name, names)) for name in names}
    except sqlite3.Error as error:
        raise ToolError(say("file_unreadable", path=path, cause=error)) from None


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _count(base: sqlite3.Connection, name: str) -> int:
    return int(base.execute(f"SELECT COUNT(*) FROM {_quoted(name)}").fetchone()[0])


def _keys(base: sqlite3.Connection, name: str) -> dict[str, int]:
    """Each column, with its place in the primary key."""
    return dict(base.execute("SELECT name, pk FROM pragma_table_info(?)", (name,)))


def _table(base: sqlite3.Connection, name: str) -> Grid:
    cursor = base.execute(f"SELECT * FROM {_quoted(name)}")
    columns: dict[str, list[Any]] = {each[0]: [] for each in cursor.description}
    while rows := cursor.fetchmany(2000):
        for column, cells in zip(columns.values(), zip(*rows, strict=True), strict=True):
            column += (f"[{len(cell)} B]" if isinstance(cell, bytes) else cell for cell in cells)
    return Grid({name: plain(name, cells, point=True) for name, cells in columns.items()})


def _links(base: sqlite3.Connection, name: str, names: list[str]) -> Iterator[tuple[str, tuple[str, str]]]:
    """The foreign keys of one column."""
    query = 'SELECT "table", "from", "to" FROM pragma_foreign_key_list(?) GROUP BY id HAVING COUNT(*) = 1'
    for target, column, key in base.execute(query, (name,)).fetchall():
        for table in (each for each in names if each.lower() == target.lower()):
            keys = _keys(base, table)
            yield column, (table, key or max(keys, key=keys.__getitem__))
