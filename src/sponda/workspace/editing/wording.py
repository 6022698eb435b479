"""A request as the fillers take it apart, and the patterns that they do it with."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from sponda.lang import fold
from sponda.workspace.mentions import QUOTED

_FENCED = re.compile(r"```[\w+-]*\n(.*?)\n?```", re.DOTALL)
_EMPTY_QUOTES = ('""', "''")
# Orders are short. Beyond this there is only text to be written, which no pattern needs to see.
MAX_ORDER = 1000


@cache
def _data(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


def listed(name: str) -> list[list[str]]:
    """An entry's alternatives, for each language."""
    return [each.split("|") for each in _data("words")[name].values()]


def _expanded(template: str) -> str:
    return re.sub(r"(?<!\?P)<(\w+)>", lambda m: f"(?:{_expanded('|'.join(_data('words')[m[1]].values()))})", template)


@cache
def pattern(template: str) -> re.Pattern[str]:
    """It neither starts nor ends within a word."""
    edge = r"(?:(?<!\w)|(?!\w))"
    return re.compile(f"{edge}(?:{_expanded(template)}){edge}", re.DOTALL)


@dataclass(frozen=True)
class Phrase:
    """Part of a request. Patterns see `plain`: `text` folded, with quotations and paths blanked out."""

    text: str
    plain: str

    @classmethod
    def of(cls, text: str) -> "Phrase":
        quotations = (match.span() for match in QUOTED.finditer(text[:MAX_ORDER]))
        return cls(text, fold(text)).blanked(quotations, "§")

    def blanked(self, spans: Iterable[tuple[int, int]], mark: str = "¤") -> "Phrase":
        plain = self.plain
        for start, end in spans:
            plain = plain[:start] + mark * (end - start) + plain[end:]
        return Phrase(self.text, plain)

    def __getitem__(self, part: slice) -> "Phrase":
        return Phrase(self.text[part], self.plain[part])

    def __len__(self) -> int:
        return len(self.text)

    def find(self, template: str, start: int = 0) -> re.Match[str] | None:
        return pattern(template).search(self.plain, start, MAX_ORDER)

    def ending(self, template: str) -> re.Match[str] | None:
        return pattern(f"(?:{template})$").search(self.plain, max(len(self) - 100, 0))

    def parts(self, template: str) -> "dict[str, Phrase] | None":
        """The `whole` and the named groups, if the whole phrase matches."""
        match = pattern(template).fullmatch(self.plain) if len(self) <= MAX_ORDER else None
        if not match:
            return None
        names = (name for name, part in match.groupdict().items() if part is not None)
        return {"whole": self} | {name: self[slice(*match.span(name))] for name in names}

    def without(self, start: int, end: int) -> "Phrase":
        end += self.text[end : end + 1] == " " and self.text[start - 1 : start] in ("", " ")
        return Phrase(self.text[:start] + self.text[end:], self.plain[:start] + self.plain[end:])

    def dropping(self, template: str) -> "Phrase":
        return self.without(*match.span()) if (match := self.find(template)) else self

    def trimmed(self) -> "Phrase":
        """Without courtesies and punctuation at either end."""
        opening = self.find(r"^[\s,:]*(?:<opening>[\s,]+)*")
        rest = self[opening.end() if opening else 0 :]
        closing = rest.ending(r"(?:[\s,]+<closing>)*(?:(?<![./])\.|[\s,?])*")
        return rest[: closing.start() if closing else None]

    @property
    def quoted(self) -> bool:
        return bool(QUOTED.fullmatch(self.text.strip())) or self.text in _EMPTY_QUOTES

    @property
    def literal(self) -> str:
        """The text, without the quotes or the code fence around it."""
        text = self.text.lstrip(" ").strip("\r\n").rstrip()
        match = _FENCED.fullmatch(text) or QUOTED.fullmatch(text)
        return match[match.lastindex or 0] if match else "" if text in _EMPTY_QUOTES else text
