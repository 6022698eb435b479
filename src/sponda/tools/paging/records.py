"""The rows of several pages, with each record once."""

import json
from collections.abc import Sequence
from typing import Any

from sponda.lang.words import spaced
from sponda.tools.paging.names import named, names, squeezed


def _text(value: Any) -> str:
    return json.dumps(value, sort_keys=True)


def _keys(rows: list[Any]) -> list[str]:
    """The fields that are named as identifiers, and that tell a page's rows apart."""
    if not rows or not all(isinstance(row, dict) for row in rows):
        return []
    fields = (name for name in rows[0] if squeezed(spaced(name).rpartition(" ")[2]) in names("keys"))
    return [name for name in fields if len({_text(row.get(name)) for row in rows}) == len(rows)]


class Records:
    """`rows` holds each record once. `with_doubtful` also holds the rows that only seem to repeat one.

    Those have an earlier row's identifier and other values, or its values and no identifier.
    """

    def __init__(self, pages: Sequence[list[Any]] = ()) -> None:
        self.rows: list[Any] = []
        self.with_doubtful: list[Any] = []
        self._seen: set[str] = set()
        self._identifiers: set[str] = set()
        self._keys: list[str] | None = None
        self._may_repeat = False  # as rows do within one page
        for page in pages:
            self.add(page)

    def add(self, page: list[Any]) -> None:
        texts = list(map(_text, page))
        self._may_repeat |= len(set(texts)) < len(texts)
        if page:
            self._keys = [name for name in _keys(page) if self._keys is None or name in self._keys]
        for row, text in zip(page, texts, strict=True):
            if text in self._seen and self._keys:
                continue
            self.with_doubtful.append(row)
            if not self._repeats(row, text):
                self.rows.append(row)
        self._seen.update(texts)
        self._identifiers.update(filter(None, map(self._identifier, page)))

    def has_all(self, page: list[Any]) -> bool:
        known = (_text(row) in self._seen or self._identifier(row) in self._identifiers for row in page)
        return bool(page) and all(known)

    def _repeats(self, row: Any, text: str) -> bool:
        return (text in self._seen and not self._may_repeat) or self._identifier(row) in self._identifiers

    def _identifier(self, row: Any) -> str | None:
        own = named("own_keys", self._keys or ())
        return _text(row.get(own[0])) if own and isinstance(row, dict) else None
