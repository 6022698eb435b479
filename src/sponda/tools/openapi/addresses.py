"""Where an API is, and whether an address is still there."""

import re
from contextlib import suppress
from typing import Any
from urllib.parse import urljoin

import httpx

from sponda.errors import SpondaError
from sponda.schema import Json
from sponda.tools.openapi.references import listed, mapping
from sponda.tools.openapi.settings import OpenApiSource

PLACEHOLDER = re.compile(r"\{([^{}]+)\}")


def is_url(location: str) -> bool:
    return location.lower().startswith(("http://", "https://"))


def shown(location: str) -> str:
    """`location` without the parts of a URL that may hold a secret."""
    return re.sub(r"(?<=//)[^/]*@|\?.*", "", location) if is_url(location) else location


def origin(url: httpx.URL) -> tuple[str, str, int | None]:
    return url.scheme, url.host, url.port


def is_own(url: httpx.URL, home: httpx.URL) -> bool:
    """Whether `url` has the scheme, host and port of `home`, or only moves it to HTTPS."""
    return origin(url) == origin(home) or (home.port is None and origin(url) == ("https", home.host, None))


def web_address(text: str, place: str) -> httpx.URL:
    try:
        if is_url(text) and (url := httpx.URL(text)).host and (url.port or 0) < 2**16:
            return url
    except (httpx.InvalidURL, ValueError):
        pass
    raise SpondaError(f"{place}: {shown(text)} is not a web address. Write it like http://localhost:8000.")


def base_url(document: Json, source: OpenApiSource, servers: Any = None) -> httpx.URL:
    """The address before an operation's path. `servers` are the operation's own, if it has any."""
    server = _server(document, source, servers)
    if source.base_url:
        given = web_address(source.base_url, "base_url")
        if given.userinfo:
            raise SpondaError("base_url: it holds a password. Put user:password in the variable that basic_env names.")
        # Where the document has only a base path, a bare host completes it.
        is_bare = given.raw_path == b"/" and re.fullmatch(r"/[\w.~-][\w./~-]*", server)
        return given.join(server) if is_bare else given
    if is_url(source.openapi):
        with suppress(ValueError):
            server = urljoin(shown(source.openapi), server)
    if not is_url(server):
        raise SpondaError(f"{shown(source.openapi)} does not say where the API is. Give --base-url, or base_url.")
    if unset := PLACEHOLDER.search(server):
        raise SpondaError(f"The server {server} needs a value for {unset[1]}. Set it in `variables`.")
    return web_address(server, "servers")


def server_variables(document: Json) -> Json:
    return mapping(_first(document.get("servers")).get("variables"))


def _first(servers: Any) -> Json:
    return mapping(next(iter(listed(servers)), None))


def _server(document: Json, source: OpenApiSource, servers: Any) -> str:
    if "swagger" in document:
        path = "/" + str(document.get("basePath") or "").lstrip("/")
        if not document.get("host"):
            return path
        schemes = listed(document.get("schemes")) or ["http" if source.openapi.startswith("http:") else "https"]
        return f"{'https' if 'https' in schemes else 'http'}://{document['host']}{path}"
    server = _first(servers or document.get("servers"))
    declared = mapping(server.get("variables")).items()
    defaults = {name: each["default"] for name, each in declared if "default" in mapping(each)}
    values = defaults | source.variables
    return PLACEHOLDER.sub(lambda match: str(values.get(match[1], match[0])), str(server.get("url") or "/"))
