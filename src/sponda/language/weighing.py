"""Where a word has several meanings, the ones that its neighbours and the tables make unlikely."""

from collections.abc import Sequence
from dataclasses import replace

from sponda.lang.lexicon import listed
from sponda.lang.words import word_class
from sponda.language.spans import Span, Token, is_guess
from sponda.query.table import Schema

_STRANGER = 0.3  # a column or value of a table that the question does not name


def is_a_column(cue: Span, spans: Sequence[Span], schema: Schema) -> bool:
    """ "The amount of the orders" counts them only if they have no amount. "Number" counts even on its own."""
    if cue.kind != "count" or cue.end != cue.start + 2:
        return False
    own = [span for span in spans if span.end == cue.start + 1]
    columns = (schema.column(span.table, span.column) for span in own if span.kind == "col" and span.cost <= 0.45)
    return all(span.kind != "count" for span in own) and any(each.is_quantity for each in columns)


def values_first(spans: Sequence[Span], schema: Schema) -> list[Span]:
    """A word that is a stored value is no mere synonym of a table, which would drop it: "bugs", among tickets."""
    stored = {
        (each.start, each.end)
        for each in spans
        if each.kind == "value" and each.cost <= 0.3 and "flag" not in each.tags
    }
    likened = (each for each in spans if each.kind == "table" and each.cost > 0.3)
    translated = (each for each in spans if "flag" in each.tags and each.cost > 0)
    dropped = {id(each) for each in (*likened, *translated) if (each.start, each.end) in stored}
    # "New issues" are issues, though a flag is called "alert on new issue".
    tables = {each.end for each in spans if each.kind == "table" and each.cost <= 0.1}
    dropped |= {
        id(each)
        for each in spans
        if each.end in tables
        and (
            ("flag" in each.tags and each.cost > 0.1)
            or (each.kind == "col" and each.cost > 0.7 and each.end > each.start + 1)
        )
    }
    dropped |= set(map(id, _grouping_flags(spans)))
    # It still says whose value it is.
    meant = {(each.start, each.end, each.table) for each in spans if id(each) in dropped and each.kind == "table"}
    return [
        replace(each, cost=each.cost - 0.2)
        if each.kind == "value" and (each.start, each.end, schema.owner(each.table)) in meant
        else each
        for each in spans
        if id(each) not in dropped
    ]


def _grouping_flags(spans: Sequence[Span]) -> list[Span]:
    """ "By organic" names the column and selects nothing, unless it describes what follows: "by organic producers"."""
    leads = {each.end for each in spans if each.kind == "each" or (each.kind == "filler" and "by" in each.tags)}
    described = {each.start for each in spans if each.kind in ("table", "value", "those", "unknown")}
    columns = {(each.start, each.end, each.table, each.column) for each in spans if each.kind == "col"}
    flags = (each for each in spans if "flag" in each.tags and each.start in leads and each.end not in described)
    return [each for each in flags if (each.start, each.end, each.table, each.column) in columns]


def fillers_last(tokens: Sequence[Token], spans: Sequence[Span]) -> list[Span]:
    """A word is no filler in quotes, and seldom is where it is the name of something here: "state", "sold"."""
    quoted = {at for span in spans if "quoted" in span.tags for at in range(span.start, span.end)}
    names = (span for span in spans if span.kind in ("table", "col", "value") and span.cost <= 0.45)
    named = {
        at
        for span in names
        for at in range(span.start, span.end)
        if tokens[at].text not in word_class("function")
        or (span.kind == "col" and span.cost <= 0.35 and len(tokens[at].text) > 3)
    }
    stored = {span.start for span in spans if span.kind == "value" and span.cost <= 0.3}
    periods, kept = [span for span in spans if span.kind == "period"], []
    for span in spans:
        inside = set(range(span.start, span.end))
        if inside & quoted and span.kind not in ("value", "literal", "number", "period"):
            continue
        # "In May have" holds no "may have".
        if span.kind == "filler" and any(each.start < span.start < each.end < span.end for each in periods):
            continue
        opens = span.start == 0 or tokens[span.start - 1].is_mark
        if span.kind == "filler" and not opens and _is_said_of_rows(tokens, span, spans):
            continue
        if span.kind == "filler" and inside <= named and not (opens and "ask" in span.tags):
            verb = "relation" in span.tags and span.start not in stored
            span = replace(span, cost=max(span.cost, 0.45 if verb else 1.3))
        kept.append(span)
    return kept


def _is_said_of_rows(tokens: Sequence[Token], span: Span, spans: Sequence[Span]) -> bool:
    """ "The good ones" and "those that are done"."""
    if span.end > span.start + 1 or tokens[span.start].text not in listed("judging"):
        return False
    beside = any(each.kind == "table" and (each.start == span.end or each.end == span.start) for each in spans)
    return beside or any("is" in each.tags and each.end == span.start for each in spans)


def cues_last(spans: Sequence[Span]) -> list[Span]:
    """ "Order" seldom sorts beside a table of orders, and "Monday" is no period where it is a stored value."""
    tables = {(each.start, each.end) for each in spans if each.kind == "table" and each.cost <= 0.2}
    tables -= {(each.start - 1, each.start) for each in spans if "by" in each.tags}
    values = {each.end for each in spans if each.kind == "value" and each.cost <= 0.3 and each.end == each.start + 1}
    return [
        replace(span, cost=span.cost + 0.9)
        if (span.kind == "sort" and (span.start, span.end) in tables)
        or (span.kind == "period" and span.end in values and span.end - span.start < 3)
        else span
        for span in spans
    ]


def weighed(spans: Sequence[Span], schema: Schema) -> list[Span]:
    """The cheapest of each meaning, and dearer where its table is not one that the question names."""
    named = {span.table for span in spans if span.kind == "table" and span.cost <= 0.55}
    named |= {name for name in schema.tables if schema.owner(name) in named}
    values = (each for each in spans if each.kind == "value" and each.cost <= 0.1)
    titles = {(each.start, each.end) for each in values if each.column in schema.tables[each.table].title}
    cheapest: dict[tuple[object, ...], Span] = {}
    for span in sorted(spans, key=lambda span: span.cost):
        strange = named and span.table and span.table not in named and span.kind != "table"
        if strange and "absent" in span.tags:
            continue
        # A thing's own name goes before the same word in a detail of something else.
        if span.kind == "value" and "." in span.column and (span.start, span.end) in titles:
            span = replace(span, cost=span.cost + 2 * _STRANGER)
        key = (span.kind, span.start, span.end, span.table, span.column, span.value, span.tags)
        sure = {"sure"} if span.kind in ("value", "event") and not is_guess(span) else set()
        cheapest.setdefault(key, replace(span, cost=span.cost + _STRANGER, tags=span.tags | sure) if strange else span)
    return list(cheapest.values())
