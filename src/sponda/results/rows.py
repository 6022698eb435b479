"""Finding the records in whatever a tool returned, and telling their fields apart."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from itertools import chain
from types import MappingProxyType
from typing import Any

from sponda.errors import SpondaError
from sponda.results.artifact import SCALARS, Row
from sponda.results.reshape import ROWS, VALUE, reshaped
from sponda.tools.partial import Partial

MOST_FIELDS, _RARE = 200, 0.01  # past so many fields, those in a smaller share of the rows are left out


def _leaves(record: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if not isinstance(value, SCALARS) and isinstance(value, Mapping):
            yield from _leaves(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def as_row(item: Any) -> Row:
    return MappingProxyType(dict(_leaves(item)) if isinstance(item, Mapping) else {VALUE: item})


def outer_fields(data: Any) -> Row:
    """The fields of a result that is an object, with each table in it as one list of records."""
    return as_row(data if isinstance(data := reshaped(data), Mapping) else {})


def tables_in(fields: Row) -> list[str]:
    """The fields that hold rows, longest first."""
    lists = {key: value for key, value in fields.items() if isinstance(value, list | tuple)}
    # A list of bare values beside other fields is one more field of a record, such as its tags.
    tables = [key for key, items in lists.items() if not items or isinstance(items[0], Mapping) or len(fields) == 1]
    return sorted(tables, key=lambda key: -len(lists[key]))


def main_list(fields: Row) -> str | None:
    """The field that holds a result's rows, if one does."""
    return next(iter(tables_in(fields)), None)


def tabulate(data: Any, main: str | None = None) -> tuple[Row, list[Row]]:
    """The fields around the main list, and that list's rows. With no list, the data is one row."""
    if isinstance(data := reshaped(data), list | tuple):
        return as_row({}), _dense([row for row in map(as_row, data) if row])
    if data is None or data == {} or (isinstance(data, str) and not data.strip()):
        return as_row({}), []
    fields = as_row(data)
    if (main := main or main_list(fields)) is None:
        return as_row({}), [fields] if fields else []
    if main not in fields:
        if not _is_empty_table(data, main):
            raise SpondaError(f"the result has no field {main}")
        return as_row({key: value for key, value in fields.items() if not isinstance(value, list | tuple)}), []
    return as_row({key: value for key, value in fields.items() if key != main}), tabulate(fields[main])[1]


def _dense(rows: list[Row]) -> list[Row]:
    """Keys that are data, with each row its own, would make a table as wide as it is long. They are no fields."""
    names = fields_of(rows)
    if objects := sorted({each.rpartition(".")[0] for each in names}.intersection(names)):
        rows = [_with_presence(row, objects) for row in rows]
    if len(names) <= MOST_FIELDS:
        return rows
    holders = Counter(chain.from_iterable(rows))
    common = {name for name, count in holders.items() if count >= _RARE * len(rows)}
    return [MappingProxyType({name: value for name, value in row.items() if name in common}) for row in rows]


def _with_presence(row: Row, objects: Sequence[str]) -> Row:
    """An object that is null in some rows leaves a field of its name. In the others, that says it is there."""
    held = {name: True for name in objects if name not in row and any(each.startswith(f"{name}.") for each in row)}
    return MappingProxyType({**row, **held}) if held else row


def _is_empty_table(data: Any, path: str) -> bool:
    """Without values, parallel arrays and keyed objects cannot be recognised as tables."""
    *steps, last = path.split(".")
    for step in steps:
        data = data.get(step) if isinstance(data, Mapping) else None
    if not isinstance(data, Mapping):
        return False
    return data.get(last) == {} or (last == ROWS and any(value in ([], ()) for value in data.values()))


def nested(data: Any, path: str) -> list[tuple[Row, Row]]:
    """The rows at a path that may lead through other lists, each with the row or result that holds it."""
    found: list[tuple[Row, Row]] = []
    holders = [outer_fields(data)] if isinstance(data := reshaped(data), Mapping) else tabulate(data)[1]
    for holder in holders:
        for name in tables_in(holder):
            if name == path:
                found += [(row, holder) for row in tabulate(holder[name])[1]]
            elif path.startswith(f"{name}."):
                found += nested(holder[name], path.removeprefix(f"{name}."))
    return found


def merged(parts: Sequence[Any]) -> Any:
    """The results of one call that was split in time, as one."""
    if any(isinstance(part, Partial) for part in parts):
        return Partial(merged([part.data if isinstance(part, Partial) else part for part in parts]))
    parts = [reshaped(part) for part in parts if part not in (None, {})]
    return _joined(parts) if any(map(_holds_list, parts)) else parts


def _holds_list(value: Any) -> bool:
    return isinstance(value, list) or (isinstance(value, dict) and any(map(_holds_list, value.values())))


def _joined(values: Sequence[Any]) -> Any:
    values = [value for value in values if value is not None]
    if any(isinstance(value, list) for value in values):
        return [item for value in values for item in (value if isinstance(value, list) else [value])]
    if values and all(isinstance(value, dict) for value in values):
        joined = {key: _joined([value.get(key) for value in values]) for key in fields_of(values)}
        return {key: value for key, value in joined.items() if value is not None}
    # A figure that differs between the parts, such as a total, is true of none of the whole.
    return values[0] if values and all(value == values[0] for value in values) else None


def fields_of(rows: Sequence[Row]) -> list[str]:
    return list(dict.fromkeys(chain.from_iterable(rows)))


def known(rows: Sequence[Row], name: str) -> list[Any]:
    return [value for row in rows if (value := row.get(name)) is not None]


def _typed(rows: Sequence[Row], kind: Any) -> Iterator[str]:
    for name in fields_of(rows):
        # One value is enough to rule out most fields.
        first = next((value for row in rows if (value := row.get(name)) is not None), None)
        if isinstance(first, kind) and all(issubclass(each, kind) for each in set(map(type, known(rows, name)))):
            yield name


def number_fields(rows: Sequence[Row]) -> list[str]:
    return list(_typed(rows, int | float))


def text_fields(rows: Sequence[Row]) -> list[str]:
    return list(_typed(rows, str))


def time_field(rows: Sequence[Row]) -> str | None:
    """The field that says when each row happened: the first that holds dates."""
    return next(_typed(rows, datetime), None)
