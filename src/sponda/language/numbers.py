"""The spans of numbers, with their units, and of periods."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime

from sponda.lang import load
from sponda.lang.words import units
from sponda.language.cues import FILLER, kinds_before, meanings_at
from sponda.language.spans import Amount, Span, Token
from sponda.period import Period
from sponda.understand.periods import read_time

_CURRENCIES = {"€": "EUR", "$": "USD", "£": "GBP"}
_YEARS_ONLY = re.compile(r"\D*\d{4}(?:\D+\d{4})*\D*")
AGE = "age"  # the unit of "two weeks old"
TIMES = "times"  # the unit of "twice"


def number_spans(tokens: Sequence[Token], lang: str) -> Iterator[Span]:
    for start, token in enumerate(tokens):
        spelt = (
            (end, each.value)
            for end, found in meanings_at(tokens, start, lang)
            for each in found
            if each.kind == "number"
        )
        # A spelt "one" is far more often an article or a pronoun.
        found = [(end, number, 0.3 * (number == 1)) for end, number in spelt]
        if "article" in kinds_before(tokens, start + 1, lang) and _is_compared(tokens, start, lang):
            # "More than an hour".
            yield from (each for each in _amounts(tokens, start, start + 1, 1, 0, lang) if each.value.seconds)
        if (figure := _figure(token.text, lang)) is not None:
            found.append((start + 1, figure, 0))
        for end, repeats in (
            (end, each.value)
            for end, meant in meanings_at(tokens, start, lang)
            for each in meant
            if each.kind == "repeat" and each.value
        ):
            yield Span("number", start, end, value=Amount(repeats, TIMES))
        for end, number, cost in found:
            yield from _amounts(tokens, start, end, number, cost, lang)


def _is_compared(tokens: Sequence[Token], at: int, lang: str) -> bool:
    return bool(kinds_before(tokens, at, lang) & {"than", "above", "below", "from_on"})


def _figure(text: str, lang: str) -> float | None:
    group = re.escape(load(lang, "query")["thousands"])
    if re.fullmatch(rf"-?[1-9]\d{{0,2}}(?:{group}\d{{3}})+(?:[^\d{group}]\d+)?", text):
        text = re.sub(group, "", text)
    if not re.fullmatch(r"-?\d{1,38}(?:[.,]\d+)?", text):
        return None
    return int(text) if text.lstrip("-").isdigit() else float(text.replace(",", "."))


def _amounts(tokens: Sequence[Token], start: int, end: int, number: float, cost: float, lang: str) -> Iterator[Span]:
    """The number alone, and with what multiplies or measures it."""
    written, sign = tokens[start].written, _CURRENCIES.get(tokens[start - 1].text, "") if start else ""
    for stop, found in meanings_at(tokens, end, lang):
        for entry in (each for each in found if each.kind == "multiplier"):
            yield from _amounts(tokens, start, stop, number * entry.value, cost, lang)
        if any(each.kind == "repeat" and not each.value for each in found):
            yield Span("number", start, stop, cost - 0.1, value=Amount(number, TIMES))
        for entry in (each for each in found if each.kind == "length"):
            old = next(
                (to for to in (stop, stop + 1) if to <= len(tokens) and "aged" in kinds_before(tokens, to, lang)), 0
            )
            yield Span("number", start, old or stop, cost, value=Amount(number, AGE * bool(old), entry.value, written))
    yield Span("number", start, end, cost, value=Amount(number, sign, written=written))
    for stop in range(end + 1, min(end + 2, len(tokens)) + 1):
        after = "".join(each.text for each in tokens[end:stop])
        if unit := _CURRENCIES.get(after) or units().get(after, ("",))[0]:
            yield Span("number", start, stop, cost - 0.1, value=Amount(number, unit, written=written))


def period_spans(
    text: str, tokens: Sequence[Token], cues: Sequence[Span], now: datetime, anchor: Period | None, lang: str
) -> Iterator[Span]:
    """A lone year is left to be a number, since a table may hold years as numbers or as dates."""
    reading = read_time(text, now=now, anchor=anchor)
    mentions = list(reading.mentions)
    # The period parser reads no open range, so "after 3 March" is read again without its first word.
    opening = [
        span
        for span in cues
        if span.kind == "timecmp" and any(a <= tokens[span.start].start < b for a, b in reading.unread)
    ]
    for span in opening:
        start, end = tokens[span.start].start, tokens[span.end - 1].end
        again = read_time(" " * end + text[end:], now=now, anchor=anchor).mentions
        mentions += [each for each in again[:1] if any(a <= start and each.span[0] < b for a, b in reading.unread)]
    for mention in mentions:
        for first, last in filter(None, (mention.span, mention.day_span)):
            inside = [at for at, token in enumerate(tokens) if first <= token.start < last]
            yearly = mention.period.start.timetuple()[1:4] == (1, 1, 0) == mention.period.end.timetuple()[1:4]
            cost = 1.5 if yearly and _YEARS_ONLY.fullmatch(text[first:last]) else -0.2
            cost += any(
                each.kind in ("orcmp", "those") and inside and each.start <= inside[0] and inside[-1] < each.end
                for each in cues
            )
            # "Over a year ago" is no one day.
            compared = bool(inside) and any(
                each.kind == "cmp" and each.start in (inside[0] - 1, inside[0]) for each in cues
            )
            cost += 2 * (compared and "aged" in kinds_before(tokens, inside[-1] + 1, lang))
            if inside and (first, last) == mention.span:
                yield Span("period", inside[0], inside[-1] + 1, cost, value=mention.period)
            elif inside:
                yield Span("filler", inside[0], inside[-1] + 1, FILLER)
