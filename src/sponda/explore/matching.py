"""Which fields of earlier results a parameter may take its values from, going by the document and the values."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from sponda.explore.survey import Column, Probe
from sponda.explore.values import is_opaque, shape_of
from sponda.explore.words import akin, has, leaf, only, parts, subjects

LIKELY = 3  # the score at which names alone make a link
MOST_KINDS = 10
_NO_CODES = ("times", "day_counts", "paging", "not_quantities", "amounts", "levels")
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


def accepted(probe: Probe, parameter: str, column: Column) -> Iterator[Any]:
    """The column's values that fit the parameter's pattern, which may allow only one kind of them."""
    pattern = probe.schema(parameter).get("pattern", "")
    return (value for value in column.distinct.values() if fits(pattern, value))


def takes_all(probe: Probe, parameter: str, column: Column) -> bool:
    return len(list(accepted(probe, parameter, column))) == len(column.distinct)


def kinds_of(codes: Iterable[Any]) -> dict[str, list[Any]]:
    """Codes by the regular expression of their kind: how they are built, or else how they start."""
    shapes: dict[str, list[Any]] = {}
    starts: dict[str, list[Any]] = {}
    for code in codes:
        if not (start := re.match(r"[A-Za-z]+(?=[^A-Za-z])(?=.*\d)", str(code))) or " " in str(code):
            return {}
        shapes.setdefault(re.sub(r"\d+", r"\\d+", re.escape(str(code))).replace(r"\-", "-"), []).append(code)
        starts.setdefault(f"{start[0]}[^A-Za-z].*", []).append(code)
    return shapes if len(shapes) <= MOST_KINDS else starts


def subject_of(probe: Probe, parameter: str) -> tuple[str, ...]:
    """What a parameter identifies: `truck` for `truck_id`, and `trucks` for the `id` of `/trucks/{id}`."""
    before, found, _ = probe.operation.path.partition(f"/{{{parameter}}}")
    return subjects(parameter) or (subjects(before.rpartition("/")[2]) if found else ())


def score(probe: Probe, parameter: str, column: Column) -> float | None:
    """How well a column suits a parameter. None if its values cannot be the parameter's."""
    schema, values = probe.schema(parameter), list(map(str, islice(accepted(probe, parameter, column), _CHECKED)))
    digits = all(value.isdigit() for value in values)
    if not values or column.formats or ((column.numeric or probe.is_numeric(parameter)) and not digits):
        return None
    pattern = schema.get("pattern")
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
    # "Mill code." and "List the mills" agree, whatever the language of the names.
    if column.is_key and column.is_own and not column.probe.within and not akin((*wanted, *said), column.nouns):
        total += (2 + coded) * akin(said[:2], subjects(column.probe.tool.summary)[:2])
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
    # With nothing in their favour, a listing's own numbers and its names are still worth a call.
    if parameter in probe.tool.required and not has(parameter, "searches"):
        bare = (each for each in points_of if each.is_key and not each.probe.needs and not each.probe.period)
        fitting = (each for each in bare if not each.numeric or not has(parameter, *_NO_CODES))
        kept += [(0, each) for each in fitting if all(each is not other for _, other in kept)]
    return sorted(kept, key=lambda pair: -pair[0])


def _is_echo(column: Column) -> bool:
    return column.distinct.keys() <= column.probe.sent


def spread(probe: Probe, parameter: str, column: Column, count: int) -> list[Any]:
    """A few of the values that the parameter may take, as unlike each other as can be, and one of every kind."""
    every = list(accepted(probe, parameter, column))
    kinds = list(kinds_of(every).values())
    if not 1 < len(kinds) <= MOST_KINDS:
        kinds = _by_category(column, every)
    picks = [*(codes[0] for codes in kinds), *every[:: max(1, len(every) // count)]]
    return list(dict.fromkeys(picks))[: max(count, len(kinds))]


def _by_category(column: Column, codes: list[Any]) -> list[list[Any]]:
    """Codes that do not show their kind, by the field beside them that does."""
    fields = (each for each in column.probe.columns.values() if each.in_rows and has(each.name, "categories"))
    field = next((each.name for each in fields if 1 < len(each.distinct) <= MOST_KINDS), None)
    kind_of = {str(row.get(column.name)): str(row.get(field or "")) for row in column.rows}
    kinds: dict[str, list[Any]] = {}
    for code in codes:
        kinds.setdefault(kind_of[str(code)], []).append(code)
    return list(kinds.values())


def unknown_like(value: Any, column: Column) -> str:
    """A code that is built like `value`, and that the column does not hold."""
    text = str(value)
    if text.isdigit() and not text.startswith("0"):
        return str(max(int(each) for each in column.distinct if each.isdecimal()) + 7919)
    if re.fullmatch(r"[\da-f-]{24,}", text, re.IGNORECASE):
        return text[:-8] + "99999999"  # still a UUID, so that it is unknown and not malformed
    nines = re.sub(r"\d", "9", text)
    return nines if nines not in column.distinct else re.sub(r"[a-z]", "q", re.sub(r"[A-Z]", "Q", text))
