"""The fillers that delete, move, rename and copy. The request's own verb decides which, and not the router."""

import re
from collections.abc import Sequence
from dataclasses import replace

from sponda import Call, Unsure
from sponda.lang import fold
from sponda.workspace.editing import changes
from sponda.workspace.editing.destinations import Goal, destination, goal_at, goals, spare_name
from sponda.workspace.folder import Folder
from sponda.workspace.mentions import looks_like_path
from sponda.workspace.messages import say
from sponda.workspace.selecting.asking import calls_for
from sponda.workspace.selecting.criteria import is_place
from sponda.workspace.selecting.earlier import last_paths
from sponda.workspace.selecting.marking import VERBS, neighbour
from sponda.workspace.selecting.picking import picked
from sponda.workspace.selecting.pieces import Piece, vocabulary
from sponda.workspace.selecting.request import PICKING, Request, roles
from sponda.workspace.selecting.table import WORDS, Table

_TOOLS = dict.fromkeys(VERBS, "move_file") | {
    **dict.fromkeys(("delete", "clear"), "delete_file"),
    **dict.fromkeys(("copy", "backup"), "copy_file"),
}
_TEXT_TOOLS = ("replace_text", "append_text", "rewrite_file")
_SUBJECTS = {*PICKING, "pointer", "everything", "word"}


def fill(folder: Folder, text: str, earlier: Sequence[Call]) -> list[Call]:
    request = Request.read(Table(folder), text)
    verbs = [each for each in request.main if each.role in VERBS]
    if not verbs:
        return _without_verb(request, earlier)
    if "hedge" in roles(request.main) or (
        request.main[0].role in ("look", "count", "size") and "and" not in roles(request.main)
    ):
        raise Unsure(say("select_no_order"))
    verb = next((each for each in verbs if each.role == "delete" and len(each.text.split()) > 1), verbs[0])
    if len({_TOOLS[each.role] for each in verbs}) > 1 and verb is verbs[0]:
        raise Unsure(say("select_one_at_a_time"))
    found = [replace(p, role="plain") if p in verbs or p.role in ("look", "where") else p for p in request.main]
    if _TOOLS[verb.role] == "delete_file":
        if _is_about_text(request, found, verb, earlier):
            return changes.fill_replace(folder, text, earlier)
        found = _undivided(request, found, verb)
        return [Call("delete_file", {"paths": _to_delete(request, found, verb, earlier)})]
    calls = []
    for part in _pairs(found):
        made = goals(request, part, verb)
        rest = _as_source(request, [each for each in part if not any(each in goal.pieces for goal in made)])
        if _is_about_text(request, rest, verb, earlier):
            return changes.fill_replace(folder, text, earlier)
        rest = _undivided(request, rest, verb)
        calls += _transfers(request, rest, made, verb, earlier)
    return calls


def _undivided(request: Request, found: list[Piece], verb: Piece) -> list[Piece]:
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


def _pairs(found: list[Piece]) -> list[list[Piece]]:
    """ "A to b and c to d" is two orders."""
    parts: list[list[Piece]] = [[]]
    for at, piece in enumerate(found):
        ahead = next((n for n in range(at + 1, len(found)) if found[n].role in ("to", "in")), at)
        goes_on = "name" in roles(found[at:ahead]) and found[ahead].role in roles(parts[-1]) & {"to", "in"}
        is_whole = neighbour(found, at, -1).role != "and" and ("to" not in roles(found) or "to" in roles(parts[-1]))
        if piece.role in ("and", "pause") and goes_on and is_whole and "name" in roles(parts[-1][:-1]):
            parts.append([])
        else:
            parts[-1].append(piece)
    return parts


def _as_source(request: Request, found: list[Piece]) -> list[Piece]:
    """In "rename the file from a.txt" and "copy the contents of a.txt", the file is what is meant."""
    for at, piece in enumerate(found):
        if piece.role in ("from", "of") and _is_file(request, neighbour(found, at, 1, "file")):
            before = roles(found[:at]) & _SUBJECTS
            if not before and "inside" not in roles(found):
                return [*found[:at], *found[at + 1 :]]
    return found


def _is_file(request: Request, piece: Piece) -> bool:
    table = request.table
    return piece.role == "stem" or (
        piece.role == "name" and bool(table.called(piece.text)) and not table.folders(piece.text)
    )


def _is_about_text(request: Request, found: list[Piece], verb: Piece, earlier: Sequence[Call]) -> bool:
    """Whether something inside a file is to go or to change, so that the file itself must stay."""
    table, held = request.table, roles(found)
    if "inside" in held:
        return True
    for at, piece in enumerate(found):
        after = neighbour(found, at, 1, "all")
        named = neighbour(found, at, 1, "all", "file")
        if piece.role in ("in", "from", "of") and _is_file(request, named):
            return True
        points = after.role == "pointer" and not any(map(table.is_folder, last_paths(table, earlier)))
        if piece.role in ("in", "from") and (
            after.role in ("file", "type", "glob") or (points and "many" not in after.parts)
        ):
            return True
    names = [each for each in found if each.role in ("name", "stem", "word")]
    if verb.role == "clear" or "sets" in verb.parts:
        return any(_is_file(request, each) for each in names)
    if held & {"file", "folder", "type", "glob"}:
        return False
    if not names:  # After a line was added, "remove it" is about that line.
        return bool(earlier) and earlier[-1].name in _TEXT_TOOLS and not held & {*PICKING, "everything"}
    is_symbol = any(not table.has_name(each.text) and not looks_like_path(each.text) for each in names)
    is_file = all(each.role == "stem" for each in names)  # Picking asks whether a bare one is.
    return verb.role == "rename" and ((is_symbol and not is_file) or any("whole" in p.parts for p in found))


