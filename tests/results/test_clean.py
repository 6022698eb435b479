from datetime import datetime

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sponda.answers.direct import section


@pytest.fixture
def column(digest):
    return lambda *cells: [row["x"] for row in digest([{"x": cell} for cell in cells], steps=["clean"]).rows]


@pytest.mark.parametrize(
    ("cells", "cleaned"),
    [
        (["1", "", "nd", None, " N/A ", "0"], [1, None, None, None, None, 0]),
        (["-1.5", 2, "3"], [-1.5, 2, 3]),
        (["1,5", "2"], [1.5, 2]),
        (["2025-03-04T05:06"], [datetime(2025, 3, 4, 5, 6)]),
        (["04/03/2025", "13/03/2025"], [datetime(2025, 3, 4), datetime(2025, 3, 13)]),
        (["3/13/2025 12:05 AM", "3/4/2025 1:00 PM"], [datetime(2025, 3, 13, 0, 5), datetime(2025, 3, 4, 13)]),
        (["1.234", "12,5"], [1234, 12.5]),
        (["1.234", "0.125"], [1.234, 0.125]),
        (["1,234", "1,000,000", "7", "pending"], [1234, 1000000, 7, "pending"]),
        (["9007199254740993", "1"], [9007199254740993, 1]),
        (["03/04/2025", "03/25/2025"], [datetime(2025, 3, 4), datetime(2025, 3, 25)]),
    ],
)
def test_a_column_gets_its_type_and_its_gaps(column, cells, cleaned):
    assert column(*cells) == cleaned


@pytest.mark.parametrize(
    "cells",
    [["007", "12"], ["1234567890123456"], ["1,234"], ["1.234", "7"], ["04/03/2025"], ["12", "twelve"], ["2025-13-45"]],
)
def test_identifiers_and_doubtful_columns_stay_text(column, cells):
    assert column(*cells) == cells


def test_a_field_may_be_declared_text_or_given_a_date_format(report, column):
    report.field("x", date_format="%Y%m%d")
    assert column("20250304") == [datetime(2025, 3, 4)]
    report.field("x", text=True)
    assert column("20250304") == ["20250304"]


def test_aliases_get_one_name_unless_they_meet_in_a_row(report, digest):
    report.field("price", aliases=["cost", "amount"])
    rows = digest([{"cost": "1"}, {"price": 2}, {"amount": 3}], steps=["clean"]).rows
    assert rows == ({"price": 1}, {"price": 2}, {"price": 3})
    assert digest({"cost": 1, "price": 2}, steps=["clean"]).rows == ({"cost": 1, "price": 2},)


CELLS = (
    st.none()
    | st.booleans()
    | st.integers(-9, 9)
    | st.floats(-1e9, 1e9)
    | st.sampled_from(["", "nd", "12", "1,5", "2025-03-04", "2025-03-05T01:00Z", "04/03/2025"])
    | st.text(max_size=4)
)
RECORDS = st.dictionaries(st.sampled_from("abc"), CELLS | st.lists(CELLS, max_size=2))
DATA = CELLS | RECORDS | st.lists(RECORDS | CELLS) | st.fixed_dictionaries({"a": CELLS, "rows": st.lists(RECORDS)})


@settings(max_examples=300, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(DATA, st.sampled_from(["list", "count", "mean", "latest", "duration", "ranking", "field"]))
def test_any_json_becomes_an_answer(digest, data, kind):
    assert section(digest(data, kind=kind, order=["a", "-b"])).text
