"""A result that is tables, with a question to put to them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from sponda.lang.voice import Text


@dataclass(frozen=True, eq=False)
class Sheet:
    """A table, by column. Its `name` has no full stop, and `links` lead from a column to a `sheet.column`.

    `noun` is what a row is called in each language, and `aliases` what else it may be. `guesses` are words that mean
    the rows only if they mean nothing else. A word that is found in the column `prose` selects the rows that have it.
    In a `log`, so does a verb or a number. `synonyms` are other names for a column, and `meanings` for its values.
    """

    name: str
    columns: Mapping[str, Sequence[Any]] = field(repr=False)
    noun: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    aliases: tuple[str, ...] = ()
    guesses: tuple[str, ...] = ()
    links: Mapping[str, str] = field(default_factory=dict)
    prose: str = ""
    log: bool = False
    synonyms: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    meanings: Mapping[str, Mapping[str, tuple[str, ...]]] = field(default_factory=dict)
    notes: tuple[dict[str, str], ...] = ()
    made: dict[str, Any] = field(default_factory=dict, repr=False)  # for whoever types the cells

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))


@dataclass(frozen=True)
class Sheets:
    """The last of `questions` is answered, and may follow on from the others. `source` opens the answer."""

    source: Text
    sheets: tuple[Sheet, ...]
    questions: tuple[str, ...]
