"""Every meaning that the stretches of a question may have, and the cheapest ways to read all of it."""

import heapq
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from itertools import count

from sponda.lang import load
from sponda.lang.lexicon import entries, listed, words_of
from sponda.lang.likeness import TRANSLATED, all_forms, distance, is_typo, states
from sponda.lang.words import units
from sponda.language.asides import ASIDE, asides
from sponda.language.cues import FILLER, cue_spans, literal_spans
from sponda.language.homonyms import columns_first
from sponda.language.names import Namer
from sponda.language.numbers import number_spans, period_spans
from sponda.language.spans import Span, Token, stretches, tokens_of
from sponda.language.stock import with_stock
from sponda.language.values import Finder
from sponda.language.verbs import with_verbs
from sponda.language.weighing import cues_last, fillers_last, is_a_column, values_first, weighed
from sponda.period import Period
from sponda.query.query import Condition
from sponda.query.table import Schema
from sponda.results.traits import unit_of

UNKNOWN = 20.0
_EACH_SPAN = 0.3  # so that one long name beats two short ones


@dataclass(frozen=True)
class Setting:
    """What is known beside the text.

    `settled` are the characters that already went into a call. `subject` are the words for what the call gives, and
    `familiar` those that the toolkit's requests for it use. `terms` are the toolkit's own, each with its table.
    """

    lang: str
    now: datetime
    anchor: Period | None = None
    settled: Collection[int] = ()
    subject: Collection[str] = ()
    familiar: Collection[str] = ()
    selected: Collection[str] = ()  # the columns that the settled words select by
    sides: bool = False  # the question is put to several calls, which it may compare
    timed: bool = False  # the call was for a period
    series: bool = (
        False  # the rows differ only in time and value, so that no word of a preamble could select among them
    )
    terms: Mapping[str, tuple[str, Condition]] = field(default_factory=dict)
    strict: bool = False  # no example shows that a field's name may be said idly
    places: Collection[str] = ()  # the words for where all the rows are: the API's name, "mailbox"


@dataclass(frozen=True, eq=False)
class Reading:
    text: str
    tokens: Sequence[Token]
    spans: Sequence[Span]
    schema: Schema
    setting: Setting

    def words(self, start: int, end: int) -> str:
        return self.text[self.tokens[start].start : self.tokens[end - 1].end]

    @cached_property
    def starting(self) -> Mapping[int, list[Span]]:
        found = defaultdict(list)
        for span in self.spans:
            found[span.start].append(span)
        return found

    def ways(self) -> Iterator[tuple[float, tuple[Span, ...]]]:
        """Each way to cover the tokens with spans, cheapest first."""
        rest = [0.0] * (len(self.tokens) + 1)
        for at in reversed(range(len(self.tokens))):
            rest[at] = min(span.cost + _EACH_SPAN + rest[span.end] for span in self.starting[at])
        order = count()
        waiting: list[tuple[float, int, int, float, tuple[Span, ...]]] = [(rest[0], 0, 0, 0.0, ())]
        while waiting:
            total, back, _, spent, spans = heapq.heappop(waiting)
            if -back == len(self.tokens):
                yield total, spans
            for span in self.starting.get(-back, ()):
                cost = spent + span.cost + _EACH_SPAN
                heapq.heappush(waiting, (round(cost + rest[span.end], 6), -span.end, next(order), cost, (*spans, span)))

    @cached_property
    def likeliest(self) -> tuple[Span, ...]:
        return next(self.ways())[1]

    def explained(self, spans: Sequence[Span]) -> tuple[str, ...]:
        """What each span but the fillers was taken for."""
        told = (
            (
                span,
                ".".join(filter(None, (span.table, span.column)))
                or (span.value if isinstance(span.value, str) else ""),
            )
            for span in spans
        )
        return tuple(
            f"“{self.words(span.start, span.end)}” {span.kind} {what}".strip()
            for span, what in told
            if span.kind not in ("filler", "stop", "comma")
        )

    @property
    def set_aside(self) -> list[str]:
        return [self.words(span.start, span.end) for span in self.likeliest if span.tags == ASIDE]

    @property
    def unknown(self) -> list[str]:
        """The words that have no meaning here."""
        return [self.words(span.start, span.end) for span in self.likeliest if span.kind == "unknown"]


