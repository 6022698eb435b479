import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from sponda.explore.meanings import in_order, listed_values, meanings_in, short_forms, table_in


@pytest.mark.parametrize(
    "text",
    [
        "Priority: P1 = very high, P2 = low.",
        "P1: very high; P2: low",
        "Either P1 (very high) or P2 (low).",
        "Priority. P1 very high, P2 low. Optional.",
        "Priority: very high (P1), low (P2)",
        "Priority:\n* `P1` - very high\n* `P2` - low\n",
    ],
)
def test_meanings_are_read_however_the_table_is_written(text):
    assert meanings_in(text, ["P1", "P2"]) == {"P1": "very high", "P2": "low"}


def test_words_in_prose_are_given_no_meaning():
    assert meanings_in("Lists open tickets and closed tickets.", ["open", "closed"]) == {}
    assert meanings_in("One of A, B or C", ["A", "B", "C"]) == {}


def test_a_table_includes_the_codes_that_were_not_seen():
    assert table_in("Jobs. Classes: T1 check, T2 repair.", ["T2"]) == {"T1": "check", "T2": "repair"}


def test_values_are_read_from_a_list():
    assert listed_values("Status: open, closed or void.") == ["open", "closed", "void"]
    assert listed_values("The name: as on the door, or in the register.") == []


def test_a_list_in_another_order_than_the_values_explains_nothing():
    assert in_order("Size: day or week.", ["1D", "1W"]) == {"1D": "day", "1W": "week"}
    assert in_order("Size: week or day.", ["day", "week"]) == {}


def test_a_word_that_meanings_share_is_not_needed_to_say_one():
    assert short_forms({"A": "high risk", "B": "low risk", "C": "void"}) == {"A": ["high"], "B": ["low"]}


@seed(1)
@settings(max_examples=200, deadline=None, database=None)
@given(st.text("AB1 ao=:(),;.-|\n`", max_size=40))
def test_any_text_gives_meanings_only_for_the_values_asked(text):
    assert meanings_in(text, ["A", "B1"]).keys() <= {"A", "B1"}
    assert all(value in text for value in listed_values(text))
