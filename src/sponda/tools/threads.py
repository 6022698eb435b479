"""Running a sync or async function without blocking the event loop."""

import asyncio
import contextvars
import inspect
import threading
from collections.abc import AsyncIterable, Awaitable, Callable
from concurrent.futures import Future
from functools import partial
from typing import Any

from sponda.tools.plain import plain


async def run_call(call: partial[Any]) -> Any:
    def call_and_read() -> Any:
        # A lazy result, such as a database cursor, may belong to the thread that made it.
        result = call()
        return result if isinstance(result, Awaitable | AsyncIterable) else plain(result)

    result = call() if inspect.iscoroutinefunction(call) else await in_daemon_thread(call_and_read)
    if inspect.isawaitable(result):
        result = await result
    if isinstance(result, AsyncIterable):
        result = [each async for each in result]
    return plain(result)


async def in_daemon_thread(call: Callable[[], Any]) -> Any:
    """`asyncio.to_thread`, except that nothing waits for a call that hangs."""
    outcome: Future[Any] = Future()

    def work() -> None:
        if not outcome.set_running_or_notify_cancel():
            return
        try:
            outcome.set_result(call())
        except (StopIteration, SystemExit) as error:
            # A future cannot carry the first, and the second would stop the event loop.
            outcome.set_exception(RuntimeError(f"the tool raised {error!r}"))
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=contextvars.copy_context().run, args=(work,), name="sponda-tool", daemon=True).start()
    return await asyncio.wrap_future(outcome)
