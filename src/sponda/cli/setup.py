"""From flags and the config file to a toolkit and an agent."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from platformdirs import user_state_path

from sponda.cli.config import Config
from sponda.cli.options import WORKSPACE, AgentFlags, ToolkitFlags
from sponda.cli.toolkits import load_sources, load_toolkit
from sponda.errors import SpondaError
from sponda.tools.toolkit import Toolkit

if TYPE_CHECKING:
    from sponda.agent import Agent
    from sponda.models import Model


def build_toolkit(flags: ToolkitFlags, config: Config) -> Toolkit:
    if (flags.reads and not flags.sources) or (flags.trust_hints and not flags.mcp):
        raise SpondaError("--reads needs --mcp or --openapi, and --trust-hints --mcp. In a file, set writes = false.")
    if flags.toolkit == WORKSPACE and flags.sources:
        raise SpondaError(f"--{flags.sources[0][0]} cannot add tools to the workspace. Leave out --toolkit.")
    if (name := flags.toolkit_name) != WORKSPACE:
        if flags.examples or flags.allow_private is not None:
            raise SpondaError("--examples and --allow-private apply to the workspace, not to other tools.")
        return load_sources(flags) if flags.sources else load_toolkit(name, base_url=flags.base_url, now=flags.now)
    if flags.base_url is not None:
        raise SpondaError("--base-url cannot apply to the workspace. Name the API's tools with --toolkit or --openapi.")

    from sponda.workspace import Workspace

    return Workspace(
        ".",
        examples=config.examples,
        searxng=config.searxng,
        allow_private=config.allow_private,
        whisper=config.whisper,
        offline=config.offline,
    )


def open_model(spec: str | None, config: Config) -> "Model":
    from sponda.models import load_model

    return load_model(
        spec,
        offline=config.offline,
        url=config.model_url,
        threads=config.threads,
        context=config.context,
        gpu_layers=config.gpu_layers,
    )


def write_log_path(given: Path | None) -> Path:
    return given or user_state_path("sponda") / "writes.jsonl"


def build_agent(toolkit: Toolkit, flags: AgentFlags, config: Config, **settings: Any) -> "Agent":
    from sponda.agent import Agent

    by_name = all(each is None for each in (config.model_url, config.threads, config.context, config.gpu_layers))
    model = config.model if by_name else open_model(config.model, config)
    if config.vision_model:
        settings["vision_model"] = open_model(config.vision_model, config)
    return Agent(toolkit, model, now=flags.now, offline=config.offline, **settings)
