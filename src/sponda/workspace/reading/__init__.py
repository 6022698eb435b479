"""The tools that look at the folder and change nothing."""

from collections.abc import Sequence
from functools import partial

from sponda import Call, Toolkit
from sponda.lang import fold
from sponda.tools.toolkit import Filler
from sponda.workspace.folder import Folder
from sponda.workspace.reading import facts, finding, listing, read, searching, showing
from sponda.workspace.reading.search_requests import search_calls
from sponda.workspace.reading.table_requests import about_a_table, table_call
from sponda.workspace.reading.vocabulary import pattern

__all__ = ["about_a_table", "add"]

_TOOLS = ("list_files", "find_files", "search_files", "show_file", "read_file", "file_facts")


def add(kit: Toolkit, folder: Folder) -> None:
    for module in (listing, finding, searching, showing, read, facts):
        module.add(kit, folder)
    kit.group("read", _TOOLS)
    for name in _TOOLS:
        kit.filler(name)(partial(_fill, folder, name, kit.fillers[name]))


def _fill(folder: Folder, tool: str, own: Filler, request: str, earlier: Sequence[Call]) -> Sequence[Call]:
    """The router cannot know what a file holds, so a question that code can compute is taken from any of the tools."""
    if call := table_call(folder, tool, request, earlier):
        return [call]
    folded = fold(request)
    counts_lines = pattern("counting").search(folded) and pattern("matching").search(folded)
    if tool != "search_files" and ((counts_lines and tool not in _TOOLS[:2]) or pattern("locating").search(folded)):
        calls = search_calls(folder, request, earlier)
        if all("text" in each.arguments and "aside" not in each.arguments for each in calls):
            return calls
    if tool in _TOOLS[2:4] and pattern("asking_a_value").search(folded):
        if call := read.setting_call(folder, request, earlier):
            return [call]
    return own(request, earlier)
