"""Joining the words for counts, statistics, rankings, order and groups with what they are about."""

from collections.abc import Sequence
from dataclasses import replace

from sponda.lang.lexicon import listed, words_of
from sponda.language.cues import kinds_before
from sponda.language.names import SUMMED
from sponda.planning.pieces import Attempt, Piece, Pieces, Unfit, of_kind, rewrite, unfit
from sponda.query.query import Field, Measure, Order
from sponda.results.traits import amounts, event_words, is_named, is_year, sums_of_money, time_cost

EXTREMES = ("maximum", "minimum")
LOOSE = frozenset({"loose"})  # a total that may only be the column itself: "number of seats"
_BETWEEN = "((?:test|and|or|not|comma|distinct|term)*)"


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


def counts(pieces: Pieces, attempt: Attempt) -> Pieces:
    tokens, lang = attempt.reading.tokens, attempt.reading.setting.lang
    spends = any("sums" in kinds_before(tokens, at + 1, lang) for at in range(len(tokens)))

    def counted(cue: Pieces, between: Pieces, subject: Pieces) -> Pieces | None:
        own, distinct = subject[0], of_kind(between, "distinct")
        is_sum = own.tags & SUMMED or (spends and own.column in sums_of_money(attempt.schema.tables[own.table]))
        joined = own.lead & {"with", "by", "is", "relation"} and not (is_sum and cue[0].kind == "much")
        if joined or (between and between[0].kind in ("and", "comma", "or")):
            return None
        rest = [each for each in between if each.kind != "distinct"]
        rest = [replace(each, tags=each.tags | {"before"}) for each in rest]
        if cue[0].kind == "share":
            return (
                None
                if own.column and not attempt.column(own).is_quantity
                else [figure("share", own).after(cue[0]), *rest]
            )
        if own.kind == "table" and cue[0].kind != "much":
            return [figure("count", replace(own, column="")).after(cue[0]), *rest]
        if own.kind == "table":
            return None
        about = attempt.column(own)
        if own.tags & SUMMED and not distinct:
            return [figure("total", own).after(cue[0]), *rest]
        # "How much do they cost?" wants each price.
        if (
            cue[0].kind == "much"
            and about.is_quantity
            and not (
                about.additive
                or (
                    about.additive is None
                    and own.column in amounts(attempt.schema.tables[own.table])
                    and not set(words_of(own.column)) & listed("levels", "api_words")
                )
            )
        ):
            return (
                [own.after(cue[0]), *rest]
                if not of_kind(pieces, "function")
                else [figure("total", own, LOOSE).after(cue[0]), *rest]
            )
        if about.is_quantity and not distinct:
            return [figure("total", own, LOOSE).after(cue[0]), *rest]
        if ("qualified" in own.tags or _is_prose(own, attempt)) and not distinct and cue[0].kind == "count":
            # "How many error messages" are rows.
            return [figure("count", replace(own, column="")).after(cue[0]), *rest]
        if about.kind == "time" and not distinct and (not own.value or own.lead & {"subject", "familiar", "birth"}):
            return None
        return None if cue[0].kind == "much" else [figure("distinct", own).after(cue[0]), *rest]

    def trailing(subject: Pieces, cue: Pieces) -> Pieces | None:
        """ "The order count"."""
        return None if cue[0].lead else counted([cue[0].after(subject[0])], [], [replace(subject[0], lead=frozenset())])

    def over(function: Pieces, inner: Pieces) -> Pieces | None:
        name, measure = function[0].value, inner[0].value
        if "timely" in function[0].tags:
            return None
        if name == "total":
            return (
                [replace(inner[0], tags=frozenset()).after(function[0])]
                if measure.function in ("count", "total", "distinct")
                else None
            )
        if "loose" in inner[0].tags:
            return [figure(name, inner[0]).after(function[0])]
        if name in EXTREMES:
            return [inner[0].becomes("rank", value=Order(measure, name == "maximum")).after(function[0])]
        return (
            [replace(inner[0], value=Measure(name, measure)).after(function[0])]
            if measure.function in ("count", "total")
            else None
        )

    def most(cue: Pieces, between: Pieces, subject: Pieces) -> Pieces | None:
        if subject[0].lead & {"with", "by", "relation"} or not (
            made := counted([cue[0].becomes("count")], between, subject)
        ):
            return None
        return [made[0].becomes("rank", value=Order(made[0].value, cue[0].value)), *made[1:]]

    def common(cue: Pieces, subject: Pieces) -> Pieces | None:
        if subject[0].lead or cue[0].table:
            return None
        if subject[0].kind == "table" and of_kind(pieces[: pieces.index(cue[0])] if cue[0] in pieces else [], "col"):
            return [replace(cue[0], via=subject[0].via, table=subject[0].table)]
        subject = [_by_its_name(subject[0], attempt)]
        return [replace(subject[0], lead=frozenset({"ask"})), subject[0].becomes("common", value=cue[0].value)]

    def amount(cue: Pieces, between: Pieces, subject: Pieces) -> Pieces | None:
        """ "The total of the invoices"."""
        if cue[0].kind == "function" and cue[0].value not in ("total", "mean"):
            return None
        if cue[0].value == "total" and (not subject[0].lead or not amounts(attempt.schema.tables[subject[0].table])):
            return (
                counted([cue[0].becomes("count")], between, subject)
                if not amounts(attempt.schema.tables[subject[0].table])
                else None
            )
        if not (options := amounts(attempt.schema.tables[subject[0].table])):
            return None
        attempt.cost += 0.4
        return [
            figure(cue[0].value or "total", replace(subject[0], column=attempt.choose(options))).after(cue[0]),
            *between,
        ]

    if of_kind(pieces, "much", "count"):
        # "How much in all" asks once.
        spare = [each for each in of_kind(pieces, "function") if each.value == "total" and each is pieces[-1]]
        pieces = [each for each in pieces if each not in spare]
    pieces = rewrite(
        pieces,
        "(much) (function)",
        lambda cue, function: cue if function[0].value == "total" else [function[0].after(cue[0])],
    )
    pieces = rewrite(pieces, "(count) count", lambda first: first)
    # "On average, how many…?"
    pieces = rewrite(pieces, "^ (function) comma (count)", lambda function, cue: [*function, *cue])
    pieces = rewrite(
        pieces,
        "(count) (function) (?=table|col|test|distinct)",
        lambda cue, function: [function[0].after(cue[0]), replace(cue[0], lead=frozenset())],
    )
    pieces = rewrite(
        pieces, "(count|most) (table|col) (distinct)", lambda cue, subject, distinct: [*cue, *distinct, *subject]
    )
    pieces = rewrite(
        pieces,
        "(count) (col) (?=cmp|bound)",
        lambda cue, column: (
            [column[0].after(cue[0])] if "with" in cue[0].lead and attempt.column(column[0]).is_quantity else None
        ),
    )
    pieces = rewrite(pieces, "(much) (figure)", lambda cue, made: [made[0].after(cue[0])])
    pieces = rewrite(pieces, f"(count|share|much) {_BETWEEN} (table)", counted)
    pieces = rewrite(
        pieces,
        f"(count|share|much) {_BETWEEN} (col) (bound|cmp)?",
        lambda cue, between, column, bound: (
            None
            if bound and (column[0].lead or between)
            else (made := counted(cue, between, column)) and [*made, *bound]
        ),
    )
    pieces = rewrite(pieces, "(table) (count) (?!table|col|test)", trailing)
    pieces = rewrite(
        pieces,
        "(function|most) count",
        lambda cue: (
            [cue[0].becomes("most", value=cue[0].value in (True, "maximum"))]
            if cue[0].value in (True, False, *EXTREMES)
            else None
        ),
    )
    pieces = rewrite(pieces, "(best) (count)", unfit)
    pieces = rewrite(
        pieces,
        "(most) (figure)",
        lambda cue, inner: over([cue[0].becomes("function", value=EXTREMES[not cue[0].value])], inner),
    )
    pieces = rewrite(pieces, "(function) (figure)", over)
    pieces = rewrite(
        pieces,
        "(figure) (function) (?!col|table|figure)",
        lambda inner, function: (
            over([function[0].after(inner[0])], inner) if not function[0].lead - {"neutral"} else None
        ),
    )
    pieces = rewrite(pieces, f"(most) {_BETWEEN} (table|col)", most)
    pieces = rewrite(pieces, "(common) (col|table)", common)
    pieces = rewrite(pieces, "(table) (?=common)", lambda table: [_by_its_name(table[0], attempt)])
    pieces = rewrite(
        pieces,
        "(col) (common)",
        lambda column, cue: [*column, column[0].becomes("common", value=cue[0].value)] if not cue[0].table else None,
    )
    if not of_kind(pieces, "figure"):
        pieces = rewrite(pieces, f"(function|much) {_BETWEEN} (table)", amount)
    pieces = rewrite(
        pieces,
        "^ (each)? (col) (?!cmp|direction|bound)",
        lambda cue, column: _taken_together(column[0], pieces, attempt),
    )
    return rewrite(pieces, "(col) (?!cmp|direction)", lambda column: _summed(column[0], pieces))


