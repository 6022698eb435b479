"""The tools that look at the folder and change nothing."""

from sponda import Toolkit
from sponda.workspace.folder import Folder


def add(kit: Toolkit, folder: Folder) -> None:
    kit.group("read", [])
