"""`sponda mcp`: its flags, and the server that they describe. Imported for `--help`, so it loads the rest late."""

import sys
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from sponda.cli.options import WORKSPACE
from sponda.cli.problems import report
from sponda.cli.serving import AssistantFlags, assistant_for
from sponda.errors import SpondaError

if TYPE_CHECKING:
    from sponda.mcp.conversations import Conversations


@dataclass(frozen=True)
class McpFlags(AssistantFlags):
    client_confirms: Annotated[
        bool,
        Option("--client-confirms", help="Trust a client without elicitation to ask its user before each tool call."),
    ] = False


def mcp(flags: McpFlags) -> None:
    """Offer a toolkit to an MCP client, over stdin and stdout."""
    if not find_spec("mcp"):
        raise SpondaError("MCP needs an extra. Install it: pip install 'sponda[mcp]'")
    if not (flags.toolkit or flags.sources):
        raise SpondaError("name the tools to offer, with --toolkit, --openapi or --mcp. Try --toolkit demo.")
    if flags.client_confirms and not flags.writes:
        raise SpondaError("--client-confirms has no use while writes are off. Add --writes.")
    # A client starts its servers in a folder of its own choosing, often one of these.
    if flags.toolkit == WORKSPACE and Path.home().resolve().is_relative_to(Path.cwd()):
        raise SpondaError(f"--toolkit workspace would offer all of {Path.cwd()}. Start it in a project's folder.")
    if sys.stdin.isatty():
        report("waiting for an MCP client on stdin. Put this command in a client's settings; Ctrl-D ends it.")

    from sponda.mcp.stdio import serve_stdio

    serve_stdio(lambda: _conversations(flags))


def _conversations(flags: McpFlags) -> "Conversations":
    from sponda.cli.config import load_config
    from sponda.cli.setup import build_toolkit, open_model

    config = load_config().under(flags)
    toolkit = build_toolkit(flags, config)
    assistant = assistant_for(toolkit, flags, config)(open_model(config.model, config))

    from sponda.mcp.conversations import Conversations

    return Conversations(toolkit, assistant, writes=flags.writes, client_confirms=flags.client_confirms)
