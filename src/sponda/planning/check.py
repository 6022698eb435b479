"""The check, both ways: each word has a part in the query, and each part has its words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sponda.language.reading import Reading
from sponda.language.spans import Span
from sponda.models.encoder import Encoder
from sponda.planning.founded import Founded
from sponda.planning.held import Held
from sponda.planning.relinking import IS_ABOUT, STANDS_FOR
from sponda.query.query import (
    Query,
)

_LENIENCE = 1.3  # how much dearer than the likeliest a way of reading may be
_SELECTING = ("value", "literal", "period", "term", "share", "difference", "like", "direction")


@dataclass(frozen=True)
class Verdict:
    """`left` are the words that have no part, and `unfounded` the parts that have no words."""

    spans: tuple[Span, ...]
    left: tuple[str, ...]
    unfounded: tuple[str, ...]

    @property
    def passes(self) -> bool:
        return not (self.left or self.unfounded)


def check(
    query: Query, reading: Reading, before: Query | None, encoder: Encoder, composed: Sequence[Span] = ()
) -> Verdict:
    """With `before`, what the query keeps of it needs no words. A plan `composed` of spans is held to those."""
    held = Held(query, reading)
    if composed:
        lost = [span for span in composed if span.kind in _SELECTING and not held.has(span)]
        if any(span.kind == "counting" for span in composed):
            lost = [span for span in lost if span.kind != "value"]
        faults = Founded(held, composed, Held(before, reading) if before else None).of_values()
        return Verdict(tuple(composed), tuple(reading.words(span.start, span.end) for span in lost), tuple(faults))
    fitting = replace(reading, spans=[span for span in reading.spans if span.kind == "unknown" or held.has(span)])
    cost, spans = next(fitting.ways())
    strange = {span.start for span in reading.likeliest if span.kind in ("unknown", "literal") or span.cost >= 0.8}
    strange |= {
        at
        for span in reading.likeliest
        if span.kind == "literal" or (span.kind in ("col", "table") and span.cost >= 0.45)
        for at in range(span.start, span.end)
    }
    unknown = [span for span in spans if span.kind == "unknown"]
    left = [span for span in unknown if span.start not in strange]
    if not unknown and cost > next(reading.ways())[0] + _LENIENCE:
        left = [span for span in reading.likeliest if span not in spans and span.kind != "filler"]
    founded = Founded(held, spans, Held(before, reading) if before else None)
    wordless = list(founded.wordless())
    vague = [span for span in unknown if span.start in strange]
    for span in vague:
        word = reading.words(span.start, span.end).lower()
        if not _vouched(word, wordless, held, encoder):
            left.append(span)
    unfounded = [
        *founded.faults(),
        *(
            name
            for name, needed in wordless
            if needed
            and not _is_vouched_for(name, [reading.words(each.start, each.end).lower() for each in vague], encoder)
        ),
    ]
    return Verdict(
        spans,
        tuple(reading.words(span.start, span.end) for span in sorted(left, key=lambda span: span.start)),
        tuple(unfounded),
    )


def _cosine(word: str, names: Sequence[str], encoder: Encoder) -> float:
    return float((encoder.encode(list(names)) @ encoder.encode([word])[0]).max()) if names else 0


def _vouched(word: str, wordless: Sequence[tuple[str, bool]], held: Held, encoder: Encoder) -> bool:
    """The model took the word for something, and the encoder agrees that it could be."""
    return (
        _cosine(word, [name for name, _ in wordless], encoder) >= STANDS_FOR
        or _cosine(word, held.names, encoder) >= IS_ABOUT
    )


def _is_vouched_for(name: str, words: Sequence[str], encoder: Encoder) -> bool:
    return _cosine(name, words, encoder) >= STANDS_FOR
