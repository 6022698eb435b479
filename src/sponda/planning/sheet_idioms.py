"""Everyday words that a sheet's columns explain without naming them: "out of stock", "failed", "how many towels"."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from sponda.lang import LANGUAGES, fold, load
from sponda.lang.lexicon import forms, is_plural, listed, plural_of, singular_word, words_of
from sponda.language.cues import FILLER
from sponda.language.names import SUMMED
from sponda.language.reading import Reading
from sponda.language.spans import Span, is_guess
from sponda.query.query import Field, Test
from sponda.query.table import Table
from sponda.results.traits import amounts, is_named, sums_of_money


def status_column(table: Table) -> str:
    """The one column of HTTP statuses, if there is one."""
    named = (name for name, column in table.columns.items() if is_named(column, "statuses"))
    found = [name for name in named if all(isinstance(each, int) and 99 < each < 600 for each in table.values(name))]
    return found[0] if len(found) == 1 else ""


def _stock(reading: Reading, table: Table) -> Iterator[Span]:
    """ "How many towels" adds up their quantity, and does not count their rows."""
    columns = [name for name in _columns(table, "stocks") if table.columns[name].is_quantity]
    if len(columns) != 1:
        return
    field, spans = Field(table.name, columns[0]), _telling(reading)
    for start, end in _phrases(reading, "sold_out"):
        yield Span("term", start, end, -1, table.name, value=Test(field, "<=", 0))
        return
    for start, end in _phrases(reading, "selling"):
        yield Span("most", start, start + 1, value=True)
        yield Span("col", start + 1, end, 0, table.name, field.column, tags=SUMMED)
        return
    for count, thing in pairwise(reading.likeliest):
        is_stock = thing.kind == "table" and reading.tokens[thing.start].text in listed("stocks", "sheets")
        if is_stock and count.kind in ("most", "much", "function") and thing is spans[-1]:
            yield Span("col", thing.start, thing.end, 0, table.name, field.column, tags=SUMMED)
            return
        names_rows = any(each.kind == "table" and each.start == thing.end for each in spans)
        if (count.kind, thing.kind) == ("count", "value") and thing.column in _columns(table, "goods"):
            if not names_rows:
                yield Span("col", count.start, count.end, 0, table.name, field.column, tags=SUMMED)
                yield from (Span("filler", *each, FILLER) for each in _phrases(reading, "in_stock"))
            return
    for start, end in _phrases(reading, "in_stock", over=("filler", "table", "unknown", "col")):
        others = [each for each in spans if not start <= each.start < end]
        if all(each.kind in ("count", "table", "value", "col") and each.column != field.column for each in others):
            yield Span("term", start, end, -1, table.name, value=Test(field, ">", 0))


def _outcomes(reading: Reading, table: Table) -> Iterator[Span]:
    """A row failed if its HTTP status, or a flag such as `ok`, says so."""
    flags = [name for name in _columns(table, "outcomes") if {*map(type, table.values(name))} == {bool}]
    if status := status_column(table):
        for name, low in (("client_errors", 400), ("server_errors", 500)):
            for start, end in _phrases(reading, name):
                yield Span(
                    "term",
                    start,
                    end,
                    -1,
                    table.name,
                    value=Test(Field(table.name, status), "between", (low, low + 99)),
                )
                return
        tests = (Test(Field(table.name, status), ">=", 400), Test(Field(table.name, status), "<", 400))
    elif len(flags) == 1:
        tests = (Test(Field(table.name, flags[0]), "in", (False,)), Test(Field(table.name, flags[0]), "in", (True,)))
    else:
        return
    for name, test in zip(("failing", "succeeding"), tests, strict=True):
        for start, end in _phrases(reading, name, over=("unknown",)):
            yield Span("term", start, end, -1, table.name, value=test)


def _figures(reading: Reading, table: Table) -> Iterator[Span]:
    """Other words for a sum of money and for a ranking."""
    kinds, money = {each.kind for each in reading.likeliest}, sums_of_money(table)
    if len(money) == 1 and kinds & {"much", "most"} and all(each.column != money[0] for each in reading.likeliest):
        for start, end in list(_phrases(reading, "spending", over=("unknown", "table")))[:1]:
            yield Span("col", start, end, 0, table.name, money[0], tags=SUMMED)
    if not amounts(table):
        found = _phrases(reading, "commonest", over=("most", "unknown", "filler", "adjective"))
        yield from (Span("common", *each, value=True) for each in found)
    is_graded = not listed("marks", "sheets").isdisjoint(each.text for each in reading.tokens)
    if is_graded:
        for start, end in _phrases(reading, "best", over=("unknown",)):
            yield Span("function", start, end, value="maximum")
    elif any(each.column in amounts(table) for each in reading.likeliest):
        yield from (Span("top", *each, value=True) for each in _phrases(reading, "best", over=("unknown",)))
    for one, other in pairwise(reading.likeliest):
        # "Hours per project" adds them up.
        if (one.kind, other.kind) == ("col", "each") and kinds.isdisjoint(("function", "count", "much", "most", "top")):
            column = table.columns[one.column]
            if column.is_quantity and listed("tallied", "sheets") & {*words_of(one.column)}:
                yield replace(one, tags=one.tags | SUMMED)


def _rows(reading: Reading, table: Table) -> Iterator[Span]:
    """A column's name that means the rows: "how many events", "bookings from German guests"."""
    spans = reading.likeliest
    for at, span in enumerate(spans):
        if span.kind != "col" or not at or table.columns[span.column].kind != "text":
            continue
        before, word = spans[at - 1], reading.tokens[span.end - 1].text
        if before.kind in ("count", "most", "term") and word in listed("happenings", "sheets"):
            yield Span("table", span.start, span.end, 0, table.name)
        is_placed = at > 1 and spans[at - 2].kind == "filler" and spans[at - 2].tags & {"from", "by", "of", "to"}
        if is_placed and before.kind == "value" and is_named(table.columns[span.column], "persons"):
            yield Span("filler", span.start, span.end, FILLER)
    # With nothing to add up, "which hour had the most" and "who failed the most" rank by rows.
    told = _telling(reading)
    kinds, last = [each.kind for each in told], told[-1].start if told else 0
    if any(each.kind == "col" and table.columns[each.column].is_quantity for each in told):
        return
    if kinds[-2:] in (["grain", "most"], ["term", "most"]) and last > told[-2].end and not amounts(table):
        yield from (replace(told[-1], start=last - 1, end=last), Span("table", last, told[-1].end, 0, table.name))


