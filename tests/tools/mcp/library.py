"""An MCP server for the tests. Given a listening socket it speaks HTTP, and wants the token `open-sesame`."""

import os
import subprocess
import sys
import time
from enum import Enum
from pathlib import Path

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import BaseModel

server = MCPServer("library")


class Shelf(Enum):
    fiction = "fiction"
    science = "science"


class Book(BaseModel):
    heading: str
    pages: int


@server.tool(annotations=ToolAnnotations(read_only_hint=True))
def list_books(shelf: Shelf = Shelf.fiction) -> list[Book]:
    """List the books on a shelf."""
    return [Book(heading="Emma", pages=474), Book(heading="Kim", pages=368)]


@server.tool()
def lend(heading: str) -> str:
    """Lend out a book."""
    raise ToolError(f"{heading} is already out")


@server.tool(structured_output=False)
def echo(texts: list[str]):
    return texts


@server.tool()
def variable(name: str) -> str:
    return os.environ.get(name, "unset")


@server.tool()
def processes() -> list[int]:
    """Its own id, and that of a child."""
    return [os.getpid(), subprocess.Popen([sys.executable, "-c", "import time; time.sleep(120)"], stdout=2).pid]


@server.tool()
async def hang() -> None:
    Path("hanging").touch()
    time.sleep(120)


@server.tool()
def die() -> None:
    print("out of ink", file=sys.stderr, flush=True)
    os._exit(3)


def serve(descriptor):
    import socket

    import uvicorn
    from starlette.responses import Response

    app = server.streamable_http_app()

    async def guarded(scope, receive, send):
        allowed = scope["type"] != "http" or (b"authorization", b"Bearer open-sesame") in scope["headers"]
        await (app if allowed else Response(status_code=401))(scope, receive, send)

    uvicorn.Server(uvicorn.Config(guarded, log_level="error")).run([socket.socket(fileno=descriptor)])


if __name__ == "__main__":
    serve(int(sys.argv[1])) if sys.argv[1:] else server.run()
