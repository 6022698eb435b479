"""The tools that look at the folder and change nothing."""

from sponda import Toolkit
from sponda.workspace.folder import Folder
from sponda.workspace.reading import facts, finding, listing, read, searching, showing


def add(kit: Toolkit, folder: Folder) -> None:
    for module in (listing, finding, searching, showing, read, facts):
        module.add(kit, folder)
    kit.group("read", ["list_files", "find_files", "search_files", "show_file", "read_file", "file_facts"])
