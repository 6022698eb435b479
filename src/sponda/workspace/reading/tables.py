"""The records in a CSV, TSV, JSON or JSON Lines file."""

import json
import math
import re
from pathlib import PurePosixPath
from typing import Any

from sponda import SpondaError, ToolError
from sponda.catalogues.csv_file import read_table
from sponda.lang.words import split
from sponda.workspace.file_words import words
from sponda.workspace.messages import say
from sponda.workspace.reading.documents import lines_of

MAX_CELLS = 1_000_000
MAX_DEPTH = 30

_DECORATION = re.compile(r"^[€$£] ?| ?[€$£]$")
_SPELLINGS = {
    ".": re.compile(r"-?(?:\d+|[1-9]\d{0,2}(?:[, ]\d{3})+)(?:\.\d+)?"),
    ",": re.compile(r"-?(?:\d+|[1-9]\d{0,2}(?:[. ]\d{3})+)(?:,\d+)?"),
}

Rows = list[dict[str, Any]]


def records(path: str, text: str) -> Rows:
    """No rows if the file is not a table, and so is best read as text."""
    match PurePosixPath(path).suffix.lower():
        case ".csv" | ".tsv":
            rows = _csv(path, text)
        case ".jsonl" | ".ndjson":
            rows = _listed([_json(path, line, at) for at, line in enumerate(lines_of(text)) if line.strip()])
        case ".json":
            try:
                rows = _listed(_json(path, text, 0))
            except ToolError:  # Settings often have comments, and the question may be why the file is not valid.
                if text.lstrip().startswith("["):
                    raise
                return []
        case _:
            return []
    if sum(map(len, rows)) > MAX_CELLS:
        raise ToolError(say("read_table_huge", path=path, limit=MAX_CELLS))
    if _is_deeper(rows, MAX_DEPTH):
        raise ToolError(say("read_json_deep", path=path, limit=MAX_DEPTH))
    return rows


def _csv(path: str, text: str) -> Rows:
    # Parsing millions of cells only to refuse them takes gigabytes. The margin is for marks inside cells.
    if sum(map(text.count, ",;\t|\n")) > 3 * MAX_CELLS:
        raise ToolError(say("read_table_huge", path=path, limit=MAX_CELLS))
    try:
        rows = read_table(path, text)
    except SpondaError as error:
        raise ToolError(str(error)) from None
    if len(rows) > 2 and _is_units(rows[0], rows[1:]):
        del rows[0]
    for name in rows[0] if rows else ():
        for row, cell in zip(rows, _plain_figures([row[name] for row in rows]), strict=True):
            row[name] = cell
    if len(rows) > 2 and _is_total(rows[-1], rows[:-1]):
        raise ToolError(say("read_table_total", path=path, row=" ".join(filter(None, rows[-1].values()))[:80]))
    return rows


def _is_units(first: dict[str, str], below: Rows) -> bool:
    """A second header: blank but for short words above columns of figures."""
    return all(
        len(cell) <= 8 and not any(map(str.isdigit, cell)) and all(row[name][:1].isdigit() for row in below)
        for name, cell in first.items()
        if cell
    )


def _plain_figures(cells: list[str]) -> list[str]:
    """A column without its currency sign and thousands marks, if it has one currency and reads only one way."""
    if len({mark.strip() for cell in cells for mark in _DECORATION.findall(cell)}) > 1:
        return cells
    bare = [_DECORATION.sub("", cell) for cell in cells]
    readings = {
        tuple(re.sub(rf"[^\d{point}-]", "", cell).replace(",", ".") for cell in bare)
        for point, spelling in _SPELLINGS.items()
        if all(map(spelling.fullmatch, filter(None, bare)))
    }
    # With no decimals, groups of digits may be an address or a telephone number.
    is_amount = bare != cells or any(re.search(r"[.,]\d\d?$", cell) for cell in cells)
    return list(*readings) if len(readings) == 1 and is_amount else cells


def _is_total(last: dict[str, str], above: Rows) -> bool:
    """Counted as one more record, it would double every sum."""
    label = {word.text for word in split(next(filter(None, last.values())))}
    if label and label <= words("totals"):
        return True
    unlabelled = any(not cell and all(row[name] for row in above) for name, cell in last.items())
    return unlabelled and any(
        (figure := _figure(cell)) and math.isclose(figure, sum(_figure(row[name]) for row in above))
        for name, cell in last.items()
    )


def _figure(cell: str) -> float:
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return 0


def _json(path: str, text: str, lines_above: int) -> Any:
    try:
        return json.loads(text)
    except RecursionError:
        raise ToolError(say("read_json_deep", path=path, limit=MAX_DEPTH)) from None
    except ValueError as error:
        raise ToolError(say("read_json_invalid", path=path, line=lines_above + getattr(error, "lineno", 1))) from None


def _listed(data: Any) -> Rows:
    """A list of objects, bare or as the only list of an object that is nearly all that list."""
    if isinstance(data, dict):
        lists = [value for value in data.values() if isinstance(value, list)]
        data = lists[0] if len(lists) == 1 and len(str(lists[0])) > 0.6 * len(str(data)) else None
    return data if isinstance(data, list) and all(isinstance(each, dict) for each in data) else []


def _is_deeper(data: Any, depth: int) -> bool:
    level = [data]
    for _ in range(depth):
        children = (child for each in level for child in (each.values() if isinstance(each, dict) else each))
        level = [child for child in children if isinstance(child, dict | list)]
    return bool(level)
