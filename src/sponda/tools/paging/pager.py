"""Reading every page of a result. Without proof that the last one came, the result is partial."""

from dataclasses import dataclass, field
from typing import Any, Protocol

from sponda.schema import Json
from sponda.tools.error_body import ErrorBody
from sponda.tools.paging.guess import LARGE_SIZE, USUAL_SIZE, default_size, largest_size, size_parameter
from sponda.tools.paging.names import named
from sponda.tools.paging.page import Page, Reply, is_address, is_link, joined
from sponda.tools.paging.records import Records
from sponda.tools.paging.settings import Paging
from sponda.tools.partial import Partial

MOST_PAGES, MOST_BYTES, MOST_ROWS = 100, 32_000_000, 2_000_000  # of one call
_WIDEST = 50_000  # rows asked for at once, where there is no way to ask for a second page
_USUAL_CAPS = (50, 100)
_REFUSED, _NOT_THERE = (400, 413, 422), (404, 416)

Step = Json | str  # a page's arguments, or its address


class Listing(Protocol):
    """What carries the pages. `inputs` are the schemas of the parameters that may page."""

    @property
    def inputs(self) -> dict[str, Json]: ...

    async def fetch(self, step: Step) -> Reply: ...

    def takes(self, name: str) -> bool:
        """Whether a parameter can be sent, be it declared or not."""

    def address(self, page: Page) -> str | None:
        """Where the page that was fetched last says that the next one is, if that may be followed."""

    def status(self, error: Exception) -> int | None:
        """The HTTP status that stands for an error, if the server answered."""


