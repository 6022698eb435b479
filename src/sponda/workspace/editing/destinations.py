"""Where a move or a copy goes: which words say it, and the path that they stand for."""

import os
import re
from dataclasses import dataclass
from itertools import count
from pathlib import PurePosixPath

from sponda import ToolError, Unsure
from sponda.workspace.messages import say
from sponda.workspace.selecting.marking import neighbour
from sponda.workspace.selecting.pieces import Piece
from sponda.workspace.selecting.request import Clauses, roles
from sponda.workspace.selecting.table import WORDS, Table
from sponda.workspace.vocabulary import vocabulary

_WORDS_IN_NAME = 4
_LEADING = ("the", "folder", "file", "called")
_NO_NAME = ("pause", "and", "except", "in", "from", "to", "of", "same", "meant", "pointer", "reason", "harmless")
_SUBJECTS = {"name", "stem", "glob", "type", "file", "folder", "everything", "pointer", "all"}


@dataclass(frozen=True)
class Goal:
    """`pieces` are all its words. It `is_folder` or `is_new` if they say so, and `is_name` after "as" or "called"."""

    pieces: list[Piece]
    text: str
    is_folder: bool = False
    is_new: bool = False
    is_name: bool = False


def goals(request: Clauses, found: list[Piece], verb: Piece) -> list[Goal]:
    """A folder, a new name, or both."""
    if ups := [each for each in found if each.role == "up"]:
        return [Goal(ups, "..", is_folder=True)]
    starts = [at for at, each in enumerate(found) if each.role == "to" and neighbour(found, at, 1).role != verb.role]
    made = [goal for at in starts if (goal := goal_at(request, found, at))] or _weak(request, found, verb)
    taken = [piece for goal in made for piece in goal.pieces]
    for at, piece in enumerate(found):
        follows_noun = at and found[at - 1].role in ("file", "folder") and not roles(found[:at]) & {"name", "pointer"}
        if piece.role == "called" and piece not in taken and not follows_noun:
            made += filter(None, [goal_at(request, found, at)])
    names = [each for each in found if each.role in ("name", "glob", "word", "here")]
    if not made and len(names) == 2 and found.index(names[1]) == found.index(names[0]) + 1:  # "cp a.txt b.txt"
        return [Goal(names[1:], "." if names[1].role == "here" else names[1].text, names[1].role == "here")]
    return made


def _weak(request: Clauses, found: list[Piece], verb: Piece) -> list[Goal]:
    """ "In" may say where the files are, or where they go."""
    made = [goal for at, each in enumerate(found) if each.role == "in" and (goal := goal_at(request, found, at))]
    if verb.role in ("rename", "extension"):
        return [each for each in made if not request.table.folders(each.text)][:1] or made[-1:]
    if "loose" not in verb.parts and len(made) == 1 and "from" not in roles(found):
        source = next((each for each in found if each.role == "name" and each not in made[0].pieces), None)
        if not source or any(request.table.called(source.text, p) for p in request.table.folders(made[0].text)):
            return []
    fronted = [each for each in made if each.pieces[0].start > verb.start][:1]
    if fronted and not roles(found[: found.index(fronted[0].pieces[0])]) & _SUBJECTS:
        return fronted
    return made[-1:]


def goal_at(request: Clauses, found: list[Piece], at: int) -> Goal | None:
    """What follows the preposition at `at`."""
    start = at + 1
    while start + 1 < len(found) and found[start + 1].role not in _NO_NAME:
        leads = found[start].role == "opinion" and "folder" in roles(found[start : start + 3])
        if found[start].role not in _LEADING and not leads:
            break
        start += 1
    if start >= len(found) or found[start].role in (*_NO_NAME, "folder", "the", "period", "there"):
        is_year = start < len(found) and found[start].text.isdecimal()
        if not is_year:
            return None
    if found[start].role == "here":
        return Goal(found[at : start + 1], ".", is_folder=True)
    lead, end = roles(found[at:start]), start + 1
    for last in range(start + 1, min(start + _WORDS_IN_NAME, len(found))):
        if found[last].role in (*_NO_NAME, "the", "folder", "called") or "." in found[last - 1].text:
            break
        if re.search(r"\w\.\w+$", found[last].text) or ("called" in lead and found[last].role not in ("plain", "link")):
            end = last + 1
    text = found[start].text if end == start + 1 else request.text[found[start].start : found[end - 1].end]
    trailing = end < len(found) and found[end].role == "folder"
    is_folder = trailing or "folder" in lead or text.endswith("/")
    is_name = found[at].role == "called" and not is_folder
    return Goal(found[at : end + trailing], text, is_folder, bool(lead & {"opinion", "called"}), is_name)


