"""Which fields of earlier results a parameter may take its values from, going by the document and the values."""

import re
from collections.abc import Iterable
from itertools import islice
from typing import Any

from sponda.explore.survey import Column, Probe
from sponda.explore.values import is_opaque, shape_of
from sponda.explore.words import akin, has, leaf, only, parts, subjects

LIKELY = 3  # the score at which names alone make a link
_CHECKED = 50


def examples(probe: Probe, parameter: str) -> list[Any]:
    schema = probe.schema(parameter)
    listed = schema["examples"] if isinstance(schema.get("examples"), list) else []
    return [each for each in (schema.get("example"), *listed) if isinstance(each, str | int | float)]


def fits(pattern: str, value: Any) -> bool:
    try:
        return bool(re.search(pattern, str(value)[:100]))
    except re.error:
        return True


def subject_of(probe: Probe, parameter: str) -> tuple[str, ...]:
    """What a parameter identifies: `truck` for `truck_id`, and `trucks` for the `id` of `/trucks/{id}`."""
    before, found, _ = probe.operation.path.partition(f"/{{{parameter}}}")
    return subjects(parameter) or (subjects(before.rpartition("/")[2]) if found else ())


def score(probe: Probe, parameter: str, column: Column) -> float | None:
    """How well a column suits a parameter. None if its values cannot be the parameter's."""
    schema, values = probe.schema(parameter), list(islice(column.distinct, _CHECKED))
    digits = all(value.isdigit() for value in values)
    if not values or column.formats or ((column.numeric or probe.is_numeric(parameter)) and not digits):
        return None
    if (pattern := schema.get("pattern")) and not all(fits(pattern, value) for value in values):
        return None
    if "enum" in schema:
        listed = set(map(str, schema["enum"]))
        if not (column.distinct.keys() <= listed or listed <= column.distinct.keys()):
            return None
    total = _by_names(probe, parameter, column)
    if not digits:
        shown = [*map(str, examples(probe, parameter)), *re.findall(r"\w[\w-]*\d[\w-]*", probe.about(parameter))]
        total += 3 * bool((pattern and not fits(pattern, "abc") and is_opaque(values[0])) or "enum" in schema)
        total += 4 * any(each in column.distinct for each in shown)
        total += 1 * bool(set(map(shape_of, shown)) & set(map(shape_of, values)))
    return total + 0.5 * column.is_key + 0.2 * (column.is_key and not column.probe.tool.required)


def _by_names(probe: Probe, parameter: str, column: Column) -> float:
    wanted, said = subject_of(probe, parameter), subjects(probe.about(parameter))[:4]
    coded = has(leaf(column.name), "identifiers") or (column.is_key and column.is_own and not has(column.name, "names"))
    total = 3.0 * (parts(parameter) == parts(column.name) and not only(parameter, "identifiers"))
    if has(leaf(column.name), "names") != has(parameter, "names") and not has(probe.about(parameter), "names"):
        return total
    if akin(wanted, column.nouns):
        total += 2 + coded
    if akin(said, column.nouns):
        total += 1 + coded * (1.5 if not total else 0)
    if coded and column.is_key and column.is_own and not column.probe.within:
        under = probe.operation.path.startswith(f"{column.probe.operation.path.rstrip('/')}/{{{parameter}}}")
        mentioned = re.findall(r"[\w/-]+", probe.about(parameter))
        named = column.probe.name in mentioned or column.probe.operation.path in mentioned
        total += 4 * bool(under or named)
    return total


def candidates(probe: Probe, parameter: str, columns: Iterable[Column]) -> list[tuple[float, Column]]:
    """The columns worth trying, best first. Numbers fit anything, so they need a name in their favour."""
    points_of = {each: points for each in columns if (points := score(probe, parameter, each)) is not None}
    # A field that is named like the parameter vouches for the listing that its values come from.
    named = [(each, points) for each, points in points_of.items() if points >= LIKELY and not each.numeric]
    for key in (each for each in points_of if each.is_key):
        vouching = (points + 0.1 for each, points in named if each.distinct.keys() < key.distinct.keys())
        points_of[key] = max([points_of[key], *vouching])
    scored = ((points, column) for column, points in points_of.items() if column.in_rows or not _is_echo(column))
    kept = [
        (points, column)
        for points, column in scored
        if points >= 2 or (column.is_key and not column.numeric and is_opaque(column.values[0]))
    ]
    return sorted(kept, key=lambda pair: -pair[0])


def _is_echo(column: Column) -> bool:
    return column.distinct.keys() <= column.probe.sent


def spread(column: Column, count: int) -> list[Any]:
    """A few of a column's values, as unlike each other as can be."""
    families: dict[str, list[Any]] = {}
    for text, value in column.distinct.items():
        families.setdefault(shape_of(text), []).append(value)
    firsts = [values[0] for values in families.values()]
    every = list(column.distinct.values())
    picks = [each for values in (firsts, every) for each in values[:: max(1, len(values) // count)]]
    return list(dict.fromkeys(picks))[:count]


def unknown_like(value: Any, column: Column) -> str:
    """A code that is built like `value`, and that the column does not hold."""
    text = str(value)
    if text.isdigit() and not text.startswith("0"):
        return str(max(int(each) for each in column.distinct if each.isdecimal()) + 7919)
    nines = re.sub(r"\d", "9", text)
    return nines if nines not in column.distinct else re.sub(r"[a-z]", "q", re.sub(r"[A-Z]", "Q", text))
