"""The spans that need no table: cues, fillers, numbers, quoted text and periods."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from sponda.lang import load
from sponda.lang.lexicon import LONGEST_PHRASE, Entry, entries
from sponda.lang.likeness import states
from sponda.lang.words import units
from sponda.language.spans import Amount, Span, Token, tokens_of
from sponda.period import Period
from sponda.understand.periods import read_time

# Cues that only say how words are joined.
TAGS = frozenset(
    ("neutral", "talk", "relation", "ask", "of", "with", "by", "than", "is", "named", "from", "to", "their",
     "also", "only",
     "instead", "any", "every")
)  # fmt: skip
_PLAIN: dict[str, tuple[str, object]] = {
    **{name: ("function", name) for name in ("total", "mean", "median", "maximum", "minimum")},
    **{name: ("like", name) for name in ("contains", "starts", "ends")},
    "most": ("most", True), "least": ("most", False), "common": ("common", True), "rare": ("common", False),
    "ascending": ("direction", False), "descending": ("direction", True),
    "top": ("top", True), "bottom": ("top", False),
    "above": ("cmp", ">"), "below": ("cmp", "<"), "from_on": ("cmp", ">="), "up_to": ("cmp", "<="),
    "after": ("timecmp", ">"), "before": ("timecmp", "<"), "since": ("timecmp", ">="), "until": ("timecmp", "<="),
    "or_more": ("orcmp", ">="), "or_less": ("orcmp", "<="),
}  # fmt: skip
_MARKS: dict[str, tuple[str, object]] = {
    **{sign: ("cmp", sign) for sign in ("<", ">", "<=", ">=")},
    "≥": ("cmp", ">="), "≤": ("cmp", "<="), "!=": ("not", None), "%": ("share", None), ",": ("comma", None),
    **dict.fromkeys(";.?!", ("stop", None)),
}  # fmt: skip
_CURRENCIES = {"€": "EUR", "$": "USD", "£": "GBP"}
_OPENERS = ("who", "when", "where")
_ELSEWHERE = (
    "multiplier",
    "length",
    "quality",
    "leaves",
    "arrives",
    "orders",
    "people",
    "explains",
    "repeat",
    "wishes",
    "article",
    "does",
    "adverb",
    "measured",
    "apart",
    "undone",
    "birth",
    "sums",
    "worth",
    "pieces",
)
_QUOTED = re.compile(r"""(?<!\w)(?:"([^"]+)"|“([^”]+)”|«([^»]+)»|['‘`](.+?)['’`])(?!\w)""")
_YEARS_ONLY = re.compile(r"\D*\d{4}(?:\D+\d{4})*\D*")
_PASSED_OVER = 0.7  # taking as a filler a word that could be a cue
_TALK = 0.45  # a word about the asking, which may yet be a synonym of a name
_WITHIN = 0.4
TIMELY = frozenset({"timely"})
TIMES = "times"  # the unit of "twice"
FILLER = -0.29  # with the cost of any span, next to nothing


def meanings_at(tokens: Sequence[Token], start: int, lang: str) -> Iterator[tuple[int, tuple[Entry, ...]]]:
    """Each listed phrase that starts there, by where it ends."""
    known = entries(lang)
    for end in range(start + 1, min(start + LONGEST_PHRASE, len(tokens)) + 1):
        written = tuple(token.written.lower() for token in tokens[start:end])
        if found := known.get(written) or known.get(tuple(token.text for token in tokens[start:end])):
            yield end, found


def cue_spans(tokens: Sequence[Token], lang: str) -> list[Span]:
    """A word is seldom meant on its own where it is part of a longer phrase: "least" in "at least"."""
    spans = list(_cue_spans(tokens, lang))
    longer = [each for each in spans if each.end - each.start > 1 and each.cost != _TALK and each.kind != "same"]

    def doubt(span: Span) -> float:
        around = {
            each.kind
            for each in longer
            if each.start <= span.start and span.end <= each.end and each.end - each.start > span.end - span.start
        }
        return (
            0
            if not around
            else _WITHIN
            * ((span.kind != "filler") + bool(around - {"filler"}) + ("cmp" in around and span.kind != "cmp"))
        )

    return [replace(span, cost=span.cost + doubt(span)) for span in spans]


