"""A request for a reply, in either protocol, from its first byte to its last, or until its client leaves."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from starlette.requests import ClientDisconnect, Request
from starlette.types import Message, Receive, Scope, Send

from sponda.errors import SpondaError
from sponda.models.openai_format import ContextOverflow
from sponda.server.body import QUICK_BYTES
from sponda.server.intake import Intake
from sponda.server.parsing import parse_request
from sponda.server.protocol import ApiError, Backend, ChatRequest, Completion, Dialect, Writer
from sponda.server.replies import CompletionWriter, error_response, json_response
from sponda.server.watching import Metrics, Visit, watched

_STREAM_HEADERS = [
    (b"content-type", b"text/event-stream; charset=utf-8"),
    (b"cache-control", b"no-store"),
    (b"x-accel-buffering", b"no"),
]


def _read(content: bytes, identifier: str) -> tuple[ChatRequest, Writer]:
    request = parse_request(content)
    return request, CompletionWriter(identifier, request)


COMPLETIONS = Dialect("chatcmpl-", _read)


class Chat:
    """`choose` gives a request's backend, and its name for the log."""

    def __init__(
        self,
        dialect: Dialect,
        choose: Callable[[ChatRequest], tuple[str, Backend]],
        intake: Intake,
        metrics: Metrics,
        *,
        log_text: bool,
    ) -> None:
        self._dialect, self._choose, self._intake = dialect, choose, intake
        self._metrics, self._log_text = metrics, log_text

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        http = Request(scope, receive)
        with watched(self._metrics, http.headers, self._dialect.prefix, log_text=self._log_text) as visit:
            line = _Line(http, send, visit)
            try:
                async with self._intake.admitted(http) as body:
                    await line.while_connected(asyncio.create_task(self._answer(body, line, visit)))
            except ClientDisconnect:
                pass
            except Exception as error:
                visit.error, told = error, _as_api_error(error)
                await line.fail(told.about(self._dialect.params.get(told.param, told.param)))

    async def _answer(self, body: bytes, line: "_Line", visit: Visit) -> None:
        read = partial(self._dialect.read, body, visit.id)
        request, writer = read() if len(body) < QUICK_BYTES else await asyncio.to_thread(read)
        visit.request = request
        visit.backend, backend = self._choose(request)
        visit.completion = await (line.stream if request.stream else line.whole)(backend, request, writer)
        visit.status = 200


class _Line:
    """The connection to one client. A stream starts with its first text, so an earlier failure has its own status."""

    def __init__(self, http: Request, send: Send, visit: Visit) -> None:
        self._http, self._send, self._visit = http, send, visit
        self._streaming = False
        self._writer: Writer | None = None

    async def while_connected(self, answering: "asyncio.Task[None]") -> None:
        # With the body read, the only message left is the one that says the client has gone.
        leaving = asyncio.ensure_future(self._http.receive())
        leaving.add_done_callback(lambda _: answering.cancel())
        try:
            await asyncio.wait([answering])
        finally:
            leaving.cancel()
        with suppress(asyncio.CancelledError):
            answering.result()

    async def whole(self, backend: Backend, request: ChatRequest, writer: Writer) -> Completion:
        done = await backend.reply(request, None)
        await json_response(writer.whole(done))(self._http.scope, self._http.receive, self._labelled)
        return done

    async def stream(self, backend: Backend, request: ChatRequest, writer: Writer) -> Completion:
        # The queue keeps a slow reader from holding the model.
        pieces: asyncio.Queue[str | None] = asyncio.Queue()
        self._writer = writer
        replying = asyncio.create_task(backend.reply(request, pieces.put_nowait))
        replying.add_done_callback(lambda _: pieces.put_nowait(None))
        try:
            while (piece := await pieces.get()) is not None:
                await self._write((b"" if self._streaming else writer.opening(with_text=True)) + writer.text(piece))
        finally:
            replying.cancel()
        done = replying.result()
        opening = b"" if self._streaming else writer.opening(with_text=bool(done.text or not done.calls))
        await self._write(opening + b"".join(writer.closing(done)), last=True)
        return done

    async def fail(self, error: ApiError) -> None:
        self._visit.status, self._visit.code = error.status, error.code
        if self._streaming and self._writer:
            await self._write(self._writer.failure(error), last=True)
        else:
            await error_response(error)(self._http.scope, self._http.receive, self._labelled)

    async def _write(self, events: bytes, *, last: bool = False) -> None:
        if not self._streaming:
            self._streaming = True
            await self._labelled({"type": "http.response.start", "status": 200, "headers": _STREAM_HEADERS})
        await self._labelled({"type": "http.response.body", "body": events, "more_body": not last})

    async def _labelled(self, message: Message) -> None:
        if "headers" in message:
            message = {**message, "headers": [*message["headers"], (b"x-request-id", self._visit.id.encode())]}
        await self._send(message)


def _as_api_error(error: Exception) -> ApiError:
    if isinstance(error, ApiError):
        return error
    if isinstance(error, ContextOverflow):
        return ApiError(str(error), code="context_length_exceeded", param="messages")
    if isinstance(error, SpondaError):
        return ApiError(str(error), status=502, code="upstream_error")
    return ApiError(f"unexpected {type(error).__name__}. See the server's log.", status=500, code="internal_error")
