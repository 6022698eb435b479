"""Arithmetic that a question asks for and no query holds: "price times quantity", "half the cost", "fare / 2".

Its words are also those that count, group and compare, and its signs are no tokens, so a planner would read past it.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain

from sponda.lang import LANGUAGES, fold, load
from sponda.lang.lexicon import forms, is_verb_form, listed, phrases, words_of
from sponda.language.cues import kinds_before
from sponda.language.reading import Reading
from sponda.language.spans import GUESSED, Span, is_guess
from sponda.results.traits import is_named, is_year

_SIGN = re.compile(r"[*×·/÷+^−]|\s[-–]|-\s")
_NAMES = ("col", "table", "value", "term", "period", "literal")
_FIRST_YEAR = 1900


def arithmetic_in(reading: Reading) -> str:
    """The words of the first such sum, or none."""
    return next((reading.words(start, end) for start, end in _Sums(reading).found()), "")


@cache
def _operators() -> dict[tuple[str, ...], str]:
    """In every language: people mix them."""
    tables = (load(lang, "query")["arithmetic"] for lang in LANGUAGES)
    return {words: kind for table in tables for kind, text in table.items() for words in phrases(fold(text))}


class _Sums:
    def __init__(self, reading: Reading) -> None:
        self.reading, self.tokens, self.lang = reading, reading.tokens, reading.setting.lang
        self.spans = [each for each in reading.spans if each.cost < GUESSED or "sure" in each.tags]
        self.figures = [*filter(self._is_quantity, reading.spans), *self._counts()]
        self.numbers = [each for each in self.spans if each.kind == "number" and self._is_a_number(each)]

    def found(self) -> Iterator[tuple[int, int]]:
        rules: dict[str, Callable[[int, int], tuple[int, int] | None]] = {
            "operators": self._operated, "joining": self._joined, "comparing": self._divided, "grouping": self._rated,
            "ratios": self._paired, "totals": self._added, "factors": self._scaled, "powers": self._raised,
            "multiples": lambda start, end: (start, end),
        }  # fmt: skip
        words = [each.text for each in self.tokens]
        for start in range(len(words)):
            yield from filter(None, (self._signed(start), self._offset(start)))
            for end in range(start + 1, min(start + 3, len(words)) + 1):
                kind = _operators().get(tuple(words[start:end]))
                if kind and not self._is_named(start, end) and (place := rules[kind](start, end)):
                    yield place

    def _is_quantity(self, span: Span) -> bool:
        # A column is dearer for being in another table than the one named, and is no less meant.
        is_column = span.kind == "col" and span.cost < 1 and "title" not in span.tags
        return is_column and self.reading.schema.column(span.table, span.column).is_quantity

    def _is_a_number(self, span: Span) -> bool:
        dated = any(each.kind == "period" and each.start <= span.start < each.end for each in self.reading.likeliest)
        return not dated and "article" not in self._kinds(span.start)

    def _counts(self) -> Iterator[Span]:
        """ "The number of orders"."""
        for cue in (each for each in self.spans if each.kind == "count" and "of" in self._kinds(each.end - 1)):
            tables = (each for each in self.reading.starting.get(cue.end, ()) if each.kind == "table")
            yield from (Span("count", cue.start, each.end) for each in tables)

    def _kinds(self, at: int) -> set[str]:
        return kinds_before(self.tokens, at + 1, self.lang) if 0 <= at < len(self.tokens) else set()

    def _starts(self, at: int, *kinds: str) -> bool:
        return any(each.kind in kinds and each.start == at for each in self.spans)

    def _is_named(self, start: int, end: int) -> bool:
        """Whether the words are part of a name, a value or a longer cue: "response times", "how many times"."""
        around = (each for each in self.reading.likeliest if each.start <= start and end <= each.end)
        return any(self._takes_in(each, start, end) for each in around)

    def _takes_in(self, span: Span, start: int, end: int) -> bool:
        if span.kind in ("value", "literal"):
            return "quoted" in span.tags or (span.kind == "value" and "absent" not in span.tags and not is_guess(span))
        if span.end - span.start == end - start or span.kind not in (*_NAMES, "count", "cmp", "best"):
            return False
        if span.kind != "col" or span.end > end:
            return True
        # "Delay times" would pass for the delay.
        names = self.reading.schema.column(span.table, span.column).names
        return not forms(self.tokens[start].text, self.lang).isdisjoint(chain(*map(words_of, names)))

    def _after(self, at: int, among: list[Span]) -> Span | None:
        """What starts there, past any "the total"."""
        found = (each for each in among if each.start == at)
        if own := max(found, key=lambda each: each.end, default=None):
            return own
        leads = bool(self._kinds(at) & {"article", "total"}) or self._starts(at, "function", "table")
        leads = leads or ("of" in self._kinds(at) and bool(self._kinds(at - 1) & {"total", "mean"}))
        return self._after(at + 1, among) if leads else None

    def _before(self, at: int, among: list[Span]) -> Span | None:
        """What ends there, or before an adjective such as "medio"."""
        found = (each for each in among if each.end == at)
        if own := min(found, key=lambda each: each.start, default=None):
            return own
        return self._before(at - 1, among) if self._starts(at - 1, "function") else None

    def _operated(self, start: int, end: int) -> tuple[int, int] | None:
        """ "Times" and "divided by", after a figure anywhere before, or after nothing: a follow-up."""
        right = self._after(end, self.figures)
        left = self._before(start, self.numbers) if right else None
        right = right or self._after(end, self.numbers)
        left = left or max((x for x in self.figures if x.end <= start), key=lambda each: each.end, default=None)
        opens = all(each.kind in ("filler", "and", "those") for each in self.reading.likeliest if each.start < start)
        # "Below minus 5" is a number, and "divided by year" a breakdown.
        signs = any(each.kind in ("cmp", "between", "and") and each.end == start for each in self.spans) and not opens
        if not right or not (left or opens) or self._is_a_scale(right) or (signs and right.kind == "number"):
            return None
        return left.start if left else start, right.end

    def _joined(self, start: int, end: int) -> tuple[int, int] | None:
        """ "Plus" and "less", directly between two figures: not in "who paid less tax"."""
        left, right = self._before(start, self.figures), self._after(end, [*self.figures, *self.numbers])
        if not (left and right):
            return None
        acts = left.end == left.start + 1 and is_verb_form(self.tokens[left.start].text, self.lang)
        return None if acts else (left.start, right.end)

    def _divided(self, start: int, end: int) -> tuple[int, int] | None:
        """ "Over" compares in "orders with price over cost", and divides where the two are ranked or tested as one."""
        left, right = self._before(start, self.figures), self._after(end, self.figures)
        if not (left and right) or self._is_a_scale(right):
            return None
        earlier = [each for each in self.reading.likeliest if each.end <= left.start]
        selects = any(each.kind in ("table", "who", "those") or "with" in each.tags for each in earlier)
        return None if selects and not self._is_used(left, right) else (left.start, right.end)

    def _rated(self, start: int, end: int) -> tuple[int, int] | None:
        """ "Per" groups by a year or a grade, and with any other quantity makes a rate or a product."""
        left = self._before(start, [each for each in self.figures if each.kind == "col"])
        right = self._after(end, self.figures)
        if not right and (number := next((each for each in self.numbers if each.start == end), None)):
            last = number.end == len(self.tokens) or self._starts(number.end, "cmp", "stop")
            right = number if last and number.value.number < _FIRST_YEAR else None
        sorts = any(each.kind == "direction" for each in self.spans) and not (
            left and "by" in self._kinds(left.start - 1)
        )
        if not (left and right) or sorts or self._is_a_scale(right) or self._starts(end, "table", "grain"):
            return None
        return left.start, right.end

    def _paired(self, start: int, end: int) -> tuple[int, int] | None:
        """ "The ratio of price to cost", "the price to cost ratio"."""
        for left in self.figures:
            joined = self._kinds(left.end) & {"and", "to"}
            right = self._after(left.end + bool(joined), [*self.figures, *self.numbers])
            if right and (right.end == start or 0 <= left.start - end <= 3):
                return min(start, left.start), max(end, right.end)
        return None

    def _added(self, start: int, end: int) -> tuple[int, int] | None:
        """ "The sum of price and tax" is given as two totals, which no ranking or test can use."""
        left = self._after(end, self.figures)
        right = self._after(left.end + 1, self.figures) if left and "and" in self._kinds(left.end) else None
        whole = Span("function", start, end)
        return (
            (start, right.end)
            if right and (self._is_used(whole, right) or self._starts(start - 1, "function"))
            else None
        )

    def _scaled(self, start: int, end: int) -> tuple[int, int] | None:
        """ "Twice the price", "half of the cost", "10% of the total"."""
        if self.tokens[end - 1].text == "%" or "share" in self._kinds(end - 1):
            if not (number := self._before(start, self.numbers)):
                return None
            start = number.start
        led = self._kinds(end) & {"of", "article"}
        right = self._after(end + ("of" in led), self.figures) if led else None
        return (start, right.end) if right else None

    def _raised(self, start: int, end: int) -> tuple[int, int] | None:
        left = self._before(start, self.figures)
        return (left.start, end) if left else None

    def _signed(self, at: int) -> tuple[int, int] | None:
        """A sign before this token."""
        if not at:
            return None
        token, operands = self.tokens[at], [*self.figures, *self.numbers]
        gap = self.reading.text[self.tokens[at - 1].end : token.start]
        subtracts = token.text[0] == "-" and any(x.start == at and self._starts(x.end, "cmp") for x in self.numbers)
        if not (_SIGN.search(gap) or gap == "-" or subtracts) or self._is_one_name(at):
            return None
        left, right = self._before(at, operands), self._after(at, operands)
        if not left and re.search("[*×÷]|\\s/", gap):
            left = max((each for each in self.figures if each.end <= at), key=lambda each: each.end, default=None)
        if not (left and right) or left.kind == right.kind == "number":
            return None
        # A hyphen joins words: "a 10-minute delay", "unit-price".
        is_a_word = gap == "-" and (left.kind != right.kind or left.column == right.column)
        return None if is_a_word else (left.start, right.end)

    def _is_one_name(self, at: int) -> bool:
        """Whether one name or unit runs across the gap before this token. "Price quantity" would pass for a price."""
        is_light = self.tokens[at].text in listed("light_figures") | listed("light_lengths")
        across = (each for each in self.reading.likeliest if each.start < at < each.end)
        return any(each.kind in (*_NAMES, "number") and not (each.kind == "col" and is_light) for each in across)

    def _offset(self, at: int) -> tuple[int, int] | None:
        """ "Price 5 more than the cost", "10% above the mean"."""
        number = max((each for each in self.numbers if each.start == at), key=lambda each: each.end, default=None)
        signs = (each for each in self.spans if number and each.kind == "cmp" and each.start == number.end)
        for sign in signs if number and number.value.number < _FIRST_YEAR else ():
            thans = "than" in self._kinds(sign.end) | self._kinds(sign.end - 1)
            after = sign.end + ("than" in self._kinds(sign.end))
            if number and (thans or number.value.unit) and (right := self._after(after, self._compared(after))):
                return at, right.end
        return None

    def _compared(self, at: int) -> list[Span]:
        means = [each for each in self.spans if each.kind == "function" and each.value in ("mean", "median")]
        return [each for each in (*self.figures, *means) if each.start >= at]

    def _is_used(self, left: Span, right: Span) -> bool:
        """Whether what runs from one to the other is ranked, sorted by or tested."""
        ranked = any(each.end == left.start and each.value in ("maximum", "minimum") for each in self.spans)
        after = right.end + ("is" in self._kinds(right.end))
        tested = any(each.kind in ("cmp", "between") and each.start in (right.end, after) for each in self.spans)
        return ranked or tested or "by" in self._kinds(left.start - 1)

    def _is_a_scale(self, span: Span) -> bool:
        """A quantity that rows are grouped by, and nothing is divided by."""
        if span.kind != "col":
            return False
        column = self.reading.schema.column(span.table, span.column)
        return is_year(column, self.reading.schema.tables[span.table]) or is_named(column, "scales")
