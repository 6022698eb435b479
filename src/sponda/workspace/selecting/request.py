"""A request's clauses: what it picks, what it spares, and what is only a remark."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import takewhile

from sponda.workspace.selecting.marking import VERBS, marked
from sponda.workspace.selecting.pieces import Piece
from sponda.workspace.selecting.table import Table

PICKING = {
    *("name", "stem", "glob", "type", "suffix", "starts", "ends", "part", "period", "empty", "filled", "hidden"),
    *(
        "between",
        "least",
        "most",
        "above",
        "below",
        "older",
        "newer",
        "largest",
        "smallest",
        "newest",
        "oldest",
        "ignored",
    ),
}
_ASKING = {*VERBS, "make", "look", "where", "count", "size", "types", "lines"}
_CAUTIONS = {"hedge", "except", "forbid", "before", "after"}


@dataclass(frozen=True)
class Clauses:
    """`spared` has a list for each exception. `remarks` ask for nothing, but a file that they name is not harmed."""

    table: Table
    text: str
    now: datetime
    main: list[Piece]
    spared: list[list[Piece]]
    remarks: list[Piece]
    forbids: bool

    @classmethod
    def read(cls, table: Table, text: str, now: datetime | None = None) -> "Clauses":
        now = now or datetime.now().replace(microsecond=0)
        found = marked(table, text, now)
        main: list[Piece] = []
        spared: list[list[Piece]] = []
        remarks: list[Piece] = []
        sparing, asks = False, bool(_ASKING & roles(found))
        for clause in _clauses(found):
            if asks and _is_remark(clause, follows=bool(_ASKING & roles(main))):
                remarks += clause
                continue
            # A list of exceptions goes on past commas.
            sparing = sparing and clause[0].role in (*PICKING, "the", "and") and not _ASKING & roles(clause)
            for piece in clause:
                if piece.role in ("except", "forbid"):
                    spared.append([])
                    sparing = True
                elif sparing and piece.role not in (*VERBS, "to", "look", "where", "count"):
                    spared[-1].append(piece)
                else:
                    sparing = False
                    main.append(piece)
        # In "all but the newest file in logs", the place is that of the whole.
        head = list(takewhile(lambda each: each.role != "to", main))
        if spared and not roles(head) & {*PICKING, "pointer", "here", "there"} and "name" in roles(spared[-1]):
            at = max((n for n, each in enumerate(spared[-1]) if each.role in ("in", "from")), default=0)
            if roles(spared[-1][:at]) & PICKING:
                main, spared[-1] = [*main, *spared[-1][at:]], spared[-1][:at]
        return cls(table, text, now, main, spared, remarks, bool({"forbid", "harmless"} & roles(found)))


def roles(found: Sequence[Piece]) -> set[str]:
    return {each.role for each in found}


def _clauses(found: list[Piece]) -> Iterator[list[Piece]]:
    clause: list[Piece] = []
    for piece in found:
        if clause and (piece.role == "reason" or clause[-1].role == "pause"):
            yield clause
            clause = []
        clause.append(piece)
    if clause:
        yield clause


def _is_remark(clause: list[Piece], *, follows: bool) -> bool:
    """A reason, or a statement that neither picks files nor holds the order back."""
    held = roles(clause)
    if held & _CAUTIONS:
        return False
    if clause[0].role == "reason":
        return follows or not held & _ASKING
    if follows and "unwanted" in clause[0].parts and not held & PICKING:
        return True
    if follows:
        return clause[0].role == "speaker" and not held & {*PICKING - {"name", "stem", "empty"}, "in", "from"}
    return "word" in held and not held & {*_ASKING, *PICKING, "pointer"} and clause[0].role not in ("in", "from")
