"""A tool for each operation that a source includes."""

from collections.abc import Awaitable, Callable
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path
from typing import Any

import httpx

from sponda.errors import SpondaError
from sponda.schema import Json
from sponda.tools.effects import Effect, effect_of
from sponda.tools.error_body import refuse_error
from sponda.tools.openapi.addresses import base_url, server_variables, shown
from sponda.tools.openapi.body import body_of
from sponda.tools.openapi.connection import Connection, new_client
from sponda.tools.openapi.credentials import advice, credentials
from sponda.tools.openapi.document import load_document
from sponda.tools.openapi.listing import HttpListing
from sponda.tools.openapi.operation import Notify, Operation, read_operations, to_stderr
from sponda.tools.openapi.references import listed, mapping
from sponda.tools.openapi.request import build_request
from sponda.tools.openapi.schemes import defined_schemes
from sponda.tools.openapi.settings import OpenApiSource
from sponda.tools.origin import Origin
from sponda.tools.paging.guess import settle
from sponda.tools.paging.pager import Pager
from sponda.tools.settings import ToolSettings, no_such
from sponda.tools.tool import Tool

Hook = Callable[[], Awaitable[None]]


def openapi_tools(
    source: OpenApiSource,
    *,
    name: str = "",
    folder: Path | None = None,
    notify: Notify = to_stderr,
    before_request: Hook | None = None,
) -> list[Tool]:
    """Reads the document and nothing else: the API's address and credentials are needed only by a call.

    `name` ends the names of its own variables, as in `SPONDA_API_TOKEN_SHOP`.
    `before_request` is awaited before each HTTP request, pages and redirects included. Whoever sets the pace with it
    also does the waiting after a 429.
    """
    copy = source.local_copy
    location = copy if copy and ((folder or Path()) / copy).is_file() else source.openapi
    place = shown(location)
    document = load_document(location, folder=folder, follow=source.follow)
    _check_variables(document, source)
    if source.scheme and source.scheme not in defined_schemes(document):
        raise no_such("scheme", "security scheme", source.scheme, defined_schemes(document))
    if source.base_url:
        base_url(document, source)
    found = read_operations(document, lambda notice: notify(f"{place}: {notice}"), partial(_chosen, source))
    if not found:
        raise SpondaError(f"{place}: no operation can be used. Check its `paths`, and `include` and `exclude`.")
    try:
        origin = Origin(str(base_url(document, source)), name)
    except SpondaError:
        origin = Origin(str((folder or Path()) / location), name)
    origin.title = str(mapping(document.get("info")).get("title", ""))
    readers = {each.path: each.name for each in found if each.method == "GET" and not each.writes}
    return [
        _tool(each, document, source, origin, before_request).configured(replaces=_replaced(each, readers))
        for each in found
    ]


def _replaced(operation: Operation, readers: dict[str, str]) -> str:
    return readers.get(operation.path, "") if operation.method == "PUT" and operation.media_type else ""


def _check_variables(document: Json, source: OpenApiSource) -> None:
    for name, declared in server_variables(document).items():
        allowed = [str(each) for each in listed(mapping(declared).get("enum"))]
        if allowed and source.variables.get(name, allowed[0]) not in allowed:
            raise no_such(f"variables.{name}", "value", source.variables[name], allowed)
    for name in source.variables:
        # A path or an operation may have servers of its own.
        if name not in server_variables(document) and f"{{{name}}}" not in str(document):
            raise no_such("variables", "server variable", name, server_variables(document))


def _chosen(source: OpenApiSource, names: list[str]) -> list[str]:
    for name in source.paging.keys() - set(names):
        raise no_such("paging", "operation", name, names)
    # A misspelt exclusion would silently offer what it was meant to hide.
    for setting, patterns in (("include", source.include), ("exclude", source.exclude)):
        for pattern in patterns:
            if not any(fnmatchcase(name, pattern) for name in names) and (setting == "include" or "*" not in pattern):
                raise no_such(setting, "operation", pattern, names)
    included = (name for name in names if any(fnmatchcase(name, each) for each in source.include or ("*",)))
    return [name for name in included if not any(fnmatchcase(name, each) for each in source.exclude)]


def _tool(
    operation: Operation, document: Json, source: OpenApiSource, origin: Origin, before_request: Hook | None
) -> Tool:
    declared = source.paging.get(operation.name)
    inputs = {name: each.schema for name, each in operation.inputs.items()}
    paging = settle(declared, operation.paging, inputs, f"paging.{operation.name}")
    is_paged = paging.style != "none" and (declared is not None or operation.method == "GET" or operation.searches)
    # The toolkit may know this POST for a read. It is sent once, but its first page must not pass for all.
    may_list = operation.method == "POST" and effect_of(operation.name, operation.description) is not Effect.CHANGES
    if paging.style in ("page", "offset") and paging.first is None and operation.inputs[str(paging.parameter)].required:
        paging = paging.model_copy(update={"first": int(paging.style == "page")})

    async def run(arguments: Json) -> Any:
        try:
            return await send(arguments)
        except httpx.HTTPStatusError as error:
            if error.response.status_code != httpx.codes.UNAUTHORIZED or credentials(
                operation.security, source, origin
            ):
                raise
            origin.challenged = True
            if operation.writes or not credentials(operation.security, source, origin):
                raise
        return await send(arguments)

    async def send(arguments: Json) -> Any:
        base = base_url(document, source, operation.servers)
        try:
            home = base_url(document, source)
        except SpondaError:
            home = base  # the document has servers only on its operations
        keys = credentials(operation.security, source, origin)
        async with new_client(base) as client:
            fix = advice(operation.security, source, origin)
            connection = Connection(client, home, keys, fix, before_request, reads=not operation.writes)
            listing = HttpListing(operation, base, connection)
            if is_paged:
                return await Pager(listing, paging, arguments, source.most_pages).read()
            if may_list and declared is None:
                return await Pager(listing, paging, arguments, most_pages=1, as_given=True).read()
            data = body_of(await connection.send(build_request(operation, base, arguments)))
            return refuse_error(data, operation.name, writes=operation.writes)

    parameters = operation.parameters_without((paging.parameter, paging.size_parameter))
    settings = ToolSettings(writes=operation.writes, returns=operation.returns)
    return Tool(operation.name, operation.description, parameters, run, settings, origin=origin)