def _values(reading: Reading, table: Table) -> Iterator[Span]:
    """ "What countries are there?" names each once, and a "room type" or a "maths score" is that column."""
    for column, word in pairwise(reading.likeliest):
        if column.kind == "col" and word.kind in ("unknown", "table"):
            idle = listed("marks", "sheets") if table.columns[column.column].is_quantity else listed("kinds")
            if singular_word(reading.tokens[word.start].text, LANGUAGES[0]) in idle:
                yield replace(column, end=word.end)
    told = _telling(reading)
    if [each.kind for each in told] == ["col"] and told[0].start and table.columns[told[0].column].kind == "text":
        repeats = len(table.values(told[0].column)) < len(table.rows)
        if repeats and is_plural(reading.tokens[told[0].end - 1].text, reading.setting.lang):
            yield Span("distinct", told[0].start - 1, told[0].start)


def _verbs(reading: Reading, table: Table) -> Iterator[Span]:
    """Who "logged in" has the value `login`: a verb and its particle, stored as one word."""
    for at, (verb, particle) in enumerate(pairwise(reading.tokens)):
        if particle.text not in listed("particles", "sheets"):
            continue
        joined = {re.sub(r"(\w)\1$", r"\1", root) + particle.text for root in forms(verb.text, LANGUAGES[0])}
        for name in (name for name, column in table.columns.items() if is_named(column, "kinds") or _is_kind(name)):
            if held := tuple(each for each in table.values(name) if "".join(words_of(str(each))) in joined):
                yield Span("term", at, at + 2, -1, table.name, value=Test(Field(table.name, name), "in", held))


def _is_kind(name: str) -> bool:
    return any(plural_of(word, LANGUAGES[0]) in listed("happenings", "sheets") for word in words_of(name))


def _undropped(reading: Reading, table: Table) -> Iterator[Span]:
    """ "Info lines" are not the details of all lines."""
    for span in (each for each in reading.likeliest if each.kind == "details"):
        values = [each for each in reading.starting[span.start] if each.kind == "value" and each.end == span.end]
        yield from (replace(each, cost=0) for each in values if _is_a_level(table, each.column))


def _is_a_level(table: Table, column: str) -> bool:
    return column in table.columns and not listed("levels", "sheets").isdisjoint(words_of(column))


IDIOMS = (_undropped, _verbs, _stock, _outcomes, _figures, _rows, _values)


def _telling(reading: Reading) -> list[Span]:
    return [each for each in reading.likeliest if each.kind not in ("filler", "stop")]


def _columns(table: Table, kind: str) -> list[str]:
    return [name for name in table.columns if not listed(kind, "sheets").isdisjoint(words_of(name))]


def _phrases(reading: Reading, name: str, over: tuple[str, ...] = ()) -> Iterator[tuple[int, int]]:
    """Where a phrase is said, unless it is a stored value or, with `over`, has a sure meaning of another kind."""
    phrases = "|".join(load(lang, "sheets")[name] for lang in LANGUAGES)
    for match in re.finditer(rf"\b(?:{phrases})\b", fold(reading.text)):
        start, end = (sum(token.start < edge for token in reading.tokens) for edge in match.span())
        held = [each for each in reading.likeliest if each.start < end and start < each.end and not is_guess(each)]
        kinds = {each.kind for each in held if "absent" not in each.tags}
        if "value" not in kinds and (not over or kinds <= {*over}):
            yield start, end
