import asyncio

import pytest

from sponda.errors import SpondaError
from sponda.models import Capabilities, Message, Reply, Request, ScriptedModel, Usage

REQUEST = Request((Message("user", "how many starts"),))


def ask(model, on_text=None):
    return asyncio.run(model.complete(REQUEST, on_text))


def test_texts_mappings_and_functions_answer_in_order_and_requests_are_kept():
    model = ScriptedModel(["four", {"città": 1}, lambda request: request.messages[0].content.upper()])
    assert [ask(model).text for _ in range(3)] == ["four", '{"città": 1}', "HOW MANY STARTS"]
    assert model.requests == [REQUEST] * 3


def test_it_streams_and_counts_words():
    pieces = []
    assert ask(ScriptedModel(["Four starts.\n"]), pieces.append) == Reply(
        "Four starts.\n", Usage(3, 2), model="scripted"
    )
    assert pieces == ["Four", " starts.", "\n"]


def test_an_exception_is_raised_in_its_turn():
    model = ScriptedModel([SpondaError("down"), "up"])
    with pytest.raises(SpondaError, match="down"):
        ask(model)
    assert ask(model).text == "up"


def test_a_request_beyond_the_script_fails_the_test():
    with pytest.raises(AssertionError, match=r"run out.*how many starts"):
        ask(ScriptedModel())


def test_it_gives_a_whole_reply_and_the_capabilities_it_was_told():
    reply, able = Reply("", calls=({"function": {"name": "count"}},)), Capabilities(tools=True)
    model = ScriptedModel([reply], capabilities=able)
    assert (ask(model), asyncio.run(model.capabilities())) == (reply, able)
