"""The fillers that delete, move, rename and copy. The request's own verb decides which, and not the router."""

import re
from collections.abc import Sequence
from dataclasses import replace

from sponda import Call, ToolError, Unsure
from sponda.lang import fold
from sponda.workspace.editing.destinations import Goal, destination, goal_at, goals, spare_name
from sponda.workspace.editing.requests import changing
from sponda.workspace.editing.subjects import as_source, is_about_text, names_a_file, undivided
from sponda.workspace.folder import Folder
from sponda.workspace.messages import say
from sponda.workspace.selecting.asking import calls_for
from sponda.workspace.selecting.criteria import is_place
from sponda.workspace.selecting.earlier import last_paths
from sponda.workspace.selecting.marking import VERBS, neighbour
from sponda.workspace.selecting.picking import picked
from sponda.workspace.selecting.pieces import Piece
from sponda.workspace.selecting.request import PICKING, Clauses, roles
from sponda.workspace.selecting.table import WORDS, Table
from sponda.workspace.vocabulary import vocabulary

_TOOLS = dict.fromkeys(VERBS, "move_file") | {
    **dict.fromkeys(("delete", "clear"), "delete_file"),
    **dict.fromkeys(("copy", "backup"), "copy_file"),
}


def fill(folder: Folder, text: str, earlier: Sequence[Call]) -> list[Call]:
    request = Clauses.read(Table(folder), text)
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
        if is_about_text(request, found, verb, earlier):
            return changing.fill_change(folder, text, earlier)
        found = undivided(request, found, verb)
        return [Call("delete_file", {"paths": _to_delete(request, found, verb, earlier)})]
    calls = []
    for part in _pairs(found):
        made = goals(request, part, verb)
        rest = as_source(request, [each for each in part if not any(each in goal.pieces for goal in made)])
        if is_about_text(request, rest, verb, earlier):
            return changing.fill_change(folder, text, earlier)
        rest = undivided(request, rest, verb)
        calls += _transfers(request, rest, made, verb, earlier)
    return calls


def is_about_a_folder(folder: Folder, text: str) -> bool:
    """Whether a request is surely an order for the files of a type in a folder, whatever the router took it for."""
    try:
        found = (request := Clauses.read(Table(folder), text)).main
        places = [each for at, each in enumerate(found) if is_place(found, at)]
        verbs = [each for each in found if each.role in VERBS]
        if not (verbs and places and roles(found) & {"type", "glob"}) or is_about_text(request, found, verbs[0], ()):
            return False
        return all(request.table.folders(each.text) for each in places) and "word" not in roles(found)
    except ToolError:
        return False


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


def _to_delete(request: Clauses, found: list[Piece], verb: Piece, earlier: Sequence[Call]) -> list[str]:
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
    request: Clauses, found: list[Piece], made: list[Goal], verb: Piece, earlier: Sequence[Call]
) -> list[Call]:
    table, tool = request.table, _TOOLS[verb.role]
    names = [each for at, each in enumerate(found) if each.role == "name" and not is_place(found, at)]
    if tool == "copy_file" and len(names) == 1 and names_a_file(request, names[0]):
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


def _without_verb(request: Clauses, earlier: Sequence[Call]) -> list[Call]:
    """A question about files, or a follow-up that names other files or another destination."""
    found, held = request.main, roles(request.main)
    if held & {"look", "where", "count", "size"}:
        return calls_for(request, earlier, "find_files")
    last = earlier[-1] if earlier and earlier[-1].name in _TOOLS.values() else None
    renames = last and last.name == "move_file" and "called" in held and "aside" in held  # "No, call it b.txt."
    follows = renames or held & {"same", "meant"} or (found and found[0].role == "and")
    if not last or not follows or request.forbids or "hedge" in held:
        raise Unsure(say("select_no_order"))
    verb = Piece(last.name.removesuffix("_file"), "", 0, 0, {"loose": ""})
    if "meant" in held or renames:
        return _corrected(request, last, verb)
    # A description would lack the place and the limits of the one before, which its call does not keep.
    if held & (PICKING - {"name", "stem"}) or is_about_text(request, found, verb, earlier):
        raise Unsure(say("select_say_whole"))
    found = undivided(request, found, replace(verb, start=-1))
    if last.name == "delete_file":
        return [Call(last.name, {"paths": picked(request, found, ())})]
    made = goals(request, found, verb)
    rest = [each for each in found if not any(each in goal.pieces for goal in made)]
    return _transfers(request, [*rest, replace(verb, role="same")], made, verb, earlier)


def _corrected(request: Clauses, last: Call, verb: Piece) -> list[Call]:
    """ "No, I meant b.txt": what was moved goes on to the right place. Anything else is first to be undone."""
    table = request.table
    said = [each for each in request.main if each.role not in ("plain", "aside", "pause", "meant", "called")]
    lead = [] if said and said[0].role in ("to", "in") else [replace(verb, role="to")]
    goal, paths = goal_at(request, [*lead, *said], 0), last_paths(table, [last])
    if last.name == "move_file" and paths and goal and len(goal.pieces) == len(lead) + len(said):
        is_file = table.has_name(goal.text) and not table.folders(goal.text)
        went_into = last.arguments["destination"].endswith("/")
        if not is_file and not (went_into and "." in goal.text):
            place = destination(table, [goal], paths, verb if went_into else replace(verb, role="rename"), "")
            return [Call(last.name, {"paths": paths, "destination": place})]
    raise Unsure(say("select_undo_first"))
