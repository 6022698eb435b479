"""Calling an API's reading operations at a polite rate, within a budget."""

import asyncio
import json
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import httpx

from sponda.blocking import wait_for
from sponda.errors import SpondaError
from sponda.results.artifact import Row
from sponda.results.rows import main_list, outer_fields, tabulate
from sponda.schema import Json
from sponda.tools.error_body import ErrorBody
from sponda.tools.network import retry_after
from sponda.tools.partial import Partial
from sponda.tools.tool import Tool

DENIED = (401, 403)
_SECONDS = 60  # for all the pages of one call
_RETRIES, _LONGEST_WAIT, _MOST_SILENCES = 3, 30, 3
MOST_ROWS = 50_000


@dataclass(frozen=True)
class Reply:
    """`status` is 0 where no usable answer came. `error` is the API's own text, which never goes in the toolkit."""

    status: int
    data: Any = None
    error: str = ""
    partial: bool = False
    total: int | None = None

    @property
    def ok(self) -> bool:
        return self.status == httpx.codes.OK

    @property
    def refused(self) -> bool:
        """Some APIs answer a bad argument with 500."""
        return 400 <= self.status <= 500 and self.status not in (*DENIED, 429)

    @cached_property
    def main(self) -> str | None:
        return main_list(outer_fields(self.data))

    @cached_property
    def header(self) -> Row:
        return tabulate(self.data)[0]

    @cached_property
    def rows(self) -> list[Row]:
        return tabulate(self.data)[1][:MOST_ROWS]


class _Spent(Exception):
    """The budget allows no further request."""


class Caller:
    """`stopped` says why no more requests are made, once that is so. The tools in `barred` get none."""

    def __init__(self, budget: int, rate: float, progress: Callable[[int, str], None]) -> None:
        self.requests, self.stopped, self.answered = 0, "", False
        self.barred: set[str] = set()
        self.may_call: Callable[[Tool, Json], bool] = lambda *_: True
        self.on_reply: Callable[[Tool, Json], None] = lambda *_: None
        self._budget, self._gap, self._progress = budget, 1 / rate, progress
        self._last, self._silences, self._doing = 0.0, 0, ""
        self._replies: dict[tuple[int, str], Reply] = {}
        self._tools: dict[int, Tool] = {}  # kept, so that no other tool gets the same id

    @property
    def left(self) -> int:
        return 0 if self.stopped else self._budget - self.requests

    async def before_request(self) -> None:
        if not self.left:
            self.stopped = self.stopped or f"the budget of {self._budget} requests is spent"
            raise _Spent
        await asyncio.sleep(max(0, self._last + self._gap - time.monotonic()))
        self._last, self.requests = time.monotonic(), self.requests + 1
        self._progress(self.requests, self._doing)

    def call(self, tool: Tool, arguments: Json) -> Reply:
        if tool.name in self.barred or not self.may_call(tool, arguments):
            return Reply(0, error="it changes the data")
        if tool.settings.writes:
            raise SpondaError(f"{tool.name} writes, so it cannot be explored.")
        key, self._doing = (id(tool), json.dumps(arguments, sort_keys=True, default=str)), tool.name
        if key not in self._replies:
            self._tools[id(tool)] = tool
            self._replies[key] = wait_for(self._patiently(tool, arguments))
            if self._replies[key].ok:
                self.on_reply(tool, arguments)
        return self._replies[key]

    def again(self, tool: Tool, arguments: Json) -> Reply:
        """What a call that was made before gives now."""
        return wait_for(self._patiently(tool, arguments))

    async def _patiently(self, tool: Tool, arguments: Json) -> Reply:
        for attempt in range(_RETRIES + 1):
            try:
                async with asyncio.timeout(_SECONDS):
                    data = await tool.run(arguments)
            except httpx.HTTPStatusError as error:
                response = error.response
                if response.status_code != httpx.codes.TOO_MANY_REQUESTS:
                    denied = response.status_code in DENIED
                    return Reply(response.status_code, error=str(error) if denied else response.text[:1000])
                asked = retry_after(response.headers.get("retry-after", ""))
                pause = 2**attempt if asked is None else asked
                if pause > _LONGEST_WAIT or attempt == _RETRIES:
                    break
                self._gap *= 1.5
                await asyncio.sleep(pause)
            except (httpx.TransportError, TimeoutError) as error:
                return self._silence(tool, error)
            except ErrorBody as error:
                return Reply(httpx.codes.BAD_REQUEST, error=str(error.body)[:1000])
            except _Spent:
                return Reply(0, error=self.stopped)
            except (SpondaError, ValueError, httpx.HTTPError) as error:
                return Reply(0, error=str(error))
            else:
                self.answered, self._silences = True, 0
                return Reply(200, data.data, "", True, data.total) if isinstance(data, Partial) else Reply(200, data)
        self.stopped = f"{tool.name} keeps answering 429, too many requests. Lower --rate, or try later"
        return Reply(httpx.codes.TOO_MANY_REQUESTS)

    def _silence(self, tool: Tool, error: Exception) -> Reply:
        self._silences += 1
        if self._silences >= _MOST_SILENCES or (isinstance(error, httpx.ConnectError) and not self.answered):
            self.stopped = f"{tool.name} got no answer ({type(error).__name__}). Check the API and --base-url"
        return Reply(0, error=type(error).__name__)
