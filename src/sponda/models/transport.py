"""HTTP to a model server. One thread owns the connections, so callers on any event loop share them."""

import asyncio
import json
import threading
import weakref
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, suppress
from functools import cache
from itertools import count
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote, urlsplit

from sponda.errors import SpondaError
from sponda.tools.network import retry_after

if TYPE_CHECKING:
    import httpx

CONNECT_SECONDS = 10
SILENT_SECONDS = 300  # loading a model, or reading a long prompt on a CPU, sends nothing meanwhile
PAUSES = (0.25, 1.0, 3.0)
LONGEST_PAUSE = 30
MOST_BYTES = 64_000_000
KEY_VARIABLE = "SPONDA_MODEL_KEY"
_BUSY = {408, 429, 502, 503, 504}

_starting = threading.Lock()


class Refused(SpondaError):
    """The server answered with an error. `said` is its own wording."""

    def __init__(self, url: str, status: int, said: str, fix: str = "") -> None:
        fix = fix or ("Check the model's name and address." if 300 <= status < 500 else "See its log, and try again.")
        code = "" if status == 200 else f" ({status})"
        super().__init__(f"the model server at {url} failed{code}: {said.rstrip('.') or 'no reason given'}. {fix}")
        self.status, self.said = status, said

    @property
    def is_final(self) -> bool:
        """Whether it is about this request, and not about the key or the moment."""
        return self.status not in {401, 403, *_BUSY}


@cache
def _loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="sponda-models", daemon=True).start()
    return loop


