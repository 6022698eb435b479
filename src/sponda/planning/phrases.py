"""From one way of reading a question to its phrases: tests, figures, rankings, order and groups."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from sponda.lang.lexicon import is_verb_form, words_of
from sponda.lang.likeness import distance
from sponda.language.names import OWNED
from sponda.language.spans import Span, is_guess
from sponda.planning.bounds import bound_tests, bounds
from sponda.planning.counts import counts
from sponda.planning.events import events
from sponda.planning.figures import EXTREMES, grains, statistics
from sponda.planning.nested import nested_tests, same_tests
from sponda.planning.pieces import Attempt, Piece, Pieces, Unfit, of_kind, rewrite
from sponda.planning.rankings import directions, tops
from sponda.planning.values import value_tests
from sponda.query.query import Query
from sponda.query.table import to_one
from sponda.results.traits import ends_of, telling

_MISPLACED = 0.6


def phrases(spans: Sequence[Span], attempt: Attempt, inner: Callable[[Pieces], Query]) -> Pieces:
    pieces = _qualified(_with_roles(_said_once(_pieces(spans, attempt), attempt), attempt), attempt)
    pieces = value_tests(directions(pieces), attempt)
    pieces = events(bounds(_inclusions(_kinds(pieces, attempt), attempt), attempt), attempt)
    pieces = counts(statistics(tops(grains(pieces, attempt)), attempt), attempt)
    pieces = same_tests(bound_tests(pieces, attempt), attempt, inner)
    return nested_tests(pieces, attempt, inner)


def _pieces(spans: Sequence[Span], attempt: Attempt) -> Pieces:
    """Each filler becomes part of the lead of the piece after it."""
    schema, lead = attempt.schema, frozenset[str]()
    pieces: Pieces = []
    for span in spans:
        if span.kind == "filler":
            # What asks starts afresh: in "of all the shops, which has…", "of" joins nothing.
            lead = (
                lead - {"of", "with", "is"} if "ask" in span.tags else lead - {"ask"} if "with" in span.tags else lead
            ) | span.tags
            attempt.tags |= span.tags
            if span.tags == {"relation"}:
                attempt.tags |= {"verb"}
            continue
        if span.kind == "unit":
            attempt.units.add(span.value)
            continue
        via = ends_of(schema, "from" not in lead) if lead & {"from", "to"} else frozenset()
        piece = Piece(
            span.kind,
            span.table,
            span.column,
            span.value,
            lead - {"settled"},
            via,
            span.tags | ({"qualified"} if "settled" in lead else set()),
            (span.start, span.end),
            is_guess(span),
        )
        if span.kind == "table" and span.value:
            piece = replace(piece, value=None, via=span.value)
            attempt.roles.append(span.value)
        if span.kind == "term":
            piece = piece.becomes("test")
        if span.kind == "both":
            if "both" not in attempt.tags:
                attempt.tags |= {"both"}
                continue
            span = replace(span, kind="and")
        compares = (
            pieces
            and (pieces[-1].kind in ("most", "best") or pieces[-1].value in EXTREMES)
            and any(
                each.kind in ("cmp", "timecmp") and each.end == pieces[-1].at[1]
                for each in attempt.reading.starting[pieces[-1].at[0]]
            )
        )
        # Where one word is both "than" and "of", a thing of another kind can only be where the best one is.
        where = span.kind == "value" and "of" in lead and bool(pieces) and pieces[-1].table not in ("", span.table)
        if span.kind in ("number", "value") and "than" in lead and (pieces[-1].kind == "cmp" if where else compares):
            raise Unfit
        # Where "a" is also "one", "more than a match" is no ranking.
        counts_one = any(each.kind == "number" for each in attempt.reading.starting[max(span.start - 1, 0)])
        if span.kind == "table" and compares and "than" in lead and counts_one:
            raise Unfit
        if span.kind == "others":
            pieces.append(piece.becomes("not"))
            piece = Piece("those")
        if piece.kind != "comma" or (pieces and pieces[-1].kind not in ("comma", "stop")):
            pieces.append(piece)
        if "noun" in span.tags:  # "Errors" are lines, too.
            pieces.append(Piece("table", span.table, at=piece.at))
        lead = frozenset()
    pieces = rewrite(pieces, "comma (and|or)", lambda joint: joint)
    while pieces and pieces[-1].kind in ("stop", "comma"):
        lead |= pieces.pop().lead
    attempt.opening, attempt.ending = spans[0].tags if spans else frozenset(), lead
    return pieces


def _said_once(pieces: Pieces, attempt: Attempt) -> Pieces:
    """Without what only repeats or rules out: "the share, in percent", "the emails, not the names"."""

    def instead(wanted: Pieces, ruled_out: Pieces) -> Pieces | None:
        return wanted if attempt.before and wanted[0].table == ruled_out[0].table else None

    def later(ruled_out: Pieces, wanted: Pieces) -> Pieces | None:
        return instead(wanted, ruled_out) if "instead" in wanted[0].lead | attempt.tags else None

    def one_by_one(first: Pieces, each: Pieces, again: Pieces) -> Pieces | None:
        """ "Office by office" is for each office."""
        words = [[token.text for token in attempt.reading.tokens[slice(*one[0].at)]] for one in (first, again)]
        joined = (each or "by" in again[0].lead) and again[0].at[0] == first[0].at[1] + 1
        return [Piece("each"), replace(again[0], lead=frozenset())] if joined and words[0] == words[1] else None

    def done(much: Pieces, column: Pieces) -> Pieces | None:
        """In "how much has been paid", nothing has anything."""
        verb = is_verb_form(attempt.reading.tokens[column[0].at[0]].text, attempt.reading.setting.lang)
        return [*much, replace(column[0], lead=column[0].lead - {"with"})] if verb else None

    def summed(column: Pieces, rows: Pieces, function: Pieces) -> Pieces | None:
        """ "The rent, all offices together"."""
        if function[0].value != "total" or "every" not in rows[0].lead or of_kind(pieces, "function", "much")[1:]:
            return None
        opening = replace(function[0], lead=column[0].lead), replace(column[0], lead=frozenset())
        return [*opening, replace(rows[0], lead=rows[0].lead | {"of"}), *rows[1:]]

    def chosen(sign: Pieces) -> Pieces | None:
        """ "Who has more, A or B?" asks for the most."""
        among = of_kind(pieces, "or") and not of_kind(pieces, "number") and "than" not in attempt.tags - {"of"}
        kind = "best" if sign[0].column else "most"
        if sign[0].column and sign[0] is pieces[-1] and attempt.before and of_kind(pieces, "those"):
            return [sign[0].becomes(kind, value=">" in sign[0].value)]
        return (
            [sign[0].becomes(kind, value=">" in sign[0].value)] if among and len(of_kind(pieces, "value")) > 1 else None
        )

    pieces = rewrite(pieces, "(col|event) (?:comma|and)? not (col|event) $", instead)
    pieces = rewrite(pieces, "^ comma? not (col|event|value) comma (col|event|value)", later)
    pieces = rewrite(pieces, "(cmp)", chosen)
    pieces = rewrite(pieces, "(table|col) (each)? (table|col)", one_by_one)
    pieces = rewrite(pieces, "(much) (col)", done)
    pieces = rewrite(pieces, "(col) comma? ((?:value)* table) (function) $", summed)
    pieces = rewrite(pieces, "(share) comma? count", lambda share: share)
    # "Claims against motor policies" compares nothing.
    pieces = rewrite(
        pieces,
        "(table) compare ((?:value)* table)",
        lambda one, other: (
            [*one, replace(other[0], lead=other[0].lead | {"of"}), *other[1:]]
            if one[0].table != other[-1].table and not of_kind(pieces, "count")[1:] and other[1:]
            else None
        ),
    )
    # "Not a single one" counts nothing.
    pieces = rewrite(
        pieces,
        "(not) (event)? (number) (table)",
        lambda no, verb, one, table: (
            [*no, *verb, table[0].after(one[0])]
            if one[0].value.number == 1 and not one[0].value.written.isdigit()
            else None
        ),
    )
    for extra in of_kind(pieces, "share")[1:]:
        at = pieces.index(extra)
        pieces = [*pieces[: at - (pieces[at - 1].kind == "comma")], *pieces[at + 1 :]]
    return pieces


def _kinds(pieces: Pieces, attempt: Attempt) -> Pieces:
    """ "How many bugs" are the rows that have such a tag, and "by tag" is by each of a row's tags."""
    schema = attempt.schema

    def rows(cue: Pieces, tests: Pieces) -> Pieces | None:
        owners = {schema.owner(each.table) for each in tests if schema.owner(each.table) != each.table}
        if not (owners or of_kind(pieces, "table") or attempt.before or attempt.alone) and cue:
            # "How many vans", where a van is a kind of vehicle.
            owners = {
                each.table for each in tests[:1] if each.column and not schema.tables[each.table].is_unique(each.column)
            }
        named = any(each.table in owners and not each.lead for each in of_kind(pieces, "table"))
        return [*cue, *tests, Piece("table", owners.pop())] if len(owners) == 1 and not named else None

    def run_of(cue: Pieces, tests: Pieces) -> Pieces | None:
        own = next((at for at, each in enumerate(tests) if at and each.lead), len(tests))
        return (made := rows(cue, tests[:own])) and [*made, *tests[own:]]

    def member(piece: Piece, last: Piece) -> Piece:
        spread = last.kind in ("each", "common") or "by" in piece.lead or ("ask" in piece.lead and ranks)
        if piece.kind != "col" or not (spread or (last.kind in ("count", "distinct") and not of_kind(pieces, "table"))):
            return piece
        table, column = schema.members(piece.table, piece.column)
        return replace(piece, table=table, column=column)

    def broken_down(cue: Pieces, what: Pieces, key: Pieces) -> Pieces | None:
        """ "Break down the open tickets by tag" counts them."""
        return [cue[0].becomes("count"), *what, *key] if "by" in key[0].lead else None

    ranks = bool(of_kind(pieces, "most", "common"))
    pieces = rewrite(pieces, "^ (each) ((?:test|table)+) (col|table)", broken_down)
    pieces = rewrite(pieces, "(count|share|most|best) (test+)", run_of)
    if not of_kind(pieces, "count", "share", "most", "best") and not attempt.before:
        pieces = rewrite(pieces, "^ () (test+)", run_of)
    return [member(each, pieces[at - 1] if at else Piece("")) for at, each in enumerate(pieces)]


