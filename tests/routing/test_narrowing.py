from datetime import datetime

import pytest

from sponda import Agent, demo
from sponda.models import ScriptedModel

NOW = datetime(2026, 2, 25, 14)


@pytest.fixture(scope="module")
def plant():
    return Agent(demo.toolkit(now=NOW), ScriptedModel(), now=NOW)


def last_of(plant, *turns):
    chat = plant.conversation()
    return [chat.ask(each) for each in turns][-1]


def ids(answer):
    assert answer.trace.path == "direct", answer.text
    return {row[0] for row in answer.sections[0].rows}


@pytest.mark.parametrize(
    ("first", "then"),
    [
        ("anomalies at Stazione Nord last month", "only the open ones"),
        ("anomalie della Stazione Nord del mese scorso", "solo quelle aperte"),
        ("anomalies at Stazione Nord today", "which of those are still open?"),
        ("anomalie della Stazione Nord di ieri", "quali di queste sono ancora aperte?"),
        ("anomalies at Stazione Nord this week", "which are still open?"),
        ("high severity anomalies at Stazione Nord this week", "just the active ones"),
        ("anomalies of pump 3 this week", "only the open ones"),
    ],
)
def test_narrowing_by_another_tool_keeps_all_that_selected_the_rows(plant, first, then):
    still_open = ids(plant.ask("open anomalies at Stazione Nord"))
    assert ids(last_of(plant, first, then)) == ids(plant.ask(first)) & still_open


@pytest.mark.parametrize(
    "turns",
    [
        ("open anomalies at Stazione Nord", "only yesterday's"),
        ("anomalie aperte alla Stazione Nord", "solo quelle di ieri"),
    ],
)
def test_narrowing_to_a_period_keeps_what_the_tool_left_out(plant, turns):
    assert ids(last_of(plant, *turns)) == ids(plant.ask(turns[0])) & ids(plant.ask("Stazione Nord anomalies yesterday"))


@pytest.mark.parametrize(
    ("first", "then"),
    [
        ("anomalies at Stazione Nord this week", "only the closed ones"),
        ("anomalie della Stazione Nord di questa settimana", "solo quelle chiuse"),
    ],
)
def test_a_state_that_a_date_shows_selects_rows(plant, first, then):
    assert ids(last_of(plant, first, then)) == ids(plant.ask(first)) - ids(plant.ask("open anomalies at Stazione Nord"))


def test_the_period_outlasts_a_second_narrowing(plant):
    answer = last_of(
        plant, "anomalie della Stazione Nord di ieri", "solo quelle aperte", "solo quelle di gravità media"
    )
    assert all(each in answer.text for each in ("24/02/2026", "gravità media", "apert"))


def test_a_value_that_the_other_tool_lacks_is_asked_about(plant):
    answer = last_of(plant, "errors at Stazione Nord yesterday", "only the open ones")
    assert (answer.trace.path, answer.trace.calls) == ("ask", ())


@pytest.mark.parametrize("then", ["which anomalies are open now?", "and the open ones?"])
def test_a_question_that_does_not_narrow_leaves_the_period(plant, then):
    answer = last_of(plant, "anomalies at Stazione Nord last month", then)
    assert ids(answer) == ids(plant.ask("open anomalies at Stazione Nord"))
