"""A series as a few lines of Braille dots."""

import math
import statistics
from collections.abc import Iterator, Sequence
from datetime import datetime, time
from itertools import pairwise

Point = tuple[datetime, float]

HEIGHT, MAX_WIDTH, MIN_WIDTH = 5, 72, 8
# A step this many times the usual one holds a missing sample, and the line is not drawn across it.
GAP = 1.5
_BLANK = 0x2800
_DOTS = ((0x40, 0x04, 0x02, 0x01), (0x80, 0x20, 0x10, 0x08))  # left and right column of a cell, bottom to top


def plot(series: Sequence[Point], width: int, *, ascii_only: bool = False) -> list[str]:
    """The lines of the plot, or none if there is too little to draw. Every point is drawn, so no peak is lost."""
    points = sorted(point for point in series if math.isfinite(point[1]))
    if len(points) < 2 or points[0][0] == points[-1][0]:
        return []
    low, high = min(value for _, value in points), max(value for _, value in points)
    height = 1 if low == high else 2 if {value for _, value in points} == {0, 1} else HEIGHT
    labels = [_figure(low), *[""] * (height - 2), _figure(high)][:height]
    margin = max(map(len, labels))
    columns = min(width - margin - 2, MAX_WIDTH)
    if columns < MIN_WIDTH:
        return []
    cells = [[0] * columns for _ in range(height)]
    for x, y in _dots(points, low, high, 2 * columns - 1, 4 * height - 1):
        cells[y // 4][x // 2] |= _DOTS[x % 2][y % 4]
    axis = "|" if ascii_only else "│"
    lines = [
        f"{label:>{margin}} {axis}{''.join(_cell(dots, ascii_only) for dots in row)}".rstrip()
        for label, row in zip(labels, cells, strict=True)
    ]
    return [*reversed(lines), (" " * (margin + 2) + _time_axis(points, columns)).rstrip()]


def _dots(points: Sequence[Point], low: float, high: float, right: int, top: int) -> Iterator[tuple[int, int]]:
    start, length = points[0][0], points[-1][0] - points[0][0]
    usual = statistics.median_low(b[0] - a[0] for a, b in pairwise(points) if b[0] > a[0])
    placed = [
        (moment, round((moment - start) / length * right), round((value - low) / ((high - low) or 1) * top))
        for moment, value in points
    ]
    yield from ((x, y) for _, x, y in placed)
    for (before, x0, y0), (after, x1, y1) in pairwise(placed):
        if after - before <= GAP * usual:
            steps = max(x1 - x0, abs(y1 - y0))
            yield from ((x0 + round((x1 - x0) * n / steps), y0 + round((y1 - y0) * n / steps)) for n in range(steps))


def _cell(dots: int, ascii_only: bool) -> str:
    return " " if not dots else "*" if ascii_only else chr(_BLANK + dots)


def _figure(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".") if 0.1 <= abs(value) < 1e9 else f"{value:.3g}"


def _time_axis(points: Sequence[Point], columns: int) -> str:
    form = "%Y-%m-%d" if all(moment.time() == time() for moment, _ in points) else "%Y-%m-%d %H:%M"
    first, last = points[0][0].strftime(form), points[-1][0].strftime(form)
    return first + last.rjust(columns - len(first)) if len(first) + len(last) < columns else ""
