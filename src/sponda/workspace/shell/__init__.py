"""The shell group."""

from sponda import Passage, Toolkit
from sponda.workspace.folder import Folder


def add(kit: Toolkit, folder: Folder) -> None:
    def run_command(command: str) -> Passage:
        """Run a shell command in the folder."""
        raise NotImplementedError

    kit.add(run_command, writes=True)
    kit.group("shell", [run_command])
