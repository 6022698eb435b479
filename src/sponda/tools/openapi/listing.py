"""An operation's pages, over HTTP."""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace

import httpx

from sponda.schema import Json
from sponda.tools.error_body import refuse_error
from sponda.tools.openapi.addresses import is_own
from sponda.tools.openapi.body import body_of
from sponda.tools.openapi.connection import Connection, redirected
from sponda.tools.openapi.operation import Operation
from sponda.tools.openapi.parameters import Parameter, paging_inputs
from sponda.tools.openapi.request import build_request
from sponda.tools.paging.page import Page, Reply, is_link
from sponda.tools.paging.pager import Step

_OWN_HEADER = re.compile(r"(?:x-(?:wp-|pagination-|paging-)?|pagination-|(?=total-))([\w-]+)")
_RANGE = re.compile(r"(?!bytes)\w* ?(?:\d+-\d+|\*)/(\d+)")


@dataclass
class HttpListing:
    operation: Operation
    base: httpx.URL
    connection: Connection
    _last: httpx.Request = field(init=False)
    _undeclared: set[str] = field(default_factory=set, init=False)

    @property
    def inputs(self) -> dict[str, Json]:
        return paging_inputs(self.operation.inputs)

    async def fetch(self, step: Step) -> Reply:
        if isinstance(step, str):
            request = redirected(self._last, httpx.URL(step), same_body=self._last.method == "POST")
        else:
            request = build_request(self._taking(step), self.base, step)
        response = await self.connection.send(request)
        self._last = response.request
        body = refuse_error(body_of(response), self.operation.name, writes=self.operation.writes)
        links = {rel: link["url"] for link in response.links.values() for rel in link.get("rel", "").lower().split()}
        return Reply(body, len(response.content), _told(response.headers), links)

    def takes(self, name: str) -> bool:
        if name in self.operation.inputs or self.operation.method == "GET" or self._has_fields:
            self._undeclared.add(name)
        return name in self._undeclared

    @property
    def _has_fields(self) -> bool:
        return any(each.location == "body" and not each.whole for each in self.operation.inputs.values())

    def _taking(self, arguments: Json) -> Operation:
        """The operation, with the paging parameter that its document leaves out."""
        location = "body" if self._has_fields else "query"
        added = {name: Parameter(name, location, {}) for name in self._undeclared if name in arguments}
        return replace(self.operation, inputs=added | self.operation.inputs) if added else self.operation

    def address(self, page: Page) -> str | None:
        """It never leaves the host: the response is data, and chooses no other."""
        here = self._last.url
        for link in filter(is_link, page.onward):
            with suppress(httpx.InvalidURL, ValueError):
                url = here.join(link)
                if url.path.rstrip("/") == here.path.rstrip("/"):
                    # Behind a proxy, an API often gives a host name that only it knows.
                    return str(here.copy_with(raw_path=url.raw_path))
                # A search's body is not sent to another path, where it might be a write.
                if is_own(url, here) and page.is_listing and self._last.method == "GET":
                    return str(url)
        return None

    def status(self, error: Exception) -> int | None:
        return error.response.status_code if isinstance(error, httpx.HTTPStatusError) else None


def _told(headers: httpx.Headers) -> Json:
    """The headers that may be about paging, named as a body's fields would be."""
    told: Json = {}
    for name, value in headers.items():
        if own := _OWN_HEADER.fullmatch(name):
            told[f"headers.{own[1]}"] = {"true": True, "false": False}.get(value.lower(), value)
    if counted := _RANGE.fullmatch(headers.get("content-range", "")):
        told["headers.total"] = counted[1]
    return told
