"""One page of a result: its rows, and what it says about the others."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import isclose
from typing import Any

from sponda.errors import SpondaError
from sponda.lang.words import spaced
from sponda.schema import Json
from sponda.tools.paging.names import counting, mentions, named, names, squeezed
from sponda.tools.paging.settings import Paging

_DEEPEST = 4
_MOST_FIELDS = 500
_ABOUT_ONE_PAGE = ("next", "maybe_next", "more", "last", "page", "pages", "offset", "size", "maybe_size", "cursor")
_ABSENT = object()


@dataclass(frozen=True)
class Reply:
    """`told` is what came beside the body, as headers do. `links` are addresses by relation, such as `next`."""

    body: Any
    length: int
    told: Json = field(default_factory=dict)
    links: dict[str, str] = field(default_factory=dict)


def is_address(value: Any) -> bool:
    return isinstance(value, str) and (value.lower().startswith(("http://", "https://")) or "?" in value)


def is_link(value: Any) -> bool:
    """A cursor in Base64 may start with a slash too."""
    return is_address(value) or (isinstance(value, str) and value.startswith("/"))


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

    def __init__(self, reply: Reply, paging: Paging, rows_at: str | None = None) -> None:
        self.reply, self.paging, self.body = reply, paging, reply.body
        self.fields = dict(_leaves(self.body))
        self.said = reply.told | self.fields
        self.rows_at = self._find_rows() if rows_at is None else rows_at
        rows = self.fields.get(self.rows_at) if self.rows_at is not None else None
        self.rows: list[Any] = rows if isinstance(rows, list) else []

    @property
    def is_stray(self) -> bool:
        """Something else where a page should be. Some APIs leave out an empty list, and so end with `{}`."""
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

        def likelihood(path: str) -> tuple[bool, bool, bool, int]:
            has_records = any(isinstance(each, dict) for each in lists[path][:1])
            return path in usual, has_records, bool(counting(path, self.fields)), len(lists[path])

        return max((path for path in lists if path not in asides), key=likelihood, default=None)

    @property
    def is_listing(self) -> bool:
        """Whether this is plainly a list. On a record that has a list in it, `next` may be the next record."""
        has_usual_rows = bool(named("rows", [self.rows_at or ""]))
        return bool(self.paging.style) or has_usual_rows or "next" in self.reply.links

    @property
    def _may_be_page(self) -> bool:
        """A record with a list in it has a name or an identifier too, and the list is seldom of a round length."""
        paged = any(named(role, self.said) for role in ("page", "pages", "offset", "size", "more", "next"))
        return paged or len(self.rows) % 5 == 0 or not named("keys", self.fields.keys() - {self.rows_at or ""})

    def _values(self, role: str, declared: str | None = None) -> list[Any]:
        return [self.said[path] for path in ([declared] if declared else named(role, self.said)) if path in self.said]

    def number(self, role: str) -> int | None:
        return next((each for each in map(_whole, self._values(role)) if each is not None), None)

    def totals(self, *, is_paged: bool) -> dict[str, int]:
        """Each figure that may say how many rows there are in all, the likeliest first."""
        paths = [*counting(self.rows_at or "", self.fields), *named("total", self.said)]
        if is_paged or (self.rows and self._may_be_page):
            loose = [*named("maybe_total", self.said), *named("estimate", self.said)]
            # `count` as often counts only this page.
            loose += [path for path in named("count", self.said) if self.said[path] != len(self.rows)]
            paths += [path for path in loose if not self._is_sum(self.said[path])]
        paths = [path for path in named("matching", self.said) if _whole(self.said[path]) is not None] or paths
        stated = {path: _whole(self.said.get(path)) for path in ([self.paging.total] if self.paging.total else paths)}
        return {path: each for path, each in stated.items() if each is not None and each >= len(self.rows)}

    def may_count_page(self, path: str) -> bool:
        """`books_count` may be of these books or of all. `total_books` is of all."""
        return bool(counting(self.rows_at or "", [path])) and not mentions("maybe_total", spaced(path))

    def _is_sum(self, figure: Any) -> bool:
        """Whether a `total` adds up a column, as a bill's does."""
        records = [row for row in self.rows if isinstance(row, dict)]
        if type(figure) not in (int, float) or not records or figure == len(self.rows) or self.paging.style:
            return False
        columns = ([row.get(name) for row in records] for name in records[0])
        numeric = ([each for each in column if isinstance(each, int | float)] for column in columns)
        return any(column and isclose(sum(column), figure) for column in numeric)

    @property
    def is_cut(self) -> bool:
        """Whether the server says that it gave up on some rows, which no further page would bring."""
        return any(each is True for each in self._values("cut"))

    @property
    def shown_paging(self) -> Paging | None:
        """The parameter that this first page gives away, by repeating its position or naming the next one."""
        for style, roles in (("page", ["page"]), ("offset", ["offset", "maybe_offset"])):
            for path in (path for role in roles for path in named(role, self.said)):
                if (first := _whole(self.said[path])) in (0, 1):
                    return Paging.model_validate({"style": style, "parameter": path.split(".")[-1], "first": first})
        for name in (path.split(".")[-1] for path in named("next", self.said) if self.said[path]):
            for rest in (name[len(word) :].lstrip("_-") for word in names("maybe_next") if name.startswith(word)):
                if any(squeezed(rest) in names(role) for role in ("cursor", "maybe_cursor", "page", "offset")):
                    return Paging(style="cursor", parameter=rest[0].lower() + rest[1:])
        return None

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
        values.append(self.reply.links.get("next"))
        return [each for each in values if each and isinstance(each, str | int) and each is not True and each != -1]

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
        return False if "prev" in self.reply.links else None


def joined(pages: Sequence[Page], rows: list[Any]) -> Any:
    """The first page's body with all the rows, less the fields that are true of only one page."""
    first = pages[0]
    dropped = {first.paging.next, *(path for role in _ABOUT_ONE_PAGE for path in named(role, first.fields))}
    dropped |= {path for path in named("maybe_offset", first.fields) if first.fields[path] in (0, 1)}
    if len(pages) > 1:
        counts = (*named("count", first.fields), *counting(first.rows_at or "", first.fields))
        dropped |= {path for path in counts if first.fields[path] == len(first.rows)}
    for page in pages[1:]:
        dropped |= {path for path, value in first.fields.items() if page.fields.get(path, _ABSENT) != value}
    # Beside the count of what matched, a `total` of everything would pass for the answer.
    if len(rows) in (totals := first.totals(is_paged=True)).values():
        dropped |= {path for path, total in totals.items() if total != len(rows)}

    def rebuilt(value: Any, path: str) -> Any:
        if path == first.rows_at:
            return rows
        if path in first.fields:
            return _ABSENT if path in dropped else value
        kept = ((key, rebuilt(each, f"{path}.{key}" if path else key)) for key, each in value.items())
        return {key: each for key, each in kept if each is not _ABSENT} or _ABSENT

    return rebuilt(first.body, "")