def _inclusions(pieces: Pieces, attempt: Attempt) -> Pieces:
    """ "Cancelled ones included" leaves no row out. After another question, it adds those rows."""
    tables = [each.table for each in of_kind(pieces, "table")]

    def included(test: Pieces) -> Pieces | None:
        own = test[0]
        if tables[:1] not in ([], [own.table]) or attempt.schema.tables[own.table].is_unique(own.column):
            return None
        if attempt.before and not tables:
            attempt.tags |= {"also"}
            return test
        # Beside another value of the column, it would be one more to select.
        return [] if sum(each.column == own.column for each in of_kind(pieces, "test")) == 1 else None

    pieces = rewrite(pieces, "comma? counting those? (test) those? (?!table)", included)
    return rewrite(pieces, "comma? those? (test) those? counting (?!table|test|col)", included)


def _with_roles(pieces: Pieces, attempt: Attempt) -> Pieces:
    """A word such as "arriving" says which link the next thing is reached by, or else the one before."""
    for at, role in enumerate(pieces):
        if role.kind != "role":
            continue
        attempt.roles.append(role.value)
        if role.table and not any(each.table == role.table for each in pieces if each.kind != "role"):
            pieces[at] = role.becomes("table", value=None, via=role.value)
            continue
        joint = next((to for to in range(at, len(pieces)) if pieces[to].kind in ("and", "or", "stop")), len(pieces))
        places = [*range(at + 1, joint), *reversed(range(at))]
        if (
            place := next(
                (
                    each
                    for each in places
                    if pieces[each].kind != "role"
                    and (pieces[each].table or pieces[each].kind in ("period", "literal"))
                ),
                None,
            )
        ) is None:
            raise Unfit
        own = pieces[place]
        via = own.via if "from" in own.lead and "relation" in role.tags and place > at else role.value
        pieces[place] = replace(own, via=via)
        if at + 1 < len(pieces):
            pieces[at + 1] = replace(pieces[at + 1], lead=pieces[at + 1].lead | role.lead)
    return [each for each in pieces if each.kind != "role"]


