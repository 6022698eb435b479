"""The very files that a write is meant for. Where a read would take the likeliest, this asks."""

import glob
import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from itertools import chain
from pathlib import PurePosixPath

from sponda import Call, ToolError, Unsure
from sponda.lang import fold
from sponda.lang.lexicon import words_of
from sponda.workspace.mentions import looks_like_path
from sponda.workspace.messages import joined, say, say_around
from sponda.workspace.paths import MAX_CHOICES
from sponda.workspace.selecting.criteria import LIMITS, ORDERS, Criteria, described
from sponda.workspace.selecting.earlier import last_paths, last_place, last_selection
from sponda.workspace.selecting.marking import neighbour
from sponda.workspace.selecting.pieces import Piece, not_understood, number
from sponda.workspace.selecting.request import PICKING, Clauses, roles
from sponda.workspace.selecting.selection import Selection, select
from sponda.workspace.selecting.sparing import called, refuse_unread, spared
from sponda.workspace.selecting.table import MAX_WALKED, Table
from sponda.workspace.selecting.telling import caveats, read_back


def picked(request: Clauses, found: Sequence[Piece], earlier: Sequence[Call]) -> list[str]:
    table = request.table
    each = described(request, found, last_place(table, earlier))
    groups = [_picked(request, one, earlier, len(each) == 1) for one in each]
    paths = list(dict.fromkeys(path for group in groups for path in group))
    # Names that a description already covers narrow it, or are to be kept: "the files in tmp, a.tmp and b.tmp".
    if len(paths) < sum(map(len, groups)) and any(one.names for one in each):
        raise Unsure(say("edit_ask_which"), request.text)
    if not paths:
        sought = _selections(table, each[0], ())[0]
        none = say_around("select_none", "what", read_back(sought))
        raise ToolError(joined([none, *caveats(table, sought, select(table, sought))], " "))
    _refuse_if_also_a_name(request, paths)
    kept = spared(request, paths)
    paths = [path for path in paths if kept.isdisjoint((path, *map(str, PurePosixPath(path).parents)))]
    holders = {str(parent) for path in kept for parent in PurePosixPath(path).parents}
    # A folder goes whole, so a part of it cannot be spared.
    if whole := [path for path in paths if path in holders]:
        raise Unsure(say("select_goes_whole", path=whole[0]))
    named = (path for each in request.remarks if each.role in ("name", "stem") for path in called(table, each))
    if not paths or (len(paths) > 1 and set(paths).intersection(named)):
        raise Unsure(say("edit_ask_which"), request.text)
    return paths


def _picked(request: Clauses, one: Criteria, earlier: Sequence[Call], alone: bool) -> list[str]:
    table = request.table
    counts = [each for each in one.unread if each.role == "number"]
    if len(counts) == 1:  # "The three .tmp files" must be three.
        paths = _picked(
            request, replace(one, unread=[each for each in one.unread if each not in counts]), earlier, alone
        )
        if len(paths) != number(counts[0].parts["value"]):
            raise Unsure(say("edit_ask_which"), counts[0].text, paths[:MAX_CHOICES])
        return paths
    refuse_unread(request, one)
    if any("rest" in each.parts for each in one.pieces) and not request.spared:
        raise Unsure(say("select_ask_kept"))
    one = _as_place(table, one)
    exact = [each for each in one.names if each.role != "glob"]
    if not exact and (loose := _narrowing(one)):
        raise not_understood(request.text, loose)
    if exact and not _stand_alone(one):
        raise Unsure(say("edit_ask_which"), choices=[each.text for each in exact])
    plural = one.has("all", "deep") or one.has_many("file", "folder")
    if exact and not (
        alone and len(one.names) == 1 and plural and exact[0].role == "name" and "/" not in exact[0].text
    ):
        if len(exact) < len(one.names) or len(one.places) > 1 or (plural and exact[0].role == "stem"):
            raise Unsure(say("edit_ask_which"), exact[0].text)
        return [_named(table, one, each) for each in exact]
    among: list[str] = []
    pointers = [each for each in one.pieces if each.role == "pointer"]
    narrows = one.has("file") and all("ones" in each.parts for each in pointers)  # "The files in tmp, the empty ones".
    if not (pointers or one.names or one.places or one.has("file", "folder", "type", "suffix", "everything")):
        pointers = [each for each in one.pieces if each.role in PICKING]  # "The oldest one."
    if pointers and not one.names and not narrows and (earlier or not one.has("type")):
        among = last_paths(table, earlier)
        if not among or (len(among) > 1 and not one.many and "order" not in one.fields):
            raise Unsure(say("edit_ask_which"), pointers[0].text, among[:MAX_CHOICES])
        if not one.fields.keys() - {"kind"} and not one.places and (len(among) == 1 or not one.fields):
            return among
    elif not (one.names or one.fields.keys() - {"kind", "shallow"} or (one.places and one.many)):
        raise Unsure(say("edit_ask_which"))
    paths = [path for each in _selections(table, one, among) for path in _rows(table, one, each)]
    if len(paths) > 1 and not one.many and not one.fields.get("top"):
        raise Unsure(say("edit_ask_which"), _head(one), paths[:MAX_CHOICES])
    _refuse_if_also_a_folder(table, one, paths)
    # After a look into one folder, "the .tmp files" may be those of that folder, or all.
    looked = (last_selection(earlier) or Selection()).path
    is_open = not (among or one.places or one.has("deep") or any("/" in each.text for each in one.names))
    if is_open and looked != "." and any(not path.startswith(f"{looked}/") for path in paths):
        raise Unsure(say("select_ask_where", path=looked))
    for name in (name for name in one.names if not paths and "/" not in name.text):
        if select(table, Selection(name.text, (one.places or ["."])[0])).rows and not one.has("deep", "all"):
            raise Unsure(say("select_ask_deeper", name=name.text), name.text, [f"**/{name.text}"])
    return paths


