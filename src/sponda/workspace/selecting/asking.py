"""The calls that answer a question about which files there are."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from sponda import Call, Unsure
from sponda.workspace.messages import say
from sponda.workspace.selecting.criteria import Criteria, described
from sponda.workspace.selecting.earlier import last_paths, last_place, last_selection
from sponda.workspace.selecting.marking import neighbour
from sponda.workspace.selecting.naming import sought_names
from sponda.workspace.selecting.pieces import Piece, not_understood
from sponda.workspace.selecting.request import PICKING, Clauses, roles
from sponda.workspace.selecting.selection import Selection, select
from sponda.workspace.selecting.sparing import spared
from sponda.workspace.selecting.table import WORDS, Table
from sponda.workspace.vocabulary import vocabulary

DEFAULT_TOP = 10

Search = Callable[[str, Sequence[Call]], Sequence[Call]]


def calls_for(request: Clauses, earlier: Sequence[Call], tool: str, search: Search | None = None) -> list[Call]:
    """`tool` is the router's choice, which decides only what the words leave open."""
    table, main = request.table, [replace(p, role="plain") if _is_idle(request, p) else p for p in request.main]
    held = roles(main)
    if inner := _about_content(main):
        if not search or held & {"count", "size", *PICKING - {"name", "stem", "type", "glob"}}:
            raise not_understood(request.text, inner)
        return list(search(request.text, earlier))
    if files := _files_as_places(table, main):
        inner_roles = {"word", "inside", "type", "stem", "name"}
        if sum(each.role in inner_roles for each in main) > len(files):
            if not search or "count" in held:
                raise not_understood(request.text, [each for each in main if each.role in inner_roles])
            return list(search(request.text, earlier))
        return [
            Call("file_facts" if held & {"size", "details", "lines"} else "show_file", {"path": path}) for path in files
        ]
    each = described(request, main, last_place(table, earlier))
    figure = next((one.fields["figure"] for one in each if "figure" in one.fields), None)
    calls = []
    for one in each:
        one.fields |= {"figure": figure} if figure else {}
        one.pieces = one.pieces + [piece for piece in main if piece.role == "where"]
        calls += _calls(request, one, earlier, tool)
    return calls


def _is_idle(request: Clauses, piece: Piece) -> bool:
    """To ask "if there are any" holds nothing back, and "old" adds nothing to a name."""
    after = neighbour(request.main, request.main.index(piece), 1)
    return (piece.role == "hedge" and after.role in ("look", "there", "where")) or (
        piece.role == "opinion" and after.role == "name"
    )


def _about_content(found: list[Piece]) -> list[Piece]:
    """From the word on which the question turns to what files hold: "which files use numpy"."""
    for at, piece in enumerate(found):
        of_files = neighbour(found, at, -1, "link", "plain").role in ("file", "type")
        holds = piece.role == "inside" or "holds" in piece.parts
        is_text = neighbour(found, at, 1).role in ("name", "stem", "word", "inside")
        if piece.role == "content" or (of_files and holds and is_text):
            return found[at:]
    return []


def _files_as_places(table: Table, found: list[Piece]) -> list[str]:
    placed = (
        p for at, p in enumerate(found) if p.role == "name" and neighbour(found, at, -1, "file").role in ("in", "of")
    )
    files = [piece for piece in placed if table.called(piece.text) and not table.folders(piece.text)]
    return (
        []
        if "where" in roles(found[:2]) and len(found) < 6
        else [table.one(p.text, table.called(p.text)) for p in files]
    )


def _calls(request: Clauses, one: Criteria, earlier: Sequence[Call], tool: str) -> list[Call]:
    table, fields = request.table, dict(one.fields)
    names = sought_names(request, one, tool)
    if names and "name" in fields:
        raise not_understood(request.text, one.names or one.unread)
    if (
        fields.get("figure") in ("size", "details", "lines")
        and names
        and all(len(table.called(each)) == 1 for each in names)
    ):
        return [Call("file_facts", {"path": table.called(each)[0]}) for each in names]
    if "order" in fields and "top" not in fields:
        ranks_all = any("all" in each.parts for each in one.pieces) or one.has("count")
        fields["top"] = 0 if ranks_all else DEFAULT_TOP if _is_plural(one) else 1
    base = _base(request, one, earlier, bool(names))
    if base and one.fields.get("order") and base.top and "top" not in one.fields and not one.has("file", "link"):
        fields["top"] = base.top
    if fields.get("kind") == "files" and not (names or "name" in fields or (base and base.kind)):
        del fields["kind"]
    found = []
    for place in one.places or [base.path if base else "."]:
        for name in names or [""]:
            selection = (base or Selection()).changed(fields, {"path": place}, {"name": name} if name else {})
            found.append(_call(request, one, selection, tool))
    return found


