"""The names that a question about files seeks."""

from sponda.workspace.selecting.criteria import Criteria
from sponda.workspace.selecting.marking import neighbour
from sponda.workspace.selecting.pieces import Piece, not_understood
from sponda.workspace.selecting.request import Clauses, roles
from sponda.workspace.selecting.selection import Selection, select
from sponda.workspace.selecting.table import WORDS
from sponda.workspace.vocabulary import vocabulary

_WORDS_IN_NAME = 3


def sought_names(request: Clauses, one: Criteria, tool: str) -> list[str]:
    """What is sought by name. A folder that is only named is the place to look in."""
    table, names, words = request.table, [], []
    seeks = (one.has("where", "called") or (one.has("all") and one.fields.get("kind") == "folders")) and not one.has(
        "type"
    )
    for name in one.names:
        text = name.parts.get("value", name.text)
        is_label = neighbour(one.pieces, one.pieces.index(name), 1).role == "file" and bool(one.places)
        if name.role == "name" and not seeks and not is_label and (folders := table.folders(text)):
            if one.has("count") and not one.has("file", "folder", "type", "everything"):  # "How many tests?"
                raise not_understood(request.text, [name])
            one.places = [*(each for each in one.places if each != "."), table.one(text, folders)]
        elif name.role == "name" and tool == "list_files" and not seeks and (one.has("folder") or text.endswith("/")):
            table.one(text, [])
        elif name.role == "stem" or (name.role == "name" and text.isalnum()):
            words.append(name)
        else:
            names.append(text)
    loose = [each for each in one.unread if each.role in ("word", "inside", "opinion", "number")]
    if others := [each for each in one.unread if each not in loose]:
        raise not_understood(request.text, others)
    if loose and (names or not _may_be_name(request, one, sorted([*words, *loose], key=lambda each: each.start))):
        raise not_understood(request.text, loose)
    said = " ".join(each.text for each in sorted([*words, *loose], key=lambda each: each.start))
    return [*names, *[said] * bool(said)]


def _may_be_name(request: Clauses, one: Criteria, words: list[Piece]) -> bool:
    """Unknown words are a name if a file has them, or if nothing but a name is sought: "where is my passport scan"."""
    if len(words) > _WORDS_IN_NAME or all(each.role in ("opinion", "number") for each in words):
        return False
    describes = one.has("count", "size", "types", "lines") or (one.many and one.has("file"))
    at = one.pieces.index(words[0])
    if describes and (words[1:] or "file" not in roles(one.pieces[at + 1 : at + 2])):
        return False
    name = " ".join(each.text for each in words)
    is_sought = one.has("where") or name.lower() in vocabulary(WORDS)["suffixless"].lower().split()
    return (is_sought and not describes) or bool(select(request.table, Selection(name, kind="all")).rows)
