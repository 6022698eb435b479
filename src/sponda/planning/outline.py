"""Sorting a question's phrases into what it wants shown, how that is grouped and ordered, and what selects rows."""

from dataclasses import dataclass, field, replace

from sponda.lang.lexicon import is_verb_form, words_of
from sponda.language.names import SUMMED
from sponda.language.values import sides
from sponda.planning.figures import EXTREMES, LOOSE, figure
from sponda.planning.pieces import Attempt, Piece, Pieces, Unfit, of_kind, rewrite
from sponda.query.query import Field, Measure, Not, Order, Test, field_of
from sponda.results.traits import is_named

_JOINTS = ("and", "or", "comma", "stop")
_ASKING = {"who": "", "when": "time", "where": "places"}
_JOINING = {"with", "their", "ask", "of", "by"}
_DONE = Piece("done")  # where a phrase stood that has been taken out
_FLAGS = ("distinct", "details", "compare", "difference", "those", "first")


@dataclass
class Outline:
    """A piece with no table stands for what was shown or counted before: "order them", "how many are there?"."""

    shown: Pieces = field(default_factory=list)
    figures: Pieces = field(default_factory=list)
    groups: Pieces = field(default_factory=list)
    order: list[tuple[Piece, bool]] = field(default_factory=list)
    ranked: bool = False
    top: int | None = None
    selecting: Pieces = field(default_factory=list)
    subject: Piece | None = None  # the table that the question is first of all about
    flags: set[str] = field(default_factory=set)
    edits: Pieces = field(default_factory=list)
    lists: bool = False  # asks for rows in so many words


def outline(pieces: Pieces, attempt: Attempt) -> Outline:
    made = Outline(flags={each.kind for each in of_kind(pieces, *_FLAGS, *_ASKING)}, edits=of_kind(pieces, "edit"))
    made.lists = "ask" in attempt.tags and "instead" not in attempt.tags
    made.flags |= attempt.tags & {"both"}
    if "first" in made.flags:
        raise Unfit
    pieces = _passing_leads(pieces, (*_FLAGS, "edit"))
    pieces = _among_groups(_presences(_weights(pieces, attempt), attempt), attempt)
    pieces = _ranks(_sorts(_groups(pieces, made, attempt), made, attempt), made, attempt)
    asking, last = True, Piece("")
    for piece in pieces:
        asking = (
            asking or last.kind == "stop" or piece.kind in _ASKING or ("ask" in piece.lead and "with" not in piece.lead)
        )
        listing = last.kind in ("and", "comma", "stop") and bool(made.shown or made.figures or made.subject) and asking
        if piece.kind == "col":
            if not asking and last.kind not in ("and", "comma", "test", "done") and not piece.lead & {"with", "their"}:
                raise Unfit
            if _hangs_loose(piece, last, made, attempt):
                raise Unfit
            # A column after a figure, with nothing to join them, is neither wanted nor a group.
            if (
                made.figures
                and not made.groups
                and not made.ranked
                and last.kind not in ("and", "comma", "stop")
                and "with" not in piece.lead
            ):
                raise Unfit
            names = attempt.schema.tables[piece.table].title if "title" in piece.tags else (piece.column,)
            made.shown += [replace(piece, column=name) for name in names]
        elif piece.kind in ("figure", "count", "function", "much"):
            if piece.kind == "count" and last.kind == "col" and not piece.lead:
                raise Unfit
            made.figures.append(piece)
        elif piece.kind == "table" and listing and not piece.lead & {"with", "relation", "is"}:
            made.shown.append(piece)
        elif piece.kind == "table" and not made.subject and asking and _opens(piece, made):
            made.subject = piece
            made.selecting.append(piece)
        elif piece.kind in ("table", "test", "limit", "not", "rank", "done", *_JOINTS):
            made.selecting.append(piece)
            asking = asking and (
                piece.kind not in ("test", "limit", "not", "rank") or not (made.shown or made.figures or made.subject)
            )
        elif piece.kind not in _ASKING:
            raise Unfit
        if piece.kind in ("col", "figure"):
            made.selecting.append(piece)
        last = piece
    _check_asking(made, pieces, attempt)
    if made.ranked and any(each.kind == "figure" for each, _ in made.order):
        # "The one with the most, and how many."
        made.figures = [each for each in made.figures if each.kind != "count"]
    attempt.cost += 0.9 * bool(made.groups and not made.figures and any(each.kind == "them" for each, _ in made.order))
    return made


