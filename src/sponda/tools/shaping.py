"""What a toolkit lays over a tool: fixed and hidden parameters, and the columns that its rows are cut down to."""

import json
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from sponda.errors import SpondaError
from sponda.schema import Json
from sponda.tools.partial import Partial
from sponda.tools.settings import no_such

Run = Callable[[Json], Awaitable[Any]]


def without(name: str, parameters: Json, fixed: Json, hidden: Sequence[str]) -> Json:
    """The schema that is left for callers."""
    properties, required = parameters.get("properties", {}), parameters.get("required", [])
    for each in (*fixed, *hidden):
        if each not in properties:
            raise no_such(name, "parameter", each, properties)
        if each in required and each not in fixed:
            raise SpondaError(f"{name}: {each} is required, so it cannot be hidden. Give it a value in `fixed`.")
        if fixed.get(each) == []:
            raise SpondaError(f"{name}: fixed gives {each} no value.")
    left = {key: each for key, each in properties.items() if key not in (*fixed, *hidden)}
    return parameters | {"properties": left, "required": [each for each in required if each in left]}


def choices_of(parameters: Json, fixed: Json) -> list[Json]:
    """The fixed arguments of each call. A list, for a parameter that takes one value, makes a call for each."""
    schemas = parameters.get("properties", {})
    options = (
        each if isinstance(each, list) and "array" not in str(schemas[name].get("type")) else [each]
        for name, each in fixed.items()
    )
    return [dict(zip(fixed, values, strict=True)) for values in product(*options)]


def fixing(run: Run, choices: Sequence[Json], rows: str | None) -> Run:
    async def fixed(arguments: Json) -> Any:
        results = [await run(arguments | each) for each in choices]
        return results[0] if len(results) == 1 else _joined(results, rows)

    return fixed


def _joined(results: Sequence[Any], path: str | None) -> Any:
    """The rows of all the results, without those that an earlier one gave too."""
    found: list[Any] = []
    for result in results:
        data = result.data if isinstance(result, Partial) else result
        if not isinstance(rows := value_at(data, path or "") or [], list):
            raise SpondaError("several fixed values need a list of rows. Say where it is, with `rows`")
        known = set(map(_text, found))
        found += [row for row in rows if _text(row) not in known]
    whole: Any = found
    for step in reversed(path.split(".") if path else ()):
        whole = {step: whole}
    return Partial(whole) if any(isinstance(each, Partial) for each in results) else whole


def _text(row: Any) -> str:
    return json.dumps(row, sort_keys=True, default=str)


def value_at(data: Any, path: str) -> Any:
    """What a dotted path leads to. Through a list, it gives a list."""
    if not path:
        return data
    if isinstance(data, list | tuple):
        return [found for each in data if (found := value_at(each, path)) is not None]
    if not isinstance(data, Mapping):
        return None
    # A key may have dots of its own.
    key = path if path in data else next((each for each in data if path.startswith(f"{each}.")), None)
    return None if key is None else value_at(data[key], path[len(str(key)) + 1 :])


def cut_down(data: Any, path: str, columns: Mapping[str, str]) -> Any:
    """A result whose rows, at `path`, hold only these columns."""
    if path and isinstance(data, Mapping):
        step, _, rest = path.partition(".")
        return {**data, step: cut_down(data[step], rest, columns)} if step in data else data
    if isinstance(data, list | tuple):
        return [cut_down(row, "", columns) for row in data]
    return {name: value_at(data, each) for name, each in columns.items()} if isinstance(data, Mapping) else data


def projecting(run: Run, columns: Mapping[str, str], rows: str | None) -> Run:
    async def projected(arguments: Json) -> Any:
        result = await run(arguments)
        data = result.data if isinstance(result, Partial) else result
        if rows is None and isinstance(data, Mapping):
            raise SpondaError("`columns` needs a list of rows. Say where it is, with `rows`")
        made = cut_down(data, rows or "", columns)
        return replace(result, data=made) if isinstance(result, Partial) else made

    return projected
