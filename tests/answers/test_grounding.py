from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sponda.answers.grounding import claims_action, misworded, numbers, sentences, unsupported
from sponda.results import Fact

SERIES = [{"at": f"2025-03-11T0{hour}:00", "x": value} for hour, value in enumerate([4, 8, 4.5])]


def test_numbers_are_read_with_either_decimal_mark_and_a_range_is_not_negative():
    assert numbers("-3 then 1,5 and 2.25 in 4-7") == [-3, 1.5, 2.25, 4, 7]


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.text("ab 1.,-!?\n"))
def test_sentences_join_back_into_the_text(text):
    assert "".join(sentences(text)) == text
    numbers(text)


@pytest.mark.parametrize("text", ["I have cancelled the order.", "I sent it.", "Done!", "Ho annullato l'ordine."])
def test_a_claimed_action_is_seen(text):
    assert claims_action(text)


@pytest.mark.parametrize(
    "text", ["I checked the data.", "You can cancel it.", "I need a date.", "Ho trovato 3 ordini."]
)
def test_other_talk_is_no_claim(text):
    assert not claims_action(text)


def test_free_text_may_hold_only_its_sources_figures():
    assert unsupported("1. Return it in 30 days.", "within 30 days") is None
    assert "60" in unsupported("Return it in 60 days.", "within 30 days")


def test_a_figure_may_not_grow_a_thousandfold():
    assert unsupported("It costs 1,250 euros.", "price 1.25")
    assert unsupported("There are 3,000 left.", "3 left")
    assert unsupported("It costs 1,250 euros.", "price 1,250") is None
    assert unsupported("It costs 1.50 euros.", "price 1.5") is None


def test_a_fact_that_is_an_empty_list_needs_no_words(digest):
    made = digest(SERIES, kind="mean")
    assert misworded("The average was 5.5.", replace(made, facts=(*made.facts, Fact("late", [])))) is None


def test_a_faithful_sentence_stands(digest):
    assert misworded("The average was 5.5.", digest(SERIES, kind="mean")) is None


@pytest.mark.parametrize(
    "text",
    [
        "The average was 6.",
        "The average was 8.",
        "The average was 5.55.",
        "The average was −5.5.",
        "The average was quite high.",
        "The maximum was 5.5.",
        "La media dei valori è stata di 5,5.",
        "The average was 5.5. I have reset the scale.",
    ],
)
def test_a_wrong_missing_or_mislabelled_figure_does_not(digest, text):
    assert misworded(text, digest(SERIES, kind="mean"))


def test_one_figure_may_not_stand_for_two_things(digest):
    made = digest({"visitors": 17}, kind="field")
    assert misworded("There were 17 visitors.", made) is None
    assert misworded("There were 17 adults and 17 children.", made) == "it repeats 17"
    assert misworded("The low is 2 and the high is 2.", digest({"low": 2, "high": 2}, kind="field")) is None


def test_figures_may_not_change_places(digest):
    made = digest({"low": 2, "high": 9}, kind="field")
    assert misworded("The low is 2 and the high is 9.", made) is None
    assert misworded("The low is 9 and the high is 2.", made)
