"""Which servers a command, a URL or an `mcpServers` file stands for."""

import os
import re
import shlex
from pathlib import Path
from typing import Any

from pydantic import Field

from sponda.errors import SpondaError
from sponda.schema import Json
from sponda.tools.file.places import check_known, validated
from sponda.tools.file.text import beside, read_json_values
from sponda.tools.settings import Settings

_VARIABLE = re.compile(r"\$\{(?:env:)?(\w+)(?::-([^}]*))?\}")
_FILE_FORM = '{"mcpServers": {"NAME": {"command": "PROGRAM", "args": [...]}}}'


class McpSource(Settings):
    """`timeout` is the seconds in which a server must start and list its tools."""

    mcp: str | tuple[str, ...]
    servers: tuple[str, ...] = ()
    env: dict[str, str] = Field(default_factory=dict)
    headers: dict[str, str] = Field(default_factory=dict)
    bearer_env: str | None = None
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    reads: tuple[str, ...] = ()
    trust_hints: bool = False
    timeout: float = Field(default=15, gt=0)


class Server(Settings):
    """An entry of an `mcpServers` file."""

    type: str = ""
    command: str = ""
    args: tuple[str, ...] = ()
    env: dict[str, str] = Field(default_factory=dict)
    cwd: str = ""
    url: str = ""
    headers: dict[str, str] = Field(default_factory=dict)


def server_entries(source: McpSource, name: str, folder: Path) -> dict[str, Any]:
    """Each server's entry, by its name. They are checked one by one, so that a bad one does not stop the others."""
    if isinstance(source.mcp, str) and _names_file(source.mcp, folder):
        if source.env or source.headers or source.bearer_env:
            raise SpondaError("env, headers and bearer_env are for one server. Put them in its entry in the file.")
        return _from_file(beside(folder, source.mcp), source.servers)
    if source.servers:
        raise SpondaError("servers picks from an mcpServers file, and mcp names none. Remove it.")
    if isinstance(source.mcp, str) and source.mcp.lower().startswith(("http://", "https://")):
        bearer = {"Authorization": f"Bearer ${{{source.bearer_env}}}"} if source.bearer_env else {}
        return {name: {"url": source.mcp, "headers": source.headers | bearer}}
    if source.headers or source.bearer_env:
        raise SpondaError("headers and bearer_env are for a URL. Give a command its variables with env.")
    command, *arguments = _words(source.mcp) or [""]
    return {name: {"command": command, "args": arguments, "env": source.env}}


def checked_server(entry: Any, place: str, folder: Path) -> Server:
    """With `${VARIABLE}` filled in. Keys that only other clients know are left out."""
    if not isinstance(entry, dict):
        raise SpondaError(f"{place}: not a server's entry. Write {_FILE_FORM}.")
    known = {key: value for key, value in entry.items() if key in Server.model_fields and value is not None}
    server = validated(Server, place, _expanded(known, place, folder))
    if bool(server.command) == bool(server.url):
        raise SpondaError(f"{place}: give either a command or a URL.")
    if server.type == "sse":
        raise SpondaError(f"{place}: the old SSE transport is not supported. Use the server's streamable HTTP address.")
    for name in (name for name, value in server.headers.items() if not (value.isascii() and value.isprintable())):
        raise SpondaError(f"{place}: the header {name} holds a line break or another character that cannot be sent.")
    if not (cwd := beside(folder, server.cwd)).is_dir():
        raise SpondaError(f"{place}: no such folder: {cwd}. Correct cwd.")
    return server.model_copy(update={"cwd": str(cwd.absolute())})


def _names_file(text: str, folder: Path) -> bool:
    return text.lower().endswith(".json") and "://" not in text and (" " not in text or beside(folder, text).is_file())


def _words(command: str | tuple[str, ...]) -> list[str]:
    if isinstance(command, tuple):
        return list(command)
    try:
        return shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
    except ValueError:
        raise SpondaError("the command has a quote that is not closed.") from None


def _from_file(path: Path, wanted: tuple[str, ...]) -> Json:
    match read_json_values(path):
        case [{"mcpServers": dict(entries)}] | [{"servers": dict(entries)}]:
            pass
        case _:
            raise SpondaError(f"{path}: not an mcpServers file. Write {_FILE_FORM}.")
    for name in wanted:
        check_known(f"{path}: {name}", "server", name, entries)
    enabled = [name for name, entry in entries.items() if not (isinstance(entry, dict) and entry.get("disabled"))]
    if not (wanted or enabled):
        raise SpondaError(f"{path}: no server is enabled. Write {_FILE_FORM}.")
    return {name: entries[name] for name in wanted or enabled}


def _expanded(value: Any, place: str, folder: Path) -> Any:
    def look_up(found: re.Match[str]) -> str:
        fallback = str(folder.absolute()) if found[1] == "workspaceFolder" else found[2]
        if (text := os.environ.get(found[1], "").strip() or fallback) is None:
            raise SpondaError(f"{place}: the environment variable {found[1]} is not set. Set it.")
        return text

    if isinstance(value, dict):
        return {key: _expanded(each, place, folder) for key, each in value.items()}
    if isinstance(value, list):
        return [_expanded(each, place, folder) for each in value]
    return _VARIABLE.sub(look_up, value) if isinstance(value, str) else value
