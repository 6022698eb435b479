"""Checking what a model says of results and of its own actions."""

import re
from collections.abc import Iterator, Sequence

from sponda.answers.direct import heading, subjects
from sponda.lang import LANGUAGES, fold, load
from sponda.lang.words import fact_names, language_of, split
from sponda.results.artifact import Digest
from sponda.results.content import cell, columns, headline, listed
from sponda.terms import by_spelling
from sponda.understand.periods import find_periods

_NUMBER = re.compile(r"(?<![\w-])-(?=\d)\d+(?:[.,]\d+)?|\d+(?:[.,]\d+)?")
_GROUPED = re.compile(r"-?[1-9]\d{0,2}\.\d\d0")  # reads as thousands, yet equals a shorter decimal
_FLOAT_DIGITS = 15
_SENTENCE_END = re.compile(r"(?<=[.!?\n])(?=\s)")
_RIVALS = (("mean", "minimum", "maximum"), ("starts", "stops"))


def _figures(text: str) -> list[str]:
    """The numbers as they are written, but with one minus sign and one decimal mark."""
    return [number.replace(",", ".") for number in _NUMBER.findall(text.replace("−", "-"))]


def numbers(text: str) -> list[float]:
    return list(map(float, _figures(text)))


def sentences(text: str) -> list[str]:
    """The pieces of `text`, which joined give it back."""
    return _SENTENCE_END.split(text)


def claims_action(sentence: str, form: str = "claim") -> bool:
    return any(re.search(load(lang, "words")[form], fold(sentence).strip()) for lang in LANGUAGES)


def invented(text: str, sources: str) -> str | None:
    written, known = set(_figures(sources)), set(numbers(sources))
    for figure in _figures(re.sub(r"(?m)^\s*\d+[.)] ", "", text)):
        unlike_thousands = _GROUPED.fullmatch(figure) and float(figure.replace(".", "")) not in known
        # As floats, long integers that differ in their last digits are equal.
        as_written = unlike_thousands or len(figure.partition(".")[0]) > _FLOAT_DIGITS
        if float(figure) not in known or (as_written and figure not in written):
            return f"{figure} is in no result"
    return None


def unsupported(text: str, sources: str) -> str | None:
    """Why free text about `sources` cannot be shown, if it cannot."""
    if fault := invented(text, sources):
        return fault
    own = (each for each in sentences(text) if fold(each).strip() not in fold(sources))
    if any(claims_action(each) or claims_action(each, "bare_claim") for each in own):
        return "it claims an action"
    return None


def misworded(text: str, digest: Digest, *, among_others: bool = False) -> str | None:
    """Why the model's sentence cannot stand for the digest's facts, if it cannot."""
    sources, voice = f"{heading(digest)} {headline(digest)} {digest.question.text}", digest.question.voice
    if fault := unsupported(text, sources) or _repeated(text, digest, sources):
        return fault
    remaining = fold(text).replace(",", ".")
    for value in _values(digest):
        # The values must come in order, or two of them could have changed places.
        if not (found := re.search(rf"(?<![\w.]){re.escape(fold(value).replace(',', '.'))}(?!\w|\.\d)", remaining)):
            return f"it leaves out {value}"
        remaining = remaining[found.end() :]
    if language_of((word.text for word in split(text)), voice.lang) != voice.lang:
        return "it is in another language"
    return _misnamed(text, digest) or _misplaced(text, digest, among_others)


def _repeated(text: str, digest: Digest, sources: str) -> str | None:
    """A total that is said twice becomes the figure of each of its parts."""
    said, known = numbers(text), numbers(sources)
    for figure in numbers(" ".join(_values(digest))):
        if said.count(figure) > known.count(figure):
            return f"it repeats {figure:g}"
    return None


def _misnamed(text: str, digest: Digest) -> str | None:
    """A right figure under another's name is the commonest fault, so each statistic must have its own, in order."""
    for rivals in _RIVALS:
        given = list(dict.fromkeys(fact.name for fact in digest.facts if fact.name in rivals))
        named = [name for name in _named(text, rivals) if name in given or name not in _named(heading(digest), rivals)]
        if named != given and (named or rivals is _RIVALS[0]) and (given or digest.facts):
            return f"it speaks of {', '.join(named) or 'no statistic'}, not of {', '.join(given) or 'a count'}"
    return None


def _misplaced(text: str, digest: Digest, among_others: bool) -> str | None:
    now, tool, arguments = digest.question.now, digest.tool, digest.artifact.call.arguments
    period, spoken = tool.read_period(arguments, now), find_periods(text, now=now, prefer=tool.settings.prefer)
    if period and spoken and period not in spoken:
        return "it names another period"
    if among_others and (absent := [each for each in subjects(digest) if fold(each) not in fold(text)]):
        return f"it leaves out {absent[0]}"
    return None


def _values(digest: Digest) -> Iterator[str]:
    for fact in digest.facts:
        shown = digest.question.voice.value(fact.value)
        yield from [shown] if isinstance(fact.value, str) else shown.split()[:1]
    if not listed(digest):
        for row in digest.rows:
            cells = ((row[name], cell(digest, row, name)) for name in columns(digest, [row]) if row[name] is not None)
            yield from (text.split()[0] if isinstance(value, int | float) else text for value, text in cells)


def _named(text: str, facts: Sequence[str]) -> list[str]:
    terms = {name: fact_names()[name] for name in facts}
    return [hit.key for hit in by_spelling(split(text), terms)]