def _as_place(table: Table, one: Criteria) -> Criteria:
    """ "The backups older than a month" are in backups/, and "the old backups" are only some of them."""
    folders = table.folders(one.names[0].text) if len(one.names) == 1 and one.names[0].role == "name" else []
    if len(folders) != 1 or one.has("folder") or one.places:
        return one
    if one.unread:
        raise Unsure(say("edit_ask_which"), one.unread[0].text)
    if not one.fields.keys() & {*LIMITS, "order"}:
        return one
    return replace(one, names=[], places=folders, pieces=[*one.pieces, Piece("all", "", 0, 0, {"many": ""})])


def _narrowing(one: Criteria) -> list[Piece]:
    """Small words by which only some of the files are meant: "some files", "the files that we don't need"."""
    found = []
    for at, piece in enumerate(one.pieces):
        after = neighbour(one.pieces, at, 1, "link", "plain", "touched").role
        leads_on = (
            "is" in piece.parts or after in PICKING - {"name", "stem"} or neighbour(one.pieces, at, -1).role in ORDERS
        )
        follows_files = bool(roles(one.pieces[:at]) & {"file", "folder", "type", "glob", "everything"})
        restricts = "unwanted" in piece.parts and follows_files and one.pieces[at - 1].role != "pause"
        is_same = piece.role == "same" and after in ("file", "folder")
        is_inner = piece.role == "everything" and at > 0 and one.pieces[at - 1].role == "type"  # "The log entries".
        if (
            is_same
            or is_inner
            or "some" in piece.parts
            or (piece.role == "link" and not leads_on)
            or (restricts and "pause" not in roles(one.pieces[at:-1]))
        ):
            found.append(piece)
    return found


def _stand_alone(one: Criteria) -> bool:
    """Whether the names are themselves the files meant, which they are not in "the tests for app.py"."""
    places = [one.pieces.index(each) for each in one.names]
    if any(neighbour(one.pieces, at, -1, "file", "folder", "opinion").role == "link" for at in places):
        return False
    if len(places) > 1:  # As in "rm a.txt b.txt".
        return places[-1] - places[0] == len(places) - 1 and all(looks_like_path(each.text) for each in one.names)
    return not (one.has("type", "everything") and one.many) or one.has("called")


