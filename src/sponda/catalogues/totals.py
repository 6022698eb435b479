"""The row that a spreadsheet adds under a table, or under a part of one, to sum it up."""

import re
from collections.abc import Iterable

from sponda.lang.words import content_words, word_class

_FIGURE = re.compile(r"[\W\d]*\d[\W\d]*(?:[eE][-+]\d+)?")
_ASIDE = re.compile(r"\(.*\)")
_LONGEST_LABEL = 3  # words


def is_total(cells: Iterable[str]) -> bool:
    """Whether a row holds a label such as "Grand total:", and after it nothing but figures."""
    label, *others = [cell for cell in cells if cell] or [""]
    words = content_words(_ASIDE.sub("", label))
    named = len(words) <= _LONGEST_LABEL and not word_class("totals").isdisjoint({*words[:1], *words[-1:]})
    return named and "?" not in label and all(map(_FIGURE.fullmatch, others))
