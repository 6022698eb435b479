"""Arithmetic for SQLite that keeps every digit of a whole number. Its own stops at 64 bits, and divides as floats."""

import math
import sqlite3
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import Any

_LARGEST = 2**63
_LARGEST_FLOAT = 2**52  # from here on, a float has no decimals and soon skips whole numbers


def packed(value: Any) -> Any:
    """A whole number that SQLite cannot hold travels as the bytes of its digits."""
    return str(value).encode() if isinstance(value, int) and not -_LARGEST <= value < _LARGEST else value


def unpacked(value: Any) -> Any:
    return int(value) if isinstance(value, bytes) else value


def quotient(value: float, divisor: int) -> float:
    """Where a float would change the digits before the point, the nearest whole number."""
    if isinstance(value, int) and abs(value) >= _LARGEST_FLOAT * divisor:
        return round(Fraction(value, divisor))
    return value / divisor


def total(values: Sequence[float]) -> float:
    return sum(values) if all(isinstance(each, int) for each in values) else math.fsum(values)


def mean(values: Sequence[float]) -> float:
    return quotient(total(values), len(values))


def median(values: Sequence[float]) -> float:
    middle = sorted(values)[(len(values) - 1) // 2 : len(values) // 2 + 1]
    return mean(middle) if middle[1:] else middle[0]


class _Aggregate:
    def __init__(self, figure: Callable[[list[Any]], Any]) -> None:
        self._figure, self._values = figure, list[Any]()

    def step(self, value: Any) -> None:
        if value is not None:
            self._values.append(unpacked(value))

    def finalize(self) -> Any:
        return packed(self._figure(self._values)) if self._values else None


def _minus(left: Any, right: Any) -> Any:
    left, right = unpacked(left), unpacked(right)
    return packed(left - right) if isinstance(left, int | float) and isinstance(right, int | float) else None


def _sign(left: Any, right: Any) -> int | None:
    left, right = unpacked(left), unpacked(right)
    return (left > right) - (left < right) if isinstance(left, int | float) and isinstance(right, int | float) else None


def teach(database: sqlite3.Connection) -> None:
    """Adds `exact_total` and its like, `exact_minus`, and `exact_sign`: that of the difference."""
    figures: dict[str, Callable[[list[Any]], Any]] = {"total": total, "mean": mean, "median": median}
    for name, figure in (figures | {"minimum": min, "maximum": max}).items():
        database.create_aggregate(f"exact_{name}", 1, partial(_Aggregate, figure))
    database.create_function("exact_minus", 2, _minus, deterministic=True)
    database.create_function("exact_sign", 2, _sign, deterministic=True)
