"""The filler of `create_folder`."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import PurePosixPath

from sponda import Call, Unsure
from sponda.workspace.editing.destinations import goal_at
from sponda.workspace.folder import Folder
from sponda.workspace.messages import say
from sponda.workspace.selecting.marking import VERBS
from sponda.workspace.selecting.pieces import Piece, pieces
from sponda.workspace.selecting.request import Request, roles
from sponda.workspace.selecting.table import WORDS, Table

_WORDS_IN_NAME = 4
_AROUND = ("plain", "the", "make", "folder", "called", "here", "same", "deep", "speaker", "number", "empty", "opinion")


def fill(folder: Folder, text: str, earlier: Sequence[Call]) -> list[Call]:
    request = Request.read(Table(folder), text)
    found, parent = pieces(text, WORDS), ""
    found = [each for each in found if not any(each.start == remark.start for remark in request.remarks)]
    if roles(found) & {"forbid", "hedge"}:
        raise Unsure(say("select_no_order"))
    opening = next((at for at, each in enumerate(found) if each.role == "called"), None)
    for at, piece in enumerate(found):
        is_first_word = opening is not None and at == opening + 1
        if piece.role in ("in", "to") and not is_first_word and (goal := goal_at(request, found, at)):
            places = request.table.folders(goal.text) if request.table.has_name(goal.text) else []
            parent = request.table.one(goal.text, places) if places else goal.text
            found = [each for each in found if each not in goal.pieces]
            break
    return [Call("create_folder", {"paths": [PurePosixPath(parent, name).as_posix() for name in _names(text, found)]})]


def _names(text: str, found: list[Piece]) -> list[str]:
    called = [at for at, each in enumerate(found) if each.role == "called" or each.text == ":"]
    if purpose := next((at for at, each in enumerate(found) if "purpose" in each.parts), None):
        end = called[-1] if called and called[-1] > purpose else len(found)
        words, found = found[purpose:end], [*found[:purpose], *found[end:]]
        if all(each.role in (*_AROUND, "pause") for each in found):
            raise Unsure(say("edit_ask_folder_name"), text[words[0].start : words[-1].end], [words[-1].text])
        return _names(text, found)
    names = []
    said = found[called[-1] + 1 :] if called else found
    for is_joint, group in groupby(said, lambda each: each.role in ("and", "pause")):
        words = [] if is_joint else _trimmed(list(group), named=bool(called))
        if len(words) > _WORDS_IN_NAME or (len(words) > 1 and roles(words) & {*VERBS, "the", "folder", "all", "make"}):
            raise Unsure(say("edit_ask_folder_name"), text[words[0].start : words[-1].end])
        names += [words[0].text if len(words) == 1 else text[words[0].start : words[-1].end]] if words else []
    if not names:
        raise Unsure(say("edit_ask_folder_name"))
    return names


def _trimmed(words: list[Piece], *, named: bool) -> list[Piece]:
    """After "called", or alone after "folder", even a word such as "old" is the name."""
    named = named or [each.role for each in words[-2:]] == ["folder", "opinion"] and "new" not in words[-1].parts
    if named and len(words) > 1 and words[-2].role == "folder":
        return words[-1:]
    while len(words) > named and words[-1].role in _AROUND:
        words = words[:-1]
    while words and not named and words[0].role in _AROUND:
        words = words[1:]
    return words
