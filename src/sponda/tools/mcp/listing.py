"""A tool's pages, over MCP."""

import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from sponda.schema import Json
from sponda.tools.paging.guess import guess_paging
from sponda.tools.paging.page import Page, Reply
from sponda.tools.paging.pager import MOST_PAGES, Pager, Step
from sponda.tools.paging.settings import Paging
from sponda.tools.partial import Partial

_BAD_REQUEST = 400


@dataclass
class McpListing:
    """`call` gives a result's data and its `_meta`. `refusal` is what it raises when the tool reports an error."""

    inputs: dict[str, Json]
    returns: tuple[str, ...]
    call: Callable[[Json], Awaitable[tuple[Any, Json]]]
    refusal: type[Exception]

    async def read(self, arguments: Json, *, repeatable: bool) -> Any:
        """The first call is the caller's own: a `limit` may as well count the lines of a text."""
        paging = guess_paging(self.inputs, {name: {} for name in self.returns}) or Paging()
        position = arguments.get(paging.parameter or "")
        if position and str(position) not in ("0", str(paging.first)):
            # One page from the middle was asked for.
            page = Page(await self.fetch(arguments), paging)
            return page.body if page.rows_at is None else Partial(page.body)
        return await Pager(self, paging, arguments, MOST_PAGES if repeatable else 1, as_given=True).read()

    async def fetch(self, step: Step) -> Reply:
        assert not isinstance(step, str)  # `address` gives none
        data, meta = await self.call(step)
        return Reply(data, len(json.dumps(data)), {f"_meta.{name}": value for name, value in meta.items()})

    def takes(self, name: str) -> bool:
        return name in self.inputs

    def address(self, page: Page) -> None:
        return None

    def status(self, error: Exception) -> int | None:
        return _BAD_REQUEST if isinstance(error, self.refusal) else None
