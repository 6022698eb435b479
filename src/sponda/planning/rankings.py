"""The words that say which way rows are ordered, and how many of them are wanted."""

from dataclasses import replace

from sponda.planning.figures import EXTREMES
from sponda.planning.pieces import Piece, Pieces, of_kind, rewrite


def directions(pieces: Pieces) -> Pieces:
    """ "From the oldest to the youngest", and "highest first"."""

    def direction(piece: Piece) -> Pieces | None:
        if piece.kind == "function" and piece.value not in EXTREMES:
            return None
        return [piece.becomes("direction", value=piece.value in (True, "maximum"), tags=frozenset({"sized"}))]

    def pair(first: Pieces, last: Pieces) -> Pieces | None:
        return direction(first[0]) if "to" in last[0].lead and first[0].value != last[0].value else None

    pieces = rewrite(pieces, "(best|function|most) (best|function|most)", pair)
    pieces = rewrite(
        pieces, "(best|function|most) orcmp", lambda first: direction(first[0]) if "from" in first[0].lead else None
    )
    return rewrite(pieces, "(best|function|most|common) first", lambda first: direction(first[0]))


def tops(pieces: Pieces) -> Pieces:
    """A whole number beside a ranking, or beside what is ranked, is how many are wanted."""

    def many(number: Piece) -> int | None:
        bound = number.value
        return bound.whole if bound.operator == "in" and bound.whole and 0 < bound.whole < 1000 else None

    def topped(cue: Pieces, number: Pieces) -> Pieces | None:
        return (
            [cue[0].becomes("top", value=(n, cue[0].value))]
            if (n := many(number[0])) and isinstance(cue[0].value, bool)
            else None
        )

    def lone(number: Pieces) -> Pieces | None:
        before = pieces[: pieces.index(number[0])] if number[0] in pieces else pieces
        leaning = {"with", "relation"} if "ask" in number[0].lead else {"with", "is", "relation"}
        # "Who are the three" asks, as "which are" does.
        leaning -= {"is"} if of_kind(before[-1:], "who") else set()
        opens = not number[0].lead & leaning and not of_kind(before, "table", "test")
        opens = opens and not (before and before[-1].kind == "col" and not number[0].lead)
        # "Our five biggest".
        following = pieces[len(before) + 1 : len(before) + 2]
        opens = opens or any(not each.lead and (each.kind == "best" or each.value in EXTREMES) for each in following)
        return [number[0].becomes("top", value=(n, None))] if (n := many(number[0])) and opens else None

    def after_rank(rank: Pieces, number: Pieces) -> Pieces | None:
        ranks = rank[0].kind != "function" or rank[0].value in EXTREMES
        return (
            [Piece("top", value=(n, None)), *rank] if (n := many(number[0])) and ranks and not number[0].lead else None
        )

    pieces = rewrite(pieces, "(top) (bound)", topped)
    pieces = rewrite(pieces, "(best|function) (bound) (?=table|col|test)", after_rank)
    if of_kind(pieces, "best", "most", "common", "top") or any(
        each.value in EXTREMES for each in of_kind(pieces, "function")
    ):
        pieces = rewrite(pieces, "(bound) (?=table|test|best|function|most|common|col)", lone)
    return [
        replace(each, value=(None, each.value)) if each.kind == "top" and isinstance(each.value, bool) else each
        for each in pieces
    ]
