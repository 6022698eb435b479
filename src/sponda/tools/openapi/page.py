"""One page of a result: its rows, and what it says about the others."""

from collections.abc import Iterator, Sequence
from typing import Any

import httpx

from sponda.errors import SpondaError
from sponda.tools.openapi.addresses import is_url
from sponda.tools.openapi.body import body_of
from sponda.tools.openapi.paging import named
from sponda.tools.openapi.settings import Paging

_DEEPEST = 4
_MOST_FIELDS = 500
_TOTAL_HEADERS = ("x-total-count", "x-total", "total-count", "x-wp-total")
_ABOUT_ONE_PAGE = ("next", "maybe_next", "more", "last", "page", "pages", "offset", "size", "cursor")
_ABSENT = object()


def is_link(value: Any) -> bool:
    return isinstance(value, str) and (is_url(value) or "?" in value or value.startswith("/"))


def _leaves(value: Any, path: str = "", depth: int = 0) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict) and value and depth < _DEEPEST and len(value) <= _MOST_FIELDS:
        for key, each in value.items():
            yield from _leaves(each, f"{path}.{key}" if path else key, depth + 1)
    else:
        yield path, value


def _whole(value: Any) -> int | None:
    text = str(value) if isinstance(value, int | str) else ""
    return int(text) if text.isascii() and text.isdigit() and len(text) < 19 else None


class Page:
    """`rows_at` is the dotted path of the rows: empty where the body is the list, None where there is no list."""

    def __init__(self, response: httpx.Response, paging: Paging, rows_at: str | None = None) -> None:
        self.response, self.paging = response, paging
        self.body = body_of(response)
        self.fields = dict(_leaves(self.body))
        self.rows_at = self._find_rows() if rows_at is None else rows_at
        rows = self.fields.get(self.rows_at) if self.rows_at is not None else None
        self.rows: list[Any] = rows if isinstance(rows, list) else []

    @property
    def is_stray(self) -> bool:
        """A blank or an error where a page should be. Some APIs leave out an empty list, and so end with `{}`."""
        has_list = isinstance(self.body, dict | list) and (self.rows_at in self.fields or not self.body)
        return not has_list and self.more is None

    def _find_rows(self) -> str | None:
        lists = {path: value for path, value in self.fields.items() if isinstance(value, list)}
        if self.paging.rows:
            if self.paging.rows not in lists and any(lists.values()):
                raise SpondaError(
                    f"paging.rows: the response has no list {self.paging.rows}. Known: {', '.join(lists)}."
                )
            return self.paging.rows if self.paging.rows in lists else None
        usual, asides = named("rows", lists), named("asides", lists)

        def likelihood(path: str) -> tuple[bool, bool, int]:
            return path in usual, any(isinstance(each, dict) for each in lists[path][:1]), len(lists[path])

        return max((path for path in lists if path not in asides), key=likelihood, default=None)

    @property
    def is_listing(self) -> bool:
        """Whether this is plainly a list. On a record that has a list in it, `next` may be the next record."""
        has_usual_rows = bool(named("rows", [self.rows_at or ""]))
        return bool(self.paging.style) or has_usual_rows or "next" in self.response.links

    def _values(self, role: str, declared: str | None = None) -> list[Any]:
        return [
            self.fields[path] for path in ([declared] if declared else named(role, self.fields)) if path in self.fields
        ]

    def number(self, role: str, declared: str | None = None) -> int | None:
        return next((each for each in map(_whole, self._values(role, declared)) if each is not None), None)

    def total(self, *, is_paged: bool) -> int | None:
        """How many rows there are in all. Ask the first page. With no sign of paging, `total` may be a sum."""
        if self.paging.total:
            return self.number("total", self.paging.total)
        stated = [*(_whole(self.response.headers.get(name)) for name in _TOTAL_HEADERS), self.number("total")]
        if is_paged:
            # `count` as often counts only this page.
            count = self.number("count") or 0
            stated += [self.number("maybe_total"), count if count > len(self.rows) else None]
        return next((each for each in stated if each is not None and each >= len(self.rows)), None)

    def _nexts(self) -> list[Any]:
        values = self._values("next", self.paging.next)
        if self.paging.next:
            return values
        # With no parameter to give it to, a bare `next` that is not a link may be a date or a name.
        values += [each for each in self._values("maybe_next") if self.paging.parameter or not each or is_link(each)]
        if not values and self.paging.style == "cursor":
            return [each for each in self._values("cursor") if each]
        return values

    @property
    def onward(self) -> list[Any]:
        """The cursors and links that lead to the next page."""
        values = self._nexts()
        for links in (each for each in self._values("asides") if isinstance(each, list)):
            values += [each.get("href") for each in links if isinstance(each, dict) and each.get("rel") == "next"]
        values.append(self.response.links.get("next", {}).get("url"))
        return [each for each in values if each and isinstance(each, str | int) and each is not True]

    @property
    def more(self) -> bool | None:
        """Whether another page follows, where this one says."""
        for role, meaning in (("more", True), ("last", False)):
            for flag in (each for each in self._values(role) if isinstance(each, bool)):
                return flag == meaning
        if self.onward:
            return True
        if values := self._nexts():
            return any(each is True for each in values)
        return None


def joined(pages: Sequence[Page], rows: list[Any]) -> Any:
    """The first page's body with all the rows, less the fields that are true of only one page."""
    first = pages[0]
    dropped = {first.paging.next, *(path for role in _ABOUT_ONE_PAGE for path in named(role, first.fields))}
    if len(pages) > 1:
        dropped |= {path for path in named("count", first.fields) if first.fields[path] == len(first.rows)}
    for page in pages[1:]:
        dropped |= {path for path, value in first.fields.items() if page.fields.get(path, _ABSENT) != value}

    def rebuilt(value: Any, path: str) -> Any:
        if path == first.rows_at:
            return rows
        if path in first.fields:
            return _ABSENT if path in dropped else value
        kept = ((key, rebuilt(each, f"{path}.{key}" if path else key)) for key, each in value.items())
        return {key: each for key, each in kept if each is not _ABSENT} or _ABSENT

    return rebuilt(first.body, "")
