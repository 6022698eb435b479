"""The tools that look at the folder and change nothing."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from sponda import Call, ToolError, Toolkit, Unsure
from sponda.lang import fold
from sponda.lang.lexicon import words_of
from sponda.tools.declarations import Filler
from sponda.workspace.file_words import pattern, words
from sponda.workspace.folder import Folder
from sponda.workspace.messages import say
from sponda.workspace.reading import facts, finding, listing, read, searching, showing
from sponda.workspace.reading.search_requests import CODE_LIKE, search_calls
from sponda.workspace.reading.sheets import form_of
from sponda.workspace.reading.table_requests import about_a_table, may_be_about_a_table, table_call
from sponda.workspace.reading.wording import telling, wants_a_figure
from sponda.workspace.selecting.asking import calls_for
from sponda.workspace.selecting.request import Clauses
from sponda.workspace.selecting.table import Table

__all__ = ["about_a_setting", "about_a_table", "add", "locates", "may_be_about_a_table", "takes_stock"]

_TOOLS = ("list_files", "find_files", "search_files", "show_file", "read_file", "file_facts")


def add(kit: Toolkit, folder: Folder) -> None:
    for module in (listing, finding, searching, showing, read, facts):
        module.add(kit, folder)
    kit.group("read", _TOOLS)
    for name in _TOOLS:
        kit.filler(name)(partial(_fill, folder, name, kit.fillers[name]))


def _fill(folder: Folder, tool: str, own: Filler, request: str, earlier: Sequence[Call]) -> Sequence[Call]:
    """The router cannot know what a file holds, so a question that code can compute is taken from any of the tools."""
    folded = fold(request)
    asks_a_value = _may_name_a_key(tool, request) and pattern("asking_a_value").search(folded)
    after_a_key = any("keys" in each.arguments for each in earlier) and pattern("going_on").search(folded)
    setting = read.setting_call(folder, request, earlier) if asks_a_value or after_a_key else None
    if setting and (after_a_key or not about_a_table(folder, request)) and not locates(request):
        return [setting]
    if not _is_of_code(request) and (call := table_call(folder, tool, request, earlier)):
        return [call]
    counts_lines = pattern("counting").search(folded) and pattern("matching").search(folded)
    if tool != "search_files" and ((counts_lines and tool not in _TOOLS[:2]) or locates(request)):
        calls = search_calls(folder, request, earlier)
        if all("text" in each.arguments and "aside" not in each.arguments for each in calls):
            return calls
    if tool == "find_files" and (calls := _in_a_file(folder, request)):
        return calls
    calls = _in_a_file(folder, request) if pattern("presence").search(folded) else []
    if calls and all(CODE_LIKE.search(each.arguments["text"]) for each in calls):
        return calls
    try:
        calls = list(own(request, earlier))
    except Unsure as unsure:
        if tool not in _TOOLS[3:] or unsure.about or not (calls := _about_files(folder, request, earlier)):
            raise
    if any(each.name in _TOOLS[:2] for each in calls):
        _refuse_a_narrowing(request, listing=calls[0].name == "list_files")
    has_no_text = tool == "search_files" and all("text" not in each.arguments for each in calls)
    return (has_no_text and _about_files(folder, request, earlier)) or calls


def locates(request: str) -> bool:
    """Whether it asks where a name is in the code, which no one file can tell."""
    return bool(pattern("locating").search(fold(request)))


def _is_of_code(request: str) -> bool:
    """ "What uses MAX_MINUTES?" wants no maximum of a table's minutes."""
    asks = (locates(request) and CODE_LIKE.search(request)) or re.search(r"[A-Z]_[A-Z]", request)
    return bool(asks) and not (
        wants_a_figure(re.sub(r"\w*_\w*", "", request)) or any(map(form_of, request.strip("?.").split()))
    )


def takes_stock(request: str) -> bool:
    """ "What classes do we have?" names nothing that is here, and is about nothing else."""
    return bool(pattern("taking_stock").search(fold(request)))


def _refuse_a_narrowing(request: str, *, listing: bool) -> None:
    """The names of files are no answer to a question about what they hold."""
    for name in ("pronoun", "having_none", "lacking") if listing else ("pronoun",):
        # "Where is it?" does ask for a file.
        if (found := pattern(name).search(fold(request))) and (listing or telling(request[found.start() :])):
            raise Unsure(say("read_search_unsure", words=request[found.start() :].rstrip("?.")))


def _about_files(folder: Folder, request: str, earlier: Sequence[Call]) -> list[Call]:
    """ "What did I change today?" names no file to read, since it asks which."""
    with suppress(ToolError):
        calls = calls_for(Clauses.read(Table(folder), request), earlier, "find_files")
        return [each for each in calls if each.name == "find_files"]
    return []


def about_a_setting(folder: Folder, request: str) -> bool:
    """Whether a question about the user's own things asks for a key of a config file."""
    folded = fold(request)
    if not (pattern("asking_a_value").search(folded) and _may_name_a_key("list_files", request)):
        return False
    with suppress(ToolError):
        is_own = pattern("own_matter").search(folded) or len(telling(request)) > 2
        is_own = is_own or pattern("the_value").search(folded) or not words("setting").isdisjoint(words_of(request))
        return bool(is_own and read.setting_call(folder, request, ()))
    return False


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
