"""The files that a request's exceptions leave out."""

from sponda import Unsure
from sponda.lang import fold
from sponda.workspace.messages import say
from sponda.workspace.selecting.criteria import LIMITS, Criteria, described
from sponda.workspace.selecting.pieces import Piece, not_understood
from sponda.workspace.selecting.request import Clauses
from sponda.workspace.selecting.selection import Selection, fits, select
from sponda.workspace.selecting.table import Table


def spared(request: Clauses, paths: list[str]) -> set[str]:
    """What the exceptions name, among `paths` and within them."""
    table, kept = request.table, set()
    inside = [row.path for path in paths if table.is_folder(path) for row in table.scan(path).rows]
    for one in (one for clause in request.spared for one in described(request, clause)):
        refuse_unread(request, one)
        fields = {key: value for key, value in one.fields.items() if key != "kind"}
        if one.names and (one.fields.keys() & LIMITS or (one.places and not _all_within(paths, one.places))):
            raise Unsure(say("select_ask_kept"))  # Those words may be about all the files, or only about these.
        if not (one.names or fields or one.places or one.fields.get("kind") == "folders"):
            raise Unsure(say("select_ask_kept"))
        for name in (name for name in one.names if name.role != "glob"):
            every = called(table, name) or [table.one(name.text, [])]
            typed = f"/{fold(name.text).strip('/')}"
            kept |= {*every, *(path for path in (*paths, *inside) if f"/{fold(path)}".endswith(typed))}
        globs = [name.text for name in one.names if name.role == "glob"]
        if one.places and not one.names and not fields:
            kept |= set(one.places)
        elif globs or not one.names:
            among = [path for path in (*paths, *inside) if not globs or any(fits(each, path) for each in globs)]
            top = one.fields.get("top", 0 if one.many else 1)
            if "order" in fields and not top:
                raise Unsure(say("select_ask_how_many"))
            for place in (one.places or ["."]) * bool(among):
                chosen = Selection(path=place, among=among).changed(one.fields, {"top": top})
                kept |= {row.path for row in select(table, chosen).rows}
    return kept


def _all_within(paths: list[str], places: list[str]) -> bool:
    return all(path.startswith(tuple("" if each == "." else f"{each}/" for each in places)) for path in paths)


def refuse_unread(request: Clauses, one: Criteria) -> None:
    beside_name = any(each.role != "glob" for each in one.names) and not one.has("all")
    if unread := [each for each in one.unread if not (each.role == "opinion" and beside_name)]:
        raise not_understood(request.text, unread)
    if figures := [each for each in one.pieces if each.role in ("count", "size", "types", "folders", "lines")]:
        raise not_understood(request.text, figures)


def called(table: Table, name: Piece, place: str = ".") -> list[str]:
    if name.role == "stem":
        return [path for path in table.stemmed(name.text) if place == "." or path.startswith(f"{place}/")]
    return table.called(name.parts.get("value", name.text), place)
