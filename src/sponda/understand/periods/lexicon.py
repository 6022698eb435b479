"""One language's `time.toml`, indexed for look-up."""

import re
from collections import defaultdict
from functools import cache
from typing import Any

from sponda.lang import fold, load
from sponda.understand.periods.units import Unit

PIECE = re.compile(
    r"""
      \d{4}-\d\d-\d\dt\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:z|[+-]\d\d:\d\d(?![\d:]))?
    | (?:\d{4}-\d\d?-\d\d?|\d\d?-\d\d?-(?:\d{4}|\d\d)|\d{4}-\d\d?|\d\d?-\d{4})(?!\d|[/:.]\d)
    | (?<!\w)'\d\d(?![\w']|[/.:]\d)
    | \d+,\d(?![\d,])
    | \d+(?:[/.:]\d+)*
    | [^\W\d_]+
    | [^\s'"*]
    """,
    re.VERBOSE | re.IGNORECASE,
)
"""A token: a date or number in digits, a word, or a mark.

Apostrophes are dropped, so that typing none is the same, except in a short year such as '25.
"""

Role = tuple[str, Any]


class Lexicon:
    """The roles of a language's words and phrases. A role is the upper-case name of a list in the file."""

    def __init__(self, data: dict[str, Any]) -> None:
        self.date_order: str = data["date_order"]
        self.month_first: bool = data["month_first"]
        self.joins_numbers: bool = data["joins_numbers"]
        self.numbers: dict[str, int] = data["numbers"]
        self.ordinals: dict[str, int] = data["ordinals"]
        self.contractions = {word: tuple(full.split()) for word, full in data["contractions"].items()}
        self.not_typos = frozenset(data["typos"]["not"])
        self.typo_targets: dict[str, list[str]] = defaultdict(list)
        for word in data["typos"]["of"]:
            self.typo_targets[word[0]].append(word)

        self.roles: dict[tuple[str, ...], list[Role]] = {}
        for name, phrases in data["words"].items():
            self._add(phrases, name, None)
        for name, rows in data["series"].items():
            for number, phrases in enumerate(rows, 1):
                self._add(phrases, name, number)
        for name, forms in data["units"].items():
            self._add(forms["one"], "unit", Unit[name.upper()])
            self._add(forms["many"], "units", Unit[name.upper()])
            self._add(forms.get("short", []), "short_unit", Unit[name.upper()])
            self._add(forms.get("to_date", []), "unit_to_date", Unit[name.upper()])
        for offset, phrases in data["days"].items():
            self._add(phrases, "near_day", int(offset))
        for part in data["day_parts"].values():
            for name in ("part", "todays_part", "nearest_part"):
                self._add(part.get(name, []), name, tuple(part["hours"]))
        for hour, phrases in data["hours"].items():
            self._add(phrases, "named_hour", int(hour))
        for minutes, phrases in data["minutes"].items():
            self._add(phrases, "named_minutes", int(minutes))

        self.beginnings = {phrase[:length] for phrase in self.roles for length in range(1, len(phrase) + 1)}
        self.known = {word for phrase in self.roles for word in phrase if word.isalpha()}
        self.known.update(self.numbers, self.ordinals, self.contractions)

    def _add(self, phrases: list[str], name: str, value: object) -> None:
        for phrase in phrases:
            words = (part for word in PIECE.findall(fold(phrase)) for part in self.contractions.get(word, (word,)))
            self.roles.setdefault(tuple(words), []).append((name.upper(), value))


@cache
def lexicon(lang: str) -> Lexicon:
    """The lexicon of `lang`, built on first use."""
    return Lexicon(load(lang, "time"))
