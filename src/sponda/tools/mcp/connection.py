"""One server's session. All sessions live on one loop in a thread of their own, so any loop can call a tool."""

import asyncio
import atexit
import logging
import os
import sys
import tempfile
import threading
from collections.abc import Coroutine
from concurrent.futures import Future
from contextlib import AsyncExitStack, suppress
from functools import cache
from pathlib import Path
from typing import IO, Any, TypeVar

import anyio
import httpx2
from mcp import Client, MCPError, StdioServerParameters, types
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client

from sponda.errors import SpondaError
from sponda.schema import Json
from sponda.tools.mcp.servers import Server
from sponda.tools.network import certificates, is_loopback, tls_advice, tls_fault
from sponda.tools.redaction import redacted

T = TypeVar("T")

MOST_TOOLS = 10_000
MOST_EVENT_BYTES = 50_000_000
_PROBE_SECONDS, _CLOSING_SECONDS, _STDERR_BYTES = 3, 8, 2000
_LEASH = [sys.executable, "-I", "-S", str(Path(__file__).with_name("leash.py"))]

_sessions: dict["asyncio.Task[None]", anyio.CancelScope] = {}
_starting = threading.Lock()


class CallFailed(Exception):
    """Not a `SpondaError`, which would tell the user that a write did nothing: here that is not known."""


class Refused(CallFailed):
    """The tool ran, and reported an error."""


@cache
def _loop() -> asyncio.AbstractEventLoop:
    # With no handler at all, the SDK's logged tracebacks would reach stderr.
    for name in ("mcp", "client"):
        logging.getLogger(name).addHandler(logging.NullHandler())
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="sponda-mcp", daemon=True).start()
    atexit.register(close_all)
    return loop


def submit(coroutine: Coroutine[Any, Any, T]) -> Future[T]:
    with _starting:
        return asyncio.run_coroutine_threadsafe(coroutine, _loop())


def close_all() -> None:
    """End every session. A tool that is called later starts its server again."""

    async def close() -> None:
        for scope in _sessions.values():
            scope.cancel()
        if _sessions:
            await asyncio.wait(list(_sessions), timeout=_CLOSING_SECONDS)

    with suppress(KeyboardInterrupt):
        submit(close()).result()


