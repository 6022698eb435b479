"""Who may ask: the Host, the Origin and the key."""

import socket
from dataclasses import dataclass, field
from hmac import compare_digest
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from sponda.server.protocol import ApiError
from sponda.server.replies import error_response
from sponda.server.watching import Metrics, log

KEY_VARIABLE = "SPONDA_SERVE_KEY"
_KEYED = ("/v1", "/metrics")


@dataclass(frozen=True)
class Access:
    """`hosts` are further names of this server. Pages from `origins` may call it from a browser."""

    key: str = field(default="", repr=False)
    hosts: tuple[str, ...] = ()
    origins: tuple[str, ...] = ()

    def check(self, headers: Headers, *, keyed: bool) -> None:
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        if not self._is_ours(host_name(host)):
            message = "this server does not answer to the name in Host. Start it with --allow-host NAME."
            raise ApiError(message, status=403, code="host_not_allowed")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}", *self.origins):
            message = "pages from this Origin may not call the server. Start it with --allow-origin URL."
            raise ApiError(message, status=403, code="origin_not_allowed")
        scheme, _, key = headers.get("authorization", "").partition(" ")
        if self.key and keyed and not (scheme.lower() == "bearer" and _same(key.strip(), self.key)):
            message = "the API key is missing or wrong. Send it as `Authorization: Bearer KEY`."
            raise ApiError(message, status=401, code="invalid_api_key")

    def _is_ours(self, name: str) -> bool:
        if is_loopback(name) or name in self.hosts:
            return True
        # A stranger's page can point a name of its own at this machine, but not an address.
        return bool(self.key) and (_address(name) is not None or name == socket.gethostname().lower())


class Guarded:
    """ASGI middleware that applies an `Access` to every route."""

    def __init__(self, app: ASGIApp, access: Access, metrics: Metrics) -> None:
        self._app, self._access, self._metrics = app, access, metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope["type"] == "http":
            try:
                self._access.check(Headers(scope=scope), keyed=scope["path"].startswith(_KEYED))
            except ApiError as error:
                self._metrics.denied.labels(error.code).inc()
                log("denied", status=error.status, code=error.code, client=(scope.get("client") or [None])[0])
                app = error_response(error)
        await app(scope, receive, send)


def host_name(host: str) -> str:
    """Without its port or brackets, and empty if it is malformed."""
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def is_loopback(name: str) -> bool:
    address = _address(name)
    return address.is_loopback if address else name == "localhost"


def _address(name: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(name)
    except ValueError:
        return None


def _same(given: str, key: str) -> bool:
    return compare_digest(given.encode(), key.encode())
