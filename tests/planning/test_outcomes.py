"""Answering, asking or declining; a toolkit's terms; and when tables are fetched."""

from datetime import timedelta

import pytest

from sponda.blocking import wait_for
from sponda.models import Message, ScriptedModel
from sponda.server.assistant import Assistant
from sponda.server.protocol import ChatRequest

NONSENSE = ["purple monday"] * 3
AMBIGUOUS = "What is the total weight of the crates?"


@pytest.fixture
def crates(listings, records):
    return listings(crate=records("name net_weight gross_weight", ("Figs", 11, 14), ("Limes", 20, 26)))


def test_two_readings_with_different_results_are_offered(agent, crates):
    answer = agent(crates).ask(AMBIGUOUS)
    assert (answer.trace.path, answer.sections) == ("ask", ())
    assert sorted(("net" in each, "gross" in each) for each in answer.choices) == [(False, True), (True, False)]


@pytest.mark.parametrize("reply", ["{}", "2", "the second one"])
def test_a_reading_is_picked_whole_or_by_its_place(agent, crates, figures, reply):
    chat = agent(crates).conversation()
    second = chat.ask(AMBIGUOUS).choices[1]
    assert figures(chat.ask(reply.format(second))) == [31 if "net" in second else 40]


def test_a_follow_up_keeps_the_reading_that_was_picked(agent, crates, figures):
    chat = agent(crates).conversation()
    chat.ask(next(each for each in chat.ask(AMBIGUOUS).choices if "gross" in each))
    assert figures(chat.ask("and the average?")) == [20]


def test_a_reading_is_picked_on_another_replica(crates, now):
    def say(*texts):
        messages = tuple(Message("assistant" if at % 2 else "user", text) for at, text in enumerate(texts))
        return wait_for(Assistant(crates, ScriptedModel(), now=now).reply(ChatRequest(messages)))

    asked = say(AMBIGUOUS)
    assert "40" in say(AMBIGUOUS, asked.text, next(each for each in asked.extra["choices"] if "gross" in each)).text


def test_two_readings_with_one_result_are_not_asked_about(agent, listings, records, figures):
    rows = records("name net_weight gross_weight", ("Figs", 11, 11), ("Limes", 20, 20))
    assert figures(agent(listings(crate=rows)).ask(AMBIGUOUS)) == [31]


def test_an_unknown_word_is_left_out_only_once_the_user_agrees(agent, workshop, figures):
    chat = agent(workshop, *NONSENSE).conversation()
    asked = chat.ask("How many zorquab repairs are open?")
    assert (asked.trace.path, "zorquab" in asked.text) == ("ask", True)
    assert figures(chat.ask("yes")) == [3]


def test_a_refusal_to_leave_a_word_out_gives_no_figure(agent, workshop):
    chat = agent(workshop, *NONSENSE).conversation()
    chat.ask("How many zorquab repairs are open?")
    assert not chat.ask("no").sections


@pytest.mark.parametrize(
    ("question", "missing", "present"),
    [
        ("What is the average altitude of the mechanics?", "altitude", "wage"),
        ("Which repair has the highest humidity?", "humidity", "cost"),
    ],
)
def test_a_field_that_no_table_has_is_declined_with_those_that_there_are(agent, workshop, question, missing, present):
    answer = agent(workshop, *NONSENSE).ask(question)
    assert (answer.trace.path, missing in answer.text, present in answer.text) == ("decline", True, True)


def test_a_thing_that_no_table_holds_is_declined(agent, workshop):
    assert agent(workshop, *NONSENSE).ask("How many volcanoes are there?").trace.path == "decline"


@pytest.mark.parametrize(
    "question",
    [
        'How many repairs have the part "saddle"?',
    ],
)
def test_a_value_in_no_row_gives_none_and_the_values_that_there_are(agent, workshop, figures, question):
    answer = agent(workshop, "SELECT COUNT(*) FROM repairs WHERE part = 'saddle';").ask(question)
    assert answer.trace.path in ("direct", "planned"), answer.text
    assert figures(answer, answer.trace.path) == [0]
    assert all(each in answer.text for each in ("saddle", "brake", "chain", "wheel"))


def test_a_status_in_no_row_gives_none_and_those_that_there_are(agent, workshop, figures):
    answer = agent(workshop).ask("How many repairs were cancelled?")
    assert (figures(answer), "open" in answer.text, "closed" in answer.text) == ([0], True, True)


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("How many hefty repairs are there?", 3),
        ("What is the total cost of the hefty wheel repairs?", 395),
        ("How many mechanics have a hefty repair?", 1),
        ("How many repairs are stale?", 1),
        ("How many old hands are there?", 2),
    ],
)
def test_a_toolkits_term_is_a_condition_like_any_other(agent, workshop, figures, question, expected):
    workshop.term("hefty", "repairs with cost over 100")
    workshop.term("stale", "repairs with date before 1 March 2025 and status open")
    workshop.term("old hand", "mechanics with wage over 20")
    assert figures(agent(workshop).ask(question))[-1] == expected


def test_a_term_whose_meaning_is_not_understood_stays_unknown(agent, workshop):
    workshop.term("hefty", "repairs with zorquab over 100")
    assert agent(workshop, *NONSENSE).ask("How many hefty repairs are there?").trace.path in ("ask", "decline")


def test_a_table_is_fetched_when_it_is_needed_and_once_a_conversation(agent, workshop, ran):
    shared = agent(workshop)
    chat = shared.conversation()
    chat.ask("How many repairs are open?")
    chat.ask("What is the total cost of the repairs?")
    assert ran == ["list_repairs"]
    chat.ask("Which mechanic has the most repairs?")
    assert ran == ["list_repairs", "list_mechanics"]
    shared.ask("How many repairs are open?")
    assert ran[2:] == ["list_repairs"]


def test_a_stale_table_is_fetched_again(agent, workshop, repairs, figures, now, monkeypatch):
    times = [now]
    chat = agent(workshop, now=lambda: times[-1]).conversation()
    chat.ask("How many repairs are open?")
    repairs[0]["status"] = "closed"
    times.append(now + timedelta(hours=1))
    monkeypatch.setattr("sponda.turn.state.thread.FRESH_SECONDS", 0)
    assert figures(chat.ask("How many repairs are open?")) == [2]


def test_a_table_is_fetched_again_after_a_write(agent, workshop, repairs, figures):
    def archive_everything():
        """Archive everything in the workshop."""
        repairs[:] = repairs[:1]
        return {"done": True}

    workshop.add(archive_everything, writes=True, examples=["Archive everything"])
    script = [("archive_everything", {}), ("answer", {}), "Done."]
    chat = agent(workshop, *script, approve=lambda _: True).conversation()
    assert figures(chat.ask("How many repairs are open?")) == [3]
    chat.ask("Archive everything")
    assert figures(chat.ask("How many repairs are open?")) == [1]
