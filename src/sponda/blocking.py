"""Running a coroutine from blocking code, even where that code is itself inside an event loop."""

import asyncio
import threading
from collections.abc import Coroutine
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")

_starting = threading.Lock()


@cache
def _loop() -> asyncio.AbstractEventLoop:
    # One loop for all calls, because an async tool may keep connections that belong to it.
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="sponda", daemon=True).start()
    return loop


def wait_for(coroutine: Coroutine[Any, Any, T]) -> T:
    with _starting:
        future = asyncio.run_coroutine_threadsafe(coroutine, _loop())
    try:
        return future.result()
    finally:
        future.cancel()
