from datetime import datetime

import pytest

from sponda.evaluate.case import Case
from sponda.evaluate.judging import faults, same_argument

NOW = datetime(2025, 3, 12, 10)


def judged(text, called=False, **expect):
    case = Case(turns=("question",), expect=expect)
    return faults(case, text, [], called=called, now=NOW, is_name=lambda name: name == "Room 4")


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("1.234,5 kWh", 1234.5),
        ("1,234.5", 1234.5),
        ("11.3 h", 11.26),
        ("four trips", 4),
        ("-3 °C", -3),
        ("−3 °C", -3),
        ("0,125 l", 0.125),
        ("2024 km", 2024),
    ],
)
def test_a_number_is_found_however_it_is_written(text, number):
    assert judged(text, numbers=[number]) == []


@pytest.mark.parametrize(
    "text", ["Room 4: 7", "4 March: 7", "dal 4 al 7 marzo", "04/03", "at 4:00", "V-4", "14", "4.2"]
)
def test_names_dates_codes_and_other_numbers_are_not_the_figure(text):
    assert judged(text, numbers=[4]) == ["number missing: 4"]


@pytest.mark.parametrize("text", ["0.004 mg", "0,004 mg", "−4 °C"])
def test_thousandths_and_a_negative_are_not_the_figure(text):
    assert judged(text, numbers=[4]) == ["number missing: 4"]


def test_reciting_every_figure_is_not_an_answer():
    assert judged("1; 2; 3; 4; 5; 6", numbers=[4]) == ["too many numbers"]


def test_one_word_of_each_group_must_occur():
    assert judged("ADA is in room 12", words=[["Bruno", "Ada"], ["room 1"]]) == ["word missing: room 1"]


def test_a_word_that_starts_with_a_digit_may_follow_a_zero_but_no_longer_number():
    assert judged("on 05 March", words=[["5 March"]]) == []
    assert judged("the last 105 days", words=[["5 days"]]) == ["word missing: 5 days"]


def test_calling_and_not_asking_are_faults_where_the_case_says_so():
    assert judged("Done.", called=True, asks=True, no_calls=True) == ["unwanted call", "did not ask"]


@pytest.mark.parametrize(
    ("sent", "wanted", "same"),
    [
        ("2025-03-11T23:59:59", "2025-03-12", True),
        ("2025-03-13T00:00:00", "2025-03-12T10:00", True),
        ("2025-03-10", "2025-03-11", False),
        ("2025-03-01T00:00:00Z", "2025-03-05T00:00:00", False),
        (True, "TRUE", True),
        (3.0, "3", True),
        (None, "V-1", False),
    ],
)
def test_arguments_are_compared_by_what_they_mean(sent, wanted, same):
    assert same_argument(sent, wanted, NOW) is same
