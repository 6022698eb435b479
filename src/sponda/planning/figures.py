"""Joining the words for statistics and for grains of time with what they are about."""

from collections.abc import Sequence
from dataclasses import replace

from sponda.language.names import SUMMED
from sponda.planning.pieces import Attempt, Piece, Pieces, Unfit, of_kind, rewrite
from sponda.query.query import Field, Measure, Order
from sponda.results.traits import event_words, is_named, is_year, sums_of_money, time_cost

EXTREMES = ("maximum", "minimum")
LOOSE = frozenset({"loose"})  # a total that may only be the column itself: "number of seats"


def figure(function: str, piece: Piece, tags: frozenset[str] = frozenset()) -> Piece:
    return piece.becomes("figure", value=Measure(function, Field(piece.table, piece.column)), tags=tags)


def sum_of(cue: Piece, tables: Sequence[str], attempt: Attempt) -> Piece:
    """ "How much" and "the total" with no column: the sum of money of a table that is named, or of one under it."""
    schema = attempt.schema
    below = [step.end for name in tables for step in schema.steps.get(name, ()) if not step.up]
    for names in (tables, below) if cue.value in (None, "total") else (tables,) if cue.value == "mean" else ():
        if options := [
            (name, column) for name in dict.fromkeys(names) for column in sums_of_money(schema.tables[name])
        ]:
            table, column = attempt.choose(options, lambda _: 0.3)
            return figure(cue.value or "total", replace(cue, table=table, column=column))
    raise Unfit


def grains(pieces: Pieces, attempt: Attempt) -> Pieces:
    """ "Month" is the month of the table's time."""

    def dated(piece: Piece) -> Piece:
        attempt.cost += 0.4
        if piece.column and attempt.column(piece).kind != "time" and piece.value != "year":
            raise Unfit
        if piece.column:
            return piece.becomes("col", value=piece.value if attempt.column(piece).kind == "time" else None)
        tables = [each.table for each in pieces if each.table] or [
            attempt.before.table if attempt.before else next(iter(attempt.schema.tables))
        ]
        for table in (attempt.schema.tables[name] for name in tables):
            if times := [each for each in table.columns.values() if each.kind == "time"]:
                column = attempt.choose(times, lambda each, table=table: time_cost(each, table))  # type: ignore[misc]
                # The date of a next inspection is not when a machine came to be.
                if event_words(column, table)[1:] and not (is_named(column, "beginnings") or attempt.alone):
                    attempt.guesses.add((table.name, column.name))
                return piece.becomes("col", table=table.name, column=column.name)
        raise Unfit

    def of_column(grain: Pieces, column: Pieces) -> Pieces | None:
        timed = attempt.column(column[0]).kind == "time"
        return [replace(column[0], value=grain[0].value).after(grain[0])] if timed else None

    pieces = rewrite(pieces, "(grain) (col)", of_column)
    # "Month by month".
    pieces = rewrite(
        pieces,
        "(grain) (each)? (grain)",
        lambda one, cue, other: (
            [Piece("each"), replace(other[0], lead=frozenset())] if one[0].value == other[0].value else None
        ),
    )
    return [dated(each) if each.kind == "grain" else each for each in pieces]


def statistics(pieces: Pieces, attempt: Attempt) -> Pieces:
    def fits(function: str, column: Piece) -> bool:
        about = attempt.column(column)
        if function in EXTREMES:
            return about.is_ordered and not column.value
        if function == "total":
            return about.is_quantity
        return (
            about.kind in ("number", "length")
            and column.column != attempt.schema.tables[column.table].key
            and not attempt.schema.link_at(column.table, column.column)
        )

    def made(functions: Pieces, column: Piece) -> Pieces:
        return [figure(each.value, column).after(each) for each in of_kind(functions, "function")]

    def leading(functions: Pieces, between: Pieces, column: Pieces, others: Pieces) -> Pieces | None:
        names = [each.value for each in of_kind(functions, "function")]
        apart = of_kind(between, "table") and not column[0].lead & {"by", "neutral"}
        if (
            "timely" in functions[0].tags
            and attempt.column(column[0]).kind != "time"
            and not is_year(attempt.column(column[0]), attempt.schema.tables[column[0].table])
        ):
            return None
        if apart or "with" in column[0].lead or not all(fits(name, column[0]) for name in names):
            return None
        shared = of_kind(others, "col")
        if not shared or not all(attempt.column(each).is_quantity and not each.lead - {"neutral"} for each in shared):
            return [*made(functions, column[0]), *between, *others]
        # "The mean price and weight" may also be a mean and a list, but seldom is.
        return [*(each for own in (*column, *shared) for each in made(functions, own)), *between]

    def trailing(column: Pieces, owner: Pieces, functions: Pieces) -> Pieces | None:
        first = functions[0]
        if (
            "timely" in first.tags
            and attempt.column(column[0]).is_quantity
            and not is_year(attempt.column(column[0]), attempt.schema.tables[column[0].table])
        ):
            return None
        if not all(fits(each.value, column[0]) for each in of_kind(functions, "function")) or first.lead - {
            "neutral",
            "is",
        }:
            return None
        first, *rest = made(functions, column[0])
        return [first.after(column[0]), *rest, *owner]

    def most(cue: Pieces, column: Pieces) -> Pieces | None:
        if not attempt.column(column[0]).is_quantity:
            return None
        if column[0].tags & SUMMED:
            total = figure("total", column[0])
            return [total.becomes("rank", value=Order(total.value, cue[0].value)).after(cue[0])]
        return [figure(EXTREMES[not cue[0].value], column[0], SUMMED).after(cue[0])]

    def again(first: Pieces, joint: Pieces, function: Pieces) -> Pieces | None:
        """ "The mean age and the maximum"."""
        return (
            [*first, *joint, figure(function[0].value, first[0])]
            if first[0].column and "timely" not in function[0].tags
            else None
        )

    several = "(function (?:(?:and|comma) function)*)"
    if attempt.reading.setting.lang != "en":
        pieces = rewrite(pieces, f"(col) () {several} (?!col|count)", trailing)
    pieces = rewrite(
        pieces, "(function) count (?=col)", lambda function: None if function[0].value != "total" else function
    )
    pieces = rewrite(pieces, f"{several} ((?:test|table|term)*) (col) ((?:(?:and|comma) col (?!bound|cmp))*)", leading)
    pieces = rewrite(pieces, f"(col) (table)? {several} (?!count|figure)", trailing)
    pieces = rewrite(pieces, "(most) (col)", most)
    pieces = rewrite(
        pieces, "(col) (most) (?!table|test|count)", lambda column, cue: most([cue[0].after(column[0])], column)
    )
    return rewrite(pieces, "(figure) (and|comma) (function) (?!count|figure)", again)
