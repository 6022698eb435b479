"""`sponda serve`: its flags, and the server that they describe. Imported for `--help`, so it loads the rest late."""

import hashlib
import json
import platform
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from urllib.parse import urlsplit

from platformdirs import user_state_path
from typer import Option

from sponda.cli.options import AgentFlags, WriteLogPath, http_address
from sponda.errors import SpondaError

if TYPE_CHECKING:
    from sponda.cli.config import Config
    from sponda.models import Model
    from sponda.server.assistant import Assistant
    from sponda.tools.toolkit import Toolkit


@dataclass(frozen=True)
class AssistantFlags(AgentFlags):
    toolkit: Annotated[
        str | None,
        Option("--toolkit", metavar="TOOLKIT", help="Tools to run here: demo, FILE.toml, MODULE:NAME or FILE.py:NAME."),
    ] = None
    no_direct: Annotated[bool, Option("--no-direct", help="Have the model write every call and answer.")] = False
    writes: Annotated[bool, Option("--writes", help="Run the toolkit's writes, each once its user confirms.")] = False
    write_log: WriteLogPath = None


@dataclass(frozen=True)
class ServeFlags(AssistantFlags):
    approvals: Annotated[
        Path | None,
        Option(metavar="FOLDER", help="A folder that replicas on several machines share, so that a write runs once."),
    ] = None
    host: Annotated[
        str, Option(metavar="ADDRESS", help="Where to listen. Any but loopback needs $SPONDA_SERVE_KEY.")
    ] = "127.0.0.1"
    port: Annotated[int, Option(min=0, max=65535, metavar="N", help="0 takes a free one.")] = 8400
    allow_host: Annotated[
        list[str] | None, Option(metavar="NAME", help="A name by which clients reach the server. Can be repeated.")
    ] = None
    allow_origin: Annotated[
        list[str] | None,
        Option(parser=http_address, metavar="URL", help="A site whose pages may call the server. Can be repeated."),
    ] = None
    slots: Annotated[
        int | None,
        Option(min=1, metavar="N", help="Generations at once. By default 1, or 4 for a model on another server."),
    ] = None
    queue: Annotated[int, Option(min=0, metavar="N", help="Generations that may wait. More get a 429.")] = 32
    log_text: Annotated[bool, Option("--log-text", help="Log users' messages and the replies too.")] = False


def serve(flags: ServeFlags) -> None:
    """Serve OpenAI's chat API: a proxy for clients' own tools, and an assistant for a toolkit's."""
    from sponda.cli.config import load_config
    from sponda.cli.setup import open_model
    from sponda.models.embedded import EmbeddedModel
    from sponda.server.access import Access, host_name
    from sponda.server.app import create_app
    from sponda.server.listening import listen, read_key, run

    key, config = read_key(flags.host), load_config().under(flags)
    names = (host_name(each.rpartition("//")[2]) for each in (flags.host, *(flags.allow_host or ())))
    origins = (f"{each.scheme}://{each.netloc}".lower() for each in map(urlsplit, flags.allow_origin or ()))
    model = open_model(config.model, config)
    with listen(flags.host, flags.port) as listener:
        app = create_app(
            model,
            _assistant(flags, config),
            access=Access(key, tuple(filter(None, names)), tuple(origins)),
            slots=flags.slots or (1 if isinstance(model, EmbeddedModel) else 4),
            queue=flags.queue,
            log_text=flags.log_text,
            direct=not flags.no_direct,
            now=flags.now,
            offline=config.offline,
        )
        run(app, listener)


def _own_approvals(flags: ServeFlags) -> Path:
    """Shared by this machine's replicas of these tools. A copy of the machine under another name gets its own key."""
    owner = json.dumps([platform.node(), flags.toolkit_name, flags.base_url])
    return user_state_path("sponda") / "approvals" / hashlib.sha256(owner.encode()).hexdigest()[:32]


def _assistant(flags: ServeFlags, config: "Config") -> "Callable[[Model], Assistant] | None":
    """Only tools that a flag names are served: the workspace is no default here."""
    if flags.approvals and not flags.writes:
        raise SpondaError("--approvals has no use while writes are off. Add --writes.")
    if not (flags.toolkit or flags.sources):
        for name in ("writes", "write_log", "base_url", "reads", "trust_hints", "examples", "allow_private"):
            if getattr(flags, name):
                raise SpondaError(f"--{name.replace('_', '-')} needs tools to serve. Name them with --toolkit.")
        return None

    from sponda.cli.setup import build_toolkit

    folder = (flags.approvals or _own_approvals(flags)) if flags.writes else None
    return assistant_for(build_toolkit(flags, config), flags, config, folder)


def assistant_for(
    toolkit: "Toolkit", flags: AssistantFlags, config: "Config", folder: Path | None = None
) -> "Callable[[Model], Assistant]":
    """With no `folder` for its approvals, they are good only for this process."""
    from sponda.cli.setup import open_model, write_log_path
    from sponda.server.assistant import Assistant
    from sponda.server.assistant.approval import Approvals

    approvals = Approvals(folder)
    for name in (name for name in config.close if name in toolkit.groups):
        raise SpondaError(f"the config file closes {name}, but a server opens every group. Serve another toolkit.")
    return lambda model: Assistant(
        toolkit,
        model,
        writes=flags.writes,
        approvals=approvals,
        write_log=write_log_path(flags.write_log),
        vision_model=open_model(config.vision_model, config) if config.vision_model else None,
        direct=not flags.no_direct,
        now=flags.now,
        offline=config.offline,
    )
