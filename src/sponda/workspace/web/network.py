"""Downloads a URL within limits, from public addresses only unless told otherwise."""

import asyncio
import socket
import zlib
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address

import httpx

from sponda import ToolError
from sponda.workspace.messages import say

MAX_BYTES = 5_000_000
MAX_REDIRECTS = 5
SECONDS = 20
_CONNECT_SECONDS = 5
_NAT64 = IPv6Network("64:ff9b::/96")
_HEADERS = {
    "User-Agent": "Mozilla/5.0 (compatible; Sponda)",
    "Accept": "text/html,*/*;q=0.8",
    "Accept-Encoding": "gzip",
}


@dataclass(frozen=True)
class Download:
    """`url` is where the redirects ended. `cut` says that there was more than `MAX_BYTES`."""

    url: str
    kind: str
    content_type: str
    body: bytes
    cut: bool


class Refused(ToolError):
    """The server answered with an error."""

    def __init__(self, url: httpx.URL, status: int) -> None:
        super().__init__(say("web_status", url=url, status=f"{status} {httpx.codes.get_reason_phrase(status)}".strip()))
        self.status = status


async def resolve(host: str) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))


def is_public(text: str) -> bool:
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        if address.is_site_local:
            return False
        # These forms carry an IPv4 address, which is where the packets end up.
        translated = IPv4Address(address.packed[-4:]) if address in _NAT64 else None
        address = address.ipv4_mapped or address.sixtofour or translated or address
    return address.is_global and not (address.is_multicast or address.is_reserved)


async def download(url: str, *, allow_private: bool) -> Download:
    try:
        async with asyncio.timeout(SECONDS):
            return await _follow(httpx.URL(url), allow_private)
    except (TimeoutError, httpx.TimeoutException):
        raise ToolError(say("web_slow", url=url)) from None
    except (httpx.InvalidURL, UnicodeError):
        raise ToolError(say("web_bad_url", url=url)) from None
    except (OSError, httpx.ConnectError) as error:
        raise ToolError(say("web_unreachable", url=url, reason=error)) from None
    except (httpx.HTTPError, zlib.error):
        raise ToolError(say("web_broken", url=url)) from None


async def _follow(url: httpx.URL, allow_private: bool) -> Download:
    # A bare transport has no proxy, which would resolve the name again, and no cookies. No connection is kept,
    # since one that was verified for a name must not serve another name at the same address.
    async with httpx.AsyncHTTPTransport(limits=httpx.Limits(max_keepalive_connections=0)) as transport:
        for _ in range(MAX_REDIRECTS + 1):
            response = await _open(transport, url, await _checked(url, allow_private))
            try:
                if not response.has_redirect_location:
                    return await _read(url, response)
                url = url.join(response.headers["location"])
            finally:
                await response.aclose()
    raise ToolError(say("web_redirects", url=url, limit=MAX_REDIRECTS))


async def _checked(url: httpx.URL, allow_private: bool) -> list[str]:
    if url.scheme not in ("http", "https") or not url.host or url.userinfo or not 0 <= (url.port or 0) < 2**16:
        raise ToolError(say("web_bad_url", url=url))
    addresses = await resolve(url.raw_host.decode())
    for address in addresses:
        if not (allow_private or is_public(address)):
            raise ToolError(say("web_private", url=url, address=address))
    return addresses


async def _open(transport: httpx.AsyncHTTPTransport, url: httpx.URL, addresses: list[str]) -> httpx.Response:
    """Connects by address, so that a second look-up cannot give one that was not checked."""
    request = httpx.Request(
        "GET",
        url.copy_with(host=addresses[0]),
        headers=_HEADERS | {"Host": url.netloc.decode()},
        extensions={"sni_hostname": url.raw_host.decode(), "timeout": {"connect": _CONNECT_SECONDS}},
    )
    try:
        return await transport.handle_async_request(request)
    except (httpx.ConnectError, httpx.ConnectTimeout):
        if len(addresses) == 1:
            raise
        return await _open(transport, url, addresses[1:])


async def _read(url: httpx.URL, response: httpx.Response) -> Download:
    if not response.is_success:
        raise Refused(url, response.status_code)
    content_type = response.headers.get("content-type", "text/html")
    kind = content_type.partition(";")[0].strip().lower()
    if not (kind.startswith("text/") or kind.endswith(("/json", "+json", "/xhtml+xml"))):
        raise ToolError(say("web_wrong_type", url=url, kind=kind))
    # Unpacked here because httpx puts no bound on what one chunk expands to.
    packed = response.headers.get("content-encoding", "identity").lower() != "identity"
    unpacker = zlib.decompressobj(zlib.MAX_WBITS | 32)
    body = bytearray()
    async for chunk in response.aiter_raw():
        body += unpacker.decompress(chunk, MAX_BYTES + 1 - len(body)) if packed else chunk
        if len(body) > MAX_BYTES or unpacker.eof:
            break
    return Download(str(url), kind, content_type, bytes(body[:MAX_BYTES]), len(body) > MAX_BYTES)
