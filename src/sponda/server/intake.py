"""Takes in requests' bodies, within limits of time, number and memory. A slow sender holds up nobody else."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.requests import Request

from sponda.server import body
from sponda.server.protocol import ApiError
from sponda.server.queue import busy

MOST_OPEN = 512
MOST_UPLOADS = 256  # with the open requests, within the 1,024 files that a process may usually open
MOST_HELD_BYTES = 100_000_000  # by the uploads, and again by the open requests
SILENT_SECONDS = 30


class Intake:
    def __init__(self) -> None:
        self._uploads: dict[asyncio.Timeout, int] = {}  # the bytes of each so far, the longest silent first
        self._open = self._open_bytes = 0

    @asynccontextmanager
    async def admitted(self, request: Request) -> AsyncIterator[bytes]:
        """A request counts as open only once its whole body is here."""
        content = await self._read(request)
        crowds = len(content) >= body.QUICK_BYTES and self._open_bytes + len(content) > MOST_HELD_BYTES
        if self._open >= MOST_OPEN or crowds:
            raise busy()
        self._open += 1
        self._open_bytes += len(content)
        try:
            yield content
        finally:
            self._open -= 1
            self._open_bytes -= len(content)

    async def _read(self, request: Request) -> bytes:
        body.check_size(int(request.headers.get("content-length", 0)))
        content = bytearray()
        try:
            async with asyncio.timeout(None) as deadline:
                self._heard(deadline, 0)
                async for chunk in request.stream():
                    content += chunk
                    body.check_size(len(content))
                    # An upload that was given up stays so, even if more of it was already on its way.
                    if deadline in self._uploads and not deadline.expired():
                        self._heard(deadline, len(content))
            return bytes(content)
        except TimeoutError:
            raise ApiError("the body came too slowly. Send it again.", status=408, code="request_timeout") from None
        finally:
            self._uploads.pop(deadline, None)
            content.clear()  # an error's frames outlive the request

    def _heard(self, deadline: asyncio.Timeout, size: int) -> None:
        uploads = self._uploads
        uploads.pop(deadline, None)
        uploads[deadline] = size
        deadline.reschedule(asyncio.get_running_loop().time() + SILENT_SECONDS)
        if len(uploads) > MOST_UPLOADS:
            self._give_up(next(iter(uploads)))
        while sum(uploads.values()) > MOST_HELD_BYTES:
            self._give_up(max(uploads, key=uploads.__getitem__))

    def _give_up(self, deadline: asyncio.Timeout) -> None:
        del self._uploads[deadline]
        if not deadline.expired():
            deadline.reschedule(0)
