"""The code planner. A plan stands only if it gives every word of the question a part."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

from sponda.lang.lexicon import words_of
from sponda.language.arithmetic import arithmetic_in
from sponda.language.names import SUMMED
from sponda.language.reading import Reading
from sponda.language.spans import Span, is_guess
from sponda.planning.compose import Composer
from sponda.planning.figures import figure, sum_of
from sponda.planning.follow_up import Adrift, edited
from sponda.planning.leaning import UNKNOWN, follows
from sponda.planning.outline import Outline, outline
from sponda.planning.phrases import phrases
from sponda.planning.pieces import Attempt, Piece, Unfit, every_choice
from sponda.planning.roots import root_of
from sponda.planning.soundness import is_sound
from sponda.query.query import Field, Order, Query, is_figure, tidied
from sponda.query.table import Place, to_one
from sponda.results.traits import amounts, is_named

_MOST_WAYS = 300
_FURTHEST = 1.2  # how much dearer than the cheapest way another may be
_SLACK = 1.0  # what composing may take off a way's cost
RIVAL = 0.08  # a plan this close to the best is another reading


@dataclass(frozen=True)
class Plan:
    """A query, and the way of reading the question that led to it."""

    query: Query
    spans: tuple[Span, ...] = ()
    cost: float = 0
    follows: bool = False
    guesses: frozenset[Place] = frozenset()  # the tables and columns that rest on a loose likeness, or on no word


def _is_named_whole(span: Span, spans: Sequence[Span], reading: Reading) -> bool:
    """ "Which systems are monitored?" says all of "monitored systems", in another order."""
    if span.kind != "table" or is_guess(span):
        return False
    own = (each for each in spans if each.kind == "table" and each.table == span.table)
    said = {token.text for each in own for token in reading.tokens[each.start : each.end]}
    return any(said == set(words_of(name)) for name in reading.schema.tables[span.table].names)


def plans(reading: Reading, before: Query | None = None, root: str = "") -> list[Plan]:
    """The best plan and its rivals, or none. `root` is the table that a question is about if it names none."""
    if arithmetic_in(reading):
        return []
    found: dict[Query, Plan] = {}
    best = cheapest = float("inf")
    for cost, spans in islice(reading.ways(), _MOST_WAYS):
        cheapest = min(cheapest, cost)
        if cost > min(best + _SLACK, cheapest + _FURTHEST) or any(span.kind == "unknown" for span in spans):
            break
        try:
            made = list(every_choice(Attempt(reading, before, bool(root)), partial(_composed, spans, root)))
        except Adrift:
            return _best(found, best)
        for attempt, (query, leans) in made:
            if (total := cost + attempt.cost) > cheapest + _FURTHEST:
                continue
            best = min(best, total)
            if query not in found or total < found[query].cost:
                guesses = {*attempt.guesses, *((each.table, each.column) for each in spans if is_guess(each))}
                guesses -= {(each.table, "") for each in spans if _is_named_whole(each, spans, reading)}
                found[query] = Plan(query, spans, total, leans, frozenset(guesses))
    return _best(found, best)


def _best(found: dict[Query, Plan], best: float) -> list[Plan]:
    return sorted((each for each in found.values() if each.cost <= best + RIVAL), key=lambda each: each.cost)


def _composed(spans: Sequence[Span], root: str, attempt: Attempt) -> tuple[Query, bool]:
    before = attempt.before
    attempt.before = None if before is UNKNOWN else before
    pieces = phrases(spans, attempt, lambda inner: _alone(outline(inner, attempt), attempt, root))
    made = outline(pieces, attempt)
    attempt.before = before
    leans = follows(pieces, made, attempt)
    if leans:
        query = edited(pieces, made, attempt)
    else:
        attempt.before = None
        query = _alone(made, attempt, root)
    if not is_sound(query, pieces, attempt):
        raise Unfit
    return tidied(query), leans


def _alone(made: Outline, attempt: Attempt, root: str) -> Query:
    if made.edits:
        raise Unfit
    _fill_in(made, attempt, root)
    _count_groups(made, root)
    _sum_groups(made, attempt)
    if any(each.kind == "them" for each in made.groups):
        if not (made.shown or made.subject):
            raise Unfit
        made.groups = made.shown[:1] or list(filter(None, [made.subject]))
    if not (table := root_of(made, attempt) or root):
        raise Unfit
    query = Composer(made, attempt, table).query()
    for piece, descending in (each for each in made.order if each[0].kind == "them"):
        keys = [
            *filter(is_figure, query.show),
            *query.show,
            *(Field(table, name) for name in attempt.schema.tables[table].title),
        ]
        if made.ranked or not keys or query.is_summary:
            raise Unfit
        attempt.cost += 0.5 * ("sized" in piece.tags)
        query = replace(query, order=(Order(keys[0], descending), *query.order))
    return query


def _fill_in(made: Outline, attempt: Attempt, root: str) -> None:
    """Where one table was asked about, "the mean" and "the highest" are of its only quantity."""
    table = attempt.schema.tables.get(root)
    quantities = [each.name for each in table.columns.values() if each.is_quantity] if table else []
    own = (amounts(table) if table else []) or quantities
    if any("timely" in each.tags for each in (*made.figures, *(piece for piece, _ in made.order)) if not each.column):
        raise Unfit
    for at, piece in enumerate(made.figures):
        if piece.kind == "function" and "with" in piece.lead:
            raise Unfit
        if piece.kind in ("function", "much") and not table:
            made.figures[at] = sum_of(piece, [each.table for each in made.selecting if each.table], attempt)
        elif piece.kind in ("function", "much"):
            if piece.value in (None, "total") and table and not amounts(table):
                if piece.kind == "much":
                    raise Unfit
                made.figures[at] = piece.becomes("count")
            else:
                made.figures[at] = figure(
                    piece.value or "total", replace(piece, table=root, column=attempt.choose(own))
                )
    for at, (piece, descending) in enumerate(made.order):
        if piece.kind == "them" and made.top and len(own) == 1:
            made.order[at] = Piece("col", root, own[0], tags=SUMMED), descending


def _count_groups(made: Outline, root: str) -> None:
    """ "Tickets per status" counts them."""
    kinds = all(each.kind == "col" or (made.subject and each.table != made.subject.table) for each in made.groups)
    subject = made.subject or (Piece("table", root) if root else None)
    if made.groups and subject and kinds and not (made.shown or made.figures or made.order or made.lists):
        made.figures.append(figure("count", subject))


def _sum_groups(made: Outline, attempt: Attempt) -> None:
    """ "Commission per office" adds it up, where an office has many."""
    schema, groups = attempt.schema, [each for each in made.groups if each.table]
    if not (groups and made.shown) or made.figures or made.order:
        return

    def adds_up(piece: Piece) -> bool:
        own, key = schema.tables[piece.table], groups[0]
        if piece.table != key.table:
            many = not any(map(to_one, schema.paths(key.table, piece.table)))
        else:
            many = bool(key.column) and key.column not in own.title and (key.value or not own.is_unique(key.column))
        additive = piece.column and (own.columns[piece.column].additive or piece.column in amounts(own))
        return bool(many and additive and not is_named(own.columns[piece.column], "unsummed"))

    if all(map(adds_up, made.shown)):
        made.figures, made.shown = [figure("total", each) for each in made.shown], []
