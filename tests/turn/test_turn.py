"""The four steps, driven as a front end that owns its loop would drive them."""

import asyncio

import pytest

from sponda.models.encoder import shared_encoder
from sponda.models.protocol import Message
from sponda.tools.tool import Call
from sponda.turn import Memory, Setup, check_call, digest_result, finish, prepare, recall

TRIPS = "How many trips did Blue Transit make yesterday?"


@pytest.fixture
def setup(fleet):
    return Setup(fleet, shared_encoder())


def test_the_caller_may_run_the_tool_itself(setup, now, ran):
    turn = asyncio.run(prepare(setup, TRIPS, Memory(), now))
    checked = check_call(turn, Call("get_trips", {"van": "Blue Transit", "start": "yesterday"}))
    assert checked.call.arguments == {"van": "V-1", "start": "2025-03-11T00:00:00", "end": "2025-03-12T00:00:00"}
    assert "2 trips" in digest_result(turn, checked, [{"driver": "Ada"}, {"driver": "Bruno"}])
    answer, memory = finish(turn, ["It made 5 trips."])
    assert answer.text == "Blue Transit, 11 March 2025: 2 trips."
    assert (memory.artifacts, ran) == (answer.artifacts, [])


@pytest.mark.parametrize(
    ("earlier", "text", "van"),
    [
        ([TRIPS, "3 trips."], "and Red Ducato?", "V-2"),
        (["How many trips did Blue Transit make?", "For which period?"], "yesterday", "V-1"),
    ],
)
def test_a_conversation_is_recalled_from_its_text_alone(setup, now, ran, earlier, text, van):
    messages = list(map(Message, ("user", "assistant"), earlier))
    memory = asyncio.run(recall(setup, messages, now))
    turn = asyncio.run(prepare(setup, text, memory, now))
    arguments = check_call(turn, turn.course.pending[0].call).call.arguments
    assert (arguments["van"], arguments["start"]) == (van, "2025-03-11T00:00:00")
    assert (list(memory.history), ran) == (messages, [])
