"""The filler of `create_folder`."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path, PurePosixPath

from sponda import Call, Unsure
from sponda.workspace.folder import Folder
from sponda.workspace.messages import say
from sponda.workspace.selecting.pieces import Piece, not_understood, pieces
from sponda.workspace.selecting.request import roles
from sponda.workspace.selecting.table import Table

_WORDS = Path(__file__).with_name("folder_words.toml")
_WORDS_IN_NAME = 4


def fill(folder: Folder, request: str, earlier: Sequence[Call]) -> list[Call]:
    found = [each for each in pieces(request, _WORDS) if each.role != "plain"]
    if hedges := [each for each in found if each.role == "hedge"]:
        raise not_understood(request, hedges)
    if not roles(found) & {"make", "folder"} and not any(call.name == "create_folder" for call in earlier):
        raise Unsure(say("edit_ask_folder_name"), request)
    found, parent = _without_parent(Table(folder), found)
    names = _names(request, _without_purpose(request, found))
    return [Call("create_folder", {"paths": [PurePosixPath(parent, name).as_posix() for name in names]})]


def _without_parent(table: Table, found: list[Piece]) -> tuple[list[Piece], str]:
    for at, piece in enumerate(found):
        name = next((n for n in range(at + 1, len(found)) if found[n].role not in ("the", "folder")), None)
        if piece.role == "in" and name and not (at and found[at - 1].role == "called"):
            text = found[name].text
            places = table.folders(text) if table.has_name(text) else []
            end = name + 1 + (roles(found[name + 1 : name + 2]) == {"folder"})
            return [*found[:at], *found[end:]], table.one(text, places) if places else text
    return found, ""


def _without_purpose(request: str, found: list[Piece]) -> list[Piece]:
    if (start := next((at for at, each in enumerate(found) if each.role == "purpose"), None)) is None:
        return found
    end = next((at for at in range(start, len(found)) if found[at].role == "called"), len(found))
    rest = [*found[:start], *found[end:]]
    if not roles(rest) & {"word", "quoted"}:
        last = next(each for each in reversed(found[:end]) if each.role != "and")
        raise Unsure(say("edit_ask_folder_name"), request[found[start].start : last.end], [last.text])
    return rest


def _names(request: str, found: list[Piece]) -> list[str]:
    """Those after "called", or else after the word for a folder, or else before it."""
    marks = {each.role: at for at, each in enumerate(found)}
    start = marks.get("called", marks.get("folder", -1)) + 1
    if not roles(found[start:]) - {"and"}:
        found = found[: marks.get("folder", 0)]
        start = next((at for at, each in enumerate(found) if each.role not in ("make", "the", "and")), len(found))
    elif not start and found[0].role in ("make", "and"):
        start = 1
    if "word" in roles(found[:start]):
        raise not_understood(request, [each for each in found[:start] if each.role == "word"])
    lists = [list(group) for is_joint, group in groupby(found[start:], lambda each: each.role == "and") if not is_joint]
    if not lists:
        raise Unsure(say("edit_ask_folder_name"))
    for words in lists:
        if len(words) > _WORDS_IN_NAME or (len(words) > 1 and roles(words) & {"the", "folder", "make"}):
            raise Unsure(say("edit_ask_folder_name"), request[words[0].start : words[-1].end])
    return [words[0].text if len(words) == 1 else request[words[0].start : words[-1].end] for words in lists]