def _is_plural(one: Criteria) -> bool:
    """In "the biggest of those files" and "which of the logs is the biggest", one is wanted."""
    [at, *_] = (n for n, each in enumerate(one.pieces) if each.role == one.fields["order"])
    if any(key.startswith("many") for key in one.pieces[at].parts):
        return True
    after = neighbour(one.pieces, at, 1, "plain", "type", "empty", "hidden")
    nouns = [after] if after.role in ("file", "folder", "pointer") else one.pieces[at + 1 : at + 2]
    says_are = any(each.text.lower() in vocabulary(WORDS)["plural_verbs"].split() for each in one.pieces[:at])
    wide = after.role in ("", "pause", "in") and any(p.role == "file" and "many" in p.parts for p in one.pieces[:at])
    is_one = any(each.role == "of" for each in one.pieces[:at])
    return says_are or (wide and not is_one) or any(key.startswith(("many", "ones")) for p in nouns for key in p.parts)


def _base(request: Clauses, one: Criteria, earlier: Sequence[Call], named: bool) -> Selection | None:
    """The selection that a follow-up changes."""
    first = next((each for each in one.pieces if each.role not in ("plain", "aside", "pause") or each.parts), None)
    points = any(each.role == "pointer" for each in one.pieces) and not named
    opens = bool(first and first.role in ("and", "same", "meant", "plain")) and not one.has("look", "where")
    is_fragment = not one.has("file", "folder", "everything", "look", "where") and not (
        one.has("count") and one.has("type")
    )
    is_fragment = is_fragment or not (one.has("file", "folder", "everything", "type") or named or one.places)
    last = last_selection(earlier)
    if points and (not last or last.top) and (among := last_paths(request.table, earlier)):
        return Selection(among=among)
    if not last or not (points or opens or is_fragment):
        return None
    if earlier[-1].name == "list_files" and one.has("look") and not (points or one.fields):
        return None
    if one.has("look", "where") or "order" in one.fields:
        last = replace(last, figure=None)
    if one.has("count", "size", "lines") and not points:
        last = replace(last, order=None, top=0)
    if not points and (named or one.has("type", "suffix")):
        last = replace(last, name="", suffixes=())
    if one.fields.keys() & {"newer", "older"} and not points:
        last = replace(last, newer="", older="")
    if one.places or one.has("deep"):
        last = replace(last, among=(), without=tuple(each for each in last.without if "*" in each))
    return (
        replace(last, shallow=False, path=last.path if one.places or not _is_whole(one) else ".")
        if one.has("deep")
        else last
    )


def _is_whole(one: Criteria) -> bool:
    return any("whole" in each.parts for each in one.pieces)


def _call(request: Clauses, one: Criteria, chosen: Selection, tool: str) -> Call:
    table = request.table
    if chosen.kind == "folders" and one.has("folder") and not (one.has_many("folder") or chosen.name or chosen.order):
        chosen = replace(chosen, kind=None)
    if chosen.empty and not one.many and not one.has("file") and one.places:  # "Is the output folder empty?"
        chosen = replace(chosen, empty=None)
    plain = Selection(path=chosen.path, shallow=chosen.shallow)
    if one.has("everything") and not chosen.kind and (chosen.hidden or chosen.figure == "count"):
        chosen = replace(chosen, kind="all", shallow=not one.has("deep"))
    if chosen.kind == "folders" and not one.has("deep", "all") and not (chosen.name or chosen.empty or chosen.hidden):
        chosen = replace(chosen, shallow=True)
    if request.spared:
        rows = select(table, replace(chosen, top=0)).rows
        chosen = replace(chosen, without=[*chosen.without, *sorted(spared(request, [row.path for row in rows]))])
    if replace(chosen, kind=None if chosen.kind == "all" else chosen.kind) == plain:
        if not (one.has("look", "where", "file", "everything", "here", "folder") or one.places or tool == "list_files"):
            raise Unsure(say("edit_ask_which"))
        wants_all = one.has("all", "where") and one.has("deep", "file") and not one.has("here", "shallow")
        if not wants_all and (not one.has("deep") or _is_whole(one)):
            return Call("list_files", {"path": chosen.path})
    return Call("find_files", chosen.arguments)
