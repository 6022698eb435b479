from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from sponda.understand.periods import find_periods, read_time

ROME = ZoneInfo("Europe/Rome")
AFTER_SPRING_CHANGE = datetime(2026, 3, 30, 1, tzinfo=ROME)
AFTER_AUTUMN_CHANGE = datetime(2026, 10, 26, 1, tzinfo=ROME)


def elapsed(period):
    return period.end.astimezone(UTC) - period.start.astimezone(UTC)


@pytest.mark.parametrize(("now", "hours"), [(AFTER_SPRING_CHANGE, 23), (AFTER_AUTUMN_CHANGE, 25)])
def test_a_day_runs_from_midnight_to_midnight_when_the_clocks_change(now, hours):
    (day,) = find_periods("ieri", now=now)
    assert (day.start.hour, day.end.hour, day.start.tzinfo) == (0, 0, ROME)
    assert elapsed(day) == timedelta(hours=hours)


@pytest.mark.parametrize("now", [AFTER_SPRING_CHANGE, AFTER_AUTUMN_CHANGE])
def test_counted_hours_are_elapsed_time(now):
    assert elapsed(*find_periods("last 24 hours", now=now)) == timedelta(hours=24)


def test_a_window_inside_the_repeated_hour_keeps_its_order():
    (window,) = find_periods("last 30 minutes", now=datetime(2026, 10, 25, 2, 10, fold=1, tzinfo=ROME))
    assert window.start < window.end
    assert elapsed(window) == timedelta(minutes=30)


def test_the_skipped_hour_is_no_period():
    reading = read_time("ieri dalle 2 alle 3", now=AFTER_SPRING_CHANGE)
    assert reading.unread
    assert not reading.mentions


def test_a_timestamp_with_an_offset_is_moved_to_the_zone_of_the_clock():
    (found,) = find_periods("since 2026-03-29T10:00:00Z", now=AFTER_SPRING_CHANGE)
    assert found.start.isoformat() == "2026-03-29T12:00:00+02:00"
