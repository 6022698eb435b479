"""The tools that act on whole files and folders."""

from sponda import Passage
from sponda.workspace.editing import file_orders, new_folders
from sponda.workspace.editing.file_plans import FilePlanner
from sponda.workspace.editing.journal import Journal
from sponda.workspace.editing.writes import Write
from sponda.workspace.folder import Folder


def writes(folder: Folder, journal: Journal) -> list[Write]:
    planner = FilePlanner(folder)

    def create_folder(paths: list[str]) -> Passage:
        """Create new folders."""
        return journal.apply(planner.create_folder(paths))

    def move_file(paths: list[str], destination: str) -> Passage:
        """Move or rename files or folders.

        Args:
            destination: The new name, a folder, or `*.md` to give each that suffix.
        """
        return journal.apply(planner.move_file(paths, destination))

    def copy_file(paths: list[str], destination: str) -> Passage:
        """Copy files or folders."""
        return journal.apply(planner.copy_file(paths, destination))

    def delete_file(paths: list[str]) -> Passage:
        """Delete files or folders."""
        return journal.apply(planner.delete_file(paths))

    return [
        Write(create_folder, new_folders.fill, planner.create_folder),
        Write(move_file, file_orders.fill, planner.move_file),
        Write(copy_file, file_orders.fill, planner.copy_file),
        Write(delete_file, file_orders.fill, planner.delete_file),
    ]
