import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sponda.tools.delimited import SEPARATORS, header_at, separator_of

quick = settings(max_examples=100, derandomize=True, database=None, deadline=None)


@pytest.mark.parametrize(
    ("text", "separator"),
    [
        ("room;price\nHall;12,5\nGym;8,25\n", ";"),
        ("room;price, net\nHall;12,5\nGym;8,25\n", ";"),
        ("Rooms, by price\n\nroom;price\r\nHall;12,5\r\nGym;8,25\r\n", ";"),
        ("Rooms | north\nroom,seats\n1,5\n2,6\n", ","),
        ('name;address\nAnn;"Via Po, 1\nScala B, int. 2\nTorino, TO"\n', ";"),
        ("name\nAnn Lee\nTom Fry\n", ","),
        ('a,b\n1,"x"y\n', ","),
        ("sep=:\na,b:c\n", ":"),
        ("", ","),
    ],
)
def test_the_separator_is_the_one_that_parts_most_rows_alike(text, separator):
    assert separator_of(text) == separator


def test_a_lone_column_is_not_parted_at_its_decimal_commas():
    assert separator_of("importo\n1,5\n1.200,75\n") != ","


@pytest.mark.parametrize("text", ["name\nLee; Ann\nFry; Tom\n", "a,b\n1\n2\n3\n"])
def test_with_no_title_the_first_row_decides_whether_there_are_columns(text):
    assert separator_of(text, titled=False) == ","


def test_the_header_is_under_a_title_and_may_leave_an_index_unnamed():
    assert header_at([["Rooms"], ["", "room", "seats"], [0, "Hall", 3], [1, "Gym", 4]]) == 1


@quick
@given(st.lists(st.tuples(*[st.text('a1 ,;\t|"\n', max_size=5)] * 2)), st.sampled_from(SEPARATORS), st.booleans())
def test_the_separator_is_found_whatever_the_cells_hold(rows, separator, titled):
    csv.writer(text := io.StringIO(), delimiter=separator).writerows([("item", "price"), *rows])
    assert separator_of(text.getvalue(), titled=titled) == separator


@quick
@given(st.text(max_size=30), st.booleans())
def test_any_text_has_a_separator(text, titled):
    assert separator_of(f"a{text}", titled=titled) in SEPARATORS
