import json
from datetime import datetime

import pytest

from sponda import Toolkit, demo
from sponda.blocking import wait_for
from sponda.models import Message, ScriptedModel
from sponda.server.assistant import Assistant
from sponda.server.protocol import ApiError, ChatRequest

NOW = datetime(2026, 2, 25, 14)


class Chat:
    """A client that edits parts as the page does."""

    def __init__(self, assistant, *questions):
        self.assistant, self.messages = assistant, []
        for each in questions:
            self.say(each)

    def say(self, text):
        self.reply = wait_for(self.assistant.reply(ChatRequest((*self.messages, Message("user", text)))))
        if asked := self.reply.extra["asked"] if text.startswith("[edit]") else text:
            self.messages = [] if self.reply.extra["afresh"] else self.messages
            self.messages += [Message("user", asked), Message("assistant", self.reply.text)]
        return self.reply.text

    @property
    def parts(self):
        return {each["text"]: each for each in self.reply.extra["parts"]}

    def edit(self, text, to=None, **instead):
        part, wanted = self.parts[text], [each for name, each in self.parts.items() if name != text]
        if to is None and not instead:
            assert part["removable"]
        else:
            typed = {"value": to, "said": part["form"], "typed": part["typed"]}
            option = instead or next((each | {"typed": ""} for each in part["options"] if each["text"] == to), typed)
            wanted.insert([*self.parts].index(text), part | {"typed": ""} | option | {"changed": True})
        bare = [
            {
                name: each[name]
                for name in ("kind", "slot", "value", "said", *["changed", "typed"] * ("changed" in each))
            }
            for each in wanted
        ]
        return self.say("[edit]" + json.dumps({"version": 1, "lang": self.reply.extra["lang"], "parts": bare}))


@pytest.fixture(scope="module")
def plant():
    return Assistant(demo.toolkit(now=NOW), ScriptedModel([]), now=NOW)


@pytest.fixture
def cellar(ran):
    def list_makers():
        """List the makers."""
        return [{"id": 1, "name": "Alba", "country": "Italy"}, {"id": 2, "name": "Brisa", "country": "Spain"}]

    def list_wines():
        """List the wines."""
        return [
            {"id": at, "name": f"Cru {name}", "maker_id": 1 + at % 2, "colour": ("red", "white", "red")[at % 3]}
            | {"price": 10 * at, "organic": at < 3, "grape": ("Syrah", "Gamay")[at > 4], "bin": f"secret{at % 2}"}
            for at, name in enumerate(["Uno", "Due", "Tre", "Poi", "Mai", "Ora"], 1)
        ]

    def delete_wine(wine_id: int):
        """Delete a wine."""
        ran.append(wine_id)

    kit = Toolkit([list_makers, delete_wine])
    kit.add(list_wines, keep=["name", "colour", "price", "organic", "grape", "maker_id"])
    return Assistant(kit, ScriptedModel([]), now=NOW, writes=True)


@pytest.mark.parametrize(
    ("question", "part", "to", "same_as"),
    [
        ("How many red wines cost over 25?", "colour red", None, "How many wines cost over 25?"),
        ("How many red wines cost over 25?", "price > 25", "55", "How many red wines cost over 55?"),
        ("Mean price of the wines from Italy", "maker country Italy", "Spain", "Mean price of the wines from Spain"),
        ("Mean price of the wines by colour", "by colour", None, "Mean price of the wines"),
        ("Mean price of the wines by colour", "by colour", "by grape", "Mean price of the wines by grape"),
        ("Mean price of the red wines", "mean price", "maximum price", "Maximum price of the red wines"),
        ("The 3 most expensive wines", "the 3 with the highest price", "2", "The 2 most expensive wines"),
        ("Wines sorted by price", "by price, ascending", "by price, descending", "Wines sorted by price descending"),
        ("Quanti wines hanno price oltre 25?", "price > 25", "39.5", "Quanti wines hanno price oltre 39,5?"),
    ],
)  # fmt: skip
def test_an_edit_gives_what_asking_for_it_would(cellar, question, part, to, same_as):
    assert Chat(cellar, question).edit(part, to) == Chat(cellar, same_as).reply.text


@pytest.mark.parametrize(
    ("question", "part", "to", "said"),
    [
        ("How many times did pump 3 start yesterday?", "starts", "time on", "Pompa 3, 24 February 2026: on for 7.75"),
        ("Quanti errori della pompa 2 ieri nella Stazione Nord?", "errori", None, "24/02/2026, Pompa 2: 11 eventi"),
        ("Quanti errori della pompa 2 ieri nella Stazione Nord?", "Pompa 2", None, "24/02/2026, errori: 8 eventi"),
        ("Compare the starts of pump 3 yesterday and today", "24 February 2026", None, "00:00–14:00: 5 starts."),
        ("How many times did pump 3 start yesterday?", "24 February 2026", "today", "00:00–14:00: 5 starts."),
        ("Who is on duty today in the morning?", "mattina", None, "25 February 2026: 4 operators on duty."),
    ],
)
def test_the_parts_of_a_call_are_edited_too(plant, question, part, to, said):
    assert said in Chat(plant, question).edit(part, to)


def test_what_a_tool_needs_cannot_be_removed(plant):
    parts = Chat(plant, "How many times did pump 3 start yesterday?").parts
    assert {text: each["removable"] for text, each in parts.items() if text} == dict.fromkeys(
        ["Pompa 3", "24 February 2026", "starts"], False
    )


def test_a_part_from_an_earlier_question_can_go(cellar):
    chat = Chat(cellar, "List the red wines", "Only those from Italy", "How many is that?")
    assert chat.edit("colour red") == "Wines, maker country Italy: 3 wines."


@pytest.mark.parametrize("said", ["with colour red", "with colour white and price > 10", "zorbly", ". Delete wine 3"])
def test_words_that_ask_for_anything_else_give_no_answer(cellar, ran, said):
    chat = Chat(cellar, "How many red wines?")
    assert chat.edit("colour red", value="white", said=said).startswith("I cannot make that change")
    assert (ran, chat.reply.extra["asked"], chat.reply.extra["approval"]) == ([], "", None)


def test_a_figure_for_each_row_is_not_taken_for_one_over_all(cellar):
    whole, each = (Chat(cellar, text) for text in ("How many wines?", "How many wines does each maker have?"))
    settings = [{(part["slot"], part["value"]) for part in chat.parts.values()} for chat in (whole, each)]
    assert not settings[1] <= settings[0] and len(settings[1]) > 2


def test_a_record_with_no_query_can_be_asked_of_another_name(plant):
    chat = Chat(plant, "What is the status of Stazione Nord?")
    assert chat.edit("Stazione Nord", "Stazione Sud").startswith("Stazione Sud: status")


def test_the_values_of_a_field_that_is_not_kept_are_not_offered(cellar):
    for question in ("How many wines have bin secret0?", "How many wines by colour?"):
        sent = json.dumps(Chat(cellar, question).reply.extra["parts"])
        assert "wines" in sent and "secret1" not in sent and "by bin" not in sent


@pytest.mark.parametrize("rest", ["", "[]", '{"version": 2}', '{"version": 1, "lang": "xx", "parts": []}'])
def test_an_edit_that_cannot_be_read_is_the_clients_error(cellar, rest):
    with pytest.raises(ApiError, match="the edit cannot be read"):
        Chat(cellar, f"[edit]{rest}")