def _hangs_loose(column: Piece, last: Piece, made: Outline, attempt: Attempt) -> bool:
    """Whether only small words join a column to the piece before: "which parts got a discount?" wants no discounts."""
    if "neutral" not in column.lead or column.lead & _JOINING:
        return False
    if last.kind == "col":
        alike = last.table == column.table and attempt.column(last).is_quantity and attempt.column(column).is_quantity
        return alike and not made.figures and column.lead == {"neutral"}
    return last is made.subject and "ask" in last.lead


def _opens(table: Piece, made: Outline) -> bool:
    """Whether the table is what the question lists, or what owns the columns that it lists."""
    if table.lead & {"with", "relation"} and (made.shown or made.figures or "ask" not in table.lead):
        return False
    if made.selecting and made.selecting[-1].kind == "not":
        return False
    return (
        not (made.shown or made.figures)
        or bool(table.lead & {"of", "every"})
        or (not made.figures and made.shown[0].table == table.table)
    )


def _passing_leads(pieces: Pieces, dropped: tuple[str, ...]) -> Pieces:
    kept: Pieces = []
    lead = frozenset[str]()
    for piece in pieces:
        if piece.kind in dropped:
            lead |= piece.lead
        else:
            kept.append(replace(piece, lead=piece.lead | lead))
            lead = frozenset()
    return kept


def _check_asking(made: Outline, pieces: Pieces, attempt: Attempt) -> None:
    """ "When" and "where" need a table that says so, and no count answers them."""
    tables = [attempt.schema.tables[each.table] for each in pieces if each.table] or [
        attempt.schema.tables[attempt.before.table] if attempt.before else next(iter(attempt.schema.tables.values()))
    ]
    columns = [each for table in tables[:1] for each in table.columns.values()]
    if "when" in made.flags and not any(each.kind == "time" or is_named(each, "years") for each in columns):
        raise Unfit
    if "where" in made.flags and not any(is_named(each, "places") for each in columns):
        raise Unfit
    # In "who signed it?", the verb asks for no date of signing.
    tokens, lang = attempt.reading.tokens, attempt.reading.setting.lang
    dates = (each for each in of_kind(made.shown, "col") if attempt.column(each).kind == "time")
    if made.flags & {"who", "when"} == {"who"} and any(is_verb_form(tokens[x.at[1] - 1].text, lang) for x in dates):
        raise Unfit
    if made.flags & {"when", "where"} and (made.figures or any(each.kind == "rank" for each, _ in made.order)):
        raise Unfit


def _weights(pieces: Pieces, attempt: Attempt) -> Pieces:
    """A column of means is averaged by the number behind each of them."""

    def is_mean(piece: Piece) -> bool:
        return (
            attempt.column(piece).is_quantity
            and is_named(attempt.column(piece), "means")
            and len(words_of(piece.column)) > 1
        )

    def tallies(piece: Piece) -> list[str]:
        table = attempt.schema.tables[piece.table]
        whole = (
            each
            for each in table.columns.values()
            if each.is_quantity
            and not is_named(each, "means")
            and all(isinstance(value, int) for value in table.values(each.name))
        )
        return [each.name for each in whole if is_named(each, "tallies") or each.name.endswith("s")]

    def weighed(mean: Pieces, function: Pieces, weight: Pieces) -> Pieces | None:
        own = mean[0]
        if function and function[0].value not in ("total", "mean"):
            return None
        if (own.kind == "figure" and own.value.function != "mean") or not own.column or not is_mean(own):
            return None
        if weight and (weight[0].column not in tallies(own) or weight[0].table != own.table):
            return None
        several = "every" in attempt.tags or not of_kind(pieces, "col", "test", "each", "best")[1:]
        if not (options := [weight[0].column] if weight else tallies(own)) or not (
            weight or own.kind == "figure" or (several and "with" not in own.lead)
        ):
            return None
        measure = Measure("mean", Field(own.table, own.column), weight=attempt.choose(options))
        return [own.becomes("figure", value=measure)]

    return rewrite(pieces, "(figure|col) (function)? (col)?", weighed)


