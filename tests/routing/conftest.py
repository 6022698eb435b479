"""Two farms that each have a Pump 1, and one agent for them all. Its model has no script, so must not be asked."""

from datetime import datetime

import pytest

from sponda import Agent, Toolkit
from sponda.models import ScriptedModel

FARMS = [{"code": "F-1", "name": "Willow Farm"}, {"code": "F-2", "name": "Quarry Farm"}]
DEVICES = [
    {"code": "WIL-PMP-001", "name": "Pump 1", "farm": "F-1"},
    {"code": "WIL-PMP-002", "name": "Pump 2", "farm": "F-1"},
    {"code": "WIL-SPR-010", "name": "Orchard Sprinkler", "farm": "F-1"},
    {"code": "QUA-PMP-001", "name": "Pump 1", "farm": "F-2"},
    {"code": "QUA-PMP-004", "name": "Pump 4", "farm": "F-2"},
]


def get_pressure(device: str):
    """Current water pressure of a device."""
    return {"bar": 2.5}


def get_pressure_history(device: str, start: datetime, end: datetime):
    """Water pressure of a device over a period."""
    return [{"time": start.isoformat(), "bar": 2.0}, {"time": end.isoformat(), "bar": 3.0}]


def list_alarms(farm: str, start: datetime, end: datetime):
    """Alarms raised at a farm in a period."""
    return [{"alarm": f"A{at}", "cause": cause} for at, cause in enumerate(["leak", "frost", "leak"])]


def get_forecast(farm: str):
    """Weather forecast for a farm."""
    return {"rain_mm": 4}


def get_tariff():
    """Price of a cubic metre of water."""
    return {"euro": 1.2}


@pytest.fixture(scope="session")
def farms(now):
    kit = Toolkit([get_forecast])
    kit.add(get_pressure, examples=["What is the pressure of Pump 2?", "Qual è la pressione della pompa 2?"])
    kit.add(get_pressure_history, examples=["What was the pressure of Pump 2 last week?"])
    kit.add(
        list_alarms,
        noun={"en": ("alarm", "alarms")},
        codes={"cause": {"leak": "leak", "frost": "frost"}},
        examples=["List yesterday's alarms at Willow Farm", "How many alarms did Quarry Farm have last week?"],
    )
    kit.add(get_tariff, examples=["Is the bill going to hurt?"])
    kit.catalogue("farm", FARMS)
    kit.catalogue("device", DEVICES, parent="farm", synonyms={"pump": ["pompa"], "WIL-SPR-010": ["rainmaker"]})
    return Agent(kit, ScriptedModel(), now=now)


@pytest.fixture
def chat(farms):
    """The answer to the last of some messages, sent in one conversation."""

    def send(*texts):
        conversation = farms.conversation()
        return [conversation.ask(text) for text in texts][-1]

    return send
