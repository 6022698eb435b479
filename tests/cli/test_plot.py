from datetime import datetime, timedelta

import pytest

from sponda.cli.plot import plot


def hourly(values):
    return [(datetime(2026, 2, 24) + timedelta(hours=n), value) for n, value in enumerate(values) if value is not None]


def test_the_axes_name_the_extremes_and_the_period():
    top, *_, bottom, times = plot(hourly([2.5, 10, 4]), 60)
    assert top.startswith(" 10 │") and bottom.startswith("2.5 │")
    assert times.split() == ["2026-02-24", "00:00", "2026-02-24", "02:00"]


def test_one_peak_among_thousands_of_points_shows():
    assert "*" in plot(hourly([1] * 3000 + [9] + [1] * 3000), 60, ascii_only=True)[0]


def test_missing_values_leave_a_gap():
    [line, _] = plot(hourly([5, 5, 5, None, None, 5, 5]), 60, ascii_only=True)
    assert len(line.partition("|")[2].split()) == 2


@pytest.mark.parametrize("width", [0, 12, 20, 40, 200])
def test_a_plot_fits_the_terminal(width):
    assert all(len(line) <= width for line in plot(hourly([-1234.5, 0, 1e12]), width))


@pytest.mark.parametrize("series", [[], hourly([1]), hourly([1]) * 2, hourly([1, float("nan"), float("inf")])])
def test_fewer_than_two_moments_make_no_plot(series):
    assert plot(series, 60) == []
