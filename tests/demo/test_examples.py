from datetime import datetime

import pytest

from sponda import Agent, demo
from sponda.demo.plant.operations import ACKNOWLEDGED
from sponda.models import ScriptedModel

NOW = datetime(2026, 2, 25, 14)


@pytest.fixture
def plant():
    yield Agent(demo.toolkit(now=NOW), ScriptedModel(), now=NOW, approve=lambda _: True)
    ACKNOWLEDGED.clear()


def answers(plant, word):
    return [plant.ask(line.removeprefix("- ")) for line in plant.ask(word).text.splitlines()[1:]]


@pytest.mark.parametrize("word", ["help", "aiuto"])
def test_each_example_in_help_is_answered_by_its_own_tool_with_no_model(plant, word):
    found = answers(plant, word)
    assert [each.artifacts[0].call.name for each in found] == list(demo.toolkit().tools)
    assert {(each.trace.path, each.failed) for each in found} == {("direct", False)}
    assert "Giulia Ferraro" in ACKNOWLEDGED.values()


def test_english_tables_have_no_italian_heading(plant):
    english, italian = (
        {name for each in answers(plant, word) for name in each.sections[0].columns} for word in ("help", "aiuto")
    )
    assert english & italian == {"id"}
