from datetime import datetime

import pytest

from sponda.answers.direct import section
from sponda.lang.voice import Voice
from sponda.lang.words import split
from sponda.results.artifact import Question
from sponda.results.comparison import Comparison, comparisons
from sponda.workspace import Workspace

PARCELS = [{"id": f"P-{at}", "weight": weight} for at, weight in enumerate([0.25, 3, 4, 5, 8, 1500])]


@pytest.mark.parametrize(
    ("limit", "shown", "count"),
    [
        ("above 4", "> 4", 3),
        ("more than 4.5", "> 4.5", 3),
        ("above 3 and below 8", "> 3 < 8", 2),
        ("above -1", "> -1", 6),
        ("under-4", "< 4", 2),
        ("above .5", "> 0.5", 5),
        (">= 4", "≥ 4", 4),
        ("not above 5", "≤ 5", 4),
        ("no less than 4", "≥ 4", 4),
        ("non superiori a 5", "≤ 5", 4),
        ("weren't above 5", "≤ 5", 4),
        ("at least 4", "≥ 4", 4),
        ("4.5 or more", "≥ 4.5", 3),
        ("4 kg or less", "≤ 4", 3),
        ("di almeno 5", "≥ 5", 3),
        ("al massimo 3", "≤ 3", 2),
        ("no, above 5", "> 5", 2),
    ],
)
def test_a_limit_selects_rows_and_is_repeated(digest, limit, shown, count):
    assert section(digest(PARCELS, f"how many {limit}", "count")).text == f"Weight {shown}: {count} results."


@pytest.mark.parametrize("limit", ["above 1,000", "above 1 000", "above 1k", "below 4 or above 5"])
def test_a_limit_that_cannot_be_applied_leaves_the_answer_inexact(digest, limit):
    made = digest(PARCELS, f"how many {limit}", "count")
    assert (made.exact, made.about) == (False, ())


def test_a_limit_applies_only_to_a_field_in_its_unit(digest):
    trips = [{"id": "a", "km": 1, "stop_minutes": 40}, {"id": "b", "km": 9, "stop_minutes": 5}] * 2
    assert "> 30: 2 results" in section(digest(trips, "how many above 30 min", "count")).text
    assert not digest(trips, "how many longer than 2 hours", "count").exact


def test_a_limit_carries_over_to_a_follow_up(agent, fleet):
    conversation = agent(fleet).conversation()
    assert "km > 20: 1 trip" in conversation.ask("How many trips above 20 km did Blue Transit make yesterday?").text
    assert "km > 20: 1 trip" in conversation.ask("and Red Ducato?").text


def test_a_negation_before_a_name_is_not_that_of_the_limit():
    text = "van no 3 above 4"
    words = tuple(word for word in split(text) if word.text not in ("van", "3"))
    assert comparisons(Question(text, Voice("en"), datetime(2025, 3, 12), words=words)) == [Comparison(">", 4)]


def test_a_limit_is_read_after_an_argument_of_a_planned_call(tmp_path, agent):
    (tmp_path / "parcels.csv").write_text("id,weight\na,3\nb,5\nc,8\n")
    answer = agent(Workspace(tmp_path)).ask("how many rows in parcels.csv have a weight above 4?")
    assert "weight > 4: 2" in answer.text
