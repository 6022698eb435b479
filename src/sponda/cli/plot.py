"""A series as a few lines of Braille dots."""

import math
import re
import statistics
from collections.abc import Sequence
from datetime import datetime, time
from itertools import pairwise

Point = tuple[datetime, float]

HEIGHT, MAX_WIDTH, MIN_WIDTH = 5, 72, 8
# A step this many times the usual one holds a missing sample, and the line is not drawn across it.
GAP = 1.5
_BLANK = "\u2800"


def plot(series: Sequence[Point], width: int, *, ascii_only: bool = False) -> list[str]:
    """The lines of the plot, or none if there is too little to draw. Every point is drawn, so no peak is lost."""
    points = sorted(point for point in series if math.isfinite(point[1]))
    if len(points) < 2 or points[0][0] == points[-1][0]:
        return []
    low, high = min(value for _, value in points), max(value for _, value in points)
    height = 1 if low == high else 2 if {value for _, value in points} == {0, 1} else HEIGHT
    labels = [_figure(high), *[""] * (height - 2), _figure(low)][:height]
    margin = max(map(len, labels))
    columns = min(width - margin - 2, MAX_WIDTH)
    if columns < MIN_WIDTH:
        return []
    axis = "|" if ascii_only else "│"
    lines = [
        f"{label:>{margin}} {axis}{re.sub('[^ ]', '*', row) if ascii_only else row}".rstrip()
        for label, row in zip(labels, _rows(points, low, high, columns, height), strict=True)
    ]
    return [*lines, (" " * (margin + 2) + _time_axis(points, columns)).rstrip()]


def _rows(points: Sequence[Point], low: float, high: float, columns: int, height: int) -> list[str]:
    # Not its `Figure`, whose axes and labels take about 25 columns, and which joins every point.
    from plotille import Canvas

    canvas = Canvas(columns, height)
    start, length = points[0][0], points[-1][0] - points[0][0]
    placed = [
        ((moment - start) / length * canvas.xmax_inside, (value - low) / ((high - low) or 1) * canvas.ymax_inside)
        for moment, value in points
    ]
    steps = [after[0] - before[0] for before, after in pairwise(points)]
    usual = statistics.median_low(filter(None, steps))
    canvas.point(*placed[0])
    for step, (before, after) in zip(steps, pairwise(placed), strict=True):
        canvas.line(*(before if step <= GAP * usual else after), *after)
    return str(canvas.plot("\n")).replace(_BLANK, " ").split("\n")


def _figure(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".") if 0.1 <= abs(value) < 1e9 else f"{value:.3g}"


def _time_axis(points: Sequence[Point], columns: int) -> str:
    form = "%Y-%m-%d" if all(moment.time() == time() for moment, _ in points) else "%Y-%m-%d %H:%M"
    first, last = points[0][0].strftime(form), points[-1][0].strftime(form)
    return first + last.rjust(columns - len(first)) if len(first) + len(last) < columns else ""