def _opens(tokens: Sequence[Token], start: int, lang: str) -> bool:
    """Whether a clause starts here, but for a small word or two."""
    if not start or tokens[start - 1].is_mark:
        return True
    before = _kinds_before(tokens, start, lang)
    return "and" in before or (
        bool(before & TAGS)
        and before <= {*TAGS, *_ELSEWHERE, "timecmp", "since", "until", "up_to", "each"}
        and "with" not in before
        and (start < 2 or _opens(tokens, start - 1, lang))
        and "article" not in before
    )


def _cue_spans(tokens: Sequence[Token], lang: str) -> Iterator[Span]:
    for start, token in enumerate(tokens):
        if token.is_mark:
            yield from _mark(tokens, start)
        kinds = _kinds_before(tokens, start + 1, lang)
        if "apart" in kinds and any("same" in _kinds_before(tokens, at + 1, lang) for at in range(len(tokens))):
            yield Span("filler", start, start + 1, FILLER)
        for end, found in meanings_at(tokens, start, lang):
            cues = [span for entry in found if (span := _cue(entry, tokens, start, end, lang))]
            yield from cues
            kinds, opens = {entry.kind for entry in found}, _opens(tokens, start, lang)
            kinds |= (
                {"ask"}
                if opens
                and "orders" in kinds
                and not ((start and tokens[start - 1].text == ",") or "and" in _kinds_before(tokens, start, lang))
                else set()
            )
            # "Which" asks where it opens a clause, and else joins.
            kinds -= ({"with", "than"} if opens else {"ask"}) if {"ask", "with"} <= kinds else set()
            if tags := frozenset(kinds) & TAGS:
                # "Who" opens a question, and "from" is seldom about time: neither leaves room for doubt.
                numbered = any(each.text[-1].isdigit() for each in tokens[end : end + 2])
                firm = any(
                    span.kind not in ("timecmp", "now", "grain") and (span.kind != "between" or numbered)
                    for span in cues
                )
                if not any(span.kind in _OPENERS for span in cues):
                    weak = tags == {"talk"} or (end > start + 1 and bool(states().of(token.text, lang)))
                    cost = _PASSED_OVER if firm else _TALK if weak else FILLER
                    yield Span(
                        "filler",
                        start,
                        end,
                        cost,
                        tags=frozenset("neutral" if each == "talk" else each for each in tags),
                    )


def asks_why(text: str, lang: str) -> bool:
    """Whether the text has a phrase that asks for an explanation."""
    tokens = tokens_of(text)
    return any(
        each.kind == "explains"
        for start in range(len(tokens))
        for _, found in meanings_at(tokens, start, lang)
        for each in found
    )


def asks_for_a_figure(text: str, lang: str) -> bool:
    return any(span.kind in ("count", "function", "most", "share") for span in cue_spans(tokens_of(text), lang))


def _kinds_before(tokens: Sequence[Token], start: int, lang: str) -> set[str]:
    return {each.kind for each in entries(lang).get((tokens[start - 1].text,), ())} if start else set()


def _mark(tokens: Sequence[Token], at: int) -> Iterator[Span]:
    text = tokens[at].text
    if text in _MARKS:
        yield Span(_MARKS[text][0], at, at + 1, FILLER, value=_MARKS[text][1])
    if text not in _MARKS or text == ".":
        yield Span("filler", at, at + 1, 0.2 if text == "." else FILLER, tags=frozenset({"is"} if text == "=" else ()))
    if text == "#":
        yield Span("count", at, at + 1)


