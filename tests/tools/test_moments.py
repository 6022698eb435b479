from dataclasses import replace
from datetime import UTC, datetime, timedelta, timezone

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sponda.explore import values
from sponda.period import Period
from sponda.tools.moments import RFC_3339, is_placeholder, on_clock, read_iso, read_moment, write_moment
from sponda.tools.origin import Origin
from sponda.tools.tool import tool

SHORT_DAY = Period(datetime(2026, 3, 29), datetime(2026, 3, 30))
PLACEHOLDERS = [
    "0001-01-01",
    "0001-01-01T00:00:00Z",
    "0001-01-01T00:49:56+00:49",
    "0000-12-31T19:03:58-04:56",
    "0000-00-00",
    "0000-00-00 00:00:00",
    "9999-12-31",
    "9999-12-31T23:59:59.9999999-08:00",
    "31/12/9999",
    "1970-01-01T00:00:00Z",
    "1970-01-01 00:00:00",
    "1970-01-01T01:00:00.000+01:00",
    "1969-12-31T19:00:00-05:00",
]
quick = settings(derandomize=True, max_examples=100, deadline=None)


def visits(start: datetime, end: datetime):
    """List the visits in a period."""


@pytest.mark.parametrize("place", [{"origin": Origin("http://127.0.0.1")}, {"remote": True}])
def test_a_server_is_sent_the_offset_of_each_end(in_rome, place):
    served = replace(tool(visits), **place)
    sent = served.write_period(SHORT_DAY)
    assert sent == {"start": "2026-03-29T00:00:00+01:00", "end": "2026-03-30T00:00:00+02:00"}
    assert served.read_period(sent, SHORT_DAY.end) == SHORT_DAY


def test_a_function_gets_moments_like_the_clocks(in_rome):
    assert tool(visits).write_period(SHORT_DAY)["start"] == "2026-03-29T00:00:00"


@pytest.mark.parametrize(
    ("form", "start"),
    [
        ("%Y-%m-%dT%H:%M:%SZ", "2026-03-28T23:00:00Z"),
        ("%Y-%m-%d %H:%M%z", "2026-03-29 00:00+0100"),
        ("%Y-%m-%dT%H:%M:%S", "2026-03-29T00:00:00"),
        ("%s000000000", "1774738800000000000"),
    ],
)
def test_a_declared_format_says_the_zone(in_rome, form, start):
    made = tool(visits, date_format=form)
    assert made.write_period(SHORT_DAY)["start"] == start
    assert made.read_period(made.write_period(SHORT_DAY), SHORT_DAY.end) == SHORT_DAY


def test_the_repeated_hour_keeps_its_instant_on_a_clock_with_no_zone(in_rome):
    moments = [datetime(2026, 10, 25, hour, 30, tzinfo=UTC) for hour in range(3)]
    assert [on_clock(each, SHORT_DAY.end).timestamp() for each in moments] == [each.timestamp() for each in moments]


@pytest.mark.parametrize("text", PLACEHOLDERS)
def test_a_placeholder_is_an_empty_value(digest, in_rome, text):
    rows = digest([{"closed": text}, {"closed": "2025-03-01T09:00:00"}], steps=["clean"]).rows
    assert [row["closed"] for row in rows] == [None, datetime(2025, 3, 1, 9)]
    assert values.read_moment(text, values.ISO) is None
    assert values.present([text]) == []
    assert values.formats_of("closed", [text, "2025-03-01T09:00:00Z"])[0] == values.ISO


@pytest.mark.parametrize(("form", "real"), [("%s", 1740819600), ("%s000", 1740819600000), ("%Y%m%d", 20250301)])
def test_a_zero_among_dates_written_as_numbers_is_empty(digest, report, form, real):
    report.field("seen", date_format=form)
    assert digest([{"seen": 0}, {"seen": real}], steps=["clean"]).rows[0]["seen"] is None
    assert values.formats_of("seen", [0, real]) == [form]


@pytest.mark.parametrize("value", ["1970-01-01", "1970-01-01T08:15:00Z", "0001-01-01-A", "0", 0, None])
def test_a_birthday_a_code_and_a_plain_zero_are_no_placeholders(value):
    assert not is_placeholder(value)


@pytest.mark.parametrize("zone", ["Z", "z", " UTC", " +0000 UTC", "+00:00[Europe/London]"])
def test_nanoseconds_are_read(zone):
    assert read_iso(f"2026-01-05 10:00:00.123456789{zone}") == datetime(2026, 1, 5, 10, 0, 0, 123456, UTC)
    assert read_moment("05/01/2026 10.123456789", "%d/%m/%Y %S.%f").microsecond == 123456


@quick
@given(st.datetimes(datetime(1980, 1, 1), datetime(2090, 1, 1)), st.integers(-48, 56))
def test_what_is_written_with_a_zone_is_read_as_the_same_instant(wall, quarters):
    moment = wall.replace(microsecond=0, tzinfo=timezone(timedelta(minutes=15 * quarters)))
    for form in (RFC_3339, "%Y-%m-%dT%H:%M:%SZ", "%s", "%s000"):
        assert read_moment(write_moment(moment, form), form) == moment


@quick
@given(
    st.from_regex(r"(0000|0001|1970|9999)-[01]\d-[0-3]\d(T\d\d:00:00(Z|[-+]\d\d:00))?|-?\d{1,25}|inf", fullmatch=True)
)
def test_no_date_breaks_a_reader(text):
    for form in (values.ISO, values.ISO_DAY, RFC_3339, "%s", "%s000"):
        assert not (is_placeholder(text, form) and values.read_moment(text, form))
        values.read_moment(text, form)
