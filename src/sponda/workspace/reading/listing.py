"""`list_files`: what is in one folder."""

import os
from collections.abc import Sequence

from sponda import Call, Passage, Toolkit
from sponda.lang import fold
from sponda.lang.words import is_common
from sponda.workspace.file_words import pattern, words
from sponda.workspace.folder import Folder, unreadable
from sponda.workspace.mentions import looks_like_path
from sponda.workspace.messages import joined, say
from sponda.workspace.paths import earlier_paths, mentions, resolved
from sponda.workspace.reading import places

MAX_SHOWN = 200


def add(kit: Toolkit, folder: Folder) -> None:
    def list_files(path: str = ".") -> Passage:
        """List the files and folders in a folder."""
        try:
            place = places.directory(folder, path)
            with os.scandir(folder.root / place) as scan:
                names = [entry.name + "/" * entry.is_dir() for entry in scan]
        except OSError as error:
            raise unreadable(path, error) from None
        names.sort(key=lambda name: (not name.endswith("/"), name.casefold()))
        folders = sum(name.endswith("/") for name in names)
        shown = f"{folder.root.name if place == '.' else place}/"
        key = "read_listed" if names else "read_empty_folder"
        return listed(say(key, path=shown, files=len(names) - folders, folders=folders), names)

    kit.add(list_files, budget=800, label=say("read_label_list"))

    @kit.filler(list_files)
    def fill(request: str, earlier: Sequence[Call]) -> list[Call]:
        named = mentions(folder, request)
        found = [places.one_folder(paths, each.text) for each in named if (paths := places.folders_of(folder, each))]
        rest = places.blanked(fold(request), [(each.start, each.end) for each in named])
        if suffixes := places.suffixes_in(places.blanked(rest, filter(None, [places.called_folder(rest)]))):
            return [Call("find_files", places.scoped(path, suffixes)) for path in found or ["."]]
        if not found and (spelled := [each for each in named if looks_like_path(each.text)]):
            return [Call("show_file", {"path": resolved(folder, each)}) for each in spelled]
        return [Call("list_files", {"path": path}) for path in found or [_described(folder, request, earlier)]]


def listed(heading: dict[str, str], names: list[str], *notes: dict[str, str]) -> Passage:
    if len(names) > MAX_SHOWN:
        notes = (say("read_first_only", shown=MAX_SHOWN, total=len(names)), *notes)
    return Passage(heading, "\n".join(map(printable, names[:MAX_SHOWN])), note=joined(notes, " ") if notes else "")


def printable(name: str) -> str:
    """A name can hold bytes that are not text."""
    return os.fsencode(name).decode(errors="replace")


def _described(folder: Folder, request: str, earlier: Sequence[Call]) -> str:
    folded = fold(request)
    if pattern("parent_folder").search(folded):
        return ".."
    unusual = [match for match in places.WORD.finditer(folded) if not places.is_frame(match[0])]
    for match in unusual:
        if path := places.loose_folder(folder, request[slice(*match.span())]):
            return path
    # Listing the top folder in place of one that is not there would pass for an answer.
    placed = (m.span() for m in unusual if not is_common(m[0]) and pattern("before_place").search(folded[: m.start()]))
    if span := places.called_folder(request) or next(placed, None):
        raise folder.missing(request[slice(*span)])
    before = [path for path in earlier_paths(earlier) if (folder.root / path).is_dir()]
    return before[-1] if before and words("there") & set(places.WORD.findall(folded)[-2:]) else "."
