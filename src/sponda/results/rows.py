"""Finding the records in whatever a tool returned, and telling their fields apart."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any

from sponda.results.artifact import Row

VALUE = "value"  # the field of a row that was a bare value


def _leaves(record: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, Mapping):
            yield from _leaves(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _row(item: Any) -> dict[str, Any]:
    return dict(_leaves(item)) if isinstance(item, Mapping) else {VALUE: item}


def tabulate(data: Any) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """The fields around the main list, and that list's rows. With no list, the data is one row."""
    if isinstance(data, list | tuple):
        return {}, [_row(item) for item in data]
    if data is None or data == {}:
        return {}, []
    fields = _row(data)
    lists = {key: value for key, value in fields.items() if isinstance(value, list | tuple)}
    # A list of bare values beside other fields is one more field of a record, such as its tags.
    tables = [key for key, items in lists.items() if not items or isinstance(items[0], Mapping) or len(fields) == 1]
    if not tables:
        return {}, [fields]
    main = max(tables, key=lambda key: len(lists[key]))
    return {key: value for key, value in fields.items() if key != main}, [_row(item) for item in lists[main]]


def merged(parts: Sequence[Any]) -> Any:
    """The results of one call that was split in time, as one."""
    first = parts[0]
    if all(isinstance(part, list) for part in parts):
        return [item for part in parts for item in part]
    if all(isinstance(part, dict) for part in parts):
        if all(not any(isinstance(value, list | dict) for value in part.values()) for part in parts):
            return list(parts)
        joined = {key: [part[key] for part in parts if key in part] for key in first}
        # A figure that differs between the parts, such as a total, is true of none of the whole.
        return {
            key: merged(values) if isinstance(values[0], list | dict) else values[0]
            for key, values in joined.items()
            if isinstance(values[0], list | dict) or all(value == values[0] for value in values)
        }
    return list(parts)


def fields_of(rows: Sequence[Row]) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name in row))


def known(rows: Sequence[Row], name: str) -> list[Any]:
    return [value for row in rows if (value := row.get(name)) is not None]


def _typed(rows: Sequence[Row], kind: Any) -> list[str]:
    columns = ((name, known(rows, name)) for name in fields_of(rows))
    return [name for name, values in columns if values and all(isinstance(value, kind) for value in values)]


def number_fields(rows: Sequence[Row]) -> list[str]:
    return _typed(rows, int | float)


def text_fields(rows: Sequence[Row]) -> list[str]:
    return _typed(rows, str)


def time_field(rows: Sequence[Row]) -> str | None:
    """The field that says when each row happened: the first that holds dates."""
    return next(iter(_typed(rows, datetime)), None)
