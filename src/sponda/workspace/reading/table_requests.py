"""Whether a request is a question about a table or a log, whichever of the reading tools it was routed to."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from sponda import Call, ToolError
from sponda.lang import fold
from sponda.lang.lexicon import words_of
from sponda.lang.words import numbered
from sponda.workspace.file_words import pattern, words
from sponda.workspace.folder import Folder
from sponda.workspace.mentions import QUOTED, PathName, looks_like_path, mentions
from sponda.workspace.paths import earlier_paths, resolved
from sponda.workspace.reading.sheets import form_of, is_small, sheets_in
from sponda.workspace.reading.table_choice import Fit, described, fit, likeliest, only, periods_in, table_files
from sponda.workspace.reading.wording import is_a_fragment, telling, wants_a_figure, without_files, without_preamble

_BY_NAME = ("list_files", "find_files")
_MOST_QUESTIONS = 20  # that a follow-up may build on


@dataclass(frozen=True)
class _Target:
    """`question` is the request without the files' names. They are `named` unless only its words led to them."""

    paths: list[str]
    question: str
    named: bool


def about_a_table(folder: Folder, request: str) -> bool:
    """Whether the request asks about rows, in words that are the names and values of a table in the folder."""
    with suppress(ToolError):
        if wants_a_figure(request) and _named(folder, request):
            return True
    files = table_files(folder)
    called = described(files, request, ())
    question = without_files(request, [called[1]] if called else [])
    if called and telling(question) and not telling(question, "ranges"):
        return True
    _, best = likeliest(folder, called[0] if called else files, question)
    return _is_plainly_about(request, replace(best, names=best.names + bool(called)))


def may_be_about_a_table(folder: Folder, request: str, *, by_a_word: bool) -> bool:
    """Whether a table here might hold the figure: there is one, and the request names nothing that none knows."""
    paths, best = likeliest(folder, table_files(folder), request)
    proper = " ".join(word for word in request.split()[1:] if word.istitle())
    if not paths or (proper and fit(folder, paths[0], proper).strange):
        return False
    return not by_a_word or (best.score > 0 and best.strange < 2)


def _is_plainly_about(request: str, own: Fit) -> bool:
    """One name or one value alone may be general: "what is a bolt?"."""
    picks = own.values or (own.called and re.search(r"\d", request))
    the_balance = pattern("the_value").search(fold(request)) and words("balances") & {*telling(request)}
    figure = wants_a_figure(request) or the_balance
    signs = (own.names, picks, figure, own.values and pattern("own_matter").search(fold(request)))
    return not own.strange and (sum(map(bool, signs)) > 1 or own.names > 2) and bool(own.names or signs[-1])


def table_call(folder: Folder, tool: str, request: str, earlier: Sequence[Call]) -> Call | None:
    """The call that answers from the rows, unless the request is rather one for `tool` itself."""
    last = next((call.arguments for call in earlier if "questions" in call.arguments), {})
    if not (target := _target(folder, tool, without_preamble(request), earlier, last.get("paths", []))):
        return None
    paths, question, asked = target.paths, target.question, last.get("questions", [])
    goes_on = bool(asked) and (not target.named or bool(pattern("going_on").search(fold(question))))
    if goes_on and paths != last["paths"] and not telling(question):
        return Call("read_file", {"paths": paths, "questions": asked})
    goes_on = goes_on and paths == last["paths"]
    if not goes_on and _wants_an_overview(paths, question):
        unshowable = form_of(paths[0]) in ("workbook", "database") and tool not in ("file_facts", "find_files")
        return Call("read_file", {"paths": paths}) if tool == "read_file" or unshowable else None
    question = _with_hours(folder, paths[0], question)
    if not (goes_on and (tool == "read_file" or not telling(question))) and not _is_a_query(folder, tool, target):
        return None
    return Call("read_file", {"paths": paths, "questions": [*asked * goes_on, question][-_MOST_QUESTIONS:]})


def _with_hours(folder: Folder, path: str, question: str) -> str:
    """In a log, "between 10 and 11" is a time, unless it is said of a column."""
    found = pattern("bare_hours").search(fold(question))
    if not found or form_of(path) != "log" or any(int(each) > 23 for each in found.groups("0")):
        return question
    columns = (word for sheet in sheets_in(folder, path) for name in sheet.columns for word in words_of(name))
    if not set(words_of(question[: found.start()])[-2:]).isdisjoint(columns):
        return question
    return question[: found.start()] + re.sub(r"\d+", r"\g<0>:00", question[found.start() :])


