"""The process: a server on the standard streams, which answers while the toolkit loads and ends with its client."""

import asyncio
import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TYPE_CHECKING, TextIO

import anyio
from mcp.server.stdio import stdio_server

from sponda.mcp.server import create_server

if TYPE_CHECKING:
    from sponda.mcp.conversations import Conversations

_GRACE_SECONDS = 5  # for a toolkit to finish loading or to clean up, once the client has gone


def serve_stdio(load: "Callable[[], Conversations]") -> None:
    """`load` runs in this thread, as a toolkit's code expects and as Ctrl-C needs. The server has another."""
    streams = _claimed_streams()
    loaded: Future[Conversations] = Future()
    ended: Future[None] = Future()
    # Running, so that a request which is cancelled while it waits leaves the loading to the others.
    loaded.set_running_or_notify_cancel()

    def run() -> None:
        try:
            asyncio.run(_serve(*streams, loaded))
            ended.set_result(None)
        except BaseException as error:
            ended.set_exception(error)

    threading.Thread(target=run, name="sponda-mcp-server", daemon=True).start()
    loaded.set_result(load())
    ended.result()


async def _serve(incoming: TextIO, outgoing: TextIO, loaded: "Future[Conversations]") -> None:
    async def warm() -> None:
        await (await asyncio.wrap_future(loaded)).warm()

    warming, server = asyncio.create_task(warm()), create_server(loaded)
    try:
        async with stdio_server(anyio.wrap_file(incoming), anyio.wrap_file(outgoing)) as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())
    except* BrokenPipeError:
        pass  # the client has gone
    finally:
        warming.cancel()
        if loaded.done():
            await loaded.result().finish_writes()
        # A download, or a thread that a toolkit started, would keep the process for nobody.
        leaving = threading.Timer(_GRACE_SECONDS, os._exit, [0])
        leaving.daemon = True
        leaving.start()


def _claimed_streams() -> tuple[TextIO, TextIO]:
    """From here on, whatever else prints goes to stderr and whatever reads finds nothing.

    The SDK would give the streams back at the end, in time for what a toolkit has buffered or prints at exit.
    """
    incoming = os.fdopen(os.dup(0), encoding="utf-8", errors="replace", closefd=False)
    outgoing = os.fdopen(os.dup(1), "w", encoding="utf-8", newline="\n", closefd=False)
    with open(os.devnull) as nothing:  # noqa: PTH123
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return incoming, outgoing
