"""A key or a list item, and where it stands in its file."""

from dataclasses import dataclass
from typing import Literal

Key = tuple[str, ...]
Kind = Literal["value", "map", "list"]


@dataclass(frozen=True)
class Entry:
    """Its name is `text[start:name_end]`, and its value `text[value_start:end]`. A list item's key ends in its index.

    `flow` says that brackets enclose it and commas part its members. A `part` lies within a string: "flask>=3".
    """

    key: Key
    kind: Kind
    start: int
    name_end: int
    value_start: int
    end: int
    flow: bool = False
    part: bool = False

    @property
    def is_item(self) -> bool:
        return bool(self.key) and self.start == self.name_end


def unquoted(raw: str) -> str:
    return raw[1:-1] if len(raw) > 1 and raw[0] == raw[-1] and raw[0] in "\"'`" else raw