@dataclass
class Pager:
    """One call of a listing. With `as_given`, the first request has the caller's arguments and no others."""

    listing: Listing
    paging: Paging
    arguments: Json
    most_pages: int = MOST_PAGES
    as_given: bool = False
    pages: list[Page] = field(default_factory=list)
    records: Records = field(default_factory=Records)
    totals: dict[str, int] = field(default_factory=dict)
    number: int | None = None  # of the page last asked for, where that is known
    skipped_one: bool = False  # whether the first page was only taken to be page 1
    is_guess: bool = False  # whether the parameter that pages is in no document

    async def read(self) -> Any:
        sized = self._size_name in self.arguments
        first = await self._first()
        if first.rows_at is None:
            return Partial(first.body) if first.more and self.paging.style else first.body
        self._keep(first)
        if self.paging.style is None and not self.listing.address(first):
            shown = first.shown_paging if self.most_pages > 1 else None
            if not (shown and self._lacks_rows(first) and self.listing.takes(str(shown.parameter))):
                return self._unpaged(first if sized else await self._widened(first))
            self.paging, self.number, self.is_guess = shown, shown.first, True
            first.paging = shown
        ended = await self._rest()
        if self.skipped_one and not self._is_counted() and len(self.pages) < self.most_pages:
            ended = await self._page_one() and ended
        return self._result(ended)

    def _result(self, ended: bool) -> Any:
        rows, doubtful, totals = self.records.rows, self.records.with_doubtful, self._totals()
        if ended and len(rows) not in totals and len(doubtful) in totals:
            rows = doubtful
        agrees = len(rows) in totals if totals else len(rows) == len(doubtful)
        data = joined(self.pages, rows)
        if ended and agrees and not any(page.is_cut or self._stops_at_estimate(page) for page in self.pages):
            return data
        return Partial(data, next((each for each in totals if each > len(rows)), None))

    def _stops_at_estimate(self, page: Page) -> bool:
        """A search engine gives no more than some thousands of rows, and then calls that its estimate."""
        return page.number("estimate") is not None and len(self.records.rows) % LARGE_SIZE == 0 < len(page.rows)

    def _keep(self, page: Page) -> None:
        self.pages.append(page)
        self.records.add(page.rows)
        for name, total in page.totals(is_paged=bool(self.paging.style or self._size_name or page.onward)).items():
            self.totals[name] = max(total, self.totals.get(name, 0))

    def _totals(self) -> list[int]:
        """Those that the rows have not yet proved wrong."""
        return [each for each in self.totals.values() if each >= len(self.records.rows)]

    def _is_counted(self) -> bool:
        """Whether a total proves that every row came. On a lone page, a figure may count only that page."""
        count, totals = len(self.records.rows), self._totals()
        if len(self.pages) > 1:
            return totals[:1] == [count]
        [page] = self.pages
        return set(totals) == {count} and not page.more and not all(map(page.may_count_page, self.totals))

    def _is_short(self, last: Page) -> bool:
        """Whether a page looks like the last, for when the server will not show what follows it."""
        contradicted = len(self.pages) == 1 and max(self._totals(), default=0) > len(last.rows)
        return not (contradicted or self._looks_full(last))

    @property
    def _size_name(self) -> str | None:
        return self.paging.size_parameter or size_parameter(self.listing.inputs)

    @property
    def _size_schema(self) -> Json:
        return self.listing.inputs.get(self._size_name or "", {})

    def _size(self) -> int | None:
        """How many rows a full page has, as far as is known."""
        asked = str(self.arguments.get(self._size_name or ""))
        return int(asked) if asked.isdecimal() else default_size(self._size_schema)

    def _sized(self, size: int) -> Json:
        value = str(size) if self._size_schema.get("type") == "string" else size
        return self.arguments | {str(self._size_name): value}

    def _looks_full(self, page: Page) -> bool:
        """A server may give fewer rows than were asked for, and not say so. Its limit is then a round number."""
        count = len(page.rows)
        if page is not self.pages[0]:
            return count >= len(self.pages[0].rows)
        sizes = (self._size(), default_size(self._size_schema), page.number("size"))
        return count > 0 and (count in sizes or count % 10 == 0 or count % 25 == 0)

    def _at(self, position: Any) -> Json:
        name = self.paging.parameter
        if name is None or position is None:
            return self.arguments
        is_text = self.listing.inputs.get(name, {}).get("type") == "string"
        return self.arguments | {name: str(position) if is_text else position}

    async def _first(self) -> Page:
        paging, given, name = self.paging, self.arguments, self._size_name
        start = None if self.as_given else paging.first
        # Alone, `size` may as well be a shoe's.
        if name and name not in given and not self.as_given and (paging.style or named("size", [name])):
            self.arguments = self._sized(paging.size or largest_size(self._size_schema) or LARGE_SIZE)
        try:
            reply = await self.listing.fetch(self._at(start))
        except Exception as error:
            # An API may have a largest size that its document does not state.
            if self.arguments == given or largest_size(self._size_schema) or not self._is_refusal(error):
                raise
            self.arguments = given
            reply = await self.listing.fetch(self._at(start))
        page = Page(reply, paging)
        self.number = next((each for each in (paging.first, page.number("page")) if each in (0, 1)), None)
        return page

    def _is_refusal(self, error: Exception) -> bool:
        return isinstance(error, ErrorBody) or self.listing.status(error) in _REFUSED

    def _lacks_rows(self, page: Page) -> bool:
        """Whether a page that no parameter is known to follow shows that it may not be all."""
        if page.more and (page.is_listing or not any(map(is_link, page.onward))):
            return True
        if max(self._totals(), default=0) > len(page.rows) or self._is_counted():
            return not self._is_counted()
        if (pages := page.number("pages")) is not None and page.number("page") is not None:
            return pages > 1
        if page.more is False or not (self._size_name or page.number("size")):
            return False
        # With no size asked for or stated, any number of rows may be the server's default.
        return self._looks_full(page) or bool(page.rows and self._size_name and self._size() is None)

    async def _widened(self, page: Page) -> Page:
        """The listing again with a larger size, where that is the only way to more rows."""
        asked = self._size() if self._size_name in self.arguments else 0
        size = largest_size(self._size_schema) or (_WIDEST if asked else LARGE_SIZE)
        may_help = self._size_name and self.most_pages > 1 and asked in (0, len(page.rows)) and size > len(page.rows)
        if not (may_help and self._lacks_rows(page)):
            return page
        try:
            wider = Page(await self.listing.fetch(self._sized(size)), self.paging, page.rows_at)
        except Exception as error:
            if not self._is_refusal(error):
                raise
            return page
        if not Records([wider.rows]).has_all(page.rows):
            # The parameter chooses rows, and does not limit them.
            self.paging = self.paging.model_copy(update={"style": "none"})
            return page
        self.arguments, self.pages, self.records, self.totals = self._sized(size), [], Records(), {}
        self._keep(wider)
        return wider

    def _unpaged(self, page: Page) -> Any:
        total = next((each for each in self._totals() if each > len(page.rows)), None)
        lacks = bool(total or page.more) if self.paging.style == "none" else self._lacks_rows(page)
        return Partial(page.body, total) if lacks or page.is_cut else page.body

    async def _rest(self) -> bool:
        """Read on, and tell whether the end was reached."""
        received, asked = self.pages[0].reply.length, list[Step]()
        while not self._is_last(last := self.pages[-1]):
            if len(self.pages) >= self.most_pages:
                return self._is_counted() and not last.more
            modest = self.arguments
            self._resize(last)
            if (step := self._next(last)) is None or step in asked:
                return self._is_counted()
            asked.append(step)
            try:
                page = Page(await self._fetch(step, modest), self.paging, last.rows_at)
            except Exception as error:
                return self._ends_with(error, last)
            if (received := received + page.reply.length) > MOST_BYTES or len(self.records.rows) > MOST_ROWS:
                return False
            if page.rows == last.rows != [] or self.records.has_all(page.rows):
                if self.paging.style == "page" and self.number == 1 and len(asked) == 1 and self.paging.first is None:
                    continue  # pages count from 1, which nothing said
                return self._ends_with_repeat(last)
            if page.is_stray:
                return (self._is_short(last) and not last.more) or self._is_counted()
            if not page.rows and page.onward in ([], last.onward):
                return bool(page.onward) or not page.more
            self._keep(page)
        return True

    def _resize(self, last: Page) -> None:
        """After the first page: more rows at a time where that is free, and never more than the server gives."""
        count, schema = len(last.rows), self._size_schema
        if len(self.pages) > 1 or not self._size_name or "enum" in schema or not count:
            return
        if self.paging.style == "page":
            # A server that caps the size may still count its pages in the size that was asked for.
            if self._size_name in self.arguments and count < (self._size() or 0):
                self.arguments = self._sized(count)
        elif self.as_given or (count == self.paging.size == USUAL_SIZE and not largest_size(schema)):
            self.arguments = self._sized(max(count, largest_size(schema) or LARGE_SIZE))

    async def _fetch(self, step: Step, modest: Json) -> Reply:
        """`modest` are the arguments before `_resize`, for a server that refuses the new size."""
        try:
            return await self.listing.fetch(step)
        except Exception as error:
            grew = modest != self.arguments and self.paging.style != "page"
            if isinstance(step, str) or not grew or not self._is_refusal(error):
                raise
        self.arguments = modest
        return await self.listing.fetch(self._at(step[str(self.paging.parameter)]))

    def _ends_with(self, error: Exception, last: Page) -> bool:
        """Whether an error in place of a page is how the server says that there are no more."""
        status, is_short = self.listing.status(error), self._is_short(last)
        if isinstance(error, ErrorBody) or (status and self.is_guess):
            return self._is_counted()
        if status in _NOT_THERE and not last.more:
            return True
        if status in _REFUSED:
            # Some APIs refuse to go deeper than so many rows, which is not the end of them.
            return not last.more and (is_short or self._is_counted())
        if status and not last.more and (is_short or self._is_counted()):
            return self._is_counted()
        raise error

    def _ends_with_repeat(self, last: Page) -> bool:
        """The server ignores the position, or gives its last page again for any later one."""
        if last.more or self._is_counted():
            return self._is_counted()
        if len(self.pages) > 1:
            return self.paging.style == "page" or not self._looks_full(last)
        return self._is_short(last) and self._size() is not None

    async def _page_one(self) -> bool:
        """Rows are missing, so the pages may count from 0."""
        try:
            page = Page(await self.listing.fetch(self._at(1)), self.paging, self.pages[0].rows_at)
        except Exception as error:
            if not self._is_refusal(error):
                raise
            return False
        if page.rows and not self.records.has_all(page.rows):
            self.pages.insert(1, page)
            self.records = Records([each.rows for each in self.pages])
        return True

    def _is_last(self, page: Page) -> bool:
        counted, is_lone = self.paging.style in ("page", "offset"), len(self.pages) == 1
        if counted and not page.rows:
            return not page.more or not is_lone
        if page.more is not None:
            return not page.more
        if self._is_counted():
            # Some servers give the length of a full page as their total.
            is_full = len(page.rows) in (self._size(), page.number("size"), *_USUAL_CAPS)
            return not (counted and is_lone and is_full)
        if not counted:
            # A full page with no word on the next one may have a cursor under a name that is not known.
            has_text = any(isinstance(each, str) for each in page.fields.values()) or self._row_cursor(page)
            is_full = len(page.rows) == self._size() or (has_text and self._looks_full(page))
            return not is_full or not (is_lone or self._row_cursor(page))
        # A short page proves nothing: a server may drop rows from a page after it has cut it.
        pages = page.number("pages")
        return pages is not None and len(self.pages) >= pages and not self._totals()

    def _row_cursor(self, page: Page) -> Any:
        """The last row's identifier, for a parameter that takes one."""
        row = page.rows[-1] if page.rows and named("after_row", [self.paging.parameter or ""]) else None
        return next((row[name] for name in named("own_keys", row)), None) if isinstance(row, dict) else None

    def _next(self, page: Page) -> Step | None:
        style = self.paging.style
        if style == "offset":
            return self._at((self.paging.first or 0) + sum(len(each.rows) for each in self.pages))
        cursors = [each for each in page.onward if not is_address(each)]
        if style == "page" and all(str(each).isdigit() or is_link(each) for each in cursors):
            if self.number is None and (address := self.listing.address(page)):
                return address
            if self.number is None and len(self.pages) == 1 and not cursors:
                # A total will show whether a page 1 was missed, so the first page need not be asked for again.
                self.skipped_one = len(set(totals := self._totals())) == 1 and totals[0] > len(page.rows)
            told = next((int(each) for each in cursors if str(each).isdecimal()), 1 + self.skipped_one)
            self.number = told if self.number is None else self.number + 1
            return self._at(self.number)
        if style in ("page", "cursor") and cursors:
            return self._at(cursors[0])
        after = self._row_cursor(page)
        return self.listing.address(page) or (None if after is None else self._at(after))
