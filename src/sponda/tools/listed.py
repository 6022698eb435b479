"""Tools that are only described, in OpenAI's format. They can be routed to and checked, but not run."""

from pathlib import Path
from typing import Any

from sponda.errors import SpondaError
from sponda.schema import Json, inline
from sponda.tools.file.text import read_json_values, shallow
from sponda.tools.settings import ToolSettings
from sponda.tools.tool import Tool

_FORM = '{"type": "function", "function": {"name": ..., "description": ..., "parameters": {...}}}'
_SCHEMA_KEYS = ("parameters", "input_schema", "inputSchema")


def listed_tools(entries: list[Json], place: str) -> list[Tool]:
    """Names stay as they are. An entry may also be the bare function. `place` starts each error."""
    tools: dict[str, Tool] = {}
    for number, entry in enumerate(entries, 1):
        tool = _tool(entry, f"{place}: tool {number}")
        if tool.name in tools:
            raise SpondaError(f"{place}: tool {number}: an earlier tool is also named {tool.name}. Rename one.")
        tools[tool.name] = tool
    return list(tools.values())


def read_listed(path: Path) -> list[Tool]:
    """From a JSON list, an object with `tools`, or JSON Lines."""
    entries: list[Any] = []
    for value in read_json_values(path):
        held = value.get("tools", value) if isinstance(value, dict) else value
        entries += held if isinstance(held, list) else [held]
    if not entries:
        raise SpondaError(f"{path}: holds no tool. Write a JSON list of {_FORM}.")
    return listed_tools(entries, str(path))


def object_schema(schema: Any, place: str) -> Json:
    """A tool's parameters as the rest of Sponda expects them: one object, with references inlined."""
    if not isinstance(schema, dict):
        raise SpondaError(f'{place}: its parameters are not a JSON Schema. Write {{"type": "object", ...}}.')
    inlined = {key: value for key, value in inline(shallow(schema, place)).items() if value is not None}
    properties, required = inlined.get("properties", {}), inlined.get("required", [])
    if not isinstance(properties, dict) or not all(isinstance(each, dict) for each in properties.values()):
        raise SpondaError(f'{place}: properties must give each parameter a schema, such as {{"type": "string"}}.')
    if not isinstance(required, list) or not all(isinstance(each, str) for each in required):
        raise SpondaError(f"{place}: required must be a list of parameter names.")
    for name in (name for name, each in properties.items() if not isinstance(each.get("enum", []), list)):
        raise SpondaError(f"{place}: the enum of {name} must be a list.")
    undeclared: Json = {name: {} for name in required if name not in properties}
    return {"type": "object"} | inlined | {"type": "object", "properties": properties | undeclared}


def _tool(entry: Any, place: str) -> Tool:
    function = entry.get("function", entry) if isinstance(entry, dict) else None
    if not isinstance(function, dict) or not isinstance(name := function.get("name"), str) or not name.strip():
        raise SpondaError(f"{place}: has no name. Write {_FORM}.")
    if not isinstance(description := function.get("description") or "", str):
        raise SpondaError(f"{place} ({name}): its description must be a text.")
    schema: Any = next((function[key] for key in _SCHEMA_KEYS if function.get(key)), {})

    async def run(arguments: Json) -> Any:
        raise SpondaError("it is only described, with no code to run")

    # Whoever runs it approves it.
    return Tool(name, description, object_schema(schema, f"{place} ({name})"), run, ToolSettings(writes=False))
