"""The tools that write the text of files."""

from pathlib import Path
from typing import Any

from sponda import Passage
from sponda.workspace.editing.journal import Journal
from sponda.workspace.editing.plans import Planner
from sponda.workspace.editing.requests.changing import fill_change
from sponda.workspace.editing.requests.creating import fill_create
from sponda.workspace.editing.writes import Write
from sponda.workspace.folder import Folder
from sponda.workspace.vocabulary import vocabulary


def writes(folder: Folder, journal: Journal) -> list[Write]:
    planner = Planner(folder)
    prompts = vocabulary(Path(__file__).with_name("prompts.toml"))

    def create_file(path: str, content: str) -> Passage:
        """Create a new text file."""
        return journal.apply(planner.create_file(path, content))

    def replace_text(
        path: str,
        old: str = "",
        new: str = "",
        every: bool = False,
        line: int = 0,
        changes: list[dict[str, Any]] | None = None,
    ) -> Passage:
        """Change or remove a passage in a text file.

        Args:
            old: The passage, exactly as it stands in the file.
            new: What takes its place.
            every: Change it wherever it occurs.
            line: The line on which it starts; 0 for any.
            changes: Typed changes to this file and others, in place of a passage.
        """
        return journal.apply(planner.replace_text(path, old, new, every, line, changes))

    def rewrite_file(path: str, content: str, start: int = 0, end: int = 0, request: str = "") -> Passage:
        """Replace the whole content of a text file.

        Args:
            start: The first line to replace, if only a passage is.
            end: The last line of that passage.
            request: What the user asked for, against which the new passage is checked.
        """
        return journal.apply(planner.rewrite_file(path, content, start, end, request))

    def append_text(path: str, text: str) -> Passage:
        """Add lines at the end of a text file."""
        return journal.apply(planner.append_text(path, text))

    return [
        Write(create_file, fill_create, planner.create_file, prompts["create_file"]),
        Write(replace_text, fill_change, planner.replace_text),
        Write(rewrite_file, fill_change, planner.rewrite_file, prompts["rewrite_file"]),
        Write(append_text, fill_change, planner.append_text, prompts["append_text"]),
    ]
