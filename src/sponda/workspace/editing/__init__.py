"""The edit group: tools that change the workspace's files, each after a preview, and each can be undone."""

from collections.abc import Callable
from functools import partial
from typing import Any

from sponda import Toolkit
from sponda.workspace.editing import file_tools, text_tools, undoing
from sponda.workspace.editing.journal import Journal, Plan
from sponda.workspace.folder import Folder

__all__ = ["Journal", "add"]


def add(kit: Toolkit, folder: Folder) -> Journal:
    journal = Journal(folder)

    def previewer(plan: Callable[..., Plan]) -> Callable[..., dict[str, str]]:
        def preview(*arguments: Any, **named: Any) -> dict[str, str]:
            return journal.preview(plan(*arguments, **named))

        return preview

    writes = [*text_tools.writes(folder, journal), *file_tools.writes(folder, journal)]
    for write in writes:
        kit.add(write.tool, writes=True, timeout=600, **write.settings)
        kit.filler(write.tool)(partial(write.fill, folder))
        kit.preview(write.tool)(previewer(write.plan))
    undoing.add(kit, journal)
    kit.group("edit", [*(write.tool for write in writes), "undo_edit"])
    return journal