def _presences(pieces: Pieces, attempt: Attempt) -> Pieces:
    """ "With a discount" and "without a phone" ask whether a column holds anything."""
    made: Pieces = []
    counted = any(each.value.function in ("count", "share") for each in of_kind(pieces, "figure"))
    for at, piece in enumerate(pieces):
        denied = bool(made) and made[-1].kind == "not"
        if piece.kind == "col" and {"from", "ask"} <= piece.lead and not made and attempt.column(piece).is_quantity:
            raise Unfit
        ordering = of_kind(pieces[at + 1 : at + 2], "direction") or "by" in piece.lead
        if (
            piece.kind == "col"
            and not ordering
            and (
                denied
                or (
                    ("with" in piece.lead or ("relation" in piece.lead and counted))
                    and not piece.lead & {"their", "ask"}
                    and of_kind(made, "table", "figure", "count", "col")
                )
            )
        ):
            table, column = attempt.schema.tables[piece.table], attempt.column(piece)
            field = Field(piece.table, piece.column)
            if sides(table, column):
                raise Unfit
            if column.is_quantity and 0 in table.values(column.name):
                piece = piece.becomes("test", value=Test(field, ">", 0))
                if denied:
                    made.pop()
                    piece = replace(piece, value=Not(piece.value))
            elif denied or table.has_empty(column.name):
                if not table.has_empty(column.name) and (piece.guessed or column.name in (table.key, *table.title)):
                    raise Unfit
                piece = piece.becomes("test", value=Not(Test(field, "empty")))
            elif of_kind(pieces, "figure", "count"):
                raise Unfit
            attempt.cost += 0.4
        elif (
            piece.kind == "col"
            and pieces[at + 1 : at + 2]
            and pieces[at + 1].kind == "table"
            and not pieces[at + 1].lead
        ):
            raise Unfit
        made.append(piece)
    return made


def _groups(pieces: Pieces, made: Outline, attempt: Attempt) -> Pieces:
    def each(target: Pieces, others: Pieces) -> Pieces | None:
        own = target[0] if target and not target[0].lead & {"with", "relation", "ask", "is"} else None
        if own and own.kind == "test":
            if not own.column or not isinstance(own.value, Test) or own.value.operator != "in":
                return None
            made.groups.append(own.becomes("col", value=None))
            attempt.cost += 0.5
            return [_DONE, own, *others]
        more = [one for one in of_kind(others, "col") if own and own.kind == "col" and not one.lead - {"neutral"}]
        made.groups += [own or Piece("them"), *more]
        return [_DONE, *([] if own else target), *([] if more else others)]

    def by(target: Pieces) -> Pieces | None:
        """ "Total by region", unless it says how to order."""
        if "by" not in target[0].lead or "relation" in target[0].lead or "verb" in attempt.tags:
            return None
        made.groups += target
        return [_DONE]

    pieces = rewrite(pieces, "(each) each", lambda first: first)
    # Where one word is both "for" and "each", "for what total?" groups nothing.
    if [each.kind for each in pieces[:2]] == ["each", "figure"] and pieces[1].lead & {"ask", "with"}:
        raise Unfit
    pieces = rewrite(
        pieces, "each (test+) (table)", lambda tests, table: None if table[0].lead else [Piece("each"), *table, *tests]
    )
    pieces = rewrite(pieces, "each (table|col|test)? (and col)?", each)
    summed = (
        attempt.before is not None
        and (attempt.before.is_summary or bool(attempt.before.groups))
        and not of_kind(pieces, "table")
    )
    # "Tickets by status" is a breakdown too, where many rows share each value.
    summed = summed or (
        [each.kind for each in pieces if each.kind != "test"] == ["table", "col"]
        and not made.lists
        and attempt.column(pieces[-1]).kind in ("text", "flag")
        and not attempt.schema.tables[pieces[-1].table].is_unique(pieces[-1].column)
        if pieces[-1:] and pieces[-1].kind == "col"
        else False
    )
    if (summed or of_kind(pieces, "figure", "count")) and not of_kind(pieces, "sort", "direction", "top"):
        pieces = rewrite(pieces, "(col|table) (?!test|limit)", by)
    if made.groups:
        # "The best rating in each country".
        pieces = rewrite(
            pieces,
            "(best) (?!table)",
            lambda best: (
                [figure(EXTREMES[not best[0].value], best[0])]
                if "with" not in best[0].lead and not best[0].tags & {"dated"}
                else None
            ),
        )
    return pieces


