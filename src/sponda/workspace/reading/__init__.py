"""The tools that look at the folder and change nothing."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from sponda import Call, ToolError, Toolkit
from sponda.lang import fold
from sponda.lang.lexicon import words_of
from sponda.tools.toolkit import Filler
from sponda.workspace.folder import Folder
from sponda.workspace.reading import facts, finding, listing, read, searching, showing
from sponda.workspace.reading.search_requests import CODE_LIKE, search_calls
from sponda.workspace.reading.table_requests import about_a_table, table_call
from sponda.workspace.reading.vocabulary import pattern, words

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
    if tool == "find_files" and (calls := _in_a_file(folder, request)):
        return calls
    calls = _in_a_file(folder, request) if pattern("presence").search(folded) else []
    if calls and all(CODE_LIKE.search(each.arguments["text"]) for each in calls):
        return calls
    asks_a_value = tool != "read_file" and _may_name_a_key(tool, request) and pattern("asking_a_value").search(folded)
    if asks_a_value and (call := read.setting_call(folder, request, earlier)):
        return [call]
    return own(request, earlier)


def _may_name_a_key(tool: str, request: str) -> bool:
    """A config file may well have a key called "size" or "files"."""
    if tool in _TOOLS[:2] and not words("file_words").isdisjoint(words_of(request)):
        return False
    return tool != "file_facts" or words("file_facts").isdisjoint(re.findall(r"\w+", fold(request)))


def _in_a_file(folder: Folder, request: str) -> list[Call]:
    """ "Find Ann in staff.csv" looks for no file."""
    with suppress(ToolError):
        calls = search_calls(folder, request, ())
        if all(
            each.arguments.keys() - {"role"} == {"text", "path"} and folder.file(each.arguments["path"])
            for each in calls
        ):
            return calls
    return []
