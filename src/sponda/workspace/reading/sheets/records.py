"""The records in a JSON or JSON Lines file, by column."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from sponda import ToolError
from sponda.results.artifact import frozen
from sponda.workspace.messages import say
from sponda.workspace.reading.documents import each_line
from sponda.workspace.reading.sheets.cells import plain
from sponda.workspace.reading.sheets.grids import MAX_CELLS, MAX_COLUMNS

MAX_DEPTH = 30

_MOSTLY = 0.6  # of an object's values, for its lists of records to be what it holds
Columns = dict[str, list[Any]]


def json_lines(path: str, text: str) -> Columns:
    values = (_parsed(path, line.rstrip(), at) for at, line in enumerate(each_line(text)) if line.strip())
    return _columns(path, (each if isinstance(each, dict) else {"value": each} for each in values))


def json_lists(path: str, text: str) -> dict[str, Columns]:
    """Each list of records by its key; the file's own has none. Nothing if it rather holds settings."""
    try:
        data = _parsed(path, text, 0)
    except ToolError:
        if text.lstrip().startswith("["):
            raise
        # Settings often have comments, and the question may be why the file is not valid.
        first = next(each_line(text.lstrip()), "").strip()
        return {"": json_lines(path, text)} if first.startswith("{") and first.endswith("}") else {}
    lists = dict(_lists("", data, 2))
    held = sum(len(record) for records in lists.values() for record in records)
    if held < _MOSTLY * (held + _others(data, 2)):
        return {}
    return {name: _columns(path, records) for name, records in lists.items()}


def _is_records(data: Any) -> bool:
    return isinstance(data, list) and bool(data) and all(isinstance(each, dict) for each in data)


def _lists(name: str, data: Any, depth: int) -> Iterator[tuple[str, list[dict[str, Any]]]]:
    if _is_records(data):
        yield name, data
    elif isinstance(data, dict) and depth:
        yield from (each for key, value in data.items() for each in _lists(key, value, depth - 1))


def _others(data: Any, depth: int) -> int:
    if isinstance(data, dict) and depth:
        return sum(_others(value, depth - 1) for value in data.values())
    return 0 if _is_records(data) else len(data) if isinstance(data, dict | list) else 1


def _parsed(path: str, text: str, lines_above: int) -> Any:
    try:
        return json.loads(text)
    except RecursionError:
        raise ToolError(say("read_json_deep", path=path, limit=MAX_DEPTH)) from None
    except ValueError as error:
        raise ToolError(say("read_json_invalid", path=path, line=lines_above + getattr(error, "lineno", 1))) from None


def _columns(path: str, records: Iterable[dict[str, Any]]) -> Columns:
    columns: Columns = {}
    pool: dict[str, str] = {}
    count = 0
    for count, record in enumerate(records, 1):
        for name, value in _leaves(path, record, "", MAX_DEPTH):
            if (cells := columns.get(name)) is None:
                if len(columns) == MAX_COLUMNS:
                    raise ToolError(say("read_table_wide", path=path, limit=MAX_COLUMNS))
                cells = columns[name] = []
            if len(cells) != count - 1:
                cells[count - 1 :] = [None] * (count - 1 - len(cells))
            cells.append(pool.setdefault(value, value) if isinstance(value, str) else value)
        if count * len(columns) > MAX_CELLS:
            raise ToolError(say("read_table_huge", path=path, limit=MAX_CELLS))
    return {name: plain(name, cells + [None] * (count - len(cells)), point=True) for name, cells in columns.items()}


def _leaves(path: str, record: dict[str, Any], prefix: str, depth: int) -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if not isinstance(value, dict | list):
            yield prefix + key, value
        elif not depth or (isinstance(value, list) and _is_deeper(value, depth)):
            raise ToolError(say("read_json_deep", path=path, limit=MAX_DEPTH))
        elif isinstance(value, dict):
            yield from _leaves(path, value, f"{prefix}{key}.", depth - 1)
        else:
            yield prefix + key, frozen(value)


def _is_deeper(data: Any, depth: int) -> bool:
    level = [data]
    for _ in range(depth):
        children = (child for each in level for child in (each.values() if isinstance(each, dict) else each))
        if not (level := [child for child in children if isinstance(child, dict | list)]):
            return False
    return True
