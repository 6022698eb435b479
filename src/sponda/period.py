"""A stretch of time and the clock, which every layer passes around."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime

Now = datetime | Callable[[], datetime] | None
"""A fixed moment, a function that tells the time, or None for the local time."""


@dataclass(frozen=True)
class Period:
    """From `start` up to, but not including, `end`."""

    start: datetime
    end: datetime


def instant(moment: datetime) -> float:
    """Unix time, which orders moments where the wall clock does not. One with no zone is local."""
    try:
        return moment.timestamp()
    except (OSError, OverflowError, ValueError):
        return moment.replace(tzinfo=UTC).timestamp()


def clock(now: Now) -> Callable[[], datetime]:
    if isinstance(now, datetime):
        return lambda: now
    return now or (lambda: datetime.now().replace(microsecond=0))
