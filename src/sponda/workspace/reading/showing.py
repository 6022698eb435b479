"""`show_file`: a file as it is, or some of its lines."""

import re
from collections.abc import Sequence

from sponda import Call, Passage, ToolError, Toolkit
from sponda.lang import fold
from sponda.lang.words import numbered
from sponda.workspace.editing.document import lines_of
from sponda.workspace.file_words import pattern
from sponda.workspace.folder import Folder
from sponda.workspace.mentions import mentions
from sponda.workspace.messages import say
from sponda.workspace.paths import named_files
from sponda.workspace.reading.documents import document
from sponda.workspace.reading.places import only_folder
from sponda.workspace.reading.wording import struck

MAX_LINES = 400
MAX_CHARACTERS = 40_000
_A_FEW = 10


def add(kit: Toolkit, folder: Folder) -> None:
    def show_file(path: str, start: int = 1, end: int | None = None) -> Passage:
        """Show a file word for word: all of it, or lines `start` to `end`. A negative `start` counts from the end."""
        lines = lines_of(document(folder, path))
        if not lines:
            return Passage(say("read_empty", path=path))
        first = max(1, len(lines) + start + 1 if start < 0 else start)
        last = len(lines) if end is None else min(end, len(lines))
        if first > last:
            raise ToolError(say("read_no_such_line", path=path, total=len(lines)))
        wanted = "\n".join(lines[first - 1 : last])
        text = "\n".join(lines[first - 1 : last][:MAX_LINES])[:MAX_CHARACTERS]
        last = first + text.count("\n")
        key = "read_whole" if last - first + 1 == len(lines) else "read_line" if first == last else "read_lines"
        note = say("read_cut", lines=MAX_LINES, characters=MAX_CHARACTERS) if text != wanted else ""
        return Passage(say(key, path=path, first=first, last=last, total=len(lines)), text, note=note)

    kit.add(show_file, budget=800, label=say("read_label_show"))

    @kit.filler(show_file)
    def fill(request: str, earlier: Sequence[Call]) -> list[Call]:
        if place := only_folder(folder, request):
            return [Call("list_files", {"path": place})]
        names = [(each.start, each.end) for each in mentions(folder, request)]
        lines = _range(struck(fold(request), names))
        return [Call("show_file", {"path": path, **lines}) for path in named_files(folder, request, earlier)]


def _range(request: str) -> dict[str, int]:
    numbers = numbered("cardinals")
    request = re.sub(r"\w+", lambda word: str(numbers.get(word[0], word[0])), request)
    for kind in ("line_range", "lines_from", "last_lines", "first_lines", "one_line"):
        if match := pattern(kind).search(request):
            figures = sorted(int(each) for each in match.groups() if each)
            count = figures[0] if figures else 1 if pattern("single_line").search(request) else _A_FEW
            return {
                "lines_from": {"start": count},
                "last_lines": {"start": -count},
                "first_lines": {"end": count},
            }.get(kind) or {"start": figures[0], "end": figures[-1]}
    return {}