def destination(table: Table, made: list[Goal], paths: list[str], verb: Piece, request: str) -> str:
    """A path that ends in a slash is a folder to go into, and `*.md` is the same name with another suffix."""
    source, goal = PurePosixPath(paths[0]), made[0]
    if len(made) == 2 and len(paths) == 1 and made[1].is_name:
        return _folder(table, goal) + _with_suffix(table, source, made[1].text)
    if len(made) > 1:
        raise Unsure(say("edit_ask_destination"), request[made[0].pieces[0].end : made[-1].pieces[-1].end].strip())
    if goal.pieces[0].role == "up":
        if len({PurePosixPath(path).parent for path in paths}) > 1:
            raise Unsure(say("edit_ask_destination"), goal.pieces[0].text)
        return os.path.normpath(f"{source}/../..") + "/"
    name = goal.text
    table.folder.inside(name)
    is_suffix = re.fullmatch(r"\*?\.\w+", name) and (goal.pieces[-1].role != "name" or len(paths) > 1)
    if verb.role == "extension" or (is_suffix and verb.role == "rename" and (len(paths) > 1 or len(name) <= 5)):
        if not (suffix := name.lstrip("*.")).isalnum():
            raise Unsure(say("edit_ask_destination"), name)
        return f"*.{suffix}" if len(paths) > 1 else str(source.with_suffix(f".{suffix}"))
    if "*" in name or (len(paths) > 1 and (verb.role == "rename" or _has_suffix(table, goal))):
        raise Unsure(say("edit_ask_destination"), name)
    if (verb.role == "rename" or goal.is_name) and len(paths) == 1 and not name.endswith("/"):
        name = _with_suffix(table, source, name)
        path = name if "/" in name else str(source.parent / name)
        if table.is_folder(path):
            raise ToolError(say("edit_exists", path=path))
        return path
    if verb.role == "rename" and table.is_folder(paths[0]) and not table.is_folder(name):
        return name.rstrip("/") if "/" in name.rstrip("/") else str(source.parent / name)
    is_whole_name = _has_suffix(table, goal) or (not source.suffix and table.is_folder(paths[0]))
    if len(paths) == 1 and not goal.is_folder and is_whole_name and not _folders(table, name):
        # Beside the original, unless the request gives that by its whole path, as one would to a shell.
        is_there = verb.role == "move" and os.path.lexists(table.folder.root / name)
        return name if "/" in name or is_there or str(source) in request else str(source.parent / name)
    return _folder(table, goal)


def spare_name(table: Table, path: str, *, backup: bool) -> str:
    """A free name beside the original."""
    source, word = PurePosixPath(path), vocabulary(WORDS)["copy_suffix"]
    numbers = (str(number) if number > 1 else "" for number in count(1))
    names = (f"{path}.bak{n}" if backup else str(source.with_stem(f"{source.stem}-{word}{n}")) for n in numbers)
    return next(name for name in names if not os.path.lexists(table.folder.root / name))


def _folders(table: Table, name: str) -> list[str]:
    return table.folders(name) if table.has_name(name) else []


def _has_suffix(table: Table, goal: Goal) -> bool:
    is_known = goal.text in vocabulary(WORDS)["suffixless"].split()
    return (is_known or "." in PurePosixPath(goal.text).name) and not goal.is_folder and not _folders(table, goal.text)


def _with_suffix(table: Table, source: PurePosixPath, name: str) -> str:
    is_whole = "." in name or name in vocabulary(WORDS)["suffixless"].split() or table.is_folder(str(source))
    return name if is_whole else name + source.suffix


def _folder(table: Table, goal: Goal) -> str:
    name = goal.text.rstrip("/")
    if not goal.is_new and (folders := _folders(table, name)) and not (goal.text.endswith("/") and folders != [name]):
        return f"{table.one(goal.text, folders)}/"
    near = [row.shown for row in table.near(name) if row.is_folder and row.path.count("/") >= name.count("/")]
    if near and not goal.is_new and not goal.text.endswith("/"):
        raise Unsure(say("edit_ask_near", path=name), name, [*near, f"{name}/"])
    return f"{name}/"
