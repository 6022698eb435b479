"""`find_files`: the files that fit a selection, or a figure about them."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from sponda import Call, Passage, ToolError, Toolkit
from sponda.lang import fold
from sponda.workspace.editing.document import lines_of
from sponda.workspace.folder import Folder
from sponda.workspace.messages import joined, say, say_around
from sponda.workspace.paths import is_slip
from sponda.workspace.reading.documents import glanced_at
from sponda.workspace.selecting.asking import calls_for
from sponda.workspace.selecting.request import Clauses
from sponda.workspace.selecting.selection import Figure, Found, Kind, Order, Selection, select
from sponda.workspace.selecting.table import Table
from sponda.workspace.selecting.telling import caveats, headed, listed, read_back, told

MAX_BYTES_COUNTED = 200_000_000


def add(kit: Toolkit, folder: Folder) -> None:
    def find_files(
        name: str = "",
        path: str = ".",
        suffixes: list[str] | None = None,
        kind: Kind | None = None,
        shallow: bool = False,
        min_bytes: int | None = None,
        max_bytes: int | None = None,
        newer: str = "",
        older: str = "",
        empty: bool | None = None,
        hidden: bool = False,
        ignored: bool = False,
        among: list[str] | None = None,
        without: list[str] | None = None,
        order: Order | None = None,
        top: int = 0,
        figure: Figure | None = None,
    ) -> Passage:
        """Find, rank or count files by name, suffix, size and age.

        Args:
            name: A glob, or words in the name.
            shallow: Leave subfolders out.
            newer: Changed at or after this ISO time.
            older: Changed before this ISO time.
            hidden: Only those whose name starts with a dot.
            ignored: Only those that git ignores.
            among: Only these paths.
            without: Paths or globs to leave out.
            top: How many, in that order.
            figure: In place of the names: their count, size or lines, a count by type or folder, or details.
        """
        chosen = Selection(
            name, path, suffixes or (), kind, shallow, min_bytes, max_bytes, newer, older, empty, hidden, ignored,
            among or (), without or (), order, top, figure,
        )  # fmt: skip
        return _answer(Table(folder), chosen)

    kit.add(find_files, budget=800, timeout=60, label=say("read_label_find"))
    kit.filler(find_files)(filler(kit, folder, "find_files"))


def filler(kit: Toolkit, folder: Folder, tool: str) -> Callable[[str, Sequence[Call]], list[Call]]:
    def fill(request: str, earlier: Sequence[Call]) -> list[Call]:
        return calls_for(Clauses.read(Table(folder), request), earlier, tool, kit.fillers["search_files"])

    return fill


def _answer(table: Table, chosen: Selection) -> Passage:
    chosen = replace(chosen, path=table.directory(chosen.path))
    found = select(table, chosen, dependencies=chosen.figure == "size" and not (chosen.name or chosen.suffixes))
    if not found.rows and found.scan.skipped and chosen.name and not chosen.figure:
        wider = select(table, chosen, dependencies=True)
        found = wider if wider.rows else found
    if not found.rows and chosen.name and not chosen.figure:
        others = select(table, replace(chosen, name="", kind="all")).rows
        if near := [row.shown for row in others if _is_near(chosen.name, row.name)]:
            return listed(say_around("select_near", "what", read_back(chosen)), near, *caveats(table, chosen, found))
    return _lines(table, chosen, found) if chosen.figure == "lines" else told(table, chosen, found)


def _lines(table: Table, chosen: Selection, found: Found) -> Passage:
    counted, total, blank, room = [], 0, 0, MAX_BYTES_COUNTED
    for row in (row for row in found.rows if not row.is_folder):
        with suppress(ToolError):
            if row.size <= room:
                room, lines = room - row.size, lines_of(glanced_at(table.folder, row.path))
                total, blank = total + len(lines), blank + sum(not line.strip() for line in lines)
                counted.append(row)
    files = headed(chosen, replace(found, rows=counted))
    unread = [say("select_lines_unread", count=len(found.rows) - len(counted))] * (len(found.rows) > len(counted))
    notes = [*unread, *caveats(table, chosen, found)]
    return listed(joined([files, say("select_lines", lines=total, blank=blank)], " "), [], *notes)


def _is_near(name: str, own: str) -> bool:
    wanted, parts = fold(name), re.findall(r"[^\W_]+", fold(own))
    stems = re.findall(r"[^\W_]{3,}", wanted.rpartition(".")[0] or wanted)
    return "*" not in name and any(word in parts or any(is_slip(word, part) for part in parts) for word in stems)
