"""Joining a verb that a column dates, such as "closed", with the period, ranking or question that it is for."""

from dataclasses import replace

from sponda.lang.likeness import states
from sponda.lang.words import stands_for_rows
from sponda.planning.pieces import Attempt, Piece, Pieces, Unfit, of_kind
from sponda.query.query import Field, Not, Test, field_of, parts


def events(pieces: Pieces, attempt: Attempt) -> Pieces:
    """The verbs nearest to a period are settled first."""
    while waiting := [at for at, each in enumerate(pieces) if each.kind == "event"]:
        pairs = [(abs(to - at) + 0.5 * (to < at), at, to) for at in waiting for to in _dating(pieces, at)]
        pieces = _dated(pieces, *min(pairs)[1:], attempt) if pairs else _undated(pieces, waiting[0], attempt)
    return pieces


def _dating(pieces: Pieces, at: int) -> list[int]:
    """The places of what still lacks a time column."""
    event = pieces[at]

    def lacks(to: int, piece: Piece) -> bool:
        if piece.kind == "bound":
            led = to > 0 and pieces[to - 1].kind == "col" and not piece.lead - {"neutral", "is", "of"}
            return bool(piece.value.is_dated) and not piece.column and not led
        if piece.kind in ("best", "direction"):
            return piece.table == event.table and "dated" in piece.tags
        return piece.kind == "grain" and not piece.column

    return [to for to, piece in enumerate(pieces) if lacks(to, piece)]


def _dated(pieces: Pieces, at: int, to: int, attempt: Attempt) -> Pieces:
    event, made = pieces[at], list(pieces)
    attempt.cost -= 0.6
    made[to] = replace(pieces[to], table=event.table, column=event.column)
    for other in _dating(pieces, at) if pieces[to].kind == "grain" else ():
        made[other] = replace(pieces[other], table=event.table, column=event.column)
    # "Not closed in May" denies the period, and "has not closed a ticket in May" the ticket.
    if at and pieces[at - 1].kind == "not" and to > at + 1 and pieces[at + 1].kind != "table":
        raise Unfit
    return _without(made, at)


def _without(pieces: Pieces, at: int) -> Pieces:
    """The verb goes, and still joins what is around it."""
    event, after = pieces[at], pieces[at + 1 : at + 2]
    joined = [
        replace(each, lead=each.lead | event.lead | ({"relation"} if each.kind == "table" else set())) for each in after
    ]
    return [*pieces[:at], *joined, *pieces[at + 2 :]]


def _undated(pieces: Pieces, at: int, attempt: Attempt) -> Pieces:
    event, table = pieces[at], attempt.schema.tables[pieces[at].table]
    field = Field(event.table, event.column)
    if attempt.before and not of_kind(pieces, "table", "test", "when", "who"):
        # "I meant closed" moves the period before to this column.
        for test in parts(attempt.before.where, Test):
            old = field_of(test.operand)
            if old.table == event.table and old.column and table.columns[old.column].kind == "time":
                new = replace(test, operand=replace(field, path=old.path))
                return [*pieces[:at], event.becomes("edit", value=(test, new)), *pieces[at + 1 :]]
    # "Only the closed ones" picks rows.
    picks = any(
        stands_for_rows(each.text) for each in attempt.reading.tokens[max(event.at[0] - 1, 0) : event.at[1] + 1]
    )
    bare = len(of_kind(pieces, "and", "event")) == len(pieces) and not (picks or attempt.tags & {"instead", "only"})
    asked = of_kind(pieces, "when") or (bare and attempt.before and not attempt.before.is_summary)
    if asked or of_kind(pieces[at + 1 : at + 2], "timecmp", "cmp", "direction") or "by" in event.lead:
        attempt.cost -= 0.3
        return [*pieces[:at], event.becomes("col"), *pieces[at + 1 :]]
    if table.has_empty(event.column):
        attempt.cost += 0.5
        return [*pieces[:at], event.becomes("test", value=Not(Test(field, "empty"))), *pieces[at + 1 :]]
    reading = attempt.reading
    if states().of(reading.tokens[event.at[0]].text, reading.setting.lang):
        raise Unfit
    if any(each.table == event.table for each in pieces if each is not event):
        if at and pieces[at - 1].kind == "not" and not of_kind(pieces[at + 1 : at + 2], "table", "test"):
            raise Unfit
        return _without(pieces, at)
    return [*pieces[:at], event.becomes("table", column="", lead=event.lead | {"relation"}), *pieces[at + 1 :]]
