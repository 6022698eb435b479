from datetime import datetime

import pytest

from sponda import Agent, Toolkit, demo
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
        "- Quanto carburante ha il Red Ducato?",
        "Ho anche questi strumenti:",
        "- i viaggi di un furgone",
        "Strumenti non elencati qui: 1.",
    ]


def test_a_description_is_never_called_an_example(shop):
    assert "example" not in talk("help", shop, Voice("en"), datetime(2026, 2, 25))


def test_help_says_when_every_tool_is_described_in_another_language(shop):
    assert "solo in un'altra lingua" in talk("help", shop, Voice("it"), datetime(2026, 2, 25))


@pytest.mark.parametrize("text", ["What can you do?", "what do you do?"])
def test_asking_what_it_does_is_not_asking_what_it_did(fleet, now, text):
    assert Agent(fleet, ScriptedModel([]), now=now).ask(text).text.startswith("I answer questions about your data")


@pytest.mark.parametrize(
    ("text", "example"), [("What can I ask?", "Which wines are red?"), ("aiuto", "Quali sono i vini?")]
)
def test_one_example_leaves_the_other_tables_their_questions(now, text, example):
    def list_wines():
        """List the wines."""
        return [{"id": at, "colour": "red" if at % 2 else "white", "price": 3 * at} for at in range(1, 9)]

    def list_producers():
        """List the producers."""
        return [{"id": at, "hectares": 5 * at} for at in range(1, 5)]

    kit = Toolkit()
    kit.add(list_wines, examples=[example])
    kit.add(list_producers)
    lines = [each for each in Agent(kit, ScriptedModel([]), now=now).ask(text).text.splitlines() if each[0] == "-"]
    assert lines[0] == f"- {example}"
    assert any("hectares" in each for each in lines)
    assert "- List the producers." not in lines
