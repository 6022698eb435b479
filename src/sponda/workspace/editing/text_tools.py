"""The tools that write the text of files."""

from sponda import Passage
from sponda.workspace.editing import changes, new_text
from sponda.workspace.editing.journal import Journal
from sponda.workspace.editing.plans import Planner
from sponda.workspace.editing.wording import prompts
from sponda.workspace.editing.writes import Write
from sponda.workspace.folder import Folder


def writes(folder: Folder, journal: Journal) -> list[Write]:
    planner = Planner(folder)

    def create_file(path: str, content: str) -> Passage:
        """Create a new text file."""
        return journal.apply(planner.create_file(path, content))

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

    return [
        Write(create_file, new_text.fill_create, planner.create_file, prompts()["create_file"]),
        Write(replace_text, changes.fill_replace, planner.replace_text, prompts()["replace_text"]),
        Write(rewrite_file, changes.fill_replace, planner.rewrite_file, prompts()["rewrite_file"]),
        Write(append_text, new_text.fill_append, planner.append_text, prompts()["append_text"]),
    ]
