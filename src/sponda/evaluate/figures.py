"""The numbers that an answer states, apart from those in its dates, codes and names."""

import re
from collections.abc import Callable
from functools import cache

from sponda.evaluate.vocabulary import listed
from sponda.lang import LANGUAGES, load

IsName = Callable[[str], bool]
"""Whether a word and the number after it, such as "Room 4", name a thing."""

NUMBERED = re.compile(r"\b[^\W\d_]+ \d+(?:[.,]\d+)*")
NUMBER = re.compile(r"(?:(?<!\w)-)?\d+(?:[.,]\d+)*")
_MOST_DIGITS = 300
YEAR = re.compile(r"\b20[23]\d\b(?![.,]\d)")


@cache
def _months() -> str:
    names = (month.lower() for lang in LANGUAGES for month in load(lang, "messages")["months"])
    return "|".join((*names, *listed("short_months")))


@cache
def _not_a_figure() -> re.Pattern[str]:
    ranges = "|".join(f" {word} " for word in listed("ranges"))
    return re.compile(
        r"\b[A-Z]+(?:-[A-Z0-9]+)+\b|\b[A-Za-z]\d\b"  # codes and units
        r"|\d{4}-\d\d-\d\d(?:T[\d:]+)?|\d\d?\.\d\d?\.\d{4}|\d\d?/\d\d?(?:/\d{2,4})?|\d\d?:\d\d(?::\d\d)?"
        rf"|(?i:(?<![\d.,])\b\d\d?(?:(?:-|–|{ranges})\d\d?)? (?:{_months()})\b)"
    )


@cache
def _number_words() -> dict[str, int]:
    """From two to ten: the word for one is also an article or a pronoun."""
    pairs = (pair for lang in LANGUAGES for pair in enumerate(load(lang, "words")["cardinals"][1:10], 2))
    return {word: value for value, forms in pairs for word in forms.split() if word not in listed("not_numbers")}


def readings(token: str) -> set[float]:
    """A number in digits, read with a decimal point and with a decimal comma. A whole one keeps every digit."""
    return {
        (float if point in token else int)(token.replace(group, "").replace(point, "."))
        for group, point in (",.", ".,")
        if len(token) <= _MOST_DIGITS
        and re.fullmatch(rf"-?(?:\d+|[1-9]\d{{0,2}}(?:[{group}]\d{{3}})+)(?:[{point}]\d+)?", token)
    }


def masked(text: str, is_name: IsName, *, years: bool = False) -> str:
    """The text without names, codes and dates. `years` keeps the numbers that look like one."""
    text = text.replace("−", "-")
    text = _not_a_figure().sub(" ; ", NUMBERED.sub(lambda found: " ; " if is_name(found[0]) else found[0], text))
    return re.sub(r"(?<=\d)[ \u00a0\u202f](?=\d{3}\b)", "", text if years else YEAR.sub(" ; ", text))


def figures(text: str, is_name: IsName, *, years: bool = False) -> list[set[float]]:
    """The readings of each number in the text."""
    text, words = masked(text, is_name, years=years), _number_words()
    spelled = [{float(words[word])} for word in re.findall(r"\w+", text.lower()) if word in words]
    return spelled + [readings(token) for token in NUMBER.findall(text)]


def without_month_days(text: str) -> str:
    """A number after a month may be a day, as in "May 31", or a figure, as in "in May 31 orders"."""
    return re.sub(rf"\b(?:{_months()}) \d\d?\b(?![.,]\d)", " ; ", text, flags=re.IGNORECASE)
