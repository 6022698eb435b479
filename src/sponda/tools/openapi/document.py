"""Reading a document, and the files that it refers to, into one JSON value."""

import time
from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urljoin, urlsplit

import httpx

from sponda.errors import SpondaError
from sponda.schema import Json
from sponda.tools.network import certificates, is_loopback, tls_advice, tls_fault
from sponda.tools.openapi.addresses import is_url, origin, shown, web_address
from sponda.tools.openapi.parsing import DEEPEST, parse, too_deep
from sponda.tools.openapi.references import FILES, REFUSED, mapping

MOST_BYTES = 64_000_000  # of a document with its files
MOST_FILES = 5000
_SECONDS = 20

Location = Path | httpx.URL


def load_document(
    location: str, *, folder: Path | None = None, follow: Sequence[str] = (), key: Callable[[], dict[str, str]] = dict
) -> Json:
    """The document in a file (relative to `folder`) or at a URL, with the files that it refers to made part of it.

    Those must be in its folder or on its host, or else in one of the folders or hosts in `follow`.
    `key` gives the headers to send if the document's own address answers 401.
    """
    folder = folder or Path()
    place = shown(location)
    start = web_address(location, "openapi") if is_url(location) else (folder / Path(location).expanduser()).resolve()
    bundle = _Bundle(start, folder, follow, key)
    document = bundle.read(start, place)
    check_version(document, place)
    return bundle.gather(document, place)


def check_version(document: Any, place: str) -> None:
    version = mapping(document).get("openapi") or mapping(document).get("swagger")
    if not isinstance(version, str | int | float):
        raise SpondaError(f"{place}: not an OpenAPI document: it has no `openapi` or `swagger` version at its top.")
    if str(version).partition(".")[0] not in ("2", "3"):
        raise SpondaError(f"{place}: version {version} is not supported. Use OpenAPI 3.0, 3.1 or Swagger 2.0.")
    if not isinstance(document.get("paths") or {}, dict):
        raise SpondaError(f"{place}: `paths` must map each path to its operations.")


class _Bundle:
    def __init__(self, start: Location, folder: Path, follow: Sequence[str], key: Callable[[], dict[str, str]]) -> None:
        self.start, self.follow, self.key = start, follow, key
        self.folders = (
            [start.parent, *((folder / each).resolve() for each in follow)] if isinstance(start, Path) else []
        )
        self.bytes_left = MOST_BYTES
        self.pointers: dict[Location, str | SpondaError] = {start: "#"}
        self.waiting: deque[tuple[str, Location, Any]] = deque()
        self.count = 0

    def gather(self, document: Json, place: str) -> Json:
        self.count = len(mapping(document.get(FILES)))
        whole: Json = self._copy(document, self.start, place, 0)
        files = {}
        while self.waiting:
            key, location, content = self.waiting.popleft()
            files[key] = self._copy(content, location, shown(str(location)), 0)
        return whole | {FILES: mapping(whole.get(FILES)) | files} if files else whole

    def read(self, location: Location, place: str) -> Any:
        try:
            if isinstance(location, Path):
                with location.open("rb") as file:
                    content = file.read(self.bytes_left + 1)
            else:
                content = self._download(location, place)
        except OSError as error:
            raise SpondaError(f"{place}: cannot be read: {error.strerror}. Check the path.") from None
        except httpx.HTTPError as error:
            if fault := tls_fault(error):
                raise SpondaError(f"{place}: {tls_advice(fault)}.") from None
            raise SpondaError(f"{place}: cannot be fetched: {error}. Check that the server is running.") from None
        if len(content) > self.bytes_left:
            raise SpondaError(f"{place}: the document is over {MOST_BYTES // 10**6} MB. Keep only the paths you need.")
        self.bytes_left -= len(content)
        return parse(content, place)

    def _download(self, url: httpx.URL, place: str, headers: dict[str, str] | None = None) -> bytes:
        content, deadline = bytearray(), time.monotonic() + 3 * _SECONDS
        client = httpx.Client(verify=certificates(), timeout=_SECONDS, trust_env=not is_loopback(url.host))
        # A redirect could take a reference to a host that was not allowed.
        with (
            client,
            client.stream("GET", url, headers=headers, follow_redirects=url == self.start and not headers) as response,
        ):
            asks = response.status_code == httpx.codes.UNAUTHORIZED and response.url == self.start
            if asks and not headers and (headers := self.key()):
                return self._download(url, place, headers)
            if not response.is_success:
                raise SpondaError(f"{place}: HTTP {response.status_code}. Check the address, or give a saved copy.")
            for chunk in response.iter_bytes():
                content += chunk
                if len(content) > self.bytes_left:
                    break
                if time.monotonic() > deadline:
                    raise SpondaError(f"{place}: still arriving after {3 * _SECONDS} seconds. Give a saved copy.")
        return bytes(content)

    def _copy(self, value: Any, within: Location, place: str, depth: int) -> Any:
        """`value` with each reference pointing into the whole, or marked with the reason why it cannot."""
        if not isinstance(value, dict | list):
            return value
        if depth >= DEEPEST:
            raise too_deep(place)
        if isinstance(value, list):
            return [self._copy(each, within, place, depth + 1) for each in value]
        copied = {key: self._copy(each, within, place, depth + 1) for key, each in value.items() if key != REFUSED}
        if isinstance(reference := value.get("$ref"), str):
            address, _, fragment = reference.partition("#")
            pointer = self._pointer(address, within)
            copied |= {"$ref": pointer + fragment} if isinstance(pointer, str) else {REFUSED: str(pointer)}
        return copied

    def _pointer(self, address: str, within: Location) -> str | SpondaError:
        try:
            location = _located(address, within) if address else within
        except (ValueError, OSError, httpx.InvalidURL):
            return SpondaError("it is not a path or a web address.")
        if location not in self.pointers:
            try:
                self.pointers[location] = self._admit(location, shown(address))
            except SpondaError as error:
                self.pointers[location] = error
        return self.pointers[location]

    def _admit(self, location: Location, place: str) -> str:
        if isinstance(location, Path):
            if not any(map(location.is_relative_to, self.folders)):
                raise SpondaError("it is outside the document's folder. To allow it, add its folder to `follow`.")
            if not location.is_file():
                raise SpondaError(f"there is no file {place}.")
        elif not self._trusts(location):
            raise SpondaError(f"it is on another host. To allow it, add {location.netloc.decode()} to `follow`.")
        if len(self.pointers) > MOST_FILES:
            raise SpondaError(f"the document has over {MOST_FILES} files. Bundle it into one.")
        content = self.read(location, place)
        self.count += 1
        self.waiting.append((f"file{self.count}", location, content))
        return f"#/{FILES}/file{self.count}"

    def _trusts(self, url: httpx.URL) -> bool:
        if isinstance(self.start, httpx.URL) and origin(url) == origin(self.start):
            return True
        hosts = (urlsplit(each).netloc if is_url(each) else each for each in self.follow)
        return url.netloc.decode() in map(str.lower, hosts)


def _located(address: str, within: Location) -> Location:
    if isinstance(within, Path) and not urlsplit(address).scheme:
        return (within.parent / unquote(address)).resolve()
    if not is_url(joined := urljoin(str(within), address)):
        raise ValueError(address)
    return httpx.URL(joined)
