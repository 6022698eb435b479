"""The listening socket, and the server's life on it."""

import asyncio
import logging
import os
import signal
import socket
import time

import uvicorn
from starlette.applications import Starlette
from starlette.types import ASGIApp

from sponda.errors import SpondaError
from sponda.server.access import KEY_VARIABLE, is_loopback
from sponda.server.connection import Connection
from sponda.server.protocol import Described
from sponda.server.watching import LOG, JsonLines, log

GRACE_SECONDS = 30


def read_key(host: str) -> str:
    key = os.environ.get(KEY_VARIABLE, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise SpondaError(f"{KEY_VARIABLE} has a character that no header can carry. Use plain ASCII.")
    if not key and not is_loopback(host):
        raise SpondaError(f"--host {host} lets other machines in, so it needs an API key. Set {KEY_VARIABLE}.")
    return key


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise SpondaError(f"cannot listen on {host} port {port}: {cause}. Check --host and --port.") from None
    # Connections inherit this. Without it, a reply's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def server_for(app: ASGIApp) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        log_config=None,
        access_log=False,
        server_header=False,
        http=Connection,
        ws="none",
        lifespan="off",
        # Longer than a load balancer keeps an idle connection, so that it never sends into one that is closing.
        timeout_keep_alive=75,
        timeout_graceful_shutdown=GRACE_SECONDS,
    )
    return uvicorn.Server(config)


def run(app: Starlette, listener: socket.socket) -> None:
    """Prints the URL, and serves until SIGINT or SIGTERM. Open requests may then finish."""
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines())
    logging.basicConfig(handlers=[handler], force=True)
    LOG.setLevel(logging.INFO)
    server = server_for(app)
    # Uvicorn raises the signal again once it has stopped, which would make a clean stop look like a failure.
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, server.handle_exit)
    print(url_of(listener), flush=True)
    asyncio.run(_serve(server, listener, app.state.assistant))
    log("stopped")


async def _serve(server: uvicorn.Server, listener: socket.socket, assistant: Described | None) -> None:
    # On the server's own loop, to which a tool's client may be tied.
    warming = assistant and asyncio.create_task(_warm(assistant))
    await server.serve([listener])
    if warming:
        warming.cancel()


async def _warm(assistant: Described) -> None:
    started = time.perf_counter()
    log("warming", note="Questions wait until the router is ready. With new examples that can take a minute or more.")
    try:
        await assistant.warm()
    except Exception as error:
        log("not ready", error=str(error), note="The first question will try again.")
    else:
        log("ready", seconds=round(time.perf_counter() - started, 1))
