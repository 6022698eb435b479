from datetime import datetime

import pytest

from sponda import Agent, demo
from sponda.answers.talk import talk
from sponda.lang.voice import Voice
from sponda.models import ScriptedModel


def help_of(toolkit, lang):
    return talk("help", toolkit, Voice(lang), datetime(2026, 2, 25)).splitlines()[1:]


def test_help_takes_no_terse_example_for_another_language():
    english, italian = (set(help_of(demo.toolkit(), lang)) for lang in ("en", "it"))
    assert len(english) == len(italian) == 13
    assert [each for each in english if any(word in each for word in ("log Ril", "fabbisogno", "presa in"))] == []
    assert english.isdisjoint(italian)


def test_a_tool_with_no_words_in_the_language_is_only_counted(fleet):
    fleet.configure("get_fuel", examples=["Quanto carburante ha il Red Ducato?"])
    fleet.configure("get_trips", topic={"it": "i viaggi di un furgone"})
    assert help_of(fleet, "it") == [
        "- i viaggi di un furgone",
        "- Quanto carburante ha il Red Ducato?",
        "Strumenti non elencati qui: 1.",
    ]


def test_help_says_when_every_tool_is_described_in_another_language(shop):
    assert "solo in un'altra lingua" in talk("help", shop, Voice("it"), datetime(2026, 2, 25))


@pytest.mark.parametrize("text", ["What can you do?", "what do you do?"])
def test_asking_what_it_does_is_not_asking_what_it_did(fleet, now, text):
    assert Agent(fleet, ScriptedModel([]), now=now).ask(text).text.startswith("I answer questions about your data")