class Transport:
    """`url` is the server's address without credentials, fit to be shown. `start` says how to start the server."""

    def __init__(self, url: str, *, key: str = "", start: str = "Start it", embedded: bool = False) -> None:
        try:
            parts = urlsplit(url.strip())
            valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and not parts.query
        except ValueError:
            valid = False
        if not valid or " " in url.strip() or not url.strip().isprintable():
            # The address is not repeated, since it may hold a password.
            raise SpondaError("--model-url must be an HTTP address with no query, such as http://127.0.0.1:8080.")
        key = key.strip()
        if not (key.isascii() and key.isprintable()):
            raise SpondaError(f"the model server's key has a character that no key can have. Set {KEY_VARIABLE} again.")
        self.origin = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
        self.path = parts.path.rstrip("/")
        self.url = self.origin + self.path
        self._login = (unquote(parts.username), unquote(parts.password or "")) if parts.username else None
        self._local = parts.hostname in ("localhost", "::1") or str(parts.hostname).startswith("127.")
        self._key, self._start, self._embedded = key, start, embedded
        self._client: httpx.AsyncClient | None = None

    async def lines(self, path: str, body: Any = None) -> AsyncGenerator[str, None]:
        """The lines of the answer to a GET, or to a POST of `body`. Closing this hangs up, which stops generation."""
        caller = asyncio.get_running_loop()
        arrived: asyncio.Queue[bytes | None] = asyncio.Queue()

        def deliver(chunk: bytes | None) -> None:
            with suppress(RuntimeError):  # the caller's loop has closed
                caller.call_soon_threadsafe(arrived.put_nowait, chunk)

        content = None if body is None else json.dumps(body, default=dict).encode()
        with _starting:
            sending = asyncio.run_coroutine_threadsafe(self._send(path, content, deliver), _loop())
        sending.add_done_callback(lambda _: deliver(None))
        try:
            # Not httpx's own lines, which also end at the Unicode separators that JSON leaves unescaped.
            line = bytearray()
            while (chunk := await arrived.get()) is not None:
                *ends, rest = chunk.split(b"\n")
                for end in ends:
                    yield (line + end).decode(errors="replace")
                    line.clear()
                line += rest
            sending.result()
            yield line.decode(errors="replace")
        finally:
            sending.cancel()

    async def json(self, path: str, body: Any = None) -> dict[str, Any]:
        async with aclosing(self.lines(path, body)) as lines:
            return self.event("".join([line async for line in lines]))

    async def optional(self, path: str, body: Any = None) -> dict[str, Any]:
        """What a route says, or nothing if this kind of server lacks it."""
        try:
            return await self.json(path, body)
        except Refused as error:
            if error.status in _BUSY:
                raise
            return {}

    def event(self, text: str) -> dict[str, Any]:
        """One JSON object of an answer. An error inside a 200 is raised."""
        try:
            event = json.loads(text)
        except (ValueError, RecursionError):
            event = None
        if not isinstance(event, dict):
            raise self.unreadable()
        if event.get("error") or event.get("object") == "error":
            raise Refused(self.url, 200, self._said(text))
        return event

    def unreadable(self) -> Refused:
        return Refused(self.url, 200, "its answer is not in the format of this API", "Check --model-url.")

    def broken(self) -> SpondaError:
        return SpondaError(f"the model at {self.url} stopped in the middle of its reply. See its log, and try again.")

    async def _send(self, path: str, content: bytes | None, deliver: Callable[[bytes], None]) -> None:
        """A request is repeated only while nothing of an answer has come. No cause is chained: it holds the key."""
        import httpx

        client, size = self._connect(), 0
        for attempt in count():
            try:
                async with client.stream("POST" if content else "GET", self.origin + path, content=content) as response:
                    if not response.is_success:
                        pause = await self._pause(response, attempt)
                    else:
                        async for chunk in response.aiter_bytes():
                            if (size := size + len(chunk)) > MOST_BYTES:
                                raise Refused(self.url, 200, f"its answer is over {MOST_BYTES:,} bytes")
                            deliver(chunk)
                        return
            except (httpx.ReadTimeout, httpx.WriteTimeout):
                raise SpondaError(
                    f"the model at {self.url} sent nothing for {SILENT_SECONDS} s. Restart it, or use a smaller model."
                ) from None
            except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
                if size:
                    raise self.broken() from None
                if attempt or isinstance(error, httpx.ConnectTimeout):
                    cause = self._said(str(error) or type(error).__name__).rstrip(".")
                    raise SpondaError(
                        f"cannot reach the model server at {self.url}: {cause}. {self._start}, or check --model-url."
                    ) from None
                pause = PAUSES[0]
            await asyncio.sleep(pause)

    async def _pause(self, response: "httpx.Response", attempt: int) -> float:
        """How long to wait after an error, if waiting can help."""
        status, body = response.status_code, b""
        async for chunk in response.aiter_bytes():
            if len(body := body + chunk) > 100_000:
                break
        said = self._said(body.decode(errors="replace")) or response.reason_phrase
        if status in (401, 403):
            cause = "it refuses the key" if self._key or self._login else "it wants a key"
            raise Refused(self.url, status, cause, f"Set {KEY_VARIABLE} to the server's key.")
        if status not in _BUSY:
            raise Refused(self.url, status, said)
        asked = retry_after(response.headers.get("retry-after", "")) or 0
        if attempt >= len(PAUSES) or asked > LONGEST_PAUSE:
            raise Refused(self.url, status, said, f"Try again in {asked:.0f} s." if asked else "Try again later.")
        return max(asked, PAUSES[attempt])

    def _connect(self) -> "httpx.AsyncClient":
        import httpx

        if self._client is None:
            key = {"Authorization": f"Bearer {self._key}"} if self._key else {}
            self._client = client = httpx.AsyncClient(
                auth=self._login,
                headers={"Content-Type": "application/json"} | key,
                timeout=httpx.Timeout(None if self._embedded else SILENT_SECONDS, connect=CONNECT_SECONDS),
                # An idle connection would hold one of the embedded engine's few threads.
                limits=httpx.Limits(max_keepalive_connections=0 if self._embedded else 8, keepalive_expiry=60),
                trust_env=not self._local,
                # Loading certificates takes time, and plain HTTP has no use for them.
                verify=self.origin.startswith("https") or not self._local,
            )
            loop = asyncio.get_running_loop()
            closing = weakref.finalize(self, lambda: asyncio.run_coroutine_threadsafe(client.aclose(), loop))
            closing.atexit = False
        return self._client

    def _said(self, body: str) -> str:
        """An error's wording, on one short line and without the key, which some servers repeat."""
        with suppress(ValueError, RecursionError, AttributeError):
            whole = json.loads(body)
            error = whole.get("error") or whole.get("detail") or whole
            body = str(error.get("message") or error if isinstance(error, dict) else error)
            if error.get("type") == "exceed_context_size_error":
                body = "the prompt has {} tokens, and the model's context holds {}".format(
                    error.get("n_prompt_tokens", "too many"), error.get("n_ctx", "fewer")
                )
        for secret in filter(None, (self._key, self._login and self._login[1])):
            body = body.replace(secret, "***")
        return "".join(filter(str.isprintable, " ".join(body.split())))[:300]
