"""Tests against a figure, another row or another column."""

from collections.abc import Callable
from dataclasses import replace

from sponda.language.spans import Amount
from sponda.planning.bounds import columns_for
from sponda.planning.limits import Bound
from sponda.planning.pieces import Attempt, Piece, Pieces, of_kind, rewrite, tested
from sponda.query.query import Field, Measure, Not, Query


def same_tests(pieces: Pieces, attempt: Attempt, inner: Callable[[Pieces], Query]) -> Pieces:
    """ "The same colour as X" holds of the others."""

    def same(cue: Pieces, shared: Pieces, named: Pieces) -> Pieces | None:
        own, other = shared[0], named[0]
        if own.kind == "table":
            links = [each for each in attempt.schema.links if (each.table, each.target) == (other.table, own.table)]
            if len(links) != 1:
                return None
            own = own.becomes("col", table=other.table, column=links[0].column)
        if own.table != other.table or not attempt.schema.tables[other.table].is_unique(other.column):
            return None
        query = replace(inner([replace(own, lead=frozenset()), other]), show=(Field(own.table, own.column),))
        return [tested(own.after(cue[0]), "in", query), other.becomes("test", value=Not(other.value), lead=frozenset())]

    return rewrite(pieces, "(same) (col|table) table? (test)", same)


def nested_tests(pieces: Pieces, attempt: Attempt, inner: Callable[[Pieces], Query]) -> Pieces:
    """Comparisons with a figure, with another row or with another column. `inner` composes the other side."""

    def compared(column: Pieces, owner: Pieces, sign: Pieces, other: Pieces, scope: Pieces) -> Pieces | None:
        cue, than = sign[0], other[0]
        own = cue.becomes("col") if cue.column else column[0] if column else None
        if own is None and than.kind == "figure":
            own = Piece("col", than.table, than.column)
        # "From Ann" is seldom "since Ann's".
        vague = any(each.kind == "filler" and each.end == cue.at[1] for each in attempt.reading.starting[cue.at[0]])
        if own is None and cue.kind == "timecmp" and than.kind == "test" and not vague:
            dated = columns_for(
                Bound(cue.value, (Amount(0),), timely=True), attempt.schema.tables[than.table], (), attempt
            )
            own = Piece("col", than.table, attempt.choose(list(dated), dated.__getitem__))
        if own is None or not own.column or not attempt.column(own).is_ordered:
            return None
        kept = [each for each in column if each is not own and each.column != own.column]
        field = Field(own.table, own.column)
        if than.kind == "those" and attempt.before and attempt.before.is_summary:
            return [*kept, *owner, tested(own, cue.value, attempt.before), *scope]
        if than.kind == "col" and than.table == own.table and than.column != own.column and not scope:
            if than.lead & {"any", "every"}:
                return None
            if (
                attempt.column(own).kind != attempt.column(than).kind
                or attempt.column(own).nominal != attempt.column(than).nominal
            ):
                return None
            return [*kept, *owner, tested(own, cue.value, Field(than.table, than.column))]
        if than.kind == "figure":
            asked = [than]
        elif than.kind == "function":
            asked = [Piece("figure", own.table, own.column, Measure(than.value, field))]
        elif than.lead & {"any", "every"}:
            # "More than any" is more than all to most people, and more than one to some.
            above_all = "every" in than.lead or attempt.choose([True, False])
            function = "maximum" if (">" in cue.value) == above_all else "minimum"
            asked = [Piece("figure", own.table, own.column, Measure(function, field)), than]
        elif of_kind([than, *scope], "test", "best"):
            asked = [Piece("col", own.table, own.column), *([] if than.kind == "col" else [than])]
        else:
            return None
        query: Query = inner([*asked, *scope])
        query = replace(query, show=query.show[-1:])
        return [*kept, *owner, tested(own if column and not kept else own.after(cue), cue.value, query)]

    return rewrite(
        pieces,
        "(col)? (table)? (cmp|timecmp) (figure|function|col|table|test|best|those) ((?:table|test|not|or test)*)",
        compared,
    )