def _cue(entry: Entry, tokens: Sequence[Token], start: int, end: int, lang: str) -> Span | None:
    if entry.kind in TAGS or entry.kind in _ELSEWHERE or entry.kind == "number":
        return None
    joins = any(each.kind == "with" for each in entries(lang).get((tokens[start].text,), ()))
    opens = _opens(tokens, start, lang) and not (start and tokens[start - 1].text == ",")
    if entry.kind in _OPENERS and (joins or end > start + 1) and not opens:
        return None
    # "Over 5 or under 2" is not "5 or under".
    if entry.kind in ("or_more", "or_less") and any(each.text[-1].isdigit() for each in tokens[end : end + 1]):
        return None
    # A denial that is typed without its accent is a pronoun, unless it goes on with another.
    if entry.kind == "not" and "their" in _kinds_before(tokens, end, lang) and tokens[start].written.isascii():
        denies = any("not" in _kinds_before(tokens, at + 1, lang) for at in range(len(tokens)) if at != start)
        return Span("not", start, end) if denies else None
    if entry.kind == "removals":
        return Span("not", start, end) if _opens(tokens, start, lang) else None
    if entry.kind == "superlative" and (
        entry.specific
        or (entry.timely and _kinds_before(tokens, end + 1, lang) & {"and"} if end < len(tokens) else False)
    ):
        return None
    if entry.kind == "comparative":
        return Span("cmp", start, end, value=">" if entry.value else "<")
    if entry.kind == "superlative":
        return Span(
            "function",
            start,
            end,
            0.45 * entry.timely,
            value="maximum" if entry.value else "minimum",
            tags=TIMELY if entry.timely else frozenset(),
        )
    kind, value = _PLAIN.get(entry.kind, (entry.kind, entry.value))
    # A noun such as "frequency" may as well be a column's name.
    return Span(
        kind, start, end, 0.3 * (kind == "count" and end == start + 1 and len(tokens[start].text) > 6), value=value
    )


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


def _figure(text: str, lang: str) -> float | None:
    group = re.escape(load(lang, "query")["thousands"])
    if re.fullmatch(rf"-?[1-9]\d{{0,2}}(?:{group}\d{{3}})+(?:[^\d{group}]\d+)?", text):
        text = re.sub(group, "", text)
    if not re.fullmatch(r"-?\d{1,18}(?:[.,]\d+)?", text):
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
            yield Span("number", start, stop, cost, value=Amount(number, seconds=entry.value, written=written))
    yield Span("number", start, end, cost, value=Amount(number, sign, written=written))
    after = tokens[end].text if end < len(tokens) else ""
    if unit := _CURRENCIES.get(after) or units().get(after, ("",))[0]:
        yield Span("number", start, end + 1, cost - 0.1, value=Amount(number, unit, written=written))


def literal_spans(text: str, tokens: Sequence[Token]) -> Iterator[Span]:
    """What is written as a value, whether or not a row holds it: in quotes, or with capitals within a sentence."""
    for quoted in _QUOTED.finditer(text):
        inside = [at for at, token in enumerate(tokens) if quoted.start() < token.start < quoted.end()]
        if inside:
            value = next(filter(None, quoted.groups()))
            yield Span("literal", inside[0], inside[-1] + 1, 1, value=value.rstrip(".?"), tags=frozenset({"quoted"}))
    named = [
        at > 0 and token.written[0].isupper() and tokens[at - 1].text not in ".?!" for at, token in enumerate(tokens)
    ]
    for start in (at for at, is_name in enumerate(named) if is_name and not named[at - 1]):
        end = start + 1
        while end < len(tokens) and (
            named[end] or (tokens[end].start == tokens[end - 1].end and not tokens[end].is_mark)
        ):
            end += 1
        yield Span(
            "literal", start, end, 2 + 0.3 * (end - start), value=text[tokens[start].start : tokens[end - 1].end]
        )


def period_spans(
    text: str, tokens: Sequence[Token], cues: Sequence[Span], now: datetime, anchor: Period | None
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
                each.kind in ("orcmp", "those") and inside and each.start <= inside[0] and inside[-1] < each.end for each in cues
            )
            if inside and (first, last) == mention.span:
                yield Span("period", inside[0], inside[-1] + 1, cost, value=mention.period)
            elif inside:
                yield Span("filler", inside[0], inside[-1] + 1, FILLER)
