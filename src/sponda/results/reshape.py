"""Tables that are not written as lists of records, rewritten so that they are."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

VALUE, TIME, CODE = "value", "time", "code"  # the fields of a row that came without names
ROWS = "rows"  # where a table goes that was spread over some of an object's fields

_DAY = r"\d{4}[-/]\d\d(?:[-/]\d\d)?|\d{4}-W\d\d|\d\d?[/.-]\d\d?[/.-]\d{4}|(?:19|20)\d\d[01]\d[0-3]\d"
_TIME = re.compile(rf"(?:{_DAY})(?:[T ]\d.*)?|\d\d:\d\d(?::\d\d)?|1\d{{9}}(?:\d{{3}}|\.\d+)?")
_SERIAL = re.compile(r"-\d|\d{3}")
_Records = list[dict[str, Any]]


def reshaped(data: Any) -> Any:
    """Parallel arrays, pairs, columns with rows, and objects keyed by date or code. Records are left as they are."""
    if not isinstance(data, Mapping):
        return _from_pairs(data) if _are_pairs(data) else data
    if records := _from_keys(data):
        return records
    lists = {key: value for key, value in data.items() if _is_list(value) and value}
    for rewrite in (_from_columns, _from_arrays, _from_series):
        if found := rewrite(lists, len(lists) == len(data)):
            used, records = found
            rest = {key: reshaped(value) for key, value in data.items() if key not in used}
            if ROWS not in rest:
                return rest | {ROWS: records}
    return {key: reshaped(value) for key, value in data.items()}


def _is_list(value: Any) -> bool:
    return isinstance(value, list | tuple)


def _are_times(values: Iterable[Any]) -> bool:
    return all(isinstance(value, str | int | float) and _TIME.fullmatch(str(value)) for value in values)


def _are_numbers(values: Iterable[Any]) -> bool:
    return all(value is None or isinstance(value, int | float) for value in values)


def _are_pairs(items: Any) -> bool:
    wide = _is_list(items) and items and all(_is_list(item) and len(item) > 1 for item in items)
    return bool(wide) and _are_times(item[0] for item in items)


def _from_pairs(items: Sequence[Any]) -> _Records:
    names = [TIME, VALUE, *(f"{VALUE}_{at}" for at in range(2, max(map(len, items))))]
    return [dict(zip(names, item, strict=False)) for item in items]


def _from_keys(data: Mapping[Any, Any]) -> _Records:
    keys, values = list(map(str, data)), list(data.values())
    dated = _are_times(keys)
    if not dated and not _are_codes(keys, values):
        return []
    name = TIME if dated else CODE
    items = ((key, item) for key, value in zip(keys, values, strict=True) for item in _items(value))
    return [{f"{name}_key" if name in item else name: key, **item} for key, item in items]


def _items(value: Any) -> Sequence[Mapping[str, Any]]:
    if _is_list(value) and all(isinstance(item, Mapping) for item in value):
        return list(value)
    return [value if isinstance(value, Mapping) else {VALUE: value}]


def _are_codes(keys: list[str], values: list[Any]) -> bool:
    """`pm10` and `CO2` are the names of fields, so over bare values a key needs a serial."""
    serials = all(_SERIAL.search(key) and key == key.upper() for key in keys)
    if not all(isinstance(value, Mapping) for value in values):
        return serials and (_are_numbers(values) or len(set(map(type, values))) == 1)
    alike = len(keys) > 1 and all(value.keys() == values[0].keys() for value in values)
    return serials or (alike and all((key.isupper() and len(key) < 4) or re.search(r"\d", key) for key in keys))


def _from_columns(lists: Mapping[str, Any], _alone: bool) -> tuple[list[str], _Records] | None:
    body = next((key for key, items in lists.items() if all(map(_is_list, items))), None)
    if body is None:
        return None
    for key, items in lists.items():
        names = [item.get("name") if isinstance(item, Mapping) else item for item in items]
        named = all(isinstance(name, str) for name in names) and len(set(names)) == len(names)
        if named and not _are_times(names) and all(len(row) == len(names) for row in lists[body]):
            return [key, body], [dict(zip(map(str, names), row, strict=True)) for row in lists[body]]
    return None


def _from_arrays(lists: Mapping[str, Any], alone: bool) -> tuple[list[str], _Records] | None:
    """Two lists in a record may be as long as each other by chance, so one must hold times, or there is no record."""
    bare = {key: items for key, items in lists.items() if not isinstance(items[0], Mapping | list | tuple)}
    axis = next((items for items in bare.values() if _are_times(items)), None)
    if axis is None and alone and len({len(items) for items in lists.values()}) == 1:
        axis = next((items for items in bare.values() if len(items) > 1 and _are_numbers(items)), None)
    columns = {key: items for key, items in bare.items() if axis and len(items) == len(axis)}
    if len(columns) < 2:
        return None
    return list(columns), [dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True)]


def _from_series(lists: Mapping[str, Any], _alone: bool) -> tuple[list[str], _Records] | None:
    """Several lists of pairs, side by side."""
    series = {key: items for key, items in lists.items() if _are_pairs(items) and len(items[0]) == 2}
    if len(series) < 2 or any(len({item[0] for item in items}) < len(items) for items in series.values()):
        return None
    rows: dict[Any, dict[str, Any]] = {}
    for key, items in series.items():
        for item in items:
            rows.setdefault(item[0], {TIME: item[0]})[key] = item[1]
    return list(series), list(rows.values())
