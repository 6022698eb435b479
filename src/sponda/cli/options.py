"""The flags that several commands share. A field of one of these classes is a flag of every command that takes it."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, fields
from datetime import datetime
from functools import wraps
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlsplit

from typer import BadParameter, Option

WORKSPACE = "workspace"


def _moment(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        raise BadParameter(f"{text!r} is not an ISO date and time, such as 2026-02-25T14:00:00.") from None


def http_address(text: str) -> str:
    try:
        parts = urlsplit(text)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or " " in text or not text.isprintable():
        raise BadParameter(f"{text!r} is not an HTTP address, such as http://127.0.0.1:8044.")
    return text


ModelSpec = Annotated[
    str | None,
    Option(
        "--model",
        metavar="MODEL",
        envvar="SPONDA_MODEL",
        help="ollama:NAME, openai:NAME, hf:OWNER/NAME[:QUANT][@REVISION], a GGUF file or a model folder.",
    ),
]
VisionSpec = Annotated[
    str | None, Option(metavar="MODEL", envvar="SPONDA_VISION_MODEL", help="The model that describes images.")
]
Offline = Annotated[
    bool | None, Option("--offline/--online", envvar="SPONDA_OFFLINE", help="Whether to keep off the model hub.")
]
Now = Annotated[datetime | None, Option(parser=_moment, metavar="TIME", help="Fix the clock at this ISO time.")]
WriteLogPath = Annotated[
    Path | None,
    Option(metavar="PATH", help="Where each write is logged. By default writes.jsonl in the user's state folder."),
]
AsJson = Annotated[bool, Option("--json", help="Print JSON on stdout, and everything else on stderr.")]


@dataclass(frozen=True)
class ToolkitFlags:
    """Which tools there are. None, here and below, leaves the choice to the config file."""

    toolkit: Annotated[
        str | None,
        Option(
            "--toolkit",
            metavar="TOOLKIT",
            help="The tools: workspace (this folder, the default), demo, FILE.toml, MODULE:NAME or FILE.py:NAME.",
        ),
    ] = None
    openapi: Annotated[
        list[str] | None, Option(metavar="DOC", help="Tools from an OpenAPI file or URL. Can be repeated.")
    ] = None
    mcp: Annotated[
        list[str] | None,
        Option(metavar="SERVER", help="Tools from an MCP command, URL or mcpServers file. Can be repeated."),
    ] = None
    tools: Annotated[
        list[str] | None, Option(metavar="FILE", help="Tools in OpenAI format, to route among. Can be repeated.")
    ] = None
    reads: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="A tool of --mcp or --openapi that only reads. Takes *. Can be repeated."),
    ] = None
    trust_hints: Annotated[
        bool, Option("--trust-hints", help="Believe an MCP server that marks a tool as read-only.")
    ] = False
    base_url: Annotated[str | None, Option(parser=http_address, metavar="URL", help="Where the toolkit's API is.")] = (
        None
    )
    now: Now = None
    examples: Annotated[
        list[Path] | None, Option(metavar="FILE", help="More example requests for the workspace. Can be repeated.")
    ] = None
    allow_private: Annotated[
        bool | None, Option(help="Whether the workspace may fetch from private and loopback addresses.")
    ] = None
    offline: Offline = None

    @property
    def sources(self) -> list[tuple[str, str]]:
        """Each `--openapi`, `--mcp` and `--tools`, with its value."""
        return [(kind, value) for kind in ("openapi", "mcp", "tools") for value in getattr(self, kind) or ()]

    @property
    def toolkit_name(self) -> str:
        """Tells this set of tools from any other."""
        named = [*filter(None, [self.toolkit]), *(f"--{kind} {value}" for kind, value in self.sources)]
        return " ".join(named) or WORKSPACE


@dataclass(frozen=True)
class AgentFlags(ToolkitFlags):
    """Those, and which model answers."""

    model: ModelSpec = None
    model_url: Annotated[
        str | None, Option(metavar="URL", envvar="SPONDA_MODEL_URL", help="The server of an ollama: or openai: model.")
    ] = None
    vision_model: VisionSpec = None
    threads: Annotated[
        int | None, Option(metavar="N", envvar="SPONDA_THREADS", help="For the model. By default one for each core.")
    ] = None
    context: Annotated[
        int | None, Option(metavar="TOKENS", envvar="SPONDA_CONTEXT", help="The model's context. By default 4096.")
    ] = None
    gpu_layers: Annotated[
        int | None,
        Option(
            metavar="N",
            envvar="SPONDA_GPU_LAYERS",
            help="The model's layers on a GPU. By default all, if there is one.",
        ),
    ] = None


@dataclass(frozen=True)
class TalkFlags(AgentFlags):
    """Those, and how a conversation goes."""

    use: Annotated[
        str | None, Option(metavar="GROUP", help="Send each message to this group of tools, or to none with `chat`.")
    ] = None
    close: Annotated[
        list[str] | None, Option(metavar="GROUP", help="Never open this group of tools. Can be repeated.")
    ] = None
    resume: Annotated[bool, Option("--continue", "-c", help="Go on with this folder's last conversation.")] = False
    no_direct: Annotated[bool, Option("--no-direct", help="Have the model write every call and the answer.")] = False
    explain: Annotated[bool, Option("--explain", help="Show each decision, on stderr.")] = False
    yes: Annotated[bool, Option("--yes", help="Approve every write without asking.")] = False
    write_log: WriteLogPath = None


def with_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer each field of the command's `flags` parameter as a parameter of its own."""
    own = dict(inspect.signature(command).parameters)
    kind = own.pop("flags").annotation
    shared = [
        inspect.Parameter(field.name, inspect.Parameter.KEYWORD_ONLY, default=field.default, annotation=field.type)
        for field in fields(kind)
    ]

    @wraps(command)
    def run(**given: Any) -> None:
        command(kind(**{each.name: given.pop(each.name) for each in shared}), **given)

    parameters = [*own.values(), *shared]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run
