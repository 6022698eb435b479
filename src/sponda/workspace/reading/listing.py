"""`list_files`: what is in one folder."""

import os

from sponda import Passage, Toolkit
from sponda.workspace.folder import Folder, unreadable
from sponda.workspace.messages import say
from sponda.workspace.reading.finding import filler
from sponda.workspace.selecting.table import Table
from sponda.workspace.selecting.telling import listed


def add(kit: Toolkit, folder: Folder) -> None:
    def list_files(path: str = ".") -> Passage:
        """List the files and folders in a folder."""
        try:
            place = Table(folder).directory(path)
            with os.scandir(folder.root / place) as scan:
                names = [entry.name + "/" * entry.is_dir() for entry in scan]
        except OSError as error:
            raise unreadable(path, error) from None
        names.sort(key=lambda name: (not name.endswith("/"), name.casefold()))
        folders = sum(name.endswith("/") for name in names)
        shown = f"{folder.root.name if place == '.' else place}/"
        key = "read_listed" if names else "read_empty_folder"
        return listed(say(key, path=shown, files=len(names) - folders, folders=folders), names)

    kit.add(list_files, budget=800, label=say("read_label_list"))
    kit.filler(list_files)(filler(kit, folder, "list_files"))
