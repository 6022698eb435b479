"""A word that is one column's name and another's value, as "master" is of a ship's master and of a sailor's rank."""

from collections.abc import Sequence
from dataclasses import replace

from sponda.lang.lexicon import listed
from sponda.lang.likeness import TRANSLATED, distance
from sponda.language.spans import GUESSED, Span, Token
from sponda.query.table import Schema, Table
from sponda.results.traits import telling

_PLAIN = 0.3  # the most that a word may cost, to name a table or a row beyond doubt


def columns_first(tokens: Sequence[Token], spans: Sequence[Span], schema: Schema, lang: str) -> list[Span]:
    """Where the question is about the column's table, the value is only a guess, unless the words beside it say so."""

    def is_doubtful(value: Span) -> bool:
        if value.kind != "value" or not 0 <= value.cost < GUESSED or "flag" in value.tags:
            return False
        said = [each.text for each in tokens[value.start : value.end]]
        tables = [each for each in schema.tables.values() if _has_column(schema, each, said, value, lang)]
        return any(_is_spoken_of(each, value, spans, schema) for each in tables) and not _is_placed(value, spans)

    return [replace(each, cost=each.cost + GUESSED) if is_doubtful(each) else each for each in spans]


def _has_column(schema: Schema, table: Table, said: Sequence[str], value: Span, lang: str) -> bool:
    """Only a text or an identifier names another thing. A date or a flag called "closed" goes with that state."""
    for column in table.columns.values():
        is_own = schema.members(table.name, column.name) == (value.table, value.column)
        if is_own or not (column.kind == "text" or column.nominal):
            continue
        for name in column.names:
            words = [word for word in telling(name) if word not in listed("identifiers", "api_words")]
            costs = (distance(one, other, lang) for one, other in zip(said, words, strict=True))
            if len(words) == len(said) and all(each is not None and each <= TRANSLATED for each in costs):
                return True
    return False


def _is_spoken_of(table: Table, value: Span, spans: Sequence[Span], schema: Schema) -> bool:
    others = (each for each in spans if each.end <= value.start or each.start >= value.end)
    return len(schema.tables) == 1 or any(
        (each.table == table.name and each.kind in ("table", "value") and each.cost <= _PLAIN)
        or ("their" in each.tags and each.end == value.start)
        for each in others
    )


def _is_placed(value: Span, spans: Sequence[Span]) -> bool:
    """ "Rank master", "the master sailors" and "how many are masters"."""
    articles = {each.start for each in spans if each.end == value.start and "neutral" in each.tags}
    copulas = {each.start for each in spans if "is" in each.tags and each.end in (value.start, *articles)}
    own = [each for each in spans if each.table == value.table and each.cost < GUESSED]
    columns = (each for each in own if each.kind == "col" and each.column == value.column)
    tables = (each for each in own if each.kind == "table" and each.cost <= _PLAIN)
    return any(each.end in (value.start, *copulas) or each.start == value.end for each in columns) or any(
        each.start == value.end or each.end in copulas for each in tables
    )
