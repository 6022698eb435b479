import json
import re
import subprocess
import sys
from itertools import pairwise

import pytest

from sponda import Agent, demo
from sponda.models import ScriptedModel

STARTS = "Quante volte si è attivata la pompa 3 ieri?"


@pytest.fixture(scope="module")
def plant(now):
    return Agent(demo.toolkit(now=now), ScriptedModel(), now=now)


def test_the_count_of_starts_is_that_of_the_data(plant):
    answer = plant.ask(STARTS)
    states = [row["valore"] for row in answer.artifacts[0].rows if row["valore"] is not None]
    assert answer.text == f"Pompa 3, 11/03/2025: {list(pairwise(states)).count((0, 1))} avvii."


def test_a_follow_up_changes_the_entity_and_keeps_the_period(plant):
    conversation = plant.conversation()
    (first,), (second,) = (conversation.ask(text).trace.calls for text in (STARTS, "e la pompa 4?"))
    assert second.arguments == first.arguments | {"codice_dispositivo": "DIG-PMP-004"}


def test_a_bare_period_answers_our_question(plant):
    conversation = plant.conversation()
    assert conversation.ask("Quante volte si è attivata la pompa 3?").trace.path == "ask"
    assert conversation.ask("ieri").text == plant.ask(STARTS).text


def test_a_narrower_follow_up_is_answered_from_the_artifact_with_no_new_request(plant):
    conversation = plant.conversation()
    rows = conversation.ask("Mostrami gli eventi della Stazione Nord di ieri").artifacts[0].rows
    answer = conversation.ask("e quelli di tipo errore?")
    assert answer.trace.calls == ()
    assert f": {sum(row['tipo'] == 'Errore' for row in rows)} eventi." in answer.text


@pytest.mark.parametrize("reply", ["il valore", "{place}", "il {ordinal}"])
def test_a_request_that_fits_several_tools_is_asked_about(plant, reply):
    conversation = plant.conversation()
    question = conversation.ask("com'è messo il cloro al potabilizzatore adesso?")
    assert question.trace.path == "ask"
    before = len(re.findall(", | o ", question.text.partition("il valore attuale")[0]))
    reply = reply.format(place=before + 1, ordinal=["primo", "secondo", "terzo"][before])
    assert [call.name for call in conversation.ask(reply).trace.calls] == ["get_current_value"]


def test_conversations_share_nothing(plant):
    plant.conversation().ask(STARTS)
    assert plant.conversation().ask("Quante volte si è attivata la pompa 4?").trace.path == "ask"


def test_the_date_comes_from_the_clock(plant):
    assert "mercoledì 12 marzo 2025" in plant.ask("Che giorno è oggi?").text


def test_the_command_answers_end_to_end_with_no_model(plant, now):
    command = [sys.executable, "-m", "sponda", "ask", STARTS, "--toolkit", "demo", "--now", now.isoformat(), "--json"]
    ended = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=600, check=True)
    record = json.loads(ended.stdout)
    assert (record["answer"], record["path"]) == (plant.ask(STARTS).text, "direct")
    assert record["usage"] == {"prompt_tokens": 0, "completion_tokens": 0}


@pytest.mark.parametrize(
    ("first", "correction", "meant"),
    [
        ("What was the level of Serbatoio Collina last week?", "no, I meant energy", "kWh"),
        ("Qual è stato il livello di Serbatoio Collina ieri?", "no, intendevo l'energia", "kWh"),
    ],
)
def test_a_correction_changes_the_subject_and_keeps_the_place_and_period(plant, first, correction, meant):
    conversation = plant.conversation()
    before, after = (conversation.ask(text).text for text in (first, correction))
    assert (meant in before, meant in after, "Serbatoio Collina" in after) == (False, True, True)
    assert before.partition("), ")[2].partition(":")[0] in after


@pytest.mark.parametrize(
    ("side", "alone"),
    [
        ("compare it with the day before", "How many times did pump 3 start on 10 March?"),
        ("compare it with pump 4", "How many times did pump 4 start yesterday?"),
    ],
)
def test_a_comparison_gives_both_sides(plant, side, alone):
    conversation = plant.conversation()
    first = conversation.ask("How many times did pump 3 start yesterday?").text
    assert conversation.ask(side).text.splitlines()[:2] == [first, plant.ask(alone).text]
