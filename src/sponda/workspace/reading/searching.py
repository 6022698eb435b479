"""`search_files`: the lines that hold a text."""

import time
from collections.abc import Sequence

from sponda import Call, Passage, ToolError, Toolkit
from sponda.lang import fold
from sponda.workspace.file_words import table
from sponda.workspace.folder import Folder
from sponda.workspace.messages import joined, say
from sponda.workspace.reading.documents import is_pdf, lines_of, pdf_text
from sponda.workspace.reading.finding import walked
from sponda.workspace.reading.listing import printable
from sponda.workspace.reading.places import scope
from sponda.workspace.reading.sought import search_arguments

MAX_HITS = 100
MAX_SECONDS = 15
_WIDTH = 200


def add(kit: Toolkit, folder: Folder) -> None:
    def search_files(text: str, path: str = ".", suffixes: list[str] | None = None) -> Passage:
        """Find the lines that contain a text, whatever its case and accents, in a file or in a folder's files."""
        if not (wanted := fold(text)).strip():
            raise ToolError(say("read_search_what"))
        if folder.inside(path).is_dir():
            names, complete = walked(folder, path, suffixes or [])
        else:
            names, complete = [path], True
        deadline = time.monotonic() + MAX_SECONDS
        hits: list[str] = []
        count = files = skipped = 0
        for name in (name for name in names if not name.endswith("/")):
            if time.monotonic() > deadline:
                complete = False
                break
            try:
                found = _lines_with(wanted, _searchable(folder, name))
            except ToolError:
                if name == path:
                    raise
                skipped += 1
                continue
            count, files = count + len(found), files + bool(found)
            hits += (f"{printable(name)}:{number}: {line}" for number, line in found[: MAX_HITS - len(hits)])
        notes = [
            *[say("read_first_only", shown=MAX_HITS, total=count)] * (count > MAX_HITS),
            *[say("read_search_skipped", count=skipped)] * bool(skipped),
            *[say("read_search_cut")] * (not complete),
        ]
        key = "read_hits" if count else "read_hits_none"
        heading = say(key, text=text, scope=scope(path, suffixes or []), lines=count, files=files)
        return Passage(heading, "\n".join(hits), note=joined(notes, " ") if notes else "")

    prompt = table("search_prompt")
    shots = [(request, {"text": text}) for request, text in prompt["shots"]]
    label = say("read_label_search")
    kit.add(search_files, budget=800, label=label, timeout=60, drafts=("text",), guide=prompt["guide"], shots=shots)

    @kit.filler(search_files)
    def fill(request: str, earlier: Sequence[Call]) -> list[Call]:
        return [Call("search_files", each) for each in search_arguments(folder, request, earlier)]


def _searchable(folder: Folder, path: str) -> str:
    """One stray byte should not hide a whole log, and a search does not count as having read a file."""
    content = folder.content(path)
    if is_pdf(path):
        return pdf_text(path, content)
    if b"\0" in content:
        raise ToolError(say("file_binary", path=path))
    return content.decode("utf-8-sig", errors="replace")


def _lines_with(wanted: str, text: str) -> list[tuple[int, str]]:
    places = ((number, line, fold(line).find(wanted)) for number, line in enumerate(lines_of(text), 1))
    return [(number, _around(line, at)) for number, line, at in places if at >= 0]


def _around(line: str, at: int) -> str:
    start = max(0, min(at - _WIDTH // 4, len(line) - _WIDTH))
    return "…" * bool(start) + line[start : start + _WIDTH].strip() + "…" * (start + _WIDTH < len(line))
