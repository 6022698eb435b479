"""Joining "how many", "how much", "what share" and "the most" with what they count or add up."""

from dataclasses import replace

from sponda.lang.lexicon import listed, words_of
from sponda.language.cues import kinds_before
from sponda.language.names import SUMMED
from sponda.planning.figures import EXTREMES, LOOSE, figure
from sponda.planning.pieces import Attempt, Piece, Pieces, of_kind, rewrite, unfit
from sponda.query.query import Measure, Order
from sponda.results.traits import amounts, is_named, sums_of_money

_BETWEEN = "((?:test|and|or|not|comma|distinct|term)*)"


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
