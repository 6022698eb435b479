"""Meanings for unknown words, from the model. It knows more words, and code composes more surely."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sponda.lang import load
from sponda.lang.lexicon import words_of
from sponda.lang.likeness import SYNONYM, states
from sponda.language.reading import Reading
from sponda.language.spans import Span, is_guess
from sponda.models.encoder import Encoder
from sponda.query.table import Place, Schema

Part = tuple[str, str, object]
"""A table, with one of its columns or none, and one of its values or None."""

STANDS_FOR, IS_ABOUT = 0.42, 0.62  # the cosine by which an unknown word names a part that has no word, or repeats one


def places_in(used: Sequence[Part], schema: Schema) -> set[Place]:
    named = {(table, column) for table, column, _ in used}
    return named | {schema.origin(*each) for each in named if each[1]}


def relinked(reading: Reading, used: Sequence[Part], encoder: Encoder) -> Reading:
    """The reading, where an unknown word may mean a part that it is like, and that the model `used`."""
    named = places_in(used, reading.schema)
    kept = [span for span in reading.spans if not is_guess(span) or (span.table, span.column) in named]
    loose = [
        span for span in reading.likeliest if is_guess(span) or (span.kind in ("col", "table") and span.cost >= SYNONYM)
    ]
    unknown = [
        Span("unknown", span.start, span.end)
        for span in (*loose, *(each for each in reading.likeliest if each.kind == "unknown"))
        if used
    ]
    meant = (each for span in unknown for each in _meanings(span, reading, used, encoder))
    return replace(reading, spans=[*kept, *meant])


def name_of(reading: Reading, table: str, column: str) -> str:
    own = reading.schema.tables[table]
    return " ".join(words_of((own.columns[column].names[:2] or ("",))[-1] if column else own.names[0]))


def may_select(span: Span, reading: Reading) -> bool:
    """Whether an unknown word stands where conditions do: before a noun, after "are", or as a state."""
    spans, lang = reading.likeliest, reading.setting.lang
    before, after = (
        [each for each in spans if each.end == span.start],
        [each for each in spans if each.start == span.end],
    )
    noun = before if load(lang, "query")["noun_first"] else after
    stated = any("is" in each.tags and each.start > 2 for each in before) or any(each.kind == "not" for each in before)
    return (
        stated or any(each.kind == "table" for each in noun) or bool(states().of(reading.tokens[span.start].text, lang))
    )


def _meanings(unknown: Span, reading: Reading, parts: Sequence[Part], encoder: Encoder) -> Iterator[Span]:
    names = [name_of(reading, table, column) if value is None else str(value).lower() for table, column, value in parts]
    cosines = (encoder.encode(names) @ encoder.encode([reading.words(unknown.start, unknown.end).lower()])[0]).tolist()
    said = {
        (span.table, span.column)
        for span in reading.likeliest
        if span.kind in ("table", "col") and span.start != unknown.start
    }
    beside = [span for span in reading.likeliest if span.end == unknown.start or span.start == unknown.end]
    for (table, column, value), cosine in zip(parts, cosines, strict=True):
        again = (table, column) in said and value is None
        if cosine < (IS_ABOUT if again else STANDS_FOR) or (again and may_select(unknown, reading)):
            continue
        if value is not None:
            yield replace(unknown, kind="value", cost=0.8 - cosine, table=table, column=column, value=(value,))
            continue
        yield replace(unknown, kind="col" if column else "table", cost=1 - cosine, table=table, column=column)
        # "Insurance company": a word beside a name, and like it, is a part of that name.
        for span in (each for each in beside if again and (each.table, each.column) == (table, column)):
            yield replace(
                span, start=min(span.start, unknown.start), end=max(span.end, unknown.end), cost=span.cost + 1 - cosine
            )
