"""What an order is about: whole files, or something inside one, which must never cost the file."""

from collections.abc import Sequence
from dataclasses import replace

from sponda import Call, Unsure
from sponda.workspace.mentions import looks_like_path
from sponda.workspace.messages import say
from sponda.workspace.selecting.criteria import is_place
from sponda.workspace.selecting.earlier import last_paths
from sponda.workspace.selecting.marking import neighbour
from sponda.workspace.selecting.pieces import Piece
from sponda.workspace.selecting.request import PICKING, Clauses, roles

_TEXT_TOOLS = ("replace_text", "append_text", "rewrite_file")
_SUBJECTS = {*PICKING, "pointer", "everything", "word"}


def is_about_text(request: Clauses, found: list[Piece], verb: Piece, earlier: Sequence[Call]) -> bool:
    """Whether something inside a file is to go or to change, so that the file itself must stay."""
    table, held = request.table, roles(found)
    if "inside" in held:
        return True
    for at, piece in enumerate(found):
        after = neighbour(found, at, 1, "all")
        named = neighbour(found, at, 1, "all", "file")
        if piece.role in ("in", "from", "of") and names_a_file(request, named):
            return True
        points = after.role == "pointer" and not any(map(table.is_folder, last_paths(table, earlier)))
        if piece.role in ("in", "from") and (
            after.role in ("file", "type", "glob") or (points and "many" not in after.parts)
        ):
            return True
    names = [each for each in found if each.role in ("name", "stem", "word")]
    if verb.role == "clear" or "sets" in verb.parts:
        return any(names_a_file(request, each) for each in names)
    if held & {"file", "folder", "type", "glob"}:
        return False
    if not names:  # After a line was added, "remove it" is about that line.
        return bool(earlier) and earlier[-1].name in _TEXT_TOOLS and not held & {*PICKING, "everything"}
    is_symbol = any(not table.has_name(each.text) and not looks_like_path(each.text) for each in names)
    is_file = all(each.role == "stem" for each in names)  # Picking asks whether a bare one is.
    return verb.role == "rename" and ((is_symbol and not is_file) or any("whole" in p.parts for p in found))


def undivided(request: Clauses, found: list[Piece], verb: Piece) -> list[Piece]:
    """An order is about one lot of files. In "a.txt is new, delete b.txt" the other is only talked about."""
    said = [each for at, each in enumerate(found) if each.role in PICKING and not is_place(found, at)]
    before, after = ([each for each in said if (each.start > verb.start) == side] for side in (False, True))
    names = [each for each in said if each.role in ("name", "stem")]
    later = [(at, each) for at, each in enumerate(found) if each.start > verb.start]
    turns = [each for _, each in later if each.role == "aside" and found[-1] != each]
    turns += [p for _, p in later if p.role == "speaker" and any(name.start > p.start for name in names)]
    turns += [p for at, p in later if p in names and neighbour(found, at, 1).role in ("link", "speaker") and names[1:]]
    turns += [each for each in found if "either" in each.parts and names]
    is_one = any(each.role == "pointer" and not each.parts for _, each in later)
    has_statements = len(before) > 1 and any(each.role in ("link", "aside") for each in found)
    if turns or (before and after) or (names[1:] and before and (is_one or has_statements)):
        raise Unsure(say("edit_ask_which"), request.text)
    # In "find the .tmp files and delete them", the pointer is to those.
    return [replace(p, role="plain") if before and p.role == "pointer" and p.start > verb.start else p for p in found]


def as_source(request: Clauses, found: list[Piece]) -> list[Piece]:
    """In "rename the file from a.txt" and "copy the contents of a.txt", the file is what is meant."""
    for at, piece in enumerate(found):
        if piece.role in ("from", "of") and names_a_file(request, neighbour(found, at, 1, "file")):
            before = roles(found[:at]) & _SUBJECTS
            if not before and "inside" not in roles(found):
                return [*found[:at], *found[at + 1 :]]
    return found


def names_a_file(request: Clauses, piece: Piece) -> bool:
    table = request.table
    return piece.role == "stem" or (
        piece.role == "name" and bool(table.called(piece.text)) and not table.folders(piece.text)
    )
