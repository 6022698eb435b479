"""Reads a clause as a change to a table: a cell, a row or a column."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from sponda.lang import fold
from sponda.workspace.editing.changes import Change
from sponda.workspace.editing.document import Document
from sponda.workspace.editing.requests.figures import shape_of
from sponda.workspace.editing.requests.lines import rewritten
from sponda.workspace.editing.requests.linking import lines_with, spells
from sponda.workspace.editing.requests.offers import Offer, is_figure, offers
from sponda.workspace.editing.requests.words import Words, has, is_value, literal, trimmed, verb_of, without
from sponda.workspace.editing.structure.grid import Grid, grid_of

_FRAME = ("small", "courtesy", "mark", "where", "line", "column", "table", "record", "statement", "about", "every")
_NAME_WORDS = 3
_YES = {"no": "yes", "false": "true", "n": "y", "0": "1"}


def table_change(document: Document, words: Words) -> list[Change]:
    if not (grid := grid_of(document.name, document.lines)):
        return []
    verb = verb_of(words)
    rest = trimmed([each for each in words if each is not verb])
    if verb and verb.has("add") and (added := _added(document, grid, rest)):
        return added
    # A column may be called "what", and a row of expenses.csv is "an expense".
    rest = [x.only() if x.has("negation") and any(_columns(grid, [x])) else x for x in rest]
    stem = PurePosixPath(document.name).stem
    rest = [x.only("record") if spells([x], stem) and not any(_columns(grid, [x])) else x for x in rest]
    if has(without(rest, "instead"), "negation", "and"):
        return []
    if verb and verb.has("rename", "replace") and (has(rest, "column") or (verb.has("rename") and not grid.rule)):
        for offer in (each for each in offers(rest, ("becomes",)) if each.marked):
            for column, others in _columns(grid, offer.rest):
                if not _telling(others):
                    return _set(document, grid, [next(iter(grid.rows))], column, literal(offer.value))
    if verb and verb.has("remove") and (removed := _removed(document, grid, rest)):
        return removed
    if verb and verb.has("tick"):
        return _ticked(document, grid, rest)
    if verb and verb.has("more", "less") and has(rest[-2:-1], "by"):
        return _stepped(document, grid, rest[:-2], rest[-1].text, 1 if verb.has("more") else -1)
    return _cell(document, grid, rest) if not verb or verb.has("set") else []


def _telling(words: Words) -> Words:
    return without(words, *_FRAME, "to")


def _columns(grid: Grid, words: Words) -> Iterator[tuple[int, Words]]:
    """Each column that a run of the words names, with the other words."""
    for size in range(_NAME_WORDS, 0, -1):
        for at in range(len(words) - size + 1):
            found = [column for column, name in enumerate(grid.names) if spells(words[at : at + size], name)]
            if len(found) == 1:
                yield found[0], [*words[:at], *words[at + size :]]


def _own(grid: Grid, words: Words) -> Words:
    """The words that tell a row, without a column's name."""
    return _telling(next((others for _, others in _columns(grid, words)), words))


def _equal(grid: Grid, column: int, words: Words) -> list[int]:
    return [at for at, row in grid.body.items() if words and fold(row[column]) == fold(literal(words))]


def _row(grid: Grid, words: Words) -> list[int]:
    """The one row that holds the words. One may also be a column's name, as in "the Free plan"."""
    body = grid.body
    for column, others in _columns(grid, words):
        if len(rows := _equal(grid, column, _telling(others))) == 1:
            return rows
    for said in (_telling(words), _own(grid, words)):
        found = [list(body)[at - 1] for at in lines_with([" ".join(cells) for cells in body.values()], said)]
        whole = [at for at in found if fold(literal(said)) in map(fold, body[at])]
        if len(rows := whole or found) == 1:
            return rows
    return []


def _set(document: Document, grid: Grid, rows: Sequence[int], column: int, said: str) -> list[Change]:
    changes = []
    for at in rows:
        cells = list(grid.rows[at])
        cells[column] = grid.cell(said, cells[column])
        changes.append(Change("lines", document.name, (), at, f"{document.lines[at - 1]}\n", grid.line(cells), said))
    return changes


def _cell(document: Document, grid: Grid, words: Words) -> list[Change]:
    # "Move the basil to bed A" gives the value after its column.
    last = (
        [Offer(words[-1:], words[:-1], True)] if has(words[-3:-2], "to") and any(_columns(grid, words[-2:-1])) else []
    )
    for offer in (*last, *offers(words)):
        said, at = literal(offer.value), words.index(offer.value[0])
        if not (offer.marked or is_figure(offer.value[0])) or has(words[at - 1 : at], "by", "from"):
            continue
        if offer.value[1:] and any(_columns(grid, offer.value)):
            continue
        # "From 5" is one more thing that the row holds.
        rest = without(offer.rest, "instead")
        readings = list(_columns(grid, rest))
        if not grid.rule and not readings and len(alike := _fitting(grid, said)) == 1:
            readings = [(alike[0], rest)]
        # Of two columns that are named, the one that does not tell the row.
        readings.sort(key=lambda each: bool(lines_with([x[each[0]] for x in grid.body.values()], _own(grid, each[1]))))
        for column, others in readings:
            kinds = {bool(shape_of(row[column])) for row in grid.body.values() if row[column]}
            if (rows := _row(grid, others)) and (
                bool(shape_of(said)) in kinds or not kinds or has(offer.value, "quoted")
            ):
                return _set(document, grid, rows, column, said)
    return []


