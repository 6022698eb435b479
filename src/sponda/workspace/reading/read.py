"""`read_file`: a question about what files say."""

import textwrap
from collections.abc import Sequence

from sponda import Call, Passage, Toolkit
from sponda.workspace.folder import Folder
from sponda.workspace.messages import say
from sponda.workspace.paths import named_files
from sponda.workspace.reading.documents import document, lines_of
from sponda.workspace.reading.places import only_folder
from sponda.workspace.reading.tables import Rows, records

BUDGET = 800
_SURELY_FITS = 2 * BUDGET
_PIECE = 380


def add(kit: Toolkit, folder: Folder) -> None:
    def read_file(paths: list[str]) -> Passage | Rows:
        """Answer a question from text, PDF, CSV or JSON files, or summarise or compare them."""
        texts = {path: document(folder, path) for path in paths}
        heading = say("read_from", path=", ".join(paths))
        if len(texts) != 1:
            return Passage(heading, _side_by_side(texts), verbatim=False)
        ((path, text),) = texts.items()
        if not text.strip():
            return Passage(say("read_empty", path=path))
        return records(path, text) or Passage(heading, "\n".join(lines_of(text)), verbatim=False)

    kit.add(read_file, budget=BUDGET, label=say("read_label_read"), timeout=60)

    @kit.filler(read_file)
    def fill(request: str, earlier: Sequence[Call]) -> list[Call]:
        if place := only_folder(folder, request):
            return [Call("list_files", {"path": place})]
        return [Call("read_file", {"paths": named_files(folder, request, earlier)})]


def _side_by_side(texts: dict[str, str]) -> str:
    """Long texts will be excerpted, so each piece names its file, and what sets the files apart comes first."""
    files = {path: lines_of(text) for path, text in texts.items()}
    if sum(map(len, texts.values())) <= _SURELY_FITS:
        return "\n\n".join("\n".join([f"[{path}]", *lines]) for path, lines in files.items())
    shared = set.intersection(*map(set, files.values()))
    own = [_pieces(path, [line for line in lines if line not in shared]) for path, lines in files.items()]
    in_turn = [pieces[at] for at in range(max(map(len, own))) for pieces in own if at < len(pieces)]
    first = next(iter(files.values()))
    return "\n".join([*in_turn, *_pieces(" = ".join(files), [line for line in first if line in shared])])


def _pieces(label: str, lines: list[str]) -> list[str]:
    width = max(_PIECE - len(label), _PIECE // 2)
    return [f"[{label}] {piece}" for piece in textwrap.wrap(" ¶ ".join(filter(None, map(str.strip, lines))), width)]
