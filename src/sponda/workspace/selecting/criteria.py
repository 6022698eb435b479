"""Joins the pieces that describe some files into the fields of a `Selection`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Any

from sponda import Unsure
from sponda.lang import fold
from sponda.lang.words import numbered
from sponda.workspace.messages import say
from sponda.workspace.paths import MAX_CHOICES
from sponda.workspace.selecting.marking import neighbour, suffixes_of
from sponda.workspace.selecting.pieces import Piece, number
from sponda.workspace.selecting.request import PICKING, Clauses, roles
from sponda.workspace.selecting.table import WORDS
from sponda.workspace.vocabulary import vocabulary

ORDERS = ("largest", "smallest", "newest", "oldest")
LIMITS = ("min_bytes", "max_bytes", "newer", "older")

_HEADS = {"name", "stem", "glob", "type", "file", "folder", "everything", "pointer"}
_SILENT = {
    "the",
    "plain",
    "link",
    "aside",
    "pause",
    "and",
    "all",
    "same",
    "meant",
    "harmless",
    "speaker",
    "called",
    "deep",
    "pointer",
}
_FIGURES = ("types", "folders", "lines", "size", "count", "details")
_GLOBS = {"starts": "{}*", "ends": "*{}", "part": "*{}*"}


@dataclass
class Criteria:
    """One description. `unread` are the pieces that no field explains."""

    pieces: list[Piece]
    fields: dict[str, Any] = field(default_factory=dict)
    places: list[str] = field(default_factory=list)
    names: list[Piece] = field(default_factory=list)
    unread: list[Piece] = field(default_factory=list)

    @property
    def many(self) -> bool:
        return any(key.startswith(("many", "ones", "all")) for each in self.pieces for key in each.parts)

    def has(self, *wanted: str) -> bool:
        return not roles(self.pieces).isdisjoint(wanted)

    def has_many(self, *wanted: str) -> bool:
        return any(each.role in wanted and "many" in each.parts for each in self.pieces)

    def put(self, piece: Piece, **fields: Any) -> None:
        """A field that is said twice, and differently, was not understood."""
        if any(self.fields.get(key, value) != value for key, value in fields.items()):
            self.unread.append(piece)
        self.fields |= fields


def described(request: Clauses, found: Sequence[Piece], there: str = "") -> list[Criteria]:
    """One for each of the things that "and" joins. They share a place, and a limit that is said after the last."""
    each = [_criteria(request, part, there) for part in _conjuncts(request, list(found))]
    shared = next((one.places for one in each if one.places), [])
    for one in each:
        if one.has("glob"):  # "All *.tmp and *.bak".
            one.pieces += [piece for piece in each[0].pieces if piece.role == "all" and one is not each[0]]
        if not one.places and not one.has("deep") and not any("/" in name.text.rstrip("/") for name in one.names):
            one.places = shared
        if not one.names and not one.fields.keys() & LIMITS:
            one.fields |= {key: value for key, value in each[-1].fields.items() if key in LIMITS}
    return each


def _conjuncts(request: Clauses, found: list[Piece]) -> Iterator[list[Piece]]:
    start = 0
    for at, piece in enumerate(found):
        if piece.role not in ("and", "pause"):
            continue
        left = [each for n, each in enumerate(found[start:at], start) if not is_place(found, n)]
        right = neighbour(found, at, 1, "all", "and", "same", "number")
        last = neighbour(found, at, -1, "and", "pause")
        # "The .tmp and .bak files", "files and folders" and "in docs and tests" are each one description.
        kinds = {last.role, right.role}
        is_one = kinds == {"type"} or (kinds == {"file", "folder"} and "type" not in roles(left))
        if right.role == "name" and last in found[start:at] and is_place(found, found.index(last)):
            is_one = bool(request.table.folders(right.text))
        opens = right.role in _HEADS - {"pointer"} or (
            right.role in PICKING and bool(roles(found[found.index(right) :]) & {"file", "folder"})
        )
        # After a comma alone, words narrow what came before: "the files in tmp, the empty ones".
        is_listed = piece.role == "and" or right.role in ("name", "glob") or "and" in roles(found[at:])
        if roles(left) & (_HEADS - {"pointer"}) and opens and is_listed and not is_one:
            yield found[start:at]
            start = at + 1
    yield found[start:]


def is_place(found: list[Piece], at: int) -> bool:
    if found[at].role != "name":
        return False
    before = neighbour(found, at, -1, "folder", "called")
    if before.role in ("and", "pause") and (first := neighbour(found, found.index(before), -1, "and", "pause")).role:
        return is_place(found, found.index(first)) and "." not in found[at].text[1:]
    return before.role in ("in", "from", "of")


def _criteria(request: Clauses, found: list[Piece], there: str) -> Criteria:
    made = Criteria(found)
    kinds = set()
    for at, piece in enumerate(found):
        role, before, after = piece.role, neighbour(found, at, -1), neighbour(found, at, 1)
        if is_place(found, at):
            made.places.append(_place(request, piece))
        elif role in ("name", "stem", "glob"):
            made.names.append(piece)
        elif role in ("in", "from") and after.role in ("word", "stem") and neighbour(found, at + 1, 1).role != "file":
            made.places.append(_place(request, after))
        elif role == "word" and before.role in ("in", "from") and made.places:
            continue
        elif role in ("file", "folder"):
            made.unread += [piece] * ("sort" in piece.parts and not made.has("type") and not _has_name(found))
            is_label = any(is_place(found, found.index(each)) for each in (before, after) if each.role == "name")
            is_label = is_label or (after.role == "of" and before.role in ("in", "from")) or after.role == "called"
            kinds |= {role} if role == "file" or not (is_label and "many" not in piece.parts) else set()
        elif role in ("type", "suffix"):
            _add_type(made, piece, joined=before.role != "type" and made.has("and"))
        elif role == "here":
            made.places.append(".")
            made.fields |= {"shallow": True} if "top" in piece.parts else {}
        elif role == "there":
            made.places += [there] * bool(there and before.role != "link")
            made.unread += [piece] * (not there and before.role == "from")
        elif role == "from" and after.role in ("link", "plain", "opinion", "aside", "everything"):
            made.unread.append(after)
        elif role == "up":
            request.table.folder.inside("..")
        elif role == "number" and roles(found) & set(ORDERS):
            made.put(piece, top=number(piece.parts["value"]))
        elif (role == "touched" and made.has("period", "older", "newer", "newest", "oldest")) or (
            role in ("before", "after") and after.role == "period"
        ):
            continue
        elif fields := _fields(piece, before, request.now):
            made.put(piece, **fields)
        elif role not in {*_SILENT, *_FIGURES, "in", "from", "of", "everything", "look", "where"}:
            made.unread.append(piece)
    if len(kinds) > 1 and not made.has("and"):  # "Folders with empty files" asks about what they hold.
        folders = [each for each in found if each.role == "folder" and "many" in each.parts]
        made.unread = sorted([*made.unread, *folders], key=lambda each: each.start)
        kinds = {"file"}
    if kinds:
        made.fields["kind"] = "all" if len(kinds) > 1 else "folders" if "folder" in kinds else "files"
    if figure := next((each for each in _FIGURES if made.has(each)), None):
        made.fields["figure"] = figure
    if any("code" in each.parts for each in found) and "suffixes" not in made.fields:
        made.fields["suffixes"] = tuple(vocabulary(WORDS)["code"].split())
    if made.fields.get("top") == 0:
        made.unread += [each for each in found if each.role == "number"]
    return made


def _has_name(found: list[Piece]) -> bool:
    return any(each.role in ("name", "stem", "word") and not is_place(found, at) for at, each in enumerate(found))


def _place(request: Clauses, piece: Piece) -> str:
    table, text = request.table, piece.parts.get("value", piece.text)
    paths = table.folders(text) or table.called(text)
    if len(paths) > 1:
        raise Unsure(say("read_which_folder"), piece.text, paths[:MAX_CHOICES])
    return table.one(text, paths)


def _add_type(made: Criteria, piece: Piece, *, joined: bool) -> None:
    """Side by side, "png images" are fewer than images."""
    old, new = made.fields.get("suffixes", ()), suffixes_of(piece) or (f".{fold(piece.parts['value'])}",)
    both = tuple(dict.fromkeys((*old, *new))) if joined or not old else tuple(each for each in old if each in new)
    made.fields["suffixes"] = both or new
    made.unread += [] if both else [piece]


def _fields(piece: Piece, before: Piece, now: datetime) -> dict[str, Any]:
    role, parts = piece.role, piece.parts
    if role in ORDERS:
        return {"order": role}
    if role in _GLOBS:
        return {"name": _GLOBS[role].format(parts["value"])}
    if role in ("empty", "filled"):
        return {"empty": role == "empty"}
    if role in ("hidden", "ignored", "shallow"):
        return {role: True}
    if role == "between":
        low = replace(piece, parts={"amount": parts["low"], "unit": parts.get("low_unit", parts["unit"])})
        return {"min_bytes": round(_quantity(low, "bytes")), "max_bytes": round(_quantity(piece, "bytes"))}
    if role in ("least", "above", "most", "below"):
        size = round(_quantity(piece, "bytes")) + {"above": 1, "below": -1}.get(role, 0)
        return {"min_bytes" if role in ("least", "above") else "max_bytes": size}
    if role in ("older", "newer"):
        days = min(_quantity(piece, "days"), 365 * 100)
        return {role: (now - timedelta(seconds=round(days * 24 * 3600))).isoformat()}
    if role == "period" and before.role in ("before", "after"):
        return {"older": parts["start"]} if before.role == "before" else {"newer": parts["end"]}
    if role == "period":
        # A period that is still running has no end that a file could be past.
        return {"newer": parts["start"]} | ({"older": parts["end"]} if parts["end"] < now.isoformat() else {})
    return {}


def _quantity(piece: Piece, measure: str) -> float:
    words, amount = vocabulary(WORDS), fold(piece.parts.get("amount", "1"))
    unit = max((each for each in words[measure] if fold(piece.parts["unit"]).startswith(each)), key=len)
    if amount[0].isdigit():
        # "1,000 bytes" and "1.000 byte" are a thousand, and "1,5 MB" is one and a half.
        count = float(re.sub(r"(?<=[1-9])[.,](?=\d{3}$)", "", amount).replace(",", "."))
    else:
        count = numbered("cardinals").get(amount) or words["amounts"].get(amount, 1)
    return float(count * words[measure][unit])
