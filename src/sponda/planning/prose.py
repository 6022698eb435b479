"""The words of a question that are found in a column of free text, and so select the rows that have them."""

import re
from collections.abc import Iterator

from sponda.lang import LANGUAGES
from sponda.lang.lexicon import forms, is_plural, is_verb_form, listed, singular_word
from sponda.lang.words import word_class
from sponda.language.reading import Reading
from sponda.language.spans import Span, is_guess
from sponda.query.cells import folded, word_pattern
from sponda.query.query import Condition, Either, Field, Operator, Test
from sponda.query.table import Table

_LONGEST = 10  # tokens in a phrase
_SURE = -1.0


class Prose:
    def __init__(self, reading: Reading, table: Table, column: str, *, log: bool) -> None:
        self._log = log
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

    def _as_held(self, start: int, end: int) -> str:
        """The words as some row has them: as typed, or with each plural in the singular."""
        typed, lang = self._reading.words(start, end), LANGUAGES[0]
        single = " ".join(singular_word(word, lang) for word in typed.lower().split())
        return next((each for each in (typed, single) if self._holds(each)), "")

    def _is_likened(self, at: int) -> bool:
        return self._likeliest[at].kind == "col" and self._likeliest[at].cost > 0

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
        before = [each for each in reading.likeliest if each.end <= start and each.kind != "filler"][-1:]
        of_another = any(each.kind == "col" and each.column != self._field.column for each in before)
        if of_another or (not self._log and any(map(self._is_taken, range(at, end)))):
            return []
        condition: Condition = Test(self._field, self._operator(text), text)
        for value in (each for each in starting[at] if each.kind == "value" and each.end == end):
            if value.column != self._field.column and folded(text) in map(folded, value.value):
                # A level was taken out of the line. In capitals it is not the same word within a sentence.
                test = Test(Field(value.table, value.column), "in", value.value)
                condition = test if text.isupper() else Either((test, condition))
                break
        return [self._term(start, end, condition)]

    def _operator(self, text: str) -> Operator:
        """10.0.0.1 is not in 10.0.0.12, nor in a log is "Ban" in "fail2ban"."""
        if text[-1:].isdigit():
            return "says"
        cased = self._log and text != text.lower()
        return (
            "spells" if cased and any(text in each for each in self._table.values(self._field.column)) else "contains"
        )

    def _found(self, start: int) -> list[Span]:
        """The longest phrase from here that some row has, if it holds a word with no surer meaning."""
        reading = self._reading
        for end in sorted(self._phrase_ends(start), reverse=True):
            taken = (at for at in range(start, end) if self._is_taken(at) and not self._is_likened(at))
            if any(map(self._is_loose, range(start, end))) and not any(taken):
                return [self._term(start, end, Test(self._field, "says", self._as_held(start, end)))]
        end = self._word_end(start)
        if not self._is_loose(start) or self._is_taken(start):
            return []
        word = reading.words(start, end)
        plain = forms(word.lower(), LANGUAGES[0]) if is_plural(word.lower(), LANGUAGES[0]) else set()
        # Two lines may speak of one user, so lines cannot count users.
        if plain and plain & (listed("persons") | listed("recurring")):
            return []
        held = [each for each in sorted({word, *plain}, key=len) if self._holds(each)][:1]
        # Where some lines say "ban" and others "banned", each is a reading.
        if not plain and is_verb_form(word.lower(), LANGUAGES[0]):
            roots = {re.sub(r"(\w)\1$", r"\1", each) for each in forms(word.lower(), LANGUAGES[0])} - {word.lower()}
            held += [each for each in sorted(roots) if self._holds(each)][:1]
        return [self._term(start, end, Test(self._field, "says", each)) for each in held]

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
            if not self._as_held(start, end):
                return
            yield from [] if tokens[end - 1].text in word_class("function") else [end]

    def _is_loose(self, at: int) -> bool:
        span, token = self._likeliest[at], self._reading.tokens[at]
        if token.is_mark or token.text in word_class("function"):
            return False
        if span.kind == "filler":
            return (
                self._log
                and span.end == span.start + 1
                and ("relation" in span.tags or (at > 0 and token.written.istitle()))
            )
        if span.kind == "number":
            return token.text.count(".") > 2 or (self._log and len(token.text) > 2 and self._is_bare(at))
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
