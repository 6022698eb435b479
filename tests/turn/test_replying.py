from datetime import datetime

import pytest

from sponda import Agent, demo
from sponda.models import ScriptedModel

NOW = datetime(2026, 2, 25, 14)
ANOMALY = "AN-0044-260220-1"


@pytest.fixture(scope="module")
def plant():
    def refuse(call):
        agent.offered.append(call)
        return False

    agent = Agent(demo.toolkit(now=NOW), ScriptedModel(), now=NOW, approve=refuse)
    agent.offered = []
    return agent


@pytest.fixture
def chat(plant):
    plant.offered.clear()
    return plant.conversation()


@pytest.mark.parametrize(
    "turns",
    [
        [f"Prendi in carico l'anomalia {ANOMALY} a nome di Giulia Ferraro"],
        [f"prendi in carico {ANOMALY} per conto di Giulia Ferraro, grazie"],
        [f"Acknowledge anomaly {ANOMALY} on behalf of Giulia Ferraro."],
        [f"Prendi in carico l'anomalia {ANOMALY} a nome mio", "Giulia Ferraro"],
        [f"Acknowledge {ANOMALY} in my name", "Giulia Ferraro"],
    ],
)
def test_an_order_in_somebodys_name_has_its_record_and_its_person(plant, chat, turns):
    for each in turns:
        chat.ask(each)
    assert [call.arguments for call in plant.offered] == [{"id_anomalia": ANOMALY, "operatore": "Giulia Ferraro"}]


@pytest.mark.parametrize("order", [f"Acknowledge anomaly {ANOMALY}", f"Prendi in carico l'anomalia {ANOMALY}"])
@pytest.mark.parametrize(
    "question",
    [
        "Chi è di turno oggi?",
        "chi è di turno oggi",
        "who is on duty today",
        "open anomalies at Stazione Sud",
        "mostrami i dispositivi della Stazione Nord",
    ],
)
def test_a_new_question_is_never_the_value_that_was_asked_for(plant, chat, order, question):
    assert chat.ask(order).trace.path == "ask"
    assert chat.ask(question).text == plant.ask(question).text
    assert plant.offered == []


@pytest.mark.parametrize("name", ["Chi Nguyen", "Will Turner", "will turner", "Mark Evans"])
def test_a_name_that_starts_like_a_question_is_a_value(plant, chat, name):
    chat.ask(f"Acknowledge anomaly {ANOMALY}")
    chat.ask(name)
    assert [call.arguments["operatore"] for call in plant.offered] == [name]


def test_a_field_is_asked_for_and_previewed_by_its_label(plant, chat):
    assert "“operator”" in chat.ask(f"Acknowledge anomaly {ANOMALY}").text
    chat.ask("Sara Conti")
    assert plant.offered[0].preview.endswith(f"anomaly {ANOMALY}: operator “Sara Conti”")
