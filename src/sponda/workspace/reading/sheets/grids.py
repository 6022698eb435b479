"""The table in a grid of cells, under whatever title, and without its empty rows, totals and footnotes."""

import csv
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from sponda import ToolError
from sponda.catalogues.totals import is_total
from sponda.results.two_ways import number
from sponda.tools.delimited import FIGURE, SAMPLE_LINES, Cells, declared, header_at, places, separator_of
from sponda.workspace.messages import say
from sponda.workspace.reading.documents import each_line
from sponda.workspace.reading.sheets.cells import plain

MAX_CELLS = 25_000_000
MAX_COLUMNS = 1000
MAX_LINES = 10_000_000

_CHUNK, _LAST = 2000, 5  # rows
_UNIT = re.compile(r"\D{1,8}")


@dataclass(frozen=True)
class Grid:
    """`left_out` are the rows that sum up the others, or only remark on them."""

    columns: dict[str, list[Any]]
    left_out: Sequence[str] = ()


def delimited(path: str, text: str) -> Grid:
    if text.count("\n") > MAX_LINES:
        raise ToolError(say("read_table_long", path=path, limit=MAX_LINES))
    separator, skipped = separator_of(text), bool(declared(text))
    quoting = csv.QUOTE_NONE if separator == "\t" and _has_bare_quotes(text) else csv.QUOTE_MINIMAL
    lines = islice(each_line(text), skipped, None)
    # Without `strict`, an unclosed quote silently swallows the rest of the file.
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True, quoting=quoting)  # type: ignore[arg-type]
    try:
        return grid(path, ((reader.line_num + skipped, row) for row in reader), point=separator == ",")
    except csv.Error:
        raise ToolError(say("read_csv_invalid", path=path, line=reader.line_num + skipped)) from None


def _has_bare_quotes(text: str) -> bool:
    """Many programs that write tabs quote nothing, so a cell may start with a quotation."""
    try:
        list(csv.reader(islice(each_line(text), SAMPLE_LINES), delimiter="\t", skipinitialspace=True, strict=True))
    except csv.Error as error:
        return "end of data" not in str(error)
    return False


def grid(path: str, rows: Iterable[tuple[int, Cells]], *, point: bool = True, ragged: bool = False) -> Grid:
    """`rows` come with their numbers. Unless they are `ragged`, one of another width would shift its cells."""
    filled = ((line, row) for line, row in rows if _count(row))
    if not (sample := list(islice(filled, SAMPLE_LINES))):
        return Grid({})
    at = header_at([row for _, row in sample])
    line, header = sample[at]
    width = max(place + 1 for _, row in sample[at : None if ragged else at + 1] for place in places(row))
    if any(FIGURE.fullmatch(_text(cell)) for cell in header):
        raise ToolError(say("read_table_header", path=path, line=line))
    if width > MAX_COLUMNS:
        raise ToolError(say("read_table_wide", path=path, limit=MAX_COLUMNS))
    below = sample[at + 1 :]
    below = below[len(below) > 2 and _is_units(below[0][1], [row for _, row in below[1:]]) :]
    left_out: list[str] = []
    records = _records(path, chain(below, filled), header, width, left_out, ragged=ragged)
    columns: list[list[Any]] = [[] for _ in range(width)]
    pools: list[dict[Any, Any]] = [{} for _ in range(width)]  # Equal cells share one object.
    while chunk := list(islice(records, _CHUNK)):
        for column, pool, cells in zip(columns, pools, zip(*chunk, strict=False), strict=False):
            column += map(pool.setdefault, cells, cells)
        if len(columns[0]) * width > MAX_CELLS:
            raise ToolError(say("read_table_huge", path=path, limit=MAX_CELLS))
    pools.clear()
    left_out += _cut_last(columns)
    named: dict[str, list[Any]] = {}
    for place, cell in enumerate([*header, *[""] * width][:width]):
        name, column = _text(cell), columns.pop(0)
        if name or _count(column):
            named[name if name and name not in named else f"{name} #{place + 1}".strip()] = plain(
                name, column, point=point
            )
    return Grid(named, left_out)


def _text(cell: Any) -> str:
    return "" if cell is None else " ".join(str(cell).split())


def _count(cells: Cells) -> int:
    return len(cells) - cells.count("") - cells.count(None)


def _is_units(first: Cells, below: list[Cells]) -> bool:
    """A second header: blank but for short words above columns of figures."""
    return all(
        _UNIT.fullmatch(_text(first[at])) and all(_text(row[at]).lstrip("-")[:1].isdigit() for row in below if row[at:])
        for at in places(first)
    )


def _records(
    path: str, rows: Iterable[tuple[int, Cells]], header: Cells, width: int, left_out: list[str], *, ragged: bool
) -> Iterator[Cells]:
    for line, row in rows:
        count = _count(row)
        if row == header or (count <= width and not any(map(_text, row))):
            continue
        if (count < width and _sums_up(row)) or (count == 1 and width > 2 and (len(row) < width or _is_remark(row))):
            left_out.append(" ".join(filter(None, map(_text, row))))
        elif len(row) == width:
            yield row
        elif ragged or (len(row) > width and not _count(row[width:])):
            yield [*row, *[None] * width][:width]
        else:
            raise ToolError(say("read_table_ragged", path=path, line=line, cells=len(row), width=width))


def _sums_up(row: Cells) -> bool:
    return is_total(re.sub(r"\b(?:EUR|USD|GBP|CHF)\b", "", _text(cell)) for cell in row)


def _is_remark(row: Cells) -> bool:
    return len(_text(row[places(row)[0]]).split()) > 2 or _text(row[0]).startswith("#")


def _cut_last(columns: list[list[Any]]) -> Iterator[str]:
    """A total at the end may fill every cell, or have no label. Counted as a record, it would double every sum."""
    for _ in range(_LAST):
        last = [column[-1] for column in columns if len(column) > 2]
        if not last or not (_sums_up(last) or _is_bare_sum(columns)):
            return
        yield " ".join(filter(None, (_text(column.pop()) for column in columns)))


def _is_bare_sum(columns: list[list[Any]]) -> bool:
    if not any(_count(column) == len(column) - 1 and not _text(column[-1]) for column in columns):
        return False
    for column, mark in ((column, mark) for column in columns for mark in ".,"):
        figure = number(_text(column[-1]), mark)
        if figure and math.isclose(figure, sum(number(_text(cell), mark) or 0 for cell in column[:-1])):
            return True
    return False