def _taken_together(column: Piece, pieces: Pieces, attempt: Attempt) -> Pieces | None:
    """ "Net amount by branch" and "net amount in May" are totals: nothing says to list."""
    table = attempt.schema.tables[column.table]
    if (
        "ask" in attempt.tags
        or attempt.before
        or of_kind(pieces, "figure", "count", "sort", "direction", "best", "top", "rank")
    ):
        return None
    others = [each for each in of_kind(pieces, "col", "table") if each is not column]
    grouped = any(each.kind == "each" for each in pieces[1:]) or any("by" in each.lead for each in others)
    timed = attempt.alone and attempt.reading.setting.timed and not others and not of_kind(pieces, "and", "comma")
    adds_up = column.column in (*sums_of_money(table), *amounts(table)) or is_named(attempt.column(column), "amounts")
    is_level = not set(words_of(column.column)).isdisjoint(listed("levels", "api_words"))
    fits = (
        adds_up and attempt.column(column).is_quantity and attempt.column(column).additive is not False and not is_level
    )
    return [figure("total", column, LOOSE)] if fits and (grouped or timed) else None


def _by_its_name(piece: Piece, attempt: Attempt) -> Piece:
    """Where most rows share their name with others, "the commonest alarm" is the commonest of those names."""
    table = attempt.schema.tables[piece.table]
    shared = piece.kind == "table" and len(table.title) == 1 and 2 * len(table.values(table.title[0])) < len(table.rows)
    return piece.becomes("col", column=table.title[0]) if shared else piece


def _summed(column: Piece, pieces: Pieces) -> Pieces | None:
    """ "Revenue" is a total, with no word for that."""
    return [figure("total", column)] if column.tags & SUMMED and not of_kind(pieces, "sort") else None


def _is_prose(column: Piece, attempt: Attempt) -> bool:
    values = attempt.schema.tables[column.table].values(column.column)[:50]
    return sum(len(str(each).split()) for each in values) > 4 * len(values)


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