def _sorts(pieces: Pieces, made: Outline, attempt: Attempt) -> Pieces:
    cues = [at for at, each in enumerate(pieces) if each.kind in ("sort", "direction")]
    tops = of_kind(pieces, "top")
    ranking = of_kind(pieces, "best", "rank", "common", "most") or [each for each in pieces if _is_extreme(each)]
    if tops:
        made.top = tops[0].value[0]
    if not cues and (ranking or not tops) and not any("by" in each.lead for each in of_kind(pieces, "col")):
        return [each for each in pieces if each.kind != "top"]
    first = cues[0] if cues else 0
    keys: list[int] = []
    for at in range(first, len(pieces)):
        piece, led = pieces[at], pieces[at - 1].kind
        goes_on = keys and led in ("and", "comma") and "by" in piece.lead
        later = any("by" in each.lead for each in of_kind(pieces[at + 1 :], "col", "figure")) and "by" not in piece.lead
        follows = led in ("sort", "direction") and not piece.lead & {"ask", "their"} and not (keys or later)
        if piece.kind in ("col", "figure", "count") and (("by" in piece.lead and not keys) or follows or goes_on):
            keys.append(at)
    directions = [at for at in cues if pieces[at].kind == "direction"]
    if (
        not keys
        and directions
        and pieces[directions[0] - 1].kind in ("col", "figure")
        and "by" in pieces[directions[0] - 1].lead
    ):
        keys = [directions[0] - 1]
    usual = tops[0].value[1] if tops and tops[0].value[1] is not None else None
    for at in keys:
        own = next((each for each in directions if each > at), directions[-1] if directions and at == keys[0] else None)
        if own is None and usual is None and tops:
            raise Unfit
        made.order.append((pieces[at], pieces[own].value if own is not None else bool(usual)))
    if not keys:
        if not directions and not tops:
            raise Unfit
        cue = pieces[directions[0]] if directions else Piece("", value=usual)
        if not directions and not attempt.before:
            raise Unfit
        made.order.append(
            (cue.becomes("col", value=None) if cue.column else Piece("them", tags=cue.tags), bool(cue.value))
        )
    if tops and not made.top:
        made.top = 1
    return [_DONE if at in (*keys, *cues) else each for at, each in enumerate(pieces) if each.kind != "top"]


def _is_extreme(piece: Piece) -> bool:
    function = piece.value.function if piece.kind == "figure" else piece.value if piece.kind == "function" else ""
    return function in EXTREMES


