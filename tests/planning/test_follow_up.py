"""A follow-up edits the last query. The model has no script, so asking it fails the test."""

import asyncio
import json

import pytest

from sponda.blocking import wait_for
from sponda.models import Message, ScriptedModel
from sponda.relay import Relay, Terms
from sponda.server.assistant import Assistant
from sponda.server.protocol import ChatRequest

FEBRUARY = "What is the total cost of the repairs in February?"


@pytest.fixture
def after(agent, workshop):
    def last(*texts):
        chat = agent(workshop).conversation()
        return [chat.ask(text) for text in texts][-1]

    return last


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        ([FEBRUARY, "and in March?"], [330]),
        ([FEBRUARY, "and in March?", "only the open ones"], [282]),
        (["Qual è il costo totale delle riparazioni a febbraio?", "e a marzo?"], [330]),
        (["How many repairs did Ilaria do?", "and Petra?"], [1]),
        (["What is the total cost of the chain repairs?", "and the average?"], [41.5]),
        (["List the brake repairs", "how many is that?"], [3]),
        (["List the brake repairs", "only the open ones", "how many is that?"], [2]),
        (["Elenca le riparazioni di febbraio", "quante sono?"], [3]),
        (["How many repairs have a cost over 100?", "and over 50?"], [50, 5]),
    ],
)
def test_a_follow_up_changes_one_part_and_keeps_the_rest(after, figures, texts, expected):
    assert figures(after(*texts)) == expected


def test_a_follow_up_narrows_a_list(after, repairs, named):
    assert named(after("List the brake repairs", "only the open ones"), repairs, "bike") == ["Aster", "Gorse"]


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["What is the total cost of the open repairs?", "no, I meant closed"], [355]),
        ([FEBRUARY, "no, I meant January"], [140]),
        (["What is the total cost of the wheel repairs?", "no, I meant the average"], [197.5]),
        (["Quante riparazioni a febbraio?", "no, intendevo gennaio"], [1]),
    ],
)
def test_a_correction_replaces_what_it_corrects(after, figures, texts, expected):
    assert figures(after(*texts)) == expected


def test_a_comparison_keeps_what_it_is_about(after, figures):
    answer = after("What was the total cost of the closed repairs last week?", "compare it with the week before")
    assert figures(answer)[:2] == [48, 272]


def test_a_whole_new_question_inherits_nothing(after, figures):
    assert figures(after(FEBRUARY, "How many repairs are closed?")) == [4]


def test_another_conversation_inherits_nothing(agent, workshop):
    shared = agent(workshop, *["I cannot tell."] * 3)
    shared.ask(FEBRUARY)
    assert "330" not in shared.ask("and in March?").text


def test_a_conversation_goes_on_from_its_messages_alone(agent, workshop, figures):
    first = agent(workshop).conversation()
    first.ask(FEBRUARY)
    assert figures(agent(workshop).conversation(first.history).ask("and in March?")) == [330]


THREAD = [(FEBRUARY, "307"), ("and in March?", "330"), ("only the closed ones", "48")]


def test_each_follow_up_may_reach_another_replica(workshop, now):
    messages = []
    for text, expected in THREAD:
        messages.append(Message("user", text))
        reply = wait_for(Assistant(workshop, ScriptedModel(), now=now).reply(ChatRequest(tuple(messages))))
        assert expected in reply.text
        messages.append(Message("assistant", reply.text))


def test_a_follow_up_works_where_the_client_makes_the_calls(listings, repairs, now):
    def move():
        return asyncio.run(Relay(kit, ScriptedModel(), now=now).move(messages, Terms()))

    kit, messages = listings(repair=repairs), []
    kit.configure("list_repairs", examples=["Show all repairs"])
    for text, expected in THREAD:
        messages.append(Message("user", text))
        if (made := move()).calls:
            messages += [Message("assistant", "", calls=made.calls), Message("tool", json.dumps(repairs))]
            made = move()
        assert expected in made.text
        messages.append(Message("assistant", made.text))


@pytest.mark.parametrize(
    ("first", "then", "name", "figure"),
    [
        ("total cost of the repairs by part", "which was the lowest?", "chain", 83),
        ("total cost of the repairs by part", "which part was the highest?", "wheel", 395),
        ("total cost of the repairs by part", "which had the lowest cost?", "chain", 83),
        ("total cost of the repairs by part", "which is the lowest total?", "chain", 83),
        ("how many repairs per part?", "and the highest?", "brake", 3),
        ("total cost of the repairs per mechanic", "which was the highest?", "Ilaria", 535),
    ],
)
def test_the_lowest_after_a_breakdown_is_a_group_and_no_row(after, figures, first, then, name, figure):
    answer = after(first, then)
    assert name in answer.text
    assert figures(answer)[-1] == figure
