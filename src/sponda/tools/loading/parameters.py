"""JSON Schema keys that a toolkit file lays over a tool's parameters."""

import re
from dataclasses import replace
from typing import Any

from sponda.errors import SpondaError
from sponda.schema import Json, problems
from sponda.tools.file.places import check_known, tables
from sponda.tools.tool import Tool

_TYPES = ("string", "integer", "number", "boolean", "array", "object")
_KEYS: dict[str, tuple[Any, str]] = {
    "default": (object, "a value"),
    "required": (bool, "true or false"),
    "items": (dict, 'a table, such as { type = "string" }'),
    **dict.fromkeys(("enum", "examples"), (list, 'a list, such as ["a", "b"]')),
    **dict.fromkeys(("type", "description", "format", "pattern"), (str, "a text in quotes")),
    **dict.fromkeys(("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"), (int | float, "a number")),
    **dict.fromkeys(("minLength", "maxLength", "minItems", "maxItems"), (int, "a whole number")),
}


def with_parameters(tool: Tool, place: str, content: Any) -> Tool:
    """A default from the file is sent when a call leaves the parameter out, since the API does not know of it."""
    properties, required, defaults = tool.properties, dict.fromkeys(tool.required, True), {}
    for name, here, keys in tables(place, content):
        check_known(here, "parameter", name, properties)
        for key, value in keys.items():
            _check(f"{here}.{key}", key, value)
        required[name] = keys.pop("required", name in required and "default" not in keys)
        properties[name] = properties[name] | keys
        if "default" in keys:
            defaults[name] = keys["default"]
            for problem in problems(keys["default"], properties[name]):
                raise SpondaError(f"{here}.default: {problem.message}")

    async def run(arguments: Json) -> Any:
        return await tool.run(defaults | arguments)

    changed = {"properties": properties, "required": [name for name, needed in required.items() if needed]}
    return replace(tool, parameters=tool.parameters | changed, run=run if defaults else tool.run)


def _check(place: str, key: str, value: Any) -> None:
    check_known(place, "key", key, _KEYS)
    kind, wanted = _KEYS[key]
    if not isinstance(value, kind) or (key == "enum" and not value):
        raise SpondaError(f"{place}: write {wanted}.")
    if key == "type":
        check_known(place, "type", value, _TYPES)
    if key == "pattern":
        try:
            re.compile(value)
        except (re.error, OverflowError, RecursionError) as error:
            raise SpondaError(f"{place}: not a regular expression: {error}.") from None