def _ranks(pieces: Pieces, made: Outline, attempt: Attempt) -> Pieces:
    """ "The highest price" is a figure; "the product with the highest price" is a ranking."""
    kept: Pieces = []
    figures = of_kind(pieces, "figure", "count", "function")
    for at, piece in enumerate(pieces):
        asked = max(
            (to for to in range(at + 1) if "ask" in pieces[to].lead and "with" not in pieces[to].lead), default=0
        )
        about = of_kind(pieces[asked:at], "table", "col") or of_kind(pieces, "col", "who", "when", "where")
        leaning = "with" in piece.lead or "relation" in piece.lead or made.top or made.flags & {"who", "when", "where"}
        owned = "those" in made.flags and piece.kind == "function" and "with" in attempt.tags
        after = pieces[at + 1 : at + 2]
        about = about or [each for each in of_kind(after, "table") if not each.lead]
        owned = owned or (piece.kind == "function" and attempt.before is not None and bool(attempt.before.top))
        ranks = (
            _is_extreme(piece)
            and not made.groups
            and (len(figures) == 1 or leaning)
            and (about or leaning or owned or piece.tags & SUMMED)
        )
        if piece.kind in ("best", "rank", "common", "most") or ranks:
            # "The three fastest, fastest first" orders once.
            made.order = [
                each
                for each in made.order
                if each[0].kind != "them" and (each[0].table, each[0].column) != (piece.table, piece.column)
            ]
            each = any("every" in one.lead and "of" not in one.lead for one in of_kind(pieces[:at], "table")[:1])
            if made.ranked or made.groups or (made.order and made.top) or (each and len(of_kind(pieces, "table")) > 1):
                raise Unfit
            made.ranked, made.top = True, made.top or 1
            made.order.insert(0, _ranking(piece, kept))
            piece = Piece("rank", lead=piece.lead)
        kept.append(piece)
    return kept


def _among_groups(pieces: Pieces, attempt: Attempt) -> Pieces:
    """After a figure for each region, "which was the lowest?" asks for a region, and not for one row's amount."""
    before = attempt.before
    figures = [each for each in before.show if isinstance(each, Measure)] if before and not before.is_summary else []
    ranks = [each for each in pieces if each.kind == "best" or _is_extreme(each)]
    if not (before and figures) or len(ranks) != 1 or ranks[0].tags & {"timely", "dated"}:
        return pieces
    rank, measured = ranks[0], (field_of(figures[0]).table, field_of(figures[0]).column)
    groups = {(each.table, each.column) for each in before.show if isinstance(each, Field)}
    named = [each for each in pieces if each is not rank and (each.table, each.column) in groups]
    said_again = [each for each in of_kind(pieces, "function") if each.value == figures[0].function]
    rest = [each for each in pieces if each is rank or each not in (*of_kind(named, "col"), *said_again)]
    if of_kind(named, "test") or of_kind(rest, "table", "col", "figure", "count", "function", "best", "each") != ranks:
        return pieces
    if rank.kind == "function":
        # "The cheapest" is about a price, whatever was measured.
        implied = {(each.table, each.column) for each in attempt.reading.starting[rank.at[0]] if each.kind == "best"}
        if implied and measured not in implied:
            raise Unfit
    elif (rank.table, rank.column) != measured or not (rank.kind == "best" or named or "with" in rank.lead):
        return pieces
    most = Piece("most", value=_ranking(rank, [])[1], lead=rank.lead - {"with"})
    return [most if each is rank else each for each in rest]


def _ranking(piece: Piece, before: Pieces) -> tuple[Piece, bool]:
    if piece.kind == "best":
        return piece.becomes("col", value=None), piece.value
    if piece.kind == "rank":
        order: Order = piece.value
        return piece.becomes("figure", value=order.by), order.descending
    if piece.kind == "figure":
        return piece.becomes("col", value=None, tags=piece.tags - LOOSE), piece.value.function == "maximum"
    # With nothing after it, "the most" is of the last table that is not the subject.
    tables = of_kind(before, "table")[-1:] if len(of_kind(before, "table", "col")) > 1 and piece.kind == "most" else []
    if tables and "with" in piece.lead:
        raise Unfit
    if tables:
        before.remove(tables[0])
        return tables[0].becomes("figure", value=Measure("count", Field(tables[0].table))), piece.value
    return piece.becomes(piece.kind if piece.kind == "common" else "them"), piece.value in (True, "maximum")
