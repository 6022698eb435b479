"""A limit that a question sets on a quantity: "above 4", "under 30 minutes"."""

import operator
import re
from collections.abc import Sequence
from dataclasses import dataclass

from sponda.lang import fold
from sponda.lang.words import Word, phrase, split, units, word_class
from sponda.results.artifact import Question

_TESTS = {">": operator.gt, "<": operator.lt, "≥": operator.ge, "≤": operator.le}
_CLASSES = {">": "above", "<": "below"}
_PHRASES = {"≥": "at_least", "≤": "at_most"}
_OPPOSITES = {">": "≤", "<": "≥", "≥": "<", "≤": ">"}
_WRITTEN = {">=": "≥", "<=": "≤", "=>": "≥", "=<": "≤"} | {sign: sign for sign in _TESTS}
_LEAD = re.compile(r"(?<!\w)-?\.?\Z|\Z")  # what belongs to a figure before its first digit
_DECIMALS = re.compile(r"\d[.,]\Z")  # digits after this belong to the figure before
# Not 1,000, which reads two ways, nor 1 000 or 1k.
_FIGURE = re.compile(r"-?(?:\d+(?:[.,]\d{1,2})?|\.\d+)(?![.,]?\d|\s\d{3}\b|[kK]\b)")
_UNIT = re.compile(r"\s*(%|°[cf]|km/h|[a-z]+[23²³]?)(?![\w'’])")


@dataclass(frozen=True)
class Comparison:
    sign: str
    limit: float
    unit: str = ""

    def holds(self, value: float) -> bool:
        return bool(_TESTS[self.sign](value, self.limit))


def comparisons(question: Question) -> list[Comparison] | None:
    """The limits that a value must all meet. None if one cannot be read, or they cannot all be meant at once."""
    text, found = question.source or question.text, []
    for at, word in enumerate(question.words):
        if not word.text.isdigit() or word in question.spent or _DECIMALS.search(text[: word.start]):
            continue
        before = _LEAD.sub("", text[: word.start])
        figure = _FIGURE.match(text, len(before))
        unit, after = _unit_and_rest(fold(text[figure.end() :]) if figure else "")
        if sign := _sign_after(question.words[:at], before) or _sign_by_phrase(fold(before), after):
            if not figure:
                return None
            found.append(Comparison(sign, float(figure[0].replace(",", ".")), unit))
    floors, ceilings = ([each for each in found if each.sign in signs] for signs in (">≥", "<≤"))
    apart = any(not (low.holds(high.limit) and high.holds(low.limit)) for low in floors for high in ceilings)
    return None if apart else found


def symbol_of(word: str) -> str:
    """The symbol of the unit that this word names, or nothing."""
    symbols = {name: symbol for spelling, (symbol, _) in units().items() for name in (spelling, fold(symbol))}
    return symbols.get(fold(word), "")


def _unit_and_rest(text: str) -> tuple[str, str]:
    if (written := _UNIT.match(text)) and (unit := symbol_of(written[1])):
        return unit, text[written.end() :]
    return "", text


def _sign_by_phrase(before: str, after: str) -> str | None:
    for sign, name in _PHRASES.items():
        leading, trailing = phrase(name, "before"), phrase(name, "after")
        if re.search(rf"\b(?:{leading})\s*\Z", before) or re.match(rf"\s*(?:{trailing})\b", after):
            return sign
    return None


def _sign(word: Word) -> str | None:
    return next((sign for sign, name in _CLASSES.items() if word.text in word_class(name)), None)


def _sign_after(words: Sequence[Word], text: str) -> str | None:
    """The sign that `text`, and its `words`, end with."""
    small = word_class("function")
    cut = {word.text for word in words if text[: word.start].endswith(("'", "’"))} & word_class("cut_negations")
    negations = cut | word_class("negations") | (word_class("dissents") & small)
    telling = [word for word in words if word.text not in small or word.text in negations or _sign(word)]
    text = text.rstrip(" -")
    if not (sign := _WRITTEN.get(text[-2:]) or _WRITTEN.get(text[-1:])):
        telling = telling[:-1] if telling and telling[-1].text in word_class("than") else telling
        if not telling or not (sign := _sign(telling[-1])):
            return None
        text = text[: telling.pop().start]
    if not telling or telling[-1].text not in negations:
        return sign
    # In "no, above 4" and "without Line 2 above 4", something else is negated.
    between = text[telling[-1].end :]
    negated = "," not in between and all(word.text in small for word in split(between))
    return _OPPOSITES[sign] if negated else sign