def _stepped(document: Document, grid: Grid, words: Words, step: str, sign: int) -> list[Change]:
    for column, others in _columns(grid, words):
        for at in _row(grid, others):
            if re.fullmatch(r"\d{1,18} \d{1,18}", f"{grid.body[at][column]} {step}"):
                return _set(document, grid, [at], column, str(int(grid.body[at][column]) + sign * int(step)))
    return []


def _fitting(grid: Grid, said: str) -> list[int]:
    """The columns that hold values of that shape. The first tells the rows, and a count has no decimals."""
    kind, rows = shape_of(said), grid.body.values()
    cells = {n: [row[n] for row in rows if shape_of(row[n]) == kind] for n in range(1, len(grid.names))}
    return [n for n, texts in cells.items() if kind and any(said.isdigit() or not each.isdigit() for each in texts)]


def _ticked(document: Document, grid: Grid, words: Words) -> list[Change]:
    """ "Mark the rent as paid" sets the column `paid`, or the one in which another row says "paid"."""
    body = grid.body
    for column, others in _columns(grid, words):
        for at in _row(grid, others):
            old = body[at][column]
            used = {row[column] for row in body.values() if fold(row[column]) in (*_YES.values(), "si")}
            if fold(old) in _YES or (not old and used):
                return _set(document, grid, [at], column, min(used, default=_YES.get(fold(old), "")))
    for offer in (each for each in offers(words, ("equals",)) if each.marked):
        said = fold(literal(offer.value))
        found = {(column, text) for row in body.values() for column, text in enumerate(row) if fold(text) == said}
        if len(found) == 1:
            return _set(document, grid, _row(grid, offer.rest), *found.pop())
    return []


def _removed(document: Document, grid: Grid, words: Words) -> list[Change]:
    for column, others in _columns(grid, words):
        said = _telling(others)
        if has(words, "column") and not said and not grid.rule:
            kept = (grid.line([*cells[:column], *cells[column + 1 :]]) for cells in grid.rows.values())
            lines = zip(grid.rows, kept, strict=True)
            return [Change("lines", document.name, (), at, f"{document.lines[at - 1]}\n", new) for at, new in lines]
        rows = _equal(grid, column, said)
        if len(rows) == 1 or (rows and has(words, "lines", "every")):
            return rewritten(document, rows, lambda _: "")
    # "The cancelled orders" of orders.csv.
    if has(words, "value", "wording", "column") or grid.rule:
        return []
    stem = PurePosixPath(document.name).stem
    said = _telling([each for each in words if each.plain != fold(stem)])
    found = [rows for column in range(len(grid.names)) if (rows := _equal(grid, column, said))]
    several = len(found) == 1 and (len(found[0]) == 1 or any(each.plain == fold(stem) for each in words))
    return rewritten(document, found[0], lambda _: "") if several else []


def _added(document: Document, grid: Grid, words: Words) -> list[Change]:
    """The cells come in the columns' order, or each after its column's name."""
    start = next((at + 1 for at, each in enumerate(words) if each.has("saying")), 0)
    opening, said = words[:start], trimmed(words[start:], *["small", "line", "record"] * (not start), "about")
    if len(_telling(without(opening, "saying", "item", "end"))) > (not grid.rule) or not said or has(said, "where"):
        return []
    text, width = literal(said), len(grid.names)
    splits = (re.split(gap, text.strip("|")) for gap in (f"[{grid.gap}]", r",\s", ",", r"\s+"))
    cells = next((each for each in splits if len(each) == width), [])
    if named := _named_cells(grid, said):
        cells = [named.get(column, "") for column in range(width)]
    elif (
        not cells
        or (len(said) > 1 and (has(said, "quoted") or any(_columns(grid, said))))
        or (not re.search(r"[,;|\t]", text) and (has(said, "small") or not any(map(shape_of, cells))))
    ):
        return []
    last = max(grid.rows)
    new = grid.line([grid.cell(each.strip(), like) for each, like in zip(cells, grid.rows[last], strict=True)])
    return [Change("lines", document.name, line=max(last, grid.rule) + 1, new=new)]


def _named_cells(grid: Grid, words: Words) -> dict[int, str]:
    starts = [(at, n) for at, each in enumerate(words) for n, name in enumerate(grid.names) if spells([each], name)]
    ends = [*(at for at, _ in starts[1:]), len(words)]
    if not starts or len({column for _, column in starts}) != len(starts):
        return {}
    spans = {n: words[at + 1 : end] for (at, n), end in zip(starts, ends, strict=True)}
    if starts[0][0]:
        # What comes before any name is the first cell: "Bell, qty 20".
        spans = {} if 0 in spans else {0: words[: starts[0][0]], **spans}
    cells = {column: trimmed(span, "equals", end=("and", "about")) for column, span in spans.items()}
    plain = all(is_value(each) and not has(each, "mark", "place") for each in cells.values())
    return {column: literal(each) for column, each in cells.items()} if plain else {}
