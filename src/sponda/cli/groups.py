"""Checks the groups that the user forces or closes."""

from sponda.cli.config import Config, config_path
from sponda.cli.options import WORKSPACE, TalkFlags
from sponda.errors import SpondaError
from sponda.tools.settings import no_such
from sponda.tools.toolkit import Toolkit

CHAT = "chat"


def known_group(place: str, name: str, toolkit: Toolkit, *others: str) -> str:
    if name not in (known := (*toolkit.groups, *others)):
        raise no_such(place, "group", name, known)
    return name


def closed_at_start(flags: TalkFlags, config: Config, toolkit: Toolkit) -> set[str]:
    """The groups of `--close`, and those of the config file that `--use` does not ask for."""
    closed = {known_group("--close", name, toolkit) for name in flags.close or ()}
    if flags.use is not None and known_group("--use", flags.use, toolkit, CHAT) in closed:
        raise SpondaError(f"--use and --close both name {flags.use}. Drop one.")
    # The file serves every toolkit, and only the workspace's groups are sure to exist.
    filed = (name for name in config.close if flags.toolkit_name == WORKSPACE or name in toolkit.groups)
    return closed | {known_group(f"{config_path()}: close", name, toolkit) for name in filed if name != flags.use}
