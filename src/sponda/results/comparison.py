"""A limit that a question sets on a quantity: "above 4", "under 30 minutes"."""

import operator
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from sponda.lang.words import Word, word_class
from sponda.results.artifact import Question

_TESTS = {">": ("above", operator.gt), "<": ("below", operator.lt)}
_FIGURE = re.compile(r"-?\d+(?:[.,]\d{1,2})?(?![.,]?\d)")  # not 1,000, which reads two ways


@dataclass(frozen=True)
class Comparison:
    sign: str
    limit: float

    @property
    def test(self) -> Callable[[float, float], bool]:
        return _TESTS[self.sign][1]


def comparisons(question: Question) -> Iterator[Comparison]:
    telling = [word for word in question.words if word.text not in word_class("function") or _sign(word)]
    for at, word in enumerate(telling):
        if (
            word.text.isdigit()
            and word not in question.spent
            and (sign := _sign_before(telling[:at], word, question.text))
        ):
            start = word.start - (question.text[word.start - 1] == "-")
            if figure := _FIGURE.match(question.text, start):
                yield Comparison(sign, float(figure[0].replace(",", ".")))


def _sign(word: Word) -> str | None:
    return next((sign for sign, (name, _) in _TESTS.items() if word.text in word_class(name)), None)


def _sign_before(before: Sequence[Word], figure: Word, text: str) -> str | None:
    written = text[: figure.start].rstrip(" -")[-1:]
    near = [word for word in before[-2:] if word.text not in word_class("than")][-1:]
    return written if written in _TESTS else _sign(near[0]) if near else None
