"""Read a catalogue or a whole table from a CSV file, as a spreadsheet or a person saves it."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from os import PathLike
from pathlib import Path

from sponda.catalogues.totals import is_total
from sponda.errors import SpondaError
from sponda.tools.delimited import FIGURE, SAMPLE_LINES, SEPARATORS, declared, header_at, separator_of
from sponda.tools.file.text import read_text

MAX_MEGABYTES = 50
MAX_HEADER_LINE = 50

_ROUNDED = re.compile(r"\d[.,]\d+E\+\d\d")  # how a spreadsheet saves a long number
_Rows = dict[int, dict[str, str]]  # by line


@dataclass(frozen=True)
class _Header:
    line: int
    separator: str
    names: list[str]


def read_csv(path: str | PathLike[str], columns: Sequence[str]) -> list[dict[str, str]]:
    """The rows of a file of at most `MAX_MEGABYTES`, each with just `columns`, spelled as given. The first is the code.

    Cells stay text, on one line with single spaces. The header is the first line that names all the columns.
    """
    lines = io.StringIO(read_text(Path(path), MAX_MEGABYTES)).readlines()
    header = _header(path, lines, columns)
    places = {column: header.names.index(_folded(column)) for column in columns}
    rows = _rows(path, lines, header, places)
    if not rows:
        raise SpondaError(f"{path}: the header on line {header.line} has no rows under it. Add a row for each entry.")
    _refuse_total(path, lines, header)
    _refuse_unsound_codes(path, rows, columns[0])
    return list(rows.values())


def read_table(path: str, text: str) -> list[dict[str, str]]:
    """The rows of `text` with every column. The header is the first line as wide as most; `path` is for messages."""
    lines = io.StringIO(text, newline=None).readlines()
    header = _table_header(lines, separator_of(text), bool(declared(text)))
    if any(map(FIGURE.fullmatch, header.names)):
        raise SpondaError(f"{path}: line {header.line} has figures, not column names. Put a header above the rows.")
    places: dict[str, int] = {}
    for place, name in enumerate(header.names):
        places[name if name and name not in places else f"{name} #{place + 1}".strip()] = place
    header = _Header(header.line, header.separator, list(map(_folded, header.names)))
    return list(_rows(path, lines, header, places).values())


def _table_header(lines: list[str], separator: str, skipped: int) -> _Header:
    reader = csv.reader(islice(lines, skipped, SAMPLE_LINES), delimiter=separator, skipinitialspace=True)
    try:
        sample = [(reader.line_num + skipped, cells) for record in reader if any(cells := _cells(record))]
    except csv.Error:
        sample = []
    line, names = sample[header_at([cells for _, cells in sample])] if sample else (skipped, [])
    return _Header(line, separator, _unpadded(names))


def _rows(path: str | PathLike[str], lines: list[str], header: _Header, places: dict[str, int]) -> _Rows:
    rows: _Rows = {}
    for line, cells in _records(path, lines, header):
        if any(cells[len(header.names) :]) or len(cells) <= max(places.values(), default=0):
            raise SpondaError(
                f"{path}: line {line} has {len(cells)} cell(s) where the header has {len(header.names)}. "
                f"Give it one cell a column, with quotes around any that contains {header.separator!r}, or remove it."
            )
        row = {column: cells[place] for column, place in places.items()}
        repeats_header = all(_folded(cell) == header.names[places[column]] for column, cell in row.items())
        if any(row.values()) and not repeats_header:
            rows[line] = row
    _refuse_footer(path, rows)
    return rows


def _refuse_footer(path: str | PathLike[str], rows: _Rows) -> None:
    """A lone cell under rows that are all complete is more often a total or a note than an entry."""
    incomplete = [line for line, row in rows.items() if not all(row.values())]
    if len(rows) > 2 and incomplete == [last := max(rows)]:
        filled = [cell for cell in rows[last].values() if cell]
        if len(filled) == 1:
            raise SpondaError(
                f"{path}: line {last} has only {filled[0]!r}. Remove it if it is a total or a note, or complete it."
            )


def _refuse_total(path: str | PathLike[str], lines: list[str], header: _Header) -> None:
    for line, cells in list(_records(path, lines, header))[1:][-1:]:
        if is_total(cells):
            raise SpondaError(f"{path}: line {line} looks like a total. Remove it or, if it is an entry, move it up.")


def _refuse_unsound_codes(path: str | PathLike[str], rows: _Rows, column: str) -> None:
    """A row that is repeated whole does no harm."""
    firsts: dict[str, int] = {}
    for line, row in rows.items():
        if _ROUNDED.fullmatch(code := row[column]):
            raise SpondaError(f"{path}: line {line}: the code {code} has lost digits. Format its column as text.")
        if code and rows[first := firsts.setdefault(code, line)] != row:
            raise SpondaError(
                f"{path}: lines {first} and {line} both have the code {code}. Give each its own, or remove one."
            )


def _header(path: str | PathLike[str], lines: list[str], columns: Sequence[str]) -> _Header:
    wanted = {_folded(column) for column in columns}
    stated = declared(lines[0]) if lines else ""
    candidates = [
        _Header(number, separator, _names(line, separator))
        for number, line in enumerate(lines[:MAX_HEADER_LINE], start=1)
        for separator in stated or SEPARATORS
        if not (stated and number == 1)
    ]
    best = max(candidates, key=lambda each: len(wanted.intersection(each.names)), default=None)
    if best is None or not any(each.names for each in candidates):
        raise SpondaError(f"{path}: the file is empty. It needs a header with {', '.join(columns)}, then the rows.")
    if missing := [column for column in columns if _folded(column) not in best.names]:
        if len(missing) == len(columns):
            best = max(candidates, key=lambda each: len(each.names))
        raise SpondaError(
            f"{path}: no column named {' or '.join(missing)}; line {best.line} has: {', '.join(best.names)[:200]}. "
            f"Put a header with {', '.join(columns)} in the first {MAX_HEADER_LINE} lines."
        )
    for column in (column for column in columns if best.names.count(_folded(column)) > 1):
        raise SpondaError(f"{path}: line {best.line} has two columns named {column}. Rename or remove one.")
    return best


def _names(line: str, separator: str) -> list[str]:
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return []
    return _unpadded([_folded(cell) for cell in cells])


def _unpadded(names: list[str]) -> list[str]:
    while names and not names[-1]:
        names.pop()
    return names


def _records(path: str | PathLike[str], lines: list[str], header: _Header) -> Iterator[tuple[int, list[str]]]:
    # Without `strict`, an unclosed quote silently swallows the rest of the file.
    reader = csv.reader(lines[header.line :], delimiter=header.separator, skipinitialspace=True, strict=True)
    line = header.line + 1
    try:
        for record in reader:
            if any(cells := _cells(record)):
                yield line, cells
            line = header.line + reader.line_num + 1
    except csv.Error as error:
        raise SpondaError(
            f"{path}: line {line} is not valid CSV ({error}). Close each quoted cell, and double the quotes inside it."
        ) from None


def _cells(record: list[str]) -> list[str]:
    return [" ".join(cell.split()) for cell in record]


def _folded(name: str) -> str:
    return " ".join(name.replace("_", " ").casefold().split())
