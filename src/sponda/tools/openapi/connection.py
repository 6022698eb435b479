"""Sending a request: credentials for the API's own host alone, and a limit on what comes back."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from urllib.parse import unquote_plus

import httpx

from sponda.errors import SpondaError
from sponda.tools.network import LONGEST_WAIT, certificates, is_loopback, retry_after, tls_advice, tls_fault
from sponda.tools.openapi.addresses import is_own
from sponda.tools.openapi.credentials import Credential
from sponda.tools.openapi.styles import escaped

MOST_BYTES = 32_000_000  # of one response
_MOST_REDIRECTS, _MOST_WAITS = 5, 2
_BUSY = (429, 503)
_READS = ("GET", "HEAD")
# A tool's own time-out is what normally ends a slow call.
_TIMEOUT = httpx.Timeout(300, connect=10)
_ABOUT_THE_WIRE = ("content-encoding", "content-length", "transfer-encoding")


class TlsFailure(httpx.ConnectError):
    """No secure connection could be set up."""


def new_client(base: httpx.URL) -> httpx.AsyncClient:
    """A client belongs to one event loop, so each call has its own."""
    return httpx.AsyncClient(verify=certificates(), timeout=_TIMEOUT, trust_env=not is_loopback(base.host))


def redirected(request: httpx.Request, url: httpx.URL, *, same_body: bool = False) -> httpx.Request:
    """`request` for another address. Another host gets none of its arguments' headers."""
    dropped = ("host",) if same_body else ("host", "content-type", "content-length")
    named = ((name.decode().lower(), name, value) for name, value in request.headers.raw)
    own = is_own(url, request.url)
    headers = [(name, value) for key, name, value in named if key not in dropped and (own or key == "accept")]
    if same_body:
        return httpx.Request(request.method, url, headers=headers, content=request.read())
    return httpx.Request("HEAD" if request.method == "HEAD" else "GET", url, headers=headers)


@dataclass
class Connection:
    """The requests and responses that it shows, errors included, hold no credentials."""

    client: httpx.AsyncClient
    home: httpx.URL
    credentials: list[Credential]
    advice: str
    before_request: Callable[[], Awaitable[None]] | None = None
    reads: bool = False  # only then is a request sent twice

    async def send(self, request: httpx.Request) -> httpx.Response:
        for _ in range(_MOST_REDIRECTS + 1):
            response = await self._patiently(request)
            if not response.has_redirect_location:
                return self._checked(response)
            url = request.url.join(response.headers["location"])
            writes = request.method not in _READS
            # After 301 and 302 a write would turn into a read, whose success says nothing of the write.
            may_go = not writes or (is_own(url, request.url) and response.status_code > 302)
            if url.scheme not in ("http", "https") or not may_go:
                break
            request = redirected(request, url, same_body=writes and response.status_code in (307, 308))
        return self._checked(response)

    async def _patiently(self, request: httpx.Request) -> httpx.Response:
        """Waiting here, and not around the call, keeps the pages that were already read."""
        response, left = await self._exchange(request), float(LONGEST_WAIT)
        for _ in range(_MOST_WAITS if self.reads and not self.before_request else 0):
            pause = retry_after(response.headers.get("retry-after", ""))
            if response.status_code not in _BUSY or pause is None or (left := left - pause) < 0:
                break
            await asyncio.sleep(pause)
            response = await self._exchange(request)
        return response

    def _checked(self, response: httpx.Response) -> httpx.Response:
        if response.is_success:
            return response
        request, status = response.request, response.status_code
        message = f"{request.method} {request.url.copy_with(query=None)} answered HTTP {status}."
        advice = f" {self.advice}" if status in (401, 403) else ""
        raise httpx.HTTPStatusError(message + advice, request=request, response=response)

    async def _exchange(self, request: httpx.Request) -> httpx.Response:
        if self.before_request:
            await self.before_request()
        request.url = self._without_keys(request.url)
        try:
            response = await self.client.send(self._signed(request), stream=True)
        except httpx.ConnectError as error:
            if fault := tls_fault(error):
                raise TlsFailure(f"{request.url.host}: {tls_advice(fault)}.", request=request) from error
            raise
        content = bytearray()
        try:
            async for chunk in response.aiter_bytes():
                content += chunk
                if len(content) > MOST_BYTES:
                    raise SpondaError(f"the response is over {MOST_BYTES // 10**6} MB. Ask for less.")
        finally:
            await response.aclose()
        headers = [each for each in response.headers.raw if each[0].decode().lower() not in _ABOUT_THE_WIRE]
        return httpx.Response(response.status_code, headers=headers, content=bytes(content), request=request)

    def _without_keys(self, url: httpx.URL) -> httpx.URL:
        """A server may repeat a key in the address of a redirect or of the next page."""
        keys = {each.scheme.name for each in self.credentials if each.scheme.location == "query"}
        if not keys:
            return url
        pairs = [pair for pair in url.query.decode().split("&") if unquote_plus(pair.partition("=")[0]) not in keys]
        return url.copy_with(query="&".join(pairs).encode() or None)

    def _signed(self, request: httpx.Request) -> httpx.Request:
        url, headers = request.url, httpx.Headers(request.headers.raw, encoding="utf-8")
        for each in self.credentials if is_own(url, self.home) else ():
            name = each.scheme.name
            if each.scheme.location == "query":
                pair = f"{escaped(name)}={escaped(each.value)}".encode()
                url = url.copy_with(query=b"&".join(filter(None, (url.query, pair))))
            elif each.scheme.location == "cookie":
                headers["Cookie"] = "; ".join(filter(None, (headers.get("Cookie"), f"{name}={each.value}")))
            else:
                headers[name] = each.value
        return httpx.Request(request.method, url, headers=headers, content=request.read())
