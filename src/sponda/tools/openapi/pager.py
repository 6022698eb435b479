"""Reading every page of a result, or saying that some are missing."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import httpx

from sponda.schema import Json
from sponda.tools.openapi.addresses import is_own, is_url
from sponda.tools.openapi.body import MOST_ROWS
from sponda.tools.openapi.connection import MOST_BYTES, Connection, redirected
from sponda.tools.openapi.operation import Operation
from sponda.tools.openapi.page import Page, is_link, joined
from sponda.tools.openapi.paging import default_size, largest_size, size_parameter
from sponda.tools.openapi.request import build_request
from sponda.tools.openapi.settings import Paging
from sponda.tools.partial import Partial

_REFUSED = (400, 422)
_PAST_THE_END = (400, 404, 416, 422)


@dataclass
class Pager:
    """One call of a paged operation."""

    operation: Operation
    paging: Paging
    base: httpx.URL
    connection: Connection
    most_pages: int
    arguments: Json
    pages: list[Page] = field(default_factory=list)
    rows: list[Any] = field(default_factory=list)
    total: int | None = None
    number: int = 0  # of the page last asked for

    async def read(self) -> Any:
        first = await self._first()
        if first.rows_at is None:
            return first.body
        self._keep(first)
        if self.paging.style is None and not self._link(first):
            return self._unpaged(first)
        self.total = first.total(is_paged=True)
        whole = await self._rest() and len(self.rows) >= (self.total or 0)
        data = joined(self.pages, self.rows)
        return data if whole else Partial(data, self.total if (self.total or 0) > len(self.rows) else None)

    def _request(self, position: Any = None) -> httpx.Request:
        placed = {self.paging.parameter: position} if self.paging.parameter and position is not None else {}
        return build_request(self.operation, self.base, self.arguments | placed)

    def _keep(self, page: Page) -> None:
        self.pages.append(page)
        self.rows += page.rows

    async def _first(self) -> Page:
        paging, inputs, given = self.paging, self.operation.inputs, self.arguments
        start = paging.first
        if start is None and paging.style in ("page", "offset") and inputs[str(paging.parameter)].required:
            start = int(paging.style == "page")
        name = paging.size_parameter or size_parameter(inputs)
        if name and name not in given and (size := paging.size or largest_size(inputs[name].schema)):
            self.arguments = given | {name: size}
        try:
            response = await self.connection.send(self._request(start))
        except httpx.HTTPStatusError as error:
            # An API may have a largest size that its document does not state.
            if error.response.status_code not in _REFUSED or self.arguments == given:
                raise
            if self.operation.method != "GET" or largest_size(inputs[str(name)].schema):
                raise
            self.arguments = given
            response = await self.connection.send(self._request(start))
        page = Page(response, paging)
        self.number = start if start is not None else int(page.number("page") == 1)
        return page

    def _size(self) -> int | None:
        """How many rows a full page has, as far as is known."""
        if (name := self.paging.size_parameter or size_parameter(self.operation.inputs)) is None:
            return None
        asked = self.arguments.get(name)
        return asked if isinstance(asked, int) else default_size(self.operation.inputs[name].schema)

    def _unpaged(self, page: Page) -> Any:
        """There is no way to ask for more, but the response may still show that it was cut short."""
        size = self._size()
        total = page.total(is_paged=size_parameter(self.operation.inputs) is not None)
        is_cut = len(page.rows) < total if total is not None else size is not None and len(page.rows) == size
        says_more = page.more and (page.is_listing or not any(map(is_link, page.onward)))
        return Partial(page.body, total) if is_cut or says_more else page.body

    async def _rest(self) -> bool:
        """Read on, and tell whether the end was reached."""
        received, asked = len(self.pages[0].response.content), {self._key(self.pages[0].response.request)}
        while not self._is_last(last := self.pages[-1]):
            request = self._next(last)
            if request is None or self._key(request) in asked or len(self.pages) >= self.most_pages:
                return False
            asked.add(self._key(request))
            try:
                page = Page(await self.connection.send(request), self.paging, last.rows_at)
            except httpx.HTTPStatusError as error:
                if last.more or error.response.status_code not in _PAST_THE_END:
                    raise
                # Some APIs refuse to go deeper than so many rows, which is not the end of them.
                return error.response.status_code in (404, 416) or len(last.rows) < (self._size() or 0)
            if (received := received + len(page.response.content)) > MOST_BYTES or len(self.rows) > MOST_ROWS:
                return False
            if page.rows and page.rows == last.rows:
                if self.paging.style == "page" and self.number == 1:
                    continue  # pages count from 1, which the document did not say
                # The API ignores the position, or repeats its last page.
                return not last.more and (len(self.pages) > 1 or len(last.rows) < (self._size() or 0))
            if last.more and page.is_stray:
                return False
            if not page.rows and page.onward in ([], last.onward):
                return bool(page.onward) or not page.more
            self._keep(page)
        return True

    @staticmethod
    def _key(request: httpx.Request) -> tuple[Any, ...]:
        return request.url, request.read(), *request.headers.raw

    def _is_last(self, page: Page) -> bool:
        counted = self.paging.style in ("page", "offset")
        if counted and not page.rows:
            return True
        if page.more is not None:
            return not page.more
        if self.total is not None:
            return len(self.rows) >= self.total
        if not counted:
            # A full page with no word on the next one may have a cursor under a name that is not known.
            return len(self.pages) > 1 or len(page.rows) != self._size()
        if (pages := page.number("pages")) is not None:
            return len(self.pages) >= pages
        # Measured against the first page, because an API may give fewer rows than were asked for.
        return len(page.rows) < len(self.pages[0].rows)

    def _next(self, page: Page) -> httpx.Request | None:
        style = self.paging.style
        if style == "offset":
            return self._request((self.paging.first or 0) + len(self.rows))
        # A cursor in Base64 may start with a slash.
        cursors = [each for each in page.onward if not (is_url(str(each)) or "?" in str(each))]
        if style == "page" and all(str(each).isdigit() or is_link(each) for each in cursors):
            self.number += 1
            return self._request(self.number)
        if style in ("page", "cursor") and cursors:
            return self._request(cursors[0])
        url = self._link(page)
        return redirected(page.response.request, url) if url else None

    def _link(self, page: Page) -> httpx.URL | None:
        """The next page's address. It never leaves the host: the response is data, and chooses no other."""
        here = page.response.request.url
        for link in filter(is_link, page.onward):
            with suppress(httpx.InvalidURL, ValueError):
                url = here.join(link)
                if url.path.rstrip("/") == here.path.rstrip("/"):
                    # Behind a proxy, an API often gives a host name that only it knows.
                    return here.copy_with(raw_path=url.raw_path)
                if is_own(url, here) and page.is_listing:
                    return url
        return None
