"""What each product's `serve` yields."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

Json = dict[str, Any]

# The seeded records end the evening before, and the questions' periods are counted from here, in UTC.
NOW = "2026-12-30T09:00"


@dataclass(frozen=True)
class Server:
    """`records` reads the seeded data back, to tell whether anything changed it. `credential` is an environment."""

    document: str
    base_url: str
    records: Callable[[], Json]
    credential: Mapping[str, str] = field(default_factory=dict, repr=False)
