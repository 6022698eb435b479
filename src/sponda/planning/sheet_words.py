"""The words of a question that only a sheet can explain: its codes, what its rows are called, and its text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from sponda.lang.lexicon import is_plural, listed
from sponda.language.cues import FILLER
from sponda.language.reading import Reading
from sponda.language.spans import Span, is_guess
from sponda.planning.own_dates import with_own_dates
from sponda.planning.prose import Prose
from sponda.planning.sheet_idioms import IDIOMS, status_column
from sponda.query.query import Field, Test
from sponda.query.table import Table
from sponda.results.traits import amounts
from sponda.tools.sheets import Sheet

_STATUS = re.compile(r"([1-5])(?:(\d\d)(?:'?s)?|xx(?:'?s)?)(?: (\w+))?(?!\w)", re.IGNORECASE)
_COMPARING = ("cmp", "between", "top", "orcmp")


def with_sheet_words(reading: Reading, sheets: Sequence[Sheet]) -> Reading:
    reading = with_own_dates(reading)
    reading = _in_place(reading, list(_busiest(reading)))
    for sheet in sheets:
        table = reading.schema.tables[sheet.name]
        reading = _in_place(reading, list(_statuses(reading, table)))
        if sheet.prose:
            reading = _in_place(reading, list(Prose(reading, table, sheet.prose, log=sheet.log).spans()))
        reading = replace(reading, spans=[*reading.spans, *_rows(reading, sheet)])
    if len(sheets) == 1:
        table = reading.schema.tables[sheets[0].name]
        for idiom in IDIOMS:
            reading = _in_place(reading, list(idiom(reading, table)))
        held = _held(reading, log=sheets[0].log)
        reading = _in_place(reading, [*held, *_commonest(reading, table), *_nouns(reading, table)])
    return reading


def _in_place(reading: Reading, found: Sequence[Span]) -> Reading:
    """The words of `found` mean nothing else."""
    inside = {at for each in found for at in range(each.start, each.end)}
    others = (
        each for each in reading.spans if each.kind == "unknown" or inside.isdisjoint(range(each.start, each.end))
    )
    return replace(reading, spans=[*others, *found]) if found else reading


def _rows(reading: Reading, sheet: Sheet) -> Iterator[Span]:
    for span in (each for each in reading.likeliest if each.kind in ("unknown", "filler") or is_guess(each)):
        if reading.words(span.start, span.end).lower() in sheet.guesses:
            yield Span("table", span.start, span.end, 0.1, sheet.name)


def _statuses(reading: Reading, table: Table) -> Iterator[Span]:
    """ "404s" and "5xx errors", in a table of HTTP statuses, where nothing compares the number."""
    column = status_column(table)
    numbers = {span.start for span in reading.likeliest if span.kind == "number"}
    numbers -= {span.end for span in reading.likeliest if span.kind == "col" and span.column != column}
    compares = any(span.kind in _COMPARING for span in reading.likeliest)
    for at, token in enumerate(reading.tokens if column else ()):
        match = _STATUS.match(reading.text, token.start)
        if not match or (match[2] and (compares or at not in numbers or len(token.text) != 3)):
            continue
        field, hundred = Field(table.name, column), 100 * int(match[1])
        test = (
            Test(field, "in", (hundred + int(match[2]),))
            if match[2]
            else Test(field, "between", (hundred, hundred + 99))
        )
        named = match[3] and match[3].lower() in listed("status_nouns")
        last = match.end() if named or not match[3] else match.start(3)
        start = min([at, *(each.start for each in reading.likeliest if each.end == at and each.column == column)])
        yield Span("term", start, sum(each.start < last for each in reading.tokens), -1, table.name, value=test)


def _busiest(reading: Reading) -> Iterator[Span]:
    """ "Which day had the most errors" ranks days, and asks for no row's time."""
    kinds = [each for each in reading.likeliest if each.kind != "filler"]
    for when, most in pairwise(kinds):
        grains = [each for each in reading.starting[when.end - 1] if each.kind == "grain" and each.end == when.end]
        if (when.kind, most.kind) == ("when", "most") and when.end == when.start + 2 and grains:
            yield from (Span("filler", when.start, when.start + 1, FILLER, tags=frozenset({"ask"})), grains[0], most)


def _held(reading: Reading, *, log: bool) -> Iterator[Span]:
    """In "how many types are used", the file is what uses them, as a log's server is in "bytes served"."""
    spans = [each for each in reading.likeliest if each.kind != "stop"]
    if (
        spans
        and "relation" in spans[-1].tags
        and (reading.tokens[spans[-1].start].text in listed("held") or (log and spans[-2:][0].kind == "col"))
        and any(each.kind == "col" for each in spans)
    ):
        yield Span("filler", spans[-1].start, spans[-1].end, FILLER)


def _nouns(reading: Reading, table: Table) -> Iterator[Span]:
    """In "errors per day" and "the most errors", a value stands for the rows that have it."""
    spans = [each for each in reading.likeliest if each.kind not in ("filler", "stop")]
    if any(each.kind in ("table", "count", "function") for each in spans):
        return
    for at, span in enumerate(spans):
        after = [
            each for each in reading.likeliest if each.start == span.end and (each.kind == "each" or "by" in each.tags)
        ]
        counted = spans[at - 1].kind == "most" if at else bool(after)
        plural = is_plural(reading.tokens[span.end - 1].text, reading.setting.lang)
        if span.kind in ("value", "term") and span.table == table.name and counted and plural:
            yield replace(span, tags=span.tags | {"noun"})


def _commonest(reading: Reading, table: Table) -> Iterator[Span]:
    """With nothing to add up, "the top 3 pages" and "the page that appears most" have the most rows."""
    spans = [each for each in reading.likeliest if each.kind not in ("filler", "stop")]
    columns = [each for each in spans if each.kind == "col"]
    if len(columns) != 1 or columns[0].table != table.name or table.columns[columns[0].column].is_quantity:
        return
    kinds = [each.kind for each in spans if each.kind not in ("value", "term", "period")]
    if kinds == ["top", "number", "col"] and not amounts(table):
        top, number = (each for each in spans if each.kind in ("top", "number"))
        yield replace(number, start=top.start, end=top.end)
        yield Span("common", number.start, number.end, value=top.value)
    elif kinds == ["col", "most"] and not listed("occurring").isdisjoint(each.text for each in reading.tokens):
        yield next(replace(each, kind="common") for each in spans if each.kind == "most")
