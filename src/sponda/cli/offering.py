"""`sponda mcp`: its flags, and the server that they describe. Imported for `--help`, so it loads the rest late."""

import sys
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from sponda.cli.options import WORKSPACE, AgentFlags, WriteLogPath
from sponda.cli.problems import report
from sponda.errors import SpondaError

if TYPE_CHECKING:
    from sponda.mcp.conversations import Conversations


@dataclass(frozen=True)
class McpFlags(AgentFlags):
    toolkit: Annotated[
        str | None,
        Option("--toolkit", metavar="TOOLKIT", help="Tools to run here: demo, FILE.toml, MODULE:NAME or FILE.py:NAME."),
    ] = None
    no_direct: Annotated[bool, Option("--no-direct", help="Have the model write every call and answer.")] = False
    writes: Annotated[bool, Option("--writes", help="Run the toolkit's writes, each once its user confirms.")] = False
    client_confirms: Annotated[
        bool,
        Option("--client-confirms", help="Trust a client without elicitation to ask its user before each tool call."),
    ] = False
    write_log: WriteLogPath = None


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
    from sponda.cli.setup import build_toolkit, open_model, write_log_path

    config = load_config().under(flags)
    toolkit = build_toolkit(flags, config)
    for name in (name for name in config.close if name in toolkit.groups):
        raise SpondaError(f"the config file closes {name}, but a server opens every group. Serve another toolkit.")

    from sponda.mcp.conversations import Conversations
    from sponda.server.assistant import Assistant

    assistant = Assistant(
        toolkit,
        open_model(config.model, config),
        writes=flags.writes,
        write_log=write_log_path(flags.write_log),
        vision_model=open_model(config.vision_model, config) if config.vision_model else None,
        direct=not flags.no_direct,
        now=flags.now,
        offline=config.offline,
    )
    return Conversations(toolkit, assistant, writes=flags.writes, client_confirms=flags.client_confirms)