def read(text: str, schema: Schema, setting: Setting) -> Reading:
    tokens, lang = tokens_of(text), setting.lang
    cues, namer = list(cue_spans(tokens, lang)), Namer(tokens, lang)
    spans = [
        *cues,
        *number_spans(tokens, lang),
        *literal_spans(text, tokens, cues),
        *namer.spans(schema),
        *Finder(text, tokens, namer, lang).spans(schema),
        *_terms(tokens, setting),
    ]
    if any(column.is_ordered for table in schema.tables.values() for column in table.columns.values()):
        spans += period_spans(text, tokens, cues, setting.now, setting.anchor, lang)
    spans = columns_first(tokens, values_first(with_stock(tokens, spans, schema, lang), schema), schema, lang)
    spans = fillers_last(tokens, [span for span in spans if not is_a_column(span, spans, schema)])
    timed = setting.timed or any(span.kind == "period" for span in spans)
    spans = cues_last(with_verbs(tokens, spans, schema, lang, timed))
    spans += _units(tokens, schema, lang)
    settled = {at for at, token in enumerate(tokens) if token.start in setting.settled}
    spans = [span for span in spans if settled.isdisjoint(range(span.start, span.end))]
    spans += [Span("filler", at, at + 1, FILLER, tags=frozenset({"settled"})) for at in settled]
    spans += [*_familiar(tokens, spans, setting), *_modifiers(tokens, spans, setting)]
    spans += [
        Span("filler", at, at + 1, 0.2)
        for at, token in enumerate(tokens)
        if token.text in setting.places and not _names(at, spans)
    ]
    spans += _pluses(tokens, spans, settled)
    spans += _born(tokens, spans) if timed else ()
    spans += _spent(spans, settled, setting)
    spans += asides(tokens, spans, lang) if setting.series else ()
    spans += _slips(tokens, spans, lang)
    spans += [Span("unknown", at, at + 1, UNKNOWN) for at in range(len(tokens))]
    return Reading(text, tokens, weighed(spans, schema), schema, setting)


def _names(at: int, spans: Sequence[Span]) -> bool:
    return any(
        each.start <= at < each.end and each.kind in ("table", "col", "value") and each.cost < 0.5 for each in spans
    )


def _pluses(tokens: Sequence[Token], spans: Sequence[Span], settled: Collection[int]) -> list[Span]:
    """The sign of "B2+" is no "or more" where that is a stored value."""
    stored = {each.end for each in spans if each.kind == "value" and any("+" in str(one) for one in each.value)}
    ends = (at for at, token in enumerate(tokens) if token.text == "+" and (at in stored or at - 1 in settled))
    return [Span("filler", at, at + 1, FILLER) for at in ends]


def _units(tokens: Sequence[Token], schema: Schema, lang: str) -> Iterator[Span]:
    """ "In euros" only says what a figure is already in."""
    held = {unit_of(each) for table in schema.tables.values() for each in table.columns.values()}
    for at, token in enumerate(tokens[1:], 1):
        led = any(each.kind == "measured" for each in entries(lang).get((tokens[at - 1].text,), ()))
        if led and (unit := units().get(token.text, ("",))[0]) in held - {"%", ""}:
            yield Span("unit", at - 1, at + 1, 0, value=unit)


def _terms(tokens: Sequence[Token], setting: Setting) -> Iterator[Span]:
    for term, (table, condition) in setting.terms.items():
        words = words_of(term)
        for start, end in (each for each in stretches(tokens, len(words)) if each[1] - each[0] == len(words)):
            pairs = zip(tokens[start:end], words, strict=True)
            if all(all_forms(token.text, setting.lang) & all_forms(word, setting.lang) for token, word in pairs):
                yield Span("term", start, end, -1, table, value=condition)


def _familiar(tokens: Sequence[Token], spans: Sequence[Span], setting: Setting) -> Iterator[Span]:
    """A word for what the tool gives says nothing more. Nor does one from its examples, unless it could select rows."""
    selecting = {
        at
        for span in spans
        if span.kind in ("value", "number", "not", "period", "term") and span.cost < 0.5
        for at in range(span.start, span.end)
    }
    # A column that has the tool's own name is the one that is meant, of several.
    columns = {span.start for span in spans if span.kind == "col" and span.cost <= 0.25 and span.end == span.start + 1}
    fields = {each.start for each in spans if each.kind in ("col", "table") and each.cost <= 0.8}
    lang = setting.lang
    # "Ongoing" says nothing more of a tool for what is open.
    stated = {each for word in setting.subject for each in states().of(word, lang)}
    for start, end in stretches(tokens, 2):
        if "".join(token.text for token in tokens[start:end]) in stated:
            yield Span("filler", start, end, 0.9 * (start in selecting) - 0.2, tags=frozenset({"subject"}))
    for at, token in enumerate(tokens):
        own = [each.kind for each in entries(lang).get((token.text,), ()) if each.kind != "talk"]
        if not token.is_word or "not" in own:
            continue
        costs = [cost for word in setting.subject if (cost := distance(token.text, word, lang)) is not None]
        if costs:
            yield Span(
                "filler",
                at,
                at + 1,
                min(costs) - 0.1 + 0.9 * (at in selecting) + 0.5 * (at in columns),
                tags=frozenset({"subject"}),
            )
        elif at not in selecting and not states().of(token.text, lang) and not (setting.strict and at in fields):
            known = (
                [cost for word in setting.familiar if (cost := distance(token.text, word, lang)) is not None]
                if not own
                else []
            )
            if known or token.text in setting.familiar:
                yield Span(
                    "filler",
                    at,
                    at + 1,
                    0.1 + 2 * min(known, default=0) + 1.3 * bool(own) + 0.5 * (at in columns),
                    tags=frozenset({"familiar"}),
                )


