"""From flags and the config file to a toolkit and an agent."""

from typing import TYPE_CHECKING, Any

from sponda.cli.config import Config
from sponda.cli.options import AgentFlags, ToolkitFlags
from sponda.cli.toolkits import load_toolkit
from sponda.errors import SpondaError
from sponda.tools.toolkit import Toolkit

if TYPE_CHECKING:
    from sponda.agent import Agent
    from sponda.models import Model

WORKSPACE = "workspace"


def build_toolkit(flags: ToolkitFlags, config: Config) -> Toolkit:
    if flags.toolkit != WORKSPACE:
        if flags.examples or flags.allow_private is not None:
            raise SpondaError(f"--examples and --allow-private apply to the workspace, not to {flags.toolkit}.")
        return load_toolkit(flags.toolkit, base_url=flags.base_url, now=flags.now)
    if flags.base_url is not None:
        raise SpondaError("--base-url cannot apply to the workspace. Name the API's tools with --toolkit.")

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

    return load_model(spec, offline=config.offline, url=config.model_url)


def build_agent(toolkit: Toolkit, flags: AgentFlags, config: Config, **settings: Any) -> "Agent":
    from sponda.agent import Agent

    model = open_model(config.model, config) if config.model_url else config.model
    if config.vision_model:
        settings["vision_model"] = open_model(config.vision_model, config)
    return Agent(toolkit, model, now=flags.now, offline=config.offline, **settings)