def _qualified(pieces: Pieces, attempt: Attempt) -> Pieces:
    """A table before its column only says whose column it is."""

    def qualifies(owner: Pieces, column: Pieces) -> Pieces | None:
        if column[0].lead - {"neutral"} or (column[0].lead and attempt.reading.setting.lang != "en"):
            return None
        if owner[0].table != column[0].table:
            attempt.cost += _MISPLACED * (not column[0].lead)
            return None
        return [replace(column[0], tags=column[0].tags | OWNED).after(owner[0])]

    def owns(columns: Pieces, between: Pieces, owner: Pieces) -> None:
        lead = (between or owner)[0].lead
        # Only the very name of another table's column can be said to be of this one.
        if "of" in lead and any(each.guessed and each.table != owner[0].table for each in of_kind(columns, "col")):
            attempt.cost += 2 * _MISPLACED
        # "The amount of the orders" is their own, before that of the refunds under them.
        below = not any(map(to_one, attempt.schema.paths(owner[0].table, columns[0].table)))
        attempt.cost += 0.3 * ("of" in lead and below and attempt.could_be_of(columns[0], owner[0].table))
        if lead and not lead & {"with", "relation", "by"}:
            attempt.cost += _MISPLACED * attempt.could_be_of(columns[0], owner[0].table) + 0.1 * (
                "of" in lead and columns[0].table != owner[0].table
            )

    def ranked(best: Pieces, owner: Pieces) -> None:
        """The smallest plot is not the one in the smallest field."""
        paths = attempt.schema.paths(owner[0].table, best[0].table)
        twin = any(
            len(path) == 1 and attempt.schema.tables[path[0].link.table].is_unique(path[0].link.column)
            for path in paths
        )
        if best[0].table != owner[0].table and not (owner[0].lead or twin):
            raise Unfit

    def shared(columns: Pieces) -> None:
        """In "the ids and texts of the notes", both are the notes'."""
        owners = [each.table for each in of_kind(columns, "col") if "owned" in each.tags]
        attempt.cost += _MISPLACED * any(
            attempt.could_be_of(each, owners[-1])
            for each in of_kind(columns, "col")
            if owners and "owned" not in each.tags
        )

    def sharpened(best: Pieces, function: Pieces, column: Pieces) -> Pieces | None:
        """ "The best mean score"."""
        if function and not (function[0].lead or column[0].lead) and best[0].column != column[0].column:
            raise Unfit
        if (best[0].table, best[0].column) != (column[0].table, column[0].column) or column[0].lead - {"neutral", "of"}:
            return None
        return (
            [Piece("function", value=EXTREMES[not best[0].value], lead=best[0].lead), *function, *column]
            if function
            else best
        )

    def carried(owner: Pieces, value: Pieces) -> Pieces | None:
        """ "From the airport X"."""
        attempt.cost += 0.3 * (owner[0].table != value[0].table and not value[0].lead - {"named"})
        return (
            [*owner, replace(value[0], via=owner[0].via)]
            if owner[0].via and not value[0].via and owner[0].table == value[0].table
            else None
        )

    def modified(value: Pieces, owner: Pieces) -> None:
        attempt.cost -= 0.15 * (owner[0].table == value[0].table and not owner[0].lead)

    def labelled(column: Pieces, owner: Pieces) -> Pieces | None:
        """ "The customer's name is Ann" and "the customer Ann" say the same."""
        names = (word for name in attempt.column(column[0]).names for word in telling(name))
        lang = attempt.reading.setting.lang
        own = [word for name in attempt.schema.tables[owner[0].table].names for word in words_of(name)]
        echo = column[0].table == owner[0].table and any(
            distance(each, word, lang) == 0 for each in names for word in own
        )
        return [replace(column[0], tags=column[0].tags | OWNED)] if echo and not owner[0].lead else None

    pieces = rewrite(pieces, "(table) (col) (?!bound|number|cmp|timecmp|between|value|literal|like)", qualifies)
    pieces = rewrite(pieces, "(col) (table)", labelled)
    pieces = rewrite(
        pieces,
        "(col) (?!bound|number|cmp|value|literal|like)",
        lambda column: [] if {"any", "of"} <= column[0].lead else None,
    )
    pieces = rewrite(pieces, "(best) (function)? (col)", sharpened)
    pieces = rewrite(pieces, "(col (?:(?:and|comma) col)+)", shared)
    pieces = rewrite(pieces, "(best) (?:value)* (table)", ranked)
    pieces = rewrite(pieces, "(table) (best)", lambda owner, best: ranked(best, [replace(owner[0], lead=best[0].lead)]))
    pieces = rewrite(pieces, "(col (?:(?:and|comma) col)*) (value|best)? (table)", owns)
    pieces = rewrite(pieces, "(table) (value|col)", carried)
    pieces = rewrite(
        pieces,
        "(table) (cmp)",
        lambda owner, sign: ranked(sign, [replace(owner[0], lead=frozenset())]) if sign[0].table else None,
    )
    return rewrite(pieces, "(value) (table)", modified)
