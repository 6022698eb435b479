import json

import pytest

from sponda import Toolkit
from sponda.blocking import wait_for
from sponda.models import Message, ScriptedModel
from sponda.server.assistant import Assistant
from sponda.server.protocol import ChatRequest

BIG = 2**53 + 1


@pytest.fixture(scope="module")
def say(now):
    def list_parcels():
        """List the parcels."""
        return [
            {"id": BIG + at, "city": ("Rome", "Turin")[at % 2], "weight": at, "pin": f"PIN-{at % 3}", "cost": 7000 + at}
            for at in range(400)
        ]

    kit = Toolkit()
    kit.add(list_parcels, keep=["city", "weight", "id"], noun={"en": ("parcel", "parcels")})
    served = Assistant(kit, ScriptedModel([]), now=now)
    return lambda text: wait_for(served.reply(ChatRequest((Message("user", text),))))


@pytest.mark.parametrize("question", ["List the parcels in Turin", "How many parcels are in Turin?"])
def test_the_table_is_all_the_selected_rows_with_the_kept_columns(say, question):
    table = say(question).extra["sections"][0]["table"]
    assert (table["columns"], table["total"], len(table["rows"])) == (["city", "weight", "id"], 200, 200)
    assert table["rows"][0] == ["Turin", 1, str(BIG + 1)]


def test_the_table_of_a_grouped_answer_is_its_groups(say):
    table = say("Total weight of parcels by city").extra["sections"][0]["table"]
    assert sorted(table["rows"]) == [["Rome", 39800], ["Turin", 40000]]


@pytest.mark.parametrize(
    "question",
    ["List the pin of the parcels in Turin", "How many parcels by pin?", "What is the maximum cost of parcels?"],
)
def test_a_field_that_is_not_kept_is_not_given_even_when_asked_for(say, question):
    reply = say(question)
    sent = reply.text + json.dumps(reply.extra["sections"])
    assert ("I may not show" in reply.text, "PIN-" in sent, "7399" in reply.text) == (True, False, False)
