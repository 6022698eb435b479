"""`find_files`: files by name or by type, in every subfolder."""

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import islice

from sponda import Call, Passage, Toolkit
from sponda.lang import fold
from sponda.workspace.file_words import pattern, types
from sponda.workspace.folder import Folder
from sponda.workspace.mentions import QUOTED, looks_like_path
from sponda.workspace.messages import say
from sponda.workspace.paths import is_slip, mentions
from sponda.workspace.reading import places
from sponda.workspace.reading.listing import listed

MAX_WALKED = 100_000

_GLOB = re.compile(r"[\w./\[\]?-]*\*[\w./*\[\]?-]*(?<![.?])")


def add(kit: Toolkit, folder: Folder) -> None:
    def find_files(name: str = "", path: str = ".", suffixes: list[str] | None = None) -> Passage:
        """Find files by words in their name or by a glob, and by suffix."""
        paths, complete = walked(folder, path, suffixes or [])
        found = [each for each in paths if _fits(name, each)]
        near = [] if found else [each for each in paths if _is_near(name, each)]
        key = "read_found" if found else "read_found_near" if near else "read_found_none"
        heading = say(key, name=name or "*", scope=places.scope(path, suffixes or []), count=len(found))
        notes = [] if complete else [say("read_walk_cut", limit=MAX_WALKED)]
        return listed(heading, found or near, *notes)

    kit.add(find_files, budget=800, label=say("read_label_find"))

    @kit.filler(find_files)
    def fill(request: str, earlier: Sequence[Call]) -> list[Call]:
        path, rest = _place(folder, request)
        if names := list(_spelled(folder, request, rest)):
            return [Call("find_files", {"name": name, **places.scoped(path, [])}) for name in names]
        suffixes = places.suffixes_in(rest)
        name = _described(folder, rest, suffixes)
        return [Call("find_files", ({"name": name} if name else {}) | places.scoped(path, suffixes))]


def walked(folder: Folder, path: str, suffixes: list[str]) -> tuple[list[str], bool]:
    """The names under `path` with one of `suffixes`, and whether the walk reached the end."""
    names = list(islice(folder.walk(places.directory(folder, path)), MAX_WALKED + 1))
    endings = tuple(suffix.lower() for suffix in suffixes) or ("",)
    return [name for name in names if name.lower().endswith(endings)], len(names) <= MAX_WALKED


def _own_name(path: str) -> str:
    return fold(path.rstrip("/").rpartition("/")[2])


def _fits(name: str, path: str) -> bool:
    wanted = fold(name).removeprefix("**/").removeprefix("./")
    subject = fold(path) if "/" in wanted else _own_name(path)
    if "*" in wanted or "?" in wanted:
        return any(fnmatchcase(subject, glob) for glob in (wanted, wanted.replace("**/", ""), f"*/{wanted}"))
    return all(word in subject for word in wanted.split()) if wanted else not path.endswith("/")


def _is_near(name: str, path: str) -> bool:
    own, wanted = _own_name(path), fold(name)
    parts = re.findall(r"[^\W_]+", own)
    stems = re.findall(r"[^\W_]{3,}", wanted.rpartition(".")[0] or wanted)
    return "*" not in name and any(word in parts or any(is_slip(word, part) for part in parts) for word in stems)


def _place(folder: Folder, request: str) -> tuple[str, str]:
    """The folder to look in, and the folded request without it."""
    folded = fold(request)
    for each in mentions(folder, request):
        paths = places.folders_of(folder, each) or [each.text] * ("/" in each.text)
        if paths and "*" not in each.text and pattern("before_place").search(folded[: each.start]):
            return places.one_folder(paths, each.text), places.blanked(folded, [(each.start, each.end)])
    return ".", folded


def _spelled(folder: Folder, request: str, rest: str) -> Iterator[str]:
    """Globs, or else whole names."""
    if globs := [request[slice(*match.span())] for match in _GLOB.finditer(rest)]:
        yield from globs
        return
    for each in mentions(folder, request):
        is_suffix = each.text.startswith(".") and not each.matches
        is_name = looks_like_path(each.text) or (each.matches and not places.folders_of(folder, each))
        if is_name and not is_suffix and rest[each.start] != "·" and fold(each.text) not in types():
            yield each.text


def _described(folder: Folder, rest: str, suffixes: list[str]) -> str:
    for kind, glob in (("name_start", "{}*"), ("name_part", "{}")):
        for match in pattern(kind).finditer(rest):
            if not places.is_frame(part := match[match.lastindex or 0]):
                return glob.format(part)
    if quoted := QUOTED.search(rest):
        return quoted[quoted.lastindex or 0]
    said = places.WORD.findall(re.sub(r"(?<!\w)\.[\w.]+", "", rest))
    left = [word for word in said if not places.is_frame(word) and word not in types()]
    # Of the words around a name ("hunt down my..."), the folder tells which are part of one.
    names = " ".join(_own_name(name) for name in folder.names() if name.lower().endswith(tuple(suffixes) or ("",)))
    known = [word for word in left if re.search(rf"(?<![a-z]){re.escape(word)}", names)]
    return " ".join(known or ([] if suffixes else left))
