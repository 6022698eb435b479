"""What a table or a log holds, in figures that code computed over all of it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from sponda import Passage
from sponda.tools.sheets import Sheet
from sponda.workspace.file_words import table
from sponda.workspace.messages import joined, say

_ROWS, _FAULTS, _FEW, _WIDTH, _SHEETS, _COLUMNS = 5, 5, 6, 200, 30, 60


def has_levels(sheet: Sheet) -> bool:
    return bool(sheet.meanings and sheet.prose)


def overview(files: dict[str, tuple[Sheet, ...]]) -> Passage:
    named = [
        (f"{path}: {sheet.name}" if sheets[1:] else path, sheet) for path, sheets in files.items() for sheet in sheets
    ]
    headings = [(_log if has_levels(sheet) else _table)(name, sheet) for name, sheet in named[:_SHEETS]]
    notes = [note for _, sheet in named for note in sheet.notes]
    notes += [say("read_first_only", shown=_SHEETS, total=len(named))] * (len(named) > _SHEETS)
    sheet, lines = named[0][1], []
    if len(named) == 1 and (lines := list(_faults(sheet) if has_levels(sheet) else _first_rows(sheet))):
        headings.append(say("read_log_faults" if has_levels(sheet) else "read_first_rows"))
    return Passage(joined(headings), "\n".join(lines), note=joined(notes) if notes else "")


def _table(name: str, sheet: Sheet) -> dict[str, str]:
    columns = [f"{column}{_extent(cells)}" for column, cells in list(sheet.columns.items())[:_COLUMNS]]
    listed = ", ".join([*columns, *["…"] * (len(sheet.columns) > _COLUMNS)])
    return say("read_table", path=name, rows=len(sheet), width=len(sheet.columns), columns=listed)


def _extent(cells: Sequence[Any]) -> str:
    known = [cell for cell in cells if cell is not None]
    kinds = set(map(type, known))
    if kinds and kinds <= {int, float}:
        return f" ({min(known)} – {max(known)})"
    different = sorted(set(known)) if kinds == {str} else []
    is_short = 0 < len(different) <= min(_FEW, len(known) - 1) and max(map(len, different)) < 30
    return f" ({' / '.join(different)})" if is_short else ""


def _line(sheet: Sheet, at: int, names: Sequence[str]) -> str:
    cells = (sheet.columns[name][at] for name in names)
    return " · ".join(str(cell) for cell in cells if cell is not None and not isinstance(cell, tuple))


def _first_rows(sheet: Sheet) -> Iterator[str]:
    return (_line(sheet, at, list(sheet.columns))[:_WIDTH] for at in range(min(_ROWS, len(sheet))))


def _log(name: str, sheet: Sheet) -> dict[str, str]:
    levels = Counter(filter(None, sheet.columns[next(iter(sheet.meanings))])).most_common()
    parts = [say("read_log", path=name, rows=len(sheet), levels=", ".join(f"{level} {n}" for level, n in levels))]
    if times := [each for each in sheet.columns.get("time", ()) if isinstance(each, datetime)]:
        parts.append(say("read_log_span", first=min(times), last=max(times)))
    return joined(parts, " ")


def _faults(sheet: Sheet) -> Iterator[str]:
    """The errors, or with none the warnings. Messages that differ only in their numbers are one."""
    level, spellings = next(iter(sheet.meanings)), table("level_spellings")
    order, messages = list(spellings), sheet.columns[sheet.prose]
    for mildest in ("ERROR", "WARNING"):
        grave = {word for name in order[order.index(mildest) :] for word in spellings[name].split()}
        if places := [at for at, each in enumerate(sheet.columns[level]) if str(each).upper() in grave]:
            kinds = Counter(re.sub(r"(?<![a-z\d])\d+", "#", str(messages[at]).partition("\n")[0]) for at in places)
            yield from (f"{count} × {message[:_WIDTH]}" for message, count in kinds.most_common(_FAULTS))
            names = [name for name in ("time", level, sheet.prose) if name in sheet.columns]
            first, *rest = _line(sheet, places[-1], names).split("\n")
            yield from (line[:_WIDTH] for line in (first, *rest[-_ROWS:]))
            return
