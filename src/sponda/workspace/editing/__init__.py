"""The edit group: tools that change the workspace's files, each after a preview, and each can be undone."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from sponda import Call, ToolError, Toolkit, Unsure
from sponda.workspace.editing import file_orders, file_tools, text_tools, undoing
from sponda.workspace.editing.journal import Journal, Plan
from sponda.workspace.editing.requests.changing import fill_change
from sponda.workspace.editing.writes import Write
from sponda.workspace.folder import Folder

__all__ = ["Journal", "add"]


def add(kit: Toolkit, folder: Folder) -> Journal:
    journal = Journal(folder)

    def previewer(plan: Callable[..., Plan]) -> Callable[..., dict[str, str]]:
        def preview(*arguments: Any, **named: Any) -> dict[str, str]:
            return journal.preview(plan(*arguments, **named))

        return preview

    def fill(write: Write, request: str, earlier: Sequence[Call]) -> Sequence[Call]:
        """The words decide where they are plain, should the router have picked a neighbour."""
        if write.tool.__name__ in ("delete_file", "move_file") and undoing.is_undo(request):
            return kit.fillers["undo_edit"](request, earlier)
        if write.tool.__name__ in ("replace_text", "rewrite_file") and file_orders.is_about_a_folder(folder, request):
            return file_orders.fill(folder, request, earlier)
        try:
            return write.fill(folder, request, earlier)
        except Unsure as question:
            # "Ann is not coming, delete her from guests.txt" is no order about files.
            if write.tool.__name__ in ("delete_file", "move_file") and not question.choices:
                with suppress(ToolError):
                    if "changes" in (calls := fill_change(folder, request, earlier))[-1].arguments:
                        return calls
            raise

    writes = [*text_tools.writes(folder, journal), *file_tools.writes(folder, journal)]
    for write in writes:
        kit.add(write.tool, writes=True, timeout=600, **write.settings)
        kit.filler(write.tool)(partial(fill, write))
        kit.preview(write.tool)(previewer(write.plan))
    undoing.add(kit, journal)
    kit.group("edit", [*(write.tool for write in writes), "undo_edit"])
    return journal