def _to_delete(request: Request, found: list[Piece], verb: Piece, earlier: Sequence[Call]) -> list[str]:
    folders = [each for each in found if each.role in ("name", "type") and request.table.folders(each.text)]
    if verb.role == "clear" and folders and not roles(found) & {"in", "from"} and not roles(found) & {"file"}:
        at = found.index(folders[0])
        opening = [replace(verb, role="everything", parts={"many": "all"}), replace(verb, role="in")]
        found = [*opening, replace(folders[0], role="name", parts={}), *found[:at], *found[at + 1 :]]
        found = [each for each in found if each.role != "folder"]
    elif (verb.role == "clear" or "sets" in verb.parts) and not roles(found) & (
        PICKING - {"name", "stem"} | {"all", "everything"}
    ):
        raise Unsure(say("edit_ask_which"))
    return picked(request, _pointing(found, verb), earlier)


def _pointing(found: list[Piece], verb: Piece) -> list[Piece]:
    """A verb may hold its own pointer: "cancellali", "back it up"."""
    if roles(found) & {"name", "stem", "glob", "type", "pointer", "everything", "file"}:
        return found
    held = re.search(vocabulary(WORDS)["pointer_in_verb"], fold(verb.text))
    parts = {"many": held["many"]} if held and held["many"] else {}
    return [replace(verb, role="pointer", parts=parts), *found] if held else found


def _transfers(
    request: Request, found: list[Piece], made: list[Goal], verb: Piece, earlier: Sequence[Call]
) -> list[Call]:
    table, tool = request.table, _TOOLS[verb.role]
    names = [each for at, each in enumerate(found) if each.role == "name" and not is_place(found, at)]
    if tool == "copy_file" and len(names) == 1 and _is_file(request, names[0]):
        request = replace(request, spared=[])  # A copy keeps its original anyway.
    paths = picked(request, _pointing([p for p in found if p.role != "there"], verb), earlier)
    same = [call.arguments.get("destination", "") for call in earlier if call.name == tool]
    if made:
        place = destination(table, made, paths, verb, request.text)
    elif roles(found) & {"same", "there"} and same and same[-1].endswith("/"):
        place = same[-1]
    elif tool == "copy_file":
        spare = {path: spare_name(table, path, backup=verb.role == "backup") for path in paths}
        return [Call(tool, {"paths": [path], "destination": name}) for path, name in spare.items()]
    else:
        raise Unsure(say("edit_ask_destination"), "" if "in" not in roles(found) else request.text)
    if not names:  # What a description finds at the destination is there already.
        paths = [path for path in paths if not _is_at(path, place)] or paths
    return [Call(tool, {"paths": paths, "destination": place})]


def _is_at(path: str, place: str) -> bool:
    return f"{path}/".startswith(place) or (place == "./" and "/" not in path)


def _without_verb(request: Request, earlier: Sequence[Call]) -> list[Call]:
    """A question about files, or a follow-up that names other files or another destination."""
    found, held = request.main, roles(request.main)
    if held & {"look", "where", "count", "size"}:
        return calls_for(request, earlier, "find_files")
    last = earlier[-1] if earlier and earlier[-1].name in _TOOLS.values() else None
    follows = held & {"same", "meant"} or (found and found[0].role == "and")
    if not last or not follows or request.forbids or "hedge" in held:
        raise Unsure(say("select_no_order"))
    verb = Piece(last.name.removesuffix("_file"), "", 0, 0, {"loose": ""})
    if "meant" in held:
        return _corrected(request, last, verb)
    # A description would lack the place and the limits of the one before, which its call does not keep.
    if held & (PICKING - {"name", "stem"}) or _is_about_text(request, found, verb, earlier):
        raise Unsure(say("select_say_whole"))
    found = _undivided(request, found, replace(verb, start=-1))
    if last.name == "delete_file":
        return [Call(last.name, {"paths": picked(request, found, ())})]
    made = goals(request, found, verb)
    rest = [each for each in found if not any(each in goal.pieces for goal in made)]
    return _transfers(request, [*rest, replace(verb, role="same")], made, verb, earlier)


def _corrected(request: Request, last: Call, verb: Piece) -> list[Call]:
    """ "No, I meant b.txt": what was moved goes on to the right place. Anything else is first to be undone."""
    table = request.table
    said = [each for each in request.main if each.role not in ("plain", "aside", "pause", "meant")]
    lead = [] if said and said[0].role in ("to", "in") else [replace(verb, role="to")]
    goal, paths = goal_at(request, [*lead, *said], 0), last_paths(table, [last])
    if last.name == "move_file" and paths and goal and len(goal.pieces) == len(lead) + len(said):
        is_file = table.has_name(goal.text) and not table.folders(goal.text)
        went_into = last.arguments["destination"].endswith("/")
        if not is_file and not (went_into and "." in goal.text):
            place = destination(table, [goal], paths, verb if went_into else replace(verb, role="rename"), "")
            return [Call(last.name, {"paths": paths, "destination": place})]
    raise Unsure(say("select_undo_first"))
