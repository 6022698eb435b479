"""Joining columns with the values and texts that they are tested for."""

from dataclasses import replace

from sponda.language.values import ABSENT
from sponda.planning.pieces import Attempt, Piece, Pieces, Unfit, of_kind, rewrite, tested
from sponda.results.traits import (
    ends_of,
    players,
)


def value_tests(pieces: Pieces, attempt: Attempt) -> Pieces:
    schema = attempt.schema

    def like(before: Pieces, denial: Pieces, cue: Pieces, text: Pieces, after: Pieces) -> Pieces | None:
        columns = [each for each in (*of_kind(after, "col"), *before) if attempt.column(each).kind == "text"]
        if not columns and text[0].kind == "value":
            return None
        column = columns[0] if columns else _title(pieces, cue[0], attempt)
        rest = [
            each
            for each in (*before, *after)
            if each is not column and (each.table, each.column) != (column.table, column.column)
        ]
        attempt.cost -= 0.9
        return [*rest, *denial, tested(column, cue[0].value, text[0].value)]

    def within(thing: Pieces, text: Pieces, column: Pieces) -> Pieces | None:
        """ "With 'x' in its name"."""
        inside = "their" in column[0].lead or ("quoted" in text[0].tags and column[0].lead == {"neutral"} and not thing)
        if not inside or attempt.column(column[0]).kind != "text":
            return None
        attempt.cost -= 0.9
        if thing and "with" in thing[0].lead and attempt.column(thing[0]).kind == "text":
            return [tested(thing[0], "contains", text[0].value)]
        return [*thing, tested(column[0].after(text[0]), "contains", text[0].value)]

    def named(column: Pieces, owner: Pieces, denial: Pieces, value: Pieces) -> Pieces | None:
        own, given = column[0], value[0]
        if owner and "is" not in given.lead:
            return None
        if "title" in own.tags and given.table == own.table and given.column in schema.tables[own.table].title:
            own = replace(own, column=given.column)
        if given.kind == "literal":
            if attempt.column(own).kind != "text" or given.lead & {"of", "from", "with", "to"}:
                return None
            given = given.becomes("value", value=(given.value,), tags=ABSENT)
        elif schema.origin(own.table, own.column) != (given.table, given.column) or "flag" in given.tags:
            return None
        attempt.cost -= 0.3
        return [*owner, *denial, given.becomes("value", table=own.table, column=own.column).after(own)]

    def trailing(value: Pieces, column: Pieces) -> Pieces | None:
        """ "The PPT type"."""
        own, given = column[0], value[0]
        if schema.origin(own.table, own.column) != (given.table, given.column) or own.lead - {"neutral", "their"}:
            return None
        attempt.cost -= 0.3
        return [replace(given, table=own.table, column=own.column)]

    def titled(owner: Pieces, text: Pieces) -> Pieces | None:
        if not (title := schema.tables[owner[0].table].title) or text[0].lead - {
            "neutral",
            "named",
            "is",
            "with",
            "of",
            "than",
        }:
            return None
        if text[0].lead and "named" not in text[0].lead:
            return None
        return [
            *owner,
            text[0].becomes("value", table=owner[0].table, column=title[0], value=(text[0].value,), tags=ABSENT),
        ]

    def emptied(column: Pieces, denial: Pieces) -> Pieces:
        return [*denial, tested(column[0], "empty", None)]

    pieces = rewrite(pieces, "(like) like", lambda first: first)
    pieces = rewrite(pieces, "(col)? (not)? (like) (literal) (table? col)?", like)
    pieces = rewrite(pieces, "(col)? (literal) (col)", within)
    pieces = rewrite(pieces, "(col) (table)? (not)? (value|literal)", named)
    pieces = rewrite(pieces, "(value) (col)", trailing)
    pieces = rewrite(pieces, "(table) (literal)", titled)
    pieces = rewrite(pieces, "(col) (not)? empty", emptied)
    pieces = rewrite(pieces, "empty (col)", lambda column: emptied(column, []))
    ends = ends_of(schema, True) | ends_of(schema, False)
    ends = ends.union(
        *(players(schema, each, part) for each in schema.tables.values() for part in ("makers", "keepers", "receivers"))
    )
    for each in of_kind(pieces, "value"):
        place = each.table, each.column
        attempt.cost += 1.0 * bool(each.via and place in ends and place not in each.via)
        attempt.cost += 0.15 * ("named" in each.lead and each.column not in schema.tables[each.table].title)
    return [tested(each, "in", each.value) if each.kind == "value" else each for each in pieces]


def _title(pieces: Pieces, cue: Piece, attempt: Attempt) -> Piece:
    """With no column named, the last text that was, or else the name of the last table."""
    before = pieces[: pieces.index(cue)] if cue in pieces else pieces
    for each in reversed(of_kind(before, "table", "col")):
        if each.kind == "col" and attempt.column(each).kind == "text":
            return each
        if title := attempt.schema.tables[each.table].title:
            return Piece("col", each.table, title[0])
    raise Unfit
