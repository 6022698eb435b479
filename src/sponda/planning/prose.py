"""The words of a question that only a sheet can explain: those found in its text, and those that mean its rows."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from sponda.lang import LANGUAGES
from sponda.lang.lexicon import forms, is_plural, listed
from sponda.lang.words import word_class
from sponda.language.reading import Reading
from sponda.language.spans import Span, is_guess
from sponda.query.cells import folded, word_pattern
from sponda.query.query import Condition, Either, Field, Test
from sponda.query.table import Table
from sponda.tools.sheets import Sheet

_LONGEST = 10  # tokens in a phrase
_SURE = -1.0


def with_sheet_words(reading: Reading, sheets: Sequence[Sheet]) -> Reading:
    for sheet in sheets:
        if sheet.prose:
            found = list(_Prose(reading, reading.schema.tables[sheet.name], sheet.prose).spans())
            inside = {at for each in found for at in range(each.start, each.end)}
            others = (
                each
                for each in reading.spans
                if each.kind == "unknown" or inside.isdisjoint(range(each.start, each.end))
            )
            reading = replace(reading, spans=[*others, *found])
        doubted = (each for each in reading.likeliest if each.kind in ("unknown", "filler") or is_guess(each))
        named = [
            Span("table", each.start, each.end, 0.1, sheet.name)
            for each in doubted
            if reading.words(each.start, each.end).lower() in sheet.guesses
        ]
        reading = replace(reading, spans=[*reading.spans, *named])
    return reading


class _Prose:
    def __init__(self, reading: Reading, table: Table, column: str) -> None:
        self._reading, self._table, self._field = reading, table, Field(table.name, column)
        self._likeliest = {at: span for span in reading.likeliest for at in range(span.start, span.end)}

    def spans(self) -> Iterator[Span]:
        at = 0
        while at < len(self._reading.tokens):
            found = self._spelled_out(at) or self._found(at)
            yield from found
            at = found[-1].end if found else at + 1

    def _holds(self, phrase: str) -> bool:
        if (key := f"text of {self._field.column}") not in self._table.indexes:
            self._table.indexes[key] = folded("\n".join(map(str, self._table.values(self._field.column))))
        return bool(word_pattern(folded(phrase)).search(self._table.indexes[key]))

    def _term(self, start: int, end: int, condition: Condition) -> Span:
        return Span("term", start, end, _SURE, self._table.name, value=condition)

    def _spelled_out(self, start: int) -> list[Span]:
        """A text in quotes or after "containing" is looked for as it is, whether or not a row has it."""
        reading, starting = self._reading, self._reading.starting
        at = start
        while cues := [each.end for each in starting.get(at, ()) if (each.kind, each.value) == ("like", "contains")]:
            at = max(cues)
        quoted = [each for each in starting.get(at, ()) if "quoted" in each.tags]
        if not quoted and (at in (start, len(reading.tokens)) or reading.tokens[at].text in word_class("function")):
            return []
        end = quoted[0].end if quoted else max(self._phrase_ends(at), default=self._word_end(at))
        text = quoted[0].value if quoted else reading.words(at, end)
        condition: Condition = Test(self._field, "contains", text)
        for value in (each for each in starting[at] if each.kind == "value" and each.end == end):
            if value.column != self._field.column and folded(text) in map(folded, value.value):
                # A level was taken out of the line. In capitals it is not the same word within a sentence.
                test = Test(Field(value.table, value.column), "in", value.value)
                condition = test if text.isupper() else Either((test, condition))
                break
        return [self._term(start, end, condition)]

    def _found(self, start: int) -> list[Span]:
        """The longest phrase from here that some row has, if it holds a word with no surer meaning."""
        reading = self._reading
        for end in sorted(self._phrase_ends(start), reverse=True):
            if any(map(self._is_loose, range(start, end))) and not any(map(self._is_taken, range(start, end))):
                return [self._term(start, end, Test(self._field, "says", reading.words(start, end)))]
        end = self._word_end(start)
        if not self._is_loose(start) or self._is_taken(start):
            return []
        word = reading.words(start, end)
        plain = forms(word.lower(), LANGUAGES[0]) if is_plural(word.lower(), LANGUAGES[0]) else set()
        # Two lines may speak of one user, so lines cannot count users.
        if plain and plain & (listed("persons") | listed("recurring")):
            return []
        held = [each for each in sorted({word, *plain}, key=len) if self._holds(each)]
        return [self._term(start, end, Test(self._field, "says", held[0]))] if held else []

    def _word_end(self, start: int) -> int:
        """Where what is written without a space ends: `nginx-http-auth`, `/api/v2`."""
        tokens, text = self._reading.tokens, self._reading.text
        end = start + 1
        while end < len(tokens) and not re.search(r"[\s'’]", text[tokens[end - 1].end : tokens[end].start]):
            end += 1
        while end > start + 1 and tokens[end - 1].is_mark:
            end -= 1
        return end

    def _phrase_ends(self, start: int) -> Iterator[int]:
        tokens, end = self._reading.tokens, self._word_end(start)
        while end < min(len(tokens), start + _LONGEST) and tokens[start].text not in word_class("function"):
            end = self._word_end(end)
            if not self._holds(self._reading.words(start, end)):
                return
            yield from [] if tokens[end - 1].text in word_class("function") else [end]

    def _is_loose(self, at: int) -> bool:
        span, token = self._likeliest[at], self._reading.tokens[at]
        if token.is_mark or token.text in word_class("function"):
            return False
        if span.kind == "filler":
            return span.end == span.start + 1 and ("relation" in span.tags or (at > 0 and token.written.istitle()))
        if span.kind == "number":
            return token.text.count(".") > 2 or (len(token.text) > 2 and self._is_bare(at))
        return span.kind in ("unknown", "literal") or is_guess(span) or self._is_own_value(span)

    def _is_own_value(self, span: Span) -> bool:
        return span.kind == "value" and span.column == self._field.column

    def _is_bare(self, at: int) -> bool:
        """A number that no column, limit or ranking stands beside, such as the code of an error."""
        kinds = {span.kind for span in self._reading.likeliest}
        return kinds.isdisjoint(("col", "cmp", "between", "top", "most", "adjective")) and at > 0

    def _is_taken(self, at: int) -> bool:
        span = self._likeliest[at]
        named = span.kind in ("value", "col") and not is_guess(span) and not self._is_own_value(span)
        return named or span.kind in ("period", "count")
