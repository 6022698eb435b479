import re
from datetime import timedelta

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from sponda.explore.dates import limit_named
from sponda.explore.values import format_named, formats_of, pattern_of


@pytest.mark.parametrize(
    ("text", "form"),
    [
        ("Formato gg/mm/aaaa, compreso", "%d/%m/%Y"),
        ("As yyyyMMdd.", "%Y%m%d"),
        ("DD-MM-YYYY HH:mm", "%d-%m-%Y %H:%M"),
        ("yyyy-MM-dd'T'HH:mm:ss", "%Y-%m-%dT%H:%M:%S"),
        ("A comma, added", None),
    ],
)
def test_a_format_is_read_from_its_letters(text, form):
    assert format_named(text) == form


def test_day_and_month_stay_ambiguous_until_a_value_settles_them():
    assert formats_of("day", ["03/04/2025"]) == ["%d/%m/%Y", "%m/%d/%Y"]
    assert formats_of("day", ["03/04/2025", "03/14/2025"]) == ["%m/%d/%Y"]


def test_an_identifier_is_no_date():
    assert formats_of("order_id", [20250304]) == []


@pytest.mark.parametrize(
    ("text", "hours"), [("At most 7 days a call.", 168), ("Massimo 48 ore", 48), ("One sample every 2 hours.", None)]
)
def test_a_limit_is_read_from_a_description(text, hours):
    assert limit_named(text) == (hours and timedelta(hours=hours))


@seed(1)
@settings(max_examples=200, deadline=None, database=None)
@given(st.lists(st.from_regex(r"[A-Za-z]{1,2}[-./+][0-9]{1,4}", fullmatch=True), max_size=5))
def test_a_pattern_fits_every_code_that_it_came_from(codes):
    pattern = pattern_of(codes)
    assert pattern is None or all(re.search(pattern, code) for code in codes)