class Connection:
    """Its coroutines must go through `submit`. A server that has ended is started again for the next call."""

    def __init__(self, place: str, server: Server, timeout: float) -> None:
        self._place, self._server, self._timeout = place, server, timeout
        self._lock = asyncio.Lock()
        self._scope: anyio.CancelScope | None = None
        self._client: Client | None = None
        self._stderr: IO[str] | None = None
        self._status = 0
        self._given_up: set[bool] = set()  # for each call that was, whether it is harmless to cut short

    async def tools(self) -> list[types.Tool]:
        found: list[types.Tool] = []
        try:
            async with asyncio.timeout(self._timeout):
                client, cursor = await self._connected(), None
                while len(found) <= MOST_TOOLS:
                    page = await client.list_tools(cursor=cursor)
                    found += page.tools
                    if not (cursor := page.next_cursor):
                        return found
            cause = f"it lists more than {MOST_TOOLS:,} tools"
        except Exception as error:
            cause = self._cause(error)
        self._close()
        raise SpondaError(f"{self._place}: {cause}.")

    async def call(self, name: str, arguments: Json, *, harmless: bool) -> types.CallToolResult:
        try:
            async with asyncio.timeout(self._timeout):
                client = await self._connected()
        except Exception as error:
            raise SpondaError(f"{self._place}: {self._cause(error)}.") from None
        try:
            self._status = 0
            return await client.call_tool(name, arguments)
        except asyncio.CancelledError:
            self._given_up.add(harmless)
            raise
        except Exception as error:
            if client is self._client and (self._status or _has_ended(error)):
                self._close()
            raise CallFailed(f"{self._place}: {self._cause(error)}") from None

    async def _connected(self) -> Client:
        async with self._lock:
            if self._client and not await self._answers(self._client):
                self._close()
            if not self._client:
                ready: asyncio.Future[Client] = asyncio.get_running_loop().create_future()
                self._scope, self._status = anyio.CancelScope(), 0
                task = asyncio.create_task(self._hold(ready, self._scope))
                _sessions[task] = self._scope
                task.add_done_callback(_sessions.pop)
                try:
                    self._client, self._given_up = await ready, set()
                except asyncio.CancelledError:
                    self._close()
                    raise
            return self._client

    async def _answers(self, client: Client) -> bool:
        """False for a session that was closed, or that has been stuck since a call was given up."""
        if self._scope is None or self._scope.cancel_called:
            return False
        try:
            if self._given_up:
                await asyncio.wait_for(client.session.list_tools(), _PROBE_SECONDS)
        except Exception as error:
            if isinstance(error, TimeoutError) and not all(self._given_up):
                raise CallFailed("it is still busy with a write, which is left to finish. Try again later") from None
            return False
        self._given_up.clear()
        return True

    async def _hold(self, ready: "asyncio.Future[Client]", scope: anyio.CancelScope) -> None:
        """The SDK's client must be left in the task that entered it."""
        failure: Exception = ConnectionError("the session was closed")
        with scope:
            try:
                async with AsyncExitStack() as stack:
                    # A result that breaks its own schema would otherwise be lost, after the tool has run.
                    client = Client(await self._transport(stack), validate_tool_results=False)
                    ready.set_result(await stack.enter_async_context(client))
                    await anyio.sleep_forever()
            except Exception as error:
                failure = error
        scope.cancel()
        if not ready.done():
            ready.set_exception(failure)

    async def _transport(self, stack: AsyncExitStack) -> Any:
        server = self._server
        if server.url:
            timeout = httpx2.Timeout(self._timeout, read=None)
            http = httpx2.AsyncClient(
                headers=server.headers,
                timeout=timeout,
                event_hooks={"response": [self._note]},
                verify=certificates(),
                trust_env=not is_loopback(httpx2.URL(server.url).host),
            )
            await stack.enter_async_context(http)
            return streamable_http_client(server.url, http_client=http, max_sse_event_size=MOST_EVENT_BYTES)
        leash = [*_LEASH, str(os.getpid())] if os.name == "posix" else []
        words = [*leash, server.command, *server.args]
        if self._stderr:
            self._stderr.close()
        # It outlives the session, to say why that ended.
        self._stderr = log = tempfile.TemporaryFile("a+", errors="replace")  # noqa: SIM115
        parameters = StdioServerParameters(command=words[0], args=words[1:], env=server.env, cwd=server.cwd)
        return stdio_client(parameters, errlog=log)

    async def _note(self, response: httpx2.Response) -> None:
        if response.request.method == "POST":
            self._status = response.status_code if response.status_code >= 400 else 0

    def _close(self) -> None:
        self._client = None
        if self._scope:
            self._scope.cancel()

    def _cause(self, error: BaseException) -> str:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        if isinstance(error, TimeoutError):
            return (
                f"no answer in {self._timeout:g} s{self._last_words()}. Check that it is an MCP server, or set timeout"
            )
        if self._status:
            fix = "Check its token: bearer_env or headers" if self._status in (401, 403) else "Check the address"
            return f"it answered with HTTP status {self._status}. {fix}"
        if fault := tls_fault(error):
            return tls_advice(fault)
        if isinstance(error, httpx2.TransportError):
            return f"cannot be reached ({type(error).__name__}). Check the address, and that the server is running"
        if _has_ended(error):
            return f"the server stopped{self._last_words()}"
        return " ".join(redacted(str(error)).split())[:300].rstrip(".") or type(error).__name__

    def _last_words(self) -> str:
        if not self._stderr:
            return ""
        descriptor = self._stderr.fileno()
        os.lseek(descriptor, max(0, os.fstat(descriptor).st_size - _STDERR_BYTES), os.SEEK_SET)
        lines = os.read(descriptor, _STDERR_BYTES).decode(errors="replace").splitlines()
        last = next((line for line in reversed(lines) if any(map(str.isalpha, line))), "")
        return f" (its last message: {last.strip(' |')[:200]})" if last else ""


def _has_ended(error: BaseException) -> bool:
    closed = isinstance(error, MCPError) and error.code == types.CONNECTION_CLOSED
    return closed or isinstance(error, anyio.ClosedResourceError | anyio.BrokenResourceError)
