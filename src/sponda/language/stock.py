"""Beside a column of stock, "in stock" and "out of stock" select rows, though their words are fillers elsewhere."""

from collections.abc import Sequence

from sponda.lang.lexicon import words_of
from sponda.lang.words import word_class
from sponda.language.cues import meanings_at
from sponda.language.spans import Span, Token
from sponda.query.query import Field, Test
from sponda.query.table import Schema
from sponda.results.traits import is_named


def with_stock(tokens: Sequence[Token], spans: Sequence[Span], schema: Schema, lang: str) -> list[Span]:
    said = [
        (each.kind, at, end)
        for at in range(len(tokens))
        for end, found in meanings_at(tokens, at, lang)
        for each in found
        if each.kind in ("stocked", "depleted")
    ]
    stocks = [
        Field(table.name, name)
        for table in (schema.tables.values() if said else ())
        for name, column in table.columns.items()
        if column.is_quantity and is_named(column, "stores")
    ]
    if len(stocks) != 1:
        return list(spans)
    (kind, start, end), field = said[0], stocks[0]
    # "How many bottles of wine are in stock?" asks for the column that counts them.
    words = {word for name in schema.column(field.table, field.column).names for word in words_of(name)}
    units = [at for at in range(start) if tokens[at].text in words - word_class("function")]
    if kind == "stocked" and units and units[-1] < start - 1:
        others = (each for each in spans if not each.start <= units[-1] < each.end)
        return [*others, Span("col", units[-1], units[-1] + 1, 0, field.table, field.column)]
    if kind == "stocked" and (units or any(each.kind in ("much", "most", "function") for each in spans)):
        return list(spans)
    test = Test(field, ">" if kind == "stocked" else "<=", 0)
    others = (each for each in spans if each.end <= start or end <= each.start)
    return [*others, Span("term", start, end, 0, field.table, value=test)]