def _named(folder: Folder, request: str) -> _Target | None:
    """A name that is no file's may be a value: `/index.html`."""
    found = [
        each for each in mentions(folder, request) if looks_like_path(each.text) and not _is_no_file(each, request)
    ]
    tables = [each for each in found if form_of(each.path or each.text)]
    tables = tables or [each for each in found if each.path and each.path.endswith((".txt", ".out", ".err"))]
    paths = list(dict.fromkeys(resolved(folder, each) for each in tables))
    if not paths or not all(_is_a_table(folder, path) for path in paths):
        return None
    return _Target(paths, without_files(request, [(each.start, each.end) for each in tables]), named=True)


def _is_no_file(name: PathName, request: str) -> bool:
    """ ".log" and "*.csv" are types, and "console.log" is a text unless something is sought in it."""
    before = fold(request[: name.start]).rstrip(" \"'`") + " "
    placed = pattern("before_place").search(before + "x", endpos=len(before))
    is_text = name.text.endswith(".log") and not placed and name.start > 0
    return not name.matches and (name.text.startswith(".") or "*" in name.text or is_text)


def _is_a_table(folder: Folder, path: str) -> bool:
    return form_of(path) not in ("", "json") or not is_small(folder, path) or bool(sheets_in(folder, path))


def _target(folder: Folder, tool: str, request: str, earlier: Sequence[Call], last: list[str]) -> _Target | None:
    if target := _named(folder, request):
        return target
    files, before = table_files(folder), [path for path in earlier_paths(earlier) if form_of(path)]
    names_another = any(each.matches and "." in each.text for each in mentions(folder, request))
    if names_another and not (last and fit(folder, last[0], request).values):
        return None
    if called := described(files, request, before):
        question = without_files(request, [called[1]])
        paths = likeliest(folder, called[0], question)[0] if called[0][1:] else called[0]
        if called[0][1:] and (pattern("matching").search(fold(question)) or not wants_a_figure(question)):
            paths = paths if tool == "read_file" and len(paths) == 1 and not wants_a_figure(question) else []
        paths = [path for path in paths if _is_a_table(folder, path)]
        if len(paths) == 1 or tool not in _BY_NAME:
            return _Target(only(paths), question, named=True) if paths else None
        return None
    if not words("file_words").isdisjoint(words_of(request)):
        return _Target(before, request, named=False) if last and tool == "read_file" else None
    figure = wants_a_figure(request)
    paths, best = likeliest(folder, files, request)
    own = fit(folder, before[0], request) if before else None
    leans = last and (figure or is_a_fragment(request))
    points = last and pattern("going_on").search(fold(request)) and not telling(request)
    if (
        own
        and (leans or own.score or not telling(request, "line_words"))
        and (own.strange <= best.strange or (leans and best.strange))
        and (points or tool not in _BY_NAME)
    ):
        return _Target(last or before[:1], request, named=False) if _is_a_table(folder, before[0]) else None
    if tool == "read_file" and best.score > best.strange and (figure or (best.names and not best.strange)):
        return _Target(only(paths), request, named=False)
    if (
        _is_plainly_about(request, best)
        and (best.names or tool == "read_file")
        and not pattern("matching").search(fold(request))
    ):
        return _Target(only(paths), request, named=False)
    return None


def _wants_an_overview(paths: list[str], question: str) -> bool:
    said = telling(pattern("column_names").sub("", fold(question)), "overview")
    diagnosis = form_of(paths[0]) in ("log", "") and not words("diagnosis").isdisjoint(telling(question))
    diagnosis = diagnosis and not (periods_in(question) or pattern("singling_out").search(fold(question)))
    faults = (found := pattern("commonest_faults").search(fold(question))) and not telling(question[: found.start()])
    return not said or (diagnosis and not wants_a_figure(question)) or (form_of(paths[0]) == "log" and bool(faults))


def _is_a_query(folder: Folder, tool: str, target: _Target) -> bool:
    path, question = target.paths[0], target.question
    bare, form = QUOTED.sub(" ", question), form_of(path) or "log"
    lines = [] if form != "log" else ["line_words"]
    if tool == "file_facts":
        return bool(telling(question, "file_facts", *lines))
    counts = numbered("cardinals")
    if tool == "show_file" and all(word.isdigit() or word in counts for word in telling(question, "ranges")):
        return form in ("workbook", "database")
    if tool in _BY_NAME:
        own = fit(folder, path, bare)
        return bool(telling(question, "file_facts")) and (
            wants_a_figure(bare) or (own.names > 0 and own.score > own.strange)
        )
    if form in ("workbook", "database"):
        return True
    own = fit(folder, path, bare)
    names_a_column = form != "log" and own.names > 0
    says_more = own.values and not own.strange and len(telling(bare, "searching")) > 1
    if form != "log" and pattern("matching").search(fold(bare)) and not (names_a_column or says_more):
        return False
    selects = bool({*fold(bare).split()} & words("selecting") or periods_in(bare) or {*"<>="} & {*bare})
    return (
        tool != "search_files"
        or selects
        or wants_a_figure(bare)
        or (names_a_column and len(telling(bare, "searching")) > 1)
    )