def _named(table: Table, one: Criteria, name: Piece) -> str:
    """All else that is said of a named file must be true of it."""
    kind, place = one.fields.get("kind"), (one.places or ["."])[0]
    paths = called(table, name, place)
    if kind in ("files", "folders"):
        paths = [path for path in paths if table.is_folder(path) == (kind == "folders")]
    if not paths and kind == "files":
        paths = called(table, replace(name, role="stem"), place)
    if fields := {key: value for key, value in one.fields.items() if key not in ("kind", "shallow")}:
        fitting = [row.path for row in select(table, Selection(**fields, among=paths)).rows] if paths else []
        if paths and not fitting:
            raise Unsure(say("edit_ask_which"), name.text)
        paths = fitting
    path = table.one(name.text, paths)
    # A bare word may be a setting or a package as well as a file somewhere below.
    is_bare = (
        not looks_like_path(name.text)
        and " " not in name.text
        and path != name.text
        and not (kind or one.places or one.has("the"))
    )
    if is_bare:
        raise Unsure(say("edit_ask_which"), name.text, [path])
    return path


def _selections(table: Table, one: Criteria, among: Sequence[str]) -> list[Selection]:
    fields = one.fields | {"among": among}
    filtered = bool(one.names or among or one.fields.keys() - {"kind", "shallow"})
    if not filtered and "kind" not in fields:
        fields["kind"] = "all"
    if "order" in fields and not fields.get("top"):
        if one.many and not one.has("pointer"):
            raise Unsure(say("select_ask_how_many"))
        fields["top"] = 1
    found = []
    for place in one.places or ["."]:
        # As in a shell, a glob stays in its folder, and so does "everything in".
        shallow = not one.has("deep") and (not filtered or one.has("here") or ("order" in fields and place != "."))
        base = Selection(path=place, shallow=shallow).changed(fields)
        if one.names and base.name:
            raise Unsure(say("edit_ask_which"), one.names[0].text)
        found += [_by_name(table, one, base, name) for name in one.names] or [base]
    return found


def _by_name(table: Table, one: Criteria, base: Selection, name: Piece) -> Selection:
    if name.role != "glob":
        return replace(base, name=f"[{name.text[0]}]{glob.escape(name.text[1:])}")
    where, _, pattern = name.text.rpartition("/")
    deep = where.endswith("**") or one.has("deep", "all")
    place = table.directory(str(PurePosixPath(base.path, where.removesuffix("**"))))
    hidden = () if pattern.startswith(".") else (".*",)
    return replace(base, path=place, name=pattern, shallow=base.shallow or not deep, without=hidden)


def _rows(table: Table, one: Criteria, selection: Selection) -> list[str]:
    found = select(table, selection)
    if not found.scan.complete:
        raise ToolError(say("select_too_many", limit=MAX_WALKED))
    paths = [row.path for row in found.rows]
    if selection.top and (len(paths) > selection.top or len(one.places) > 1):
        raise Unsure(say("select_ask_tie"), _head(one), paths[:MAX_CHOICES])
    return paths


def _refuse_if_also_a_folder(table: Table, one: Criteria, paths: list[str]) -> None:
    """ "The logs" may be the files that end in .log, or what is in logs/."""
    words = [] if one.has("file") or one.places else [each.text for each in one.pieces if each.role == "type"]
    for word in (word for word in words if table.has_name(word)):
        for place in table.folders(word):
            if any(not path.startswith(f"{place}/") for path in paths) or not paths:
                raise Unsure(say("edit_ask_which"), word, [f"{place}/", *(f"*{s}" for s in one.fields["suffixes"][:1])])


def _refuse_if_also_a_name(request: Clauses, paths: list[str]) -> None:
    """ "The 2024 reports" may be called so, whenever they last changed."""
    kinds = {(each.parent, each.suffix) for each in map(PurePosixPath, paths)}
    for when in (each for each in chain(request.main, *request.spared) if each.role == "period"):
        start, end = (datetime.fromisoformat(when.parts[edge]) for edge in ("start", "end"))
        said = [word if word.isdigit() else word[:3] for word in words_of(when.text) if len(word) > 3]
        marks = "|".join([*said, *[f"{start:%Y}[-_]?{start:%m}"] * (27 < (end - start).days < 32)])
        for row in request.table.scan().rows if marks else ():
            path, is_within = PurePosixPath(row.path), start.timestamp() <= row.changed < end.timestamp()
            is_marked = re.search(rf"(?<![a-z])(?:{marks})", fold(row.name))
            if is_marked and not is_within and (path.parent, path.suffix) in kinds:
                raise Unsure(say("select_ask_dated", when=when.text, path=row.path), request.text)


def _head(one: Criteria) -> str:
    return next((each.text for each in one.pieces if each.role in ("type", "name", "file", "pointer")), "")
