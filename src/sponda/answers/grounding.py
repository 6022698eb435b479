"""Checking what a model says of results and of its own actions."""

import re
from collections.abc import Iterator, Sequence

from sponda.answers.direct import heading
from sponda.lang import LANGUAGES, fold, load
from sponda.lang.words import language_of, split
from sponda.results.artifact import Digest
from sponda.results.content import cell, columns, headline, listed
from sponda.terms import by_spelling

_NUMBER = re.compile(r"(?<![\w-])-(?=\d)\d+(?:[.,]\d+)?|\d+(?:[.,]\d+)?")
_SENTENCE_END = re.compile(r"(?<=[.!?\n])(?=\s)")
_RIVALS = (("mean", "minimum", "maximum", "total"), ("starts", "stops"))


def numbers(text: str) -> list[float]:
    return [float(number.replace(",", ".")) for number in _NUMBER.findall(text)]


def sentences(text: str) -> list[str]:
    """The pieces of `text`, which joined give it back."""
    return _SENTENCE_END.split(text)


def claims_action(sentence: str) -> bool:
    return any(re.search(load(lang, "words")["claim"], fold(sentence).strip()) for lang in LANGUAGES)


def unsupported(text: str, sources: str) -> str | None:
    """Why free text about `sources` cannot be shown, if it cannot."""
    known = set(numbers(sources))
    if invented := [number for number in numbers(re.sub(r"(?m)^\s*\d+[.)] ", "", text)) if number not in known]:
        return f"{invented[0]:g} is in no result"
    if any(claims_action(each) and fold(each).strip() not in fold(sources) for each in sentences(text)):
        return "it claims an action"
    return None


def misworded(text: str, digest: Digest) -> str | None:
    """Why the model's sentence cannot stand for the digest's facts, if it cannot."""
    facts, voice = headline(digest), digest.question.voice
    if fault := unsupported(text, f"{heading(digest)} {facts} {digest.question.text}"):
        return fault
    remaining = fold(text).replace(",", ".")
    for value in _values(digest):
        # The values must come in order, or two of them could have changed places.
        if not (found := re.search(rf"(?<![\w.]){re.escape(fold(value).replace(',', '.'))}(?!\w|\.\d)", remaining)):
            return f"it leaves out {value}"
        remaining = remaining[found.end() :]
    if language_of((word.text for word in split(text)), voice.lang) != voice.lang:
        return "it is in another language"
    given = {fact.name for fact in digest.facts}
    for rivals in (rivals for rivals in _RIVALS if given & set(rivals)):
        if wrong := _named(text, rivals) - given - _named(heading(digest), rivals):
            return f"it speaks of {wrong.pop()}"
    return None


def _values(digest: Digest) -> Iterator[str]:
    for fact in digest.facts:
        shown = digest.question.voice.value(fact.value)
        yield shown if isinstance(fact.value, str) else shown.split()[0]
    if not listed(digest):
        for row in digest.rows:
            cells = ((row[name], cell(digest, row, name)) for name in columns(digest, [row]) if row[name] is not None)
            yield from (text.split()[0] if isinstance(value, int | float) else text for value, text in cells)


def _named(text: str, facts: Sequence[str]) -> set[str]:
    tables = [load(lang, "messages")["facts"] for lang in LANGUAGES]
    terms = {name: [each for table in tables for each in table[name]["names"]] for name in facts}
    return {hit.key for hit in by_spelling(split(text), terms)}
