"""What "it", "those" and "there" stand for."""

import os
from collections.abc import Sequence
from dataclasses import fields
from pathlib import PurePosixPath

from sponda import Call
from sponda.workspace.paths import earlier_paths
from sponda.workspace.selecting.selection import Selection, select
from sponda.workspace.selecting.table import Table


def last_selection(earlier: Sequence[Call]) -> Selection | None:
    """That of the last call, if it listed or found files."""
    if not earlier or earlier[-1].name not in ("find_files", "list_files"):
        return None
    known = {each.name for each in fields(Selection)}
    return Selection(
        **{key: value for key, value in earlier[-1].arguments.items() if key in known and value is not None}
    )


def last_place(table: Table, earlier: Sequence[Call]) -> str:
    return next((path.rstrip("/") for path in reversed(earlier_paths(earlier)) if table.is_folder(path)), "")


def last_paths(table: Table, earlier: Sequence[Call]) -> list[str]:
    """The files that the last request found or acted on, where they are now."""
    paths = []
    for call in (each for each in earlier if each.name == earlier[-1].name):
        if call.name == "list_files":
            paths += [row.path for row in table.scan(call.arguments.get("path", "."), shallow=True).rows]
        elif selection := last_selection([call]):
            paths += [row.path for row in select(table, selection).rows]
        elif call.name != "search_files":  # Its path is where it looked, and not what it found.
            paths += _where_now(table, call)
    return [path for path in dict.fromkeys(paths) if os.path.lexists(table.folder.root / path)]


def _where_now(table: Table, call: Call) -> list[str]:
    sources = earlier_paths([Call(call.name, call.arguments | {"destination": None})])
    if not (place := call.arguments.get("destination")):
        return sources
    if place.startswith("*."):
        return [PurePosixPath(path).with_suffix(place[1:]).as_posix() for path in sources]
    inside = [PurePosixPath(place, PurePosixPath(path).name).as_posix() for path in sources]
    there = [path for path in inside if os.path.lexists(table.folder.root / path)]
    return there or ([] if place.endswith("/") else [place])
