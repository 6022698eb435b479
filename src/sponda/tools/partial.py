"""A result that is known to lack some of its rows."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Partial:
    """`data` holds the rows that were read. `total` is how many there are in all, where the source says."""

    data: Any
    total: int | None = None
