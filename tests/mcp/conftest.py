import asyncio
import runpy
from concurrent.futures import Future
from pathlib import Path

import pytest

from sponda.models import ScriptedModel
from sponda.server.assistant import Assistant


@pytest.fixture
def depot_file():
    return Path(__file__).with_name("depot.py")


@pytest.fixture
def depot(depot_file, ran):
    return runpy.run_path(str(depot_file))["toolkit"](ran)


@pytest.fixture
def talk(depot, logged, now):
    """Runs `script(client)` with the SDK's client, on a server in this process. Other keywords are the client's."""
    mcp = pytest.importorskip("mcp", reason="needs the mcp extra")
    from sponda.mcp.conversations import Conversations
    from sponda.mcp.server import create_server

    def run(script, toolkit=depot, *, writes=False, client_confirms=False, **settings):
        async def main():
            assistant = Assistant(toolkit, ScriptedModel([]), writes=writes, write_log=logged.path, now=now)
            loaded = Future()
            loaded.set_result(Conversations(toolkit, assistant, writes=writes, client_confirms=client_confirms))
            async with mcp.Client(create_server(loaded), **settings) as client:
                result = await script(client)
            await loaded.result().finish_writes()
            return result

        return asyncio.run(main())

    return run
