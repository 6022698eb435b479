"""What a verb stands for: an event that a column dates, a state, a record's coming to be, or only a link."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sponda.lang import load
from sponda.lang.lexicon import infinitives, is_verb_form
from sponda.lang.likeness import DERIVED, SYNONYM, distance, states
from sponda.lang.words import stands_for_rows
from sponda.language.cues import kinds_before, meanings_at
from sponda.language.spans import Span, Token
from sponda.query.table import Schema
from sponda.results.traits import event_words, is_year, players, time_cost

_NOUN_LEADS = {"of", "count", "each", "ask"}
_PLAYERS = {"making": "makers", "tending": "keepers", "receiving": "receivers"}
_AS_A_NOUN, _SPENT, _FORM, _PART = 1.3, 0.5, 0.15, -0.45


def with_verbs(tokens: Sequence[Token], spans: Sequence[Span], schema: Schema, lang: str, timed: bool) -> list[Span]:
    """`timed` says that the question has a period, which a verb beside it then dates."""
    events = list(_events(tokens, schema, lang))
    verbs, births = {each.start for each in events}, list(_births(tokens, spans, lang, timed))
    # "To be paid" is not paid.
    undone = {
        at
        for at, token in enumerate(tokens[1:])
        if "undone" in kinds_before(tokens, at + 1, lang) and token.text in infinitives(token.text, lang)
    }
    born = {each.start for each in births}
    kept = [*events, *births, *_parts_played(tokens, births, schema, lang), *(Span("not", at, at + 1) for at in undone)]
    for span in (each for each in spans if each.start not in undone or each.end > each.start + 1):
        single = span.end == span.start + 1
        if span.kind == "value" and single and "flag" not in span.tags:
            # "Has opened" and "opened in May" are no state. Nor is "has paid", where no row is in such a state.
            is_verb = (timed and span.start in verbs) or _acts(tokens, span.start, lang)
            if span.start in born or ("absent" in span.tags and is_verb):
                continue
        elif span.kind == "col" and single and _says_which(span, tokens, events, spans, schema):
            continue
        elif span.kind == "col" and single and (span.start in verbs or _may_be_a_state(tokens, span.start, lang)):
            span = replace(span, cost=span.cost + _SPENT)
        elif span.kind == "filler" and span.tags == {"relation"} and _is_a_noun(tokens, span.start, spans, lang):
            span = replace(span, cost=_AS_A_NOUN)
        kept.append(span)
    return kept


def _says_which(
    column: Span, tokens: Sequence[Token], events: Sequence[Span], spans: Sequence[Span], schema: Schema
) -> bool:
    """ "Closed tickets" are those that have such a date, and ask for no column."""
    dates = any((each.start, each.table, each.column) == (column.start, column.table, column.column) for each in events)
    rows = (each for each in spans if each.kind == "those" or (each.kind == "table" and each.table == column.table))
    beside = any(each.start <= column.end and column.start <= each.end for each in rows)
    beside = beside or any(stands_for_rows(each.text) for each in tokens[column.end : column.end + 1])
    return dates and beside and schema.tables[column.table].has_empty(column.column)


def _events(tokens: Sequence[Token], schema: Schema, lang: str) -> Iterator[Span]:
    verbs = [at for at, token in enumerate(tokens) if is_verb_form(token.text, lang) or _acts(tokens, at, lang)]
    for table in schema.tables.values():
        for column in (each for each in table.columns.values() if each.kind == "time" or is_year(each, table)):
            own = (
                [at for at in verbs if time_cost(column, table) or not _may_be_a_state(tokens, at, lang)]
                if column.kind == "time"
                else verbs
            )
            for at, word in ((at, word) for at in own for word in event_words(column, table)[:1]):
                if (cost := distance(tokens[at].text, word, lang)) is not None and cost <= DERIVED:
                    yield Span(
                        "event", at, at + 1, cost if cost == SYNONYM else min(cost, 0.3), table.name, column.name
                    )


def _may_be_a_state(tokens: Sequence[Token], at: int, lang: str) -> bool:
    return "birth" in kinds_before(tokens, at + 1, lang) and bool(states().of(tokens[at].text, lang))


def _acts(tokens: Sequence[Token], at: int, lang: str) -> bool:
    """Whether the word is a verb that somebody does: it follows "has", "did" or "we", with no "been" between."""
    for before in reversed(range(at)):
        kinds = kinds_before(tokens, before + 1, lang)
        if "does" in kinds:
            # After "has", only a participle is a verb.
            plain = not kinds_before(tokens, at + 1, lang) - {"relation", "birth", "talk", "arrives"}
            plain = plain and tokens[at].text.endswith(load(lang, "query")["perfect_ending"])
            return plain and (is_verb_form(tokens[at].text, lang) or "with" not in kinds)
        if not kinds & {"adverb", "not"}:
            return False
    return False


def _births(tokens: Sequence[Token], spans: Sequence[Span], lang: str, timed: bool) -> Iterator[Span]:
    """A verb for how records come to be holds of them all. One that is also a state must plainly be a verb."""
    dates = {each.start for each in spans if each.kind in ("period", "timecmp", "between", "number", "each")}
    for at in range(len(tokens)):
        for end in (end for end, found in meanings_at(tokens, at, lang) if any(each.kind == "birth" for each in found)):
            before, is_verb = kinds_before(tokens, at, lang), is_verb_form(tokens[at].text, lang) or end > at + 1
            transitive = (
                at > 0 and not before and end < len(tokens) and "article" in kinds_before(tokens, end + 1, lang)
            )
            stored = any(each.kind == "value" and each.start == at and "absent" not in each.tags for each in spans)
            dated = timed and "adverb" not in before and (not stored or not dates.isdisjoint((end, end + 1)))
            # "Opened" is not how "open" is said of a row.
            other = any(each.kind == "value" and each.start == at and 0 < each.cost <= _FORM for each in spans)
            if _acts(tokens, at, lang) or (is_verb and (dated or transitive or other)):
                yield Span("filler", at, end, 0.4, tags=frozenset({"relation", "birth"}))


def _parts_played(tokens: Sequence[Token], births: Sequence[Span], schema: Schema, lang: str) -> Iterator[Span]:
    """Where rows name several people, a verb says which is meant: who made the row, has it in hand or got it."""
    said = [
        (kind, at, end)
        for at in range(len(tokens))
        for end, found in meanings_at(tokens, at, lang)
        for kind in {each.kind for each in found} & set(_PLAYERS)
    ]
    said += [("making", each.start, each.end) for each in births if all(each.start != at for _, at, _ in said)]
    said = [(kind, at, end) for kind, at, end in said if not any(at == start and end < to for _, start, to in said)]
    for kind, start, end in said:
        for table in (each for each in schema.tables.values() if schema.owner(each.name) == each.name):
            found = {each: players(schema, table, part) for each, part in _PLAYERS.items()}
            if (via := found.pop(kind)) and (kind != "making" or any(found.values())):
                yield Span("role", start, end, _PART, table.name, value=via, tags=frozenset({"relation"}))


def _is_a_noun(tokens: Sequence[Token], at: int, spans: Sequence[Span], lang: str) -> bool:
    """ "A score" is no verb, and nor is "which offers" beside a table of offers."""
    names = [each for each in spans if each.start == at and each.kind in ("table", "col")]
    if names and "article" in kinds_before(tokens, at, lang):
        return True
    return bool(kinds_before(tokens, at, lang) & _NOUN_LEADS) and any(
        each.kind == "table" and each.cost <= 0.3 for each in names
    )
