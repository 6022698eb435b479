"""The spans that need no table: cues, fillers and quoted text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from sponda.lang.lexicon import LONGEST_PHRASE, Entry, entries
from sponda.lang.likeness import states
from sponda.language.spans import Span, Token, tokens_of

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
    "+": ("orcmp", ">="), **dict.fromkeys(";.?!", ("stop", None)),
}  # fmt: skip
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
    "sparing",
    "aged",
    "stocked",
    "depleted",
    "undone",
    "birth",
    "making",
    "tending",
    "receiving",
    "sums",
    "worth",
    "pieces",
)
QUOTED = re.compile(r"""(?<!\w)(?:"([^"]+)"|“([^”]+)”|«([^»]+)»|['‘`](.+?)['’`])(?!\w)""")
_PASSED_OVER = 0.7  # taking as a filler a word that could be a cue
_TALK = 0.45  # a word about the asking, which may yet be a synonym of a name
_WITHIN = 0.4
TIMELY = frozenset({"timely"})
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
        # "What about" asks for no list.
        if "ask" in span.tags and any("instead" in each.tags and each.start == span.start for each in longer):
            return _WITHIN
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
    before = kinds_before(tokens, start, lang)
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
        kinds = kinds_before(tokens, start + 1, lang)
        if "apart" in kinds and any("same" in kinds_before(tokens, at + 1, lang) for at in range(len(tokens))):
            yield Span("filler", start, start + 1, FILLER)
        if "sparing" in kinds and _spares(tokens, start, lang):
            yield Span("not", start, start + 1)
            continue
        for end, found in meanings_at(tokens, start, lang):
            cues = [span for entry in found if (span := _cue(entry, tokens, start, end, lang))]
            yield from cues
            kinds, opens = {entry.kind for entry in found}, _opens(tokens, start, lang)
            kinds |= (
                {"ask"}
                if opens
                and "orders" in kinds
                and not ((start and tokens[start - 1].text == ",") or "and" in kinds_before(tokens, start, lang))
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
                    # "Now" is an hour where it has an article.
                    firm = firm or (
                        "grain" in kinds and bool(kinds_before(tokens, start, lang) & {"article", "to", "each"})
                    )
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


def kinds_before(tokens: Sequence[Token], start: int, lang: str) -> set[str]:
    return {each.kind for each in entries(lang).get((tokens[start - 1].text,), ())} if start else set()


def _spares(tokens: Sequence[Token], at: int, lang: str) -> bool:
    """ "All but one", where no other word denies, compares or goes on: not "all the shops, but only in Pisa"."""
    after = kinds_before(tokens, at + 2, lang) if at + 1 < len(tokens) else {"not"}
    goes_on = after & {"not", "only", "also", "than", "with", "is", "ask", "does", "relation", "sort", "count", "talk"}
    plain = "below" not in kinds_before(tokens, at + 1, lang) or bool(after & {"article", "those"})
    return plain and not goes_on and any("every" in kinds_before(tokens, to + 1, lang) for to in range(at))


def _is_alone(tokens: Sequence[Token], start: int, end: int, lang: str) -> bool:
    """Whether a "no" takes the last message back, and denies nothing in this one."""
    if end >= len(tokens):
        return False
    talk = kinds_before(tokens, end + 1, lang) & {"talk", "neutral", "instead"}
    return tokens[end].text in ",.!;:" or (not start and bool(talk))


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
    if entry.kind == "not" and "their" in kinds_before(tokens, end, lang) and tokens[start].written.isascii():
        denies = any("not" in kinds_before(tokens, at + 1, lang) for at in range(len(tokens)) if at != start)
        return Span("not", start, end) if denies else None
    if entry.kind == "not" and "instead" in kinds_before(tokens, end, lang) and _is_alone(tokens, start, end, lang):
        return None
    if entry.kind == "removals":
        return Span("not", start, end) if _opens(tokens, start, lang) else None
    if entry.kind == "superlative" and (
        entry.specific
        or (entry.timely and kinds_before(tokens, end + 1, lang) & {"and"} if end < len(tokens) else False)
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
        kind, start, end, 0.45 * (kind == "count" and end == start + 1 and len(tokens[start].text) > 6), value=value
    )


def literal_spans(text: str, tokens: Sequence[Token], cues: Sequence[Span] = ()) -> Iterator[Span]:
    """What is written as a value, whether or not a row holds it: in quotes, or with capitals within a sentence."""
    for quoted in QUOTED.finditer(text):
        inside = [at for at, token in enumerate(tokens) if quoted.start() < token.start < quoted.end()]
        if inside:
            value = next(filter(None, quoted.groups()))
            yield Span("literal", inside[0], inside[-1] + 1, 1, value=value.rstrip(".?"), tags=frozenset({"quoted"}))
    # "Mention checkout": a text that is searched for needs no quotes.
    for at in {each.end for each in cues if each.kind == "like"} - {each.start for each in cues}:
        if at < len(tokens) and tokens[at].is_word and tokens[at].written.islower():
            yield Span("literal", at, at + 1, 1.5, value=tokens[at].written)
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
