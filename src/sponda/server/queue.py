"""The line for the model. Only a generation joins it, so a direct answer never waits."""

import asyncio
from contextvars import ContextVar

from sponda.models.protocol import Capabilities, Identified, Model, OnText, Reply, Request, capabilities_of
from sponda.server.protocol import ApiError
from sponda.server.watching import TRACER, Metrics

# A turn may need the model several times. Once it has been let in, it is not refused halfway.
_admitted = ContextVar("admitted", default=False)


def busy() -> ApiError:
    return ApiError("too many requests are waiting. Try again in a moment.", status=429, code="queue_full")


class QueuedModel:
    """`slots` generations run at once, and `most_waiting` wait in order of arrival."""

    def __init__(self, model: Model, metrics: Metrics, *, slots: int, most_waiting: int) -> None:
        self._model, self._metrics, self._most_waiting = model, metrics, most_waiting
        self._slots, self._waiting = asyncio.Semaphore(slots), 0
        metrics.waiting.set_function(lambda: self._waiting)
        if isinstance(model, Identified):
            self.identity = model.identity

    async def capabilities(self) -> Capabilities:
        return await capabilities_of(self._model)

    async def complete(self, request: Request, on_text: OnText | None = None) -> Reply:
        if self._slots.locked() and self._waiting >= self._most_waiting and not _admitted.get():
            raise busy()
        _admitted.set(True)
        self._waiting += 1
        try:
            with self._metrics.waited.time():
                await self._slots.acquire()
        finally:
            self._waiting -= 1
        try:
            span = TRACER.start_as_current_span("generation", record_exception=False, set_status_on_exception=False)
            with span, self._metrics.generating.track_inprogress():
                return await self._model.complete(request, on_text)
        finally:
            self._slots.release()
