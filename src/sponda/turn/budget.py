"""What one turn may spend, and what it has spent. The `limit` guard counts its calls."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from typing import Literal

from sponda.errors import SpondaError
from sponda.lang.voice import Voice
from sponda.tools.settings import ToolSettings
from sponda.tools.tool import Tool

# Nobody chose this one for the tool, so it does not outweigh a shorter budget.
_USUAL_TIMEOUT = ToolSettings().timeout


@dataclass(frozen=True)
class Budget:
    """The time that a turn may take, and the rows that its calls may return in all. Past either, it gives no figure."""

    seconds: float = 120
    rows: int = 1_000_000

    def __post_init__(self) -> None:
        if not (self.seconds > 0 and self.rows > 0):
            raise SpondaError(f"{self}: both the seconds and the rows must be above zero.")


BUDGET = Budget()


class Overrun(Exception):
    """The budget is spent. `key` names the message that says so."""

    def __init__(self, key: Literal["out_of_time", "out_of_rows"]) -> None:
        super().__init__(key)
        self.key = key


class Meter:
    """Runs from the moment that it is made. `spent` is the seconds that the turn took before then."""

    def __init__(self, budget: Budget, spent: float = 0) -> None:
        self._budget, self._rows = budget, 0
        self._started = time.monotonic() - spent
        self._stopped: float | None = None
        self.overrun: Overrun | None = None

    @property
    def spent(self) -> float:
        return (self._stopped or time.monotonic()) - self._started

    @property
    def seconds_left(self) -> float:
        return max(0, self._budget.seconds - self.spent)

    def has_time(self) -> bool:
        return self.seconds_left > 0

    def charge(self, seconds: float) -> None:
        self._started -= seconds

    def count(self, rows: int) -> None:
        self._rows += rows
        if self._rows > self._budget.rows:
            raise Overrun("out_of_rows")

    def check(self) -> None:
        if self.overrun or not self.seconds_left:
            raise self.overrun or Overrun("out_of_time")

    def explain(self, overrun: Overrun, voice: Voice) -> str:
        return voice.say(overrun.key, seconds=voice.number(self._budget.seconds), rows=voice.number(self._budget.rows))

    @contextmanager
    def paused(self) -> Iterator[None]:
        before, now = self._stopped, time.monotonic()
        self._stopped = before or now
        try:
            yield
        finally:
            self._stopped = before
            self._started += 0 if before else time.monotonic() - now

    @asynccontextmanager
    async def limited(self) -> AsyncIterator[None]:
        """Cancels its body when the time is up, and raises `Overrun`."""
        self.check()
        try:
            async with asyncio.timeout(self.seconds_left) as timeout:
                yield
        except TimeoutError:
            if timeout.expired():
                raise Overrun("out_of_time") from None
            raise

    @asynccontextmanager
    async def running(self, tool: Tool) -> AsyncIterator[None]:
        """A write, or a tool that was given longer than the budget, is off the clock: its result is still wanted."""
        settings = tool.settings
        if settings.writes or (settings.timeout != _USUAL_TIMEOUT and settings.timeout > self._budget.seconds):
            with self.paused():
                yield
        else:
            async with self.limited():
                yield
