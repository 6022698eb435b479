"""The edit group: tools that change the workspace's files, each after a preview, and each can be undone."""

from collections.abc import Callable
from functools import partial
from typing import Any

from sponda import Call, Passage, Toolkit
from sponda.workspace.editing import changes, new_text, transfers
from sponda.workspace.editing.journal import Journal, Plan
from sponda.workspace.editing.plans import Planner
from sponda.workspace.editing.wording import prompts
from sponda.workspace.folder import Folder

__all__ = ["Journal", "add"]


def add(kit: Toolkit, folder: Folder) -> Journal:
    journal, planner = Journal(folder), Planner(folder)

    def create_file(path: str, content: str) -> Passage:
        """Create a new text file."""
        return journal.apply(planner.create_file(path, content))

    def create_folder(paths: list[str]) -> Passage:
        """Create new folders."""
        return journal.apply(planner.create_folder(paths))

    def replace_text(path: str, old: str, new: str, every: bool = False, line: int = 0) -> Passage:
        """Change or remove a passage in a text file.

        Args:
            old: The passage, exactly as it stands in the file.
            new: What takes its place.
            every: Change it wherever it occurs.
            line: The line on which it starts; 0 for any.
        """
        return journal.apply(planner.replace_text(path, old, new, every, line))

    def rewrite_file(path: str, content: str) -> Passage:
        """Replace the whole content of a text file."""
        return journal.apply(planner.rewrite_file(path, content))

    def append_text(path: str, text: str) -> Passage:
        """Add lines at the end of a text file."""
        return journal.apply(planner.append_text(path, text))

    def move_file(paths: list[str], destination: str) -> Passage:
        """Move or rename files or folders."""
        return journal.apply(planner.move_file(paths, destination))

    def copy_file(paths: list[str], destination: str) -> Passage:
        """Copy files or folders."""
        return journal.apply(planner.copy_file(paths, destination))

    def delete_file(paths: list[str]) -> Passage:
        """Delete files or folders."""
        return journal.apply(planner.delete_file(paths))

    def previewer(plan: Callable[..., Plan]) -> Callable[..., dict[str, str]]:
        def preview(*arguments: Any, **named: Any) -> dict[str, str]:
            return journal.preview(plan(*arguments, **named))

        return preview

    tools: dict[Callable[..., Passage], Callable[..., list[Call]]] = {
        create_file: new_text.fill_create,
        create_folder: transfers.fill_folder,
        replace_text: changes.fill_replace,
        rewrite_file: changes.fill_replace,
        append_text: new_text.fill_append,
        move_file: transfers.fill_move,
        copy_file: transfers.fill_copy,
        delete_file: transfers.fill_delete,
    }
    for tool, fill in tools.items():
        kit.add(tool, writes=True, timeout=600, **prompts().get(tool.__name__, {}))
        kit.filler(tool)(partial(fill, folder))
        kit.preview(tool)(previewer(getattr(planner, tool.__name__)))
    kit.group("edit", tools)
    return journal
