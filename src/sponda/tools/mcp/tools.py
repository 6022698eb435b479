"""A server's tools as ours, and its results as data."""

import asyncio
import json
from collections.abc import Callable, Iterable
from fnmatch import fnmatchcase
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sponda.errors import SpondaError
from sponda.schema import Json, inline
from sponda.tools.effects import Effect, effect_of
from sponda.tools.error_body import refuse_error
from sponda.tools.listed import object_schema
from sponda.tools.mcp.listing import McpListing
from sponda.tools.mcp.servers import McpSource, checked_server, server_entries
from sponda.tools.plain import plain
from sponda.tools.settings import ToolSettings
from sponda.tools.tool import Tool

if TYPE_CHECKING:
    from mcp import types

    from sponda.tools.mcp.connection import Connection


def mcp_tools(source: McpSource, name: str, *, folder: Path, notify: Callable[[str], None]) -> list[tuple[str, Tool]]:
    """Each tool after its server's name, which is `name` unless a file gives one.

    The servers start together. One that fails is skipped with a notice, unless all do.
    """
    if not find_spec("mcp"):
        raise SpondaError("MCP needs an extra. Install it: pip install 'sponda[mcp]'")
    from sponda.tools.mcp.connection import Connection, submit

    async def listing(owner: str, entry: Any) -> tuple[Connection, "list[types.Tool]"]:
        place = f"MCP server {owner}"
        connection = Connection(place, checked_server(entry, place, folder), source.timeout)
        return connection, await connection.tools()

    started = {owner: submit(listing(owner, entry)) for owner, entry in server_entries(source, name, folder).items()}
    failures = {owner: error for owner, future in started.items() if (error := future.exception())}
    if len(failures) == len(started):
        raise SpondaError(" ".join(map(str, failures.values())))
    for error in failures.values():
        notify(f"{error} Its tools are left out.")
    tools: dict[tuple[str, str], Tool] = {}
    for owner, (connection, listed) in ((it, future.result()) for it, future in started.items() if it not in failures):
        for each in (each for each in listed if _wanted(source, owner, each.name)):
            try:
                tools[owner, each.name] = _tool(connection, each, _declared(source, owner, each))
            except SpondaError as error:
                notify(f"MCP server {owner}: {error} It is left out.")
    if not tools:
        raise SpondaError("no tool is left to use. Check that the server has some, and include and exclude.")
    for pattern in (each for each in source.reads if not any(_matches([each], *key) for key in tools)):
        notify(f"{name}: reads: no tool matches {pattern}.")
    return [(owner, tool) for (owner, _), tool in tools.items()]


def _matches(patterns: Iterable[str], owner: str, name: str) -> bool:
    """`SERVER/PATTERN` is for one server's tools alone."""
    return any(fnmatchcase(f"{owner}/{name}" if "/" in each else name, each) for each in patterns)


def _wanted(source: McpSource, owner: str, name: str) -> bool:
    return _matches(source.include or ["*"], owner, name) and not _matches(source.exclude, owner, name)


def _declared(source: McpSource, owner: str, listed: "types.Tool") -> Json:
    """The setting `writes`, where the source or the server gives it. A hint does not outweigh a changing verb."""
    if _matches(source.reads, owner, listed.name):
        return {"writes": False}
    if _hinted(listed):
        return {"writes": not source.trust_hints and effect_of(listed.name, _description(listed)) is Effect.CHANGES}
    hints = listed.annotations
    return {"writes": True} if hints and (hints.read_only_hint is False or hints.destructive_hint) else {}


def _description(listed: "types.Tool") -> str:
    return (listed.description or listed.title or "").strip()


def _hinted(listed: "types.Tool") -> bool:
    return bool(listed.annotations and listed.annotations.read_only_hint)


def _tool(connection: "Connection", listed: "types.Tool", declared: Json) -> Tool:
    from sponda.tools.mcp.connection import Refused, submit

    async def call(arguments: Json) -> tuple[Any, Json]:
        sent = connection.call(listed.name, arguments, harmless=not made.settings.writes or _hinted(listed))
        result = await asyncio.wrap_future(submit(sent))
        if result.is_error:
            raise Refused(" ".join(_texts(result)) or "the server gave no reason")
        return refuse_error(plain(_data(result)), listed.name, writes=made.settings.writes), result.meta or {}

    async def run(arguments: Json) -> Any:
        if made.settings.writes and effect_of(made.name, made.description) is Effect.CHANGES:
            return (await call(arguments))[0]
        listing = McpListing(made.properties, made.settings.returns, call, Refused)
        return await listing.read(arguments, repeatable=not made.settings.writes)

    settings = ToolSettings(**declared, returns=_field_names(listed.output_schema or {}))
    parameters = object_schema(listed.input_schema, listed.name)
    made = Tool(listed.name, _description(listed), parameters, run, settings, remote=True)
    return made


def _field_names(schema: Json) -> tuple[str, ...]:
    names, waiting = [], [inline(schema)]
    for each in waiting:
        properties = found if isinstance(found := each.get("properties"), dict) else {}
        names += [name for name in properties if name != "result"]
        waiting += [inner for inner in (*properties.values(), each.get("items")) if isinstance(inner, dict)]
    return tuple(dict.fromkeys(names))


def _data(result: "types.CallToolResult") -> Any:
    match result.structured_content:
        case None:
            texts = _texts(result)
        case {"result": value, **others} if not others:
            # The SDK's servers wrap whatever is not an object.
            if not isinstance(value, str):
                return value
            texts = [value]
        case value if _wraps_text(value, result):
            texts = _texts(result)
        case value:
            return value
    try:
        values = list(map(json.loads, texts))
    except (ValueError, RecursionError):
        values = []
    if values and all(isinstance(each, dict | list) for each in values):
        return values[0] if len(values) == 1 else values
    return "\n".join(texts) or None


def _wraps_text(structured: Any, result: "types.CallToolResult") -> bool:
    """Whether the structured content only holds the text again, or its blocks, under one name."""
    if not isinstance(structured, dict) or len(structured) != 1 or not (texts := _texts(result)):
        return False
    [held] = structured.values()
    if isinstance(held, list):
        return [each.get("text") if isinstance(each, dict) and "type" in each else None for each in held] == texts
    return bool(held == "\n".join(texts))


def _texts(result: "types.CallToolResult") -> list[str]:
    """A picture or a sound is only named, so that the result does not pass for empty."""
    holders = ((block.type, getattr(block, "resource", block)) for block in result.content)
    return [getattr(holder, "text", f"[{getattr(holder, 'uri', kind)}]") for kind, holder in holders]