def _modifiers(tokens: Sequence[Token], spans: Sequence[Span], setting: Setting) -> Iterator[Span]:
    """In "how many log deliveries", the logs only say what is delivered, though a column counts them."""
    lang, counts = setting.lang, {each.end for each in spans if each.kind == "count"}
    fields = {each.start for each in spans if each.kind == "col"} - {
        each.start for each in spans if each.kind == "value"
    }

    def is_among(at: int, words: Collection[str]) -> bool:
        costs = (distance(tokens[at].text, each, lang) for each in words)
        return any(each is not None and each <= TRANSLATED for each in costs)

    for head in (at for at in range(len(tokens)) if is_among(at, setting.subject)):
        if load(lang, "query")["noun_first"]:
            places = [head + 1, head + 2] if not counts.isdisjoint((head, head - 1)) else []
        else:
            places = [head - 1] if head - 1 in counts else []
        for at in [each for each in places if each in fields and is_among(each, setting.familiar)][:1]:
            yield Span("filler", at, at + 1, FILLER, tags=frozenset({"familiar"}))


def _born(tokens: Sequence[Token], spans: Sequence[Span]) -> Iterator[Span]:
    """What is "new" in a period is what came to be in it, unless a row is stored as such."""
    stored = {span.start for span in spans if span.kind in ("value", "col", "table") and span.cost < 0.5}
    words = (at for at, token in enumerate(tokens) if token.text in listed("newborn") and at not in stored)
    yield from (Span("filler", at, at + 1, 0.3) for at in words)


def _spent(spans: Sequence[Span], settled: Collection[int], setting: Setting) -> Iterator[Span]:
    """The words that only go with what is settled: its field, "between" its dates, "versus" its sides."""
    for span in spans:
        # "Per day last week" is about the day.
        named = any(
            each.start == span.end and each.kind in ("col", "table", "grain") and each.cost < 0.9 for each in spans
        )
        near = span.end in settled or (span.end + 1 in settled and not (named and span.kind == "each"))
        leads = span.kind in ("between", "timecmp", "each", "both") and near
        joins = setting.sides and span.kind in ("compare", "or", "each", "both", "difference", "who")
        if leads or joins or (span.kind == "col" and span.column in setting.selected):
            yield Span(
                "filler",
                span.start,
                span.end,
                span.cost - 0.1 if span.kind != "col" else span.cost - 0.4,
                tags=frozenset({"settled"}),
            )
        elif (
            setting.sides
            and span.kind in ("most", "cmp")
            and not any(each.kind == "number" and each.start > span.start for each in spans)
        ):
            yield Span("count", span.start, span.end, span.cost - 0.1)


def _slips(tokens: Sequence[Token], spans: Sequence[Span], lang: str) -> Iterator[Span]:
    """A word that means nothing as typed may be a listed one with a slip in it."""
    covered = {at for span in spans if span.kind != "literal" for at in range(span.start, span.end)}
    for at in (at for at, token in enumerate(tokens) if at not in covered and token.written.islower()):
        known = {
            word
            for phrase, meant in entries(lang).items()
            if any(each.kind != "talk" for each in meant)
            for word in phrase
        }
        for word in sorted(each for each in known if is_typo(tokens[at].text, each))[:1]:
            mended = [*tokens[:at], replace(tokens[at], text=word, written=word), *tokens[at + 1 :]]
            # A short word is a slip away from too many that mean nothing.
            found = (
                span
                for span in cue_spans(mended, lang)
                if span.start <= at < span.end
                and (span.kind != "filler" or len(word) > 5 or sorted(word) == sorted(tokens[at].text))
            )
            yield from (replace(span, cost=span.cost + 0.6) for span in found)
