"""A stretch of time and the clock, which every layer passes around."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

Now = datetime | Callable[[], datetime] | None
"""A fixed moment, a function that tells the time, or None for the local time."""


@dataclass(frozen=True)
class Period:
    """From `start` up to, but not including, `end`."""

    start: datetime
    end: datetime


def clock(now: Now) -> Callable[[], datetime]:
    if isinstance(now, datetime):
        return lambda: now
    return now or (lambda: datetime.now().replace(microsecond=0))
