import asyncio

import pytest
from pydantic import BaseModel

from sponda import SpondaError
from sponda.models import Capabilities, ContextOverflow, Reply, ScriptedModel

pytest.importorskip("langchain", reason="needs the langchain extra")

from langchain.agents import create_agent
from langchain.agents.structured_output import ProviderStrategy
from langchain_core.exceptions import ContextOverflowError

from sponda.langchain import ChatSponda

CALL = '<tool_call>[{"name": "get_price", "arguments": {"item": "kettle"}}]</tool_call>'


class Price(BaseModel):
    euros: int


def get_price(item: str):
    """The price of an item."""
    return {"euros": 20}


def native(arguments, **more):
    reply = Reply("", calls=({"function": {"name": "get_price", "arguments": arguments}},), **more)
    return ScriptedModel([reply], capabilities=Capabilities(tools=True))


def test_a_reply_has_its_text_and_usage():
    model = ScriptedModel(["Hello there."])
    reply = ChatSponda(model, max_tokens=9).invoke([("system", "Be kind."), ("user", "Hi")], stop=["\n"])
    assert (reply.text, reply.usage_metadata["total_tokens"]) == ("Hello there.", 5)
    assert (model.requests[0].max_tokens, model.requests[0].stop) == (9, ("\n",))


def test_a_stream_gives_pieces_and_then_the_usage(way):
    chat = ChatSponda(ScriptedModel(["One two three"]))

    async def gathered():
        return [each async for each in chat.astream("Count")]

    chunks = list(chat.stream("Count")) if way == "sync" else asyncio.run(gathered())
    assert [each.text for each in chunks if each.text] == ["One", " two", " three"]
    assert sum(chunks[1:], chunks[0]).usage_metadata["output_tokens"] == 3


def test_a_model_with_no_native_calls_is_prompted_for_them_and_reads_results_as_text():
    model = ScriptedModel([CALL, "<tool_call>[]</tool_call>", "It costs 20 euros."])
    state = create_agent(ChatSponda(model), [get_price]).invoke({"messages": ["How much is a kettle?"]})
    assert state["messages"][1].tool_calls[0]["args"] == {"item": "kettle"}
    assert state["messages"][-1].text == "It costs 20 euros."
    assert '<tools>[{"type": "function"' in model.requests[0].messages[0].content
    assert [each.role for each in model.requests[2].messages] == ["user", "assistant", "user"]


def test_a_call_beyond_mending_is_asked_for_again():
    model = ScriptedModel([CALL.replace('"item": "kettle"', ""), CALL])
    assert ChatSponda(model).bind_tools([get_price]).invoke("A kettle?").tool_calls[0]["args"] == {"item": "kettle"}
    assert "item" in model.requests[1].messages[-1].content


def test_native_calls_are_passed_on():
    model = native('{"item": "kettle"}')
    assert ChatSponda(model).bind_tools([get_price]).invoke("A kettle?").tool_calls[0]["args"] == {"item": "kettle"}
    assert model.requests[0].tools[0]["function"]["name"] == "get_price"


@pytest.mark.parametrize("model", [native('{"item": "ket'), native('{"item": "ket"}', cut_off=True), native("[1]")])
def test_a_native_call_that_is_cut_short_or_misshapen_is_not_one_to_run(model):
    reply = ChatSponda(model).bind_tools([get_price]).invoke("A kettle?")
    assert (reply.tool_calls, len(reply.additional_kwargs["broken_calls"])) == ([], 1)


def test_structured_output_is_held_to_its_schema():
    model = ScriptedModel([{"name": "Price", "arguments": {"euros": 20}}, {"euros": 21}])
    assert ChatSponda(model).with_structured_output(Price).invoke("A kettle?") == Price(euros=20)
    agent = create_agent(ChatSponda(model), response_format=ProviderStrategy(Price))
    assert agent.invoke({"messages": ["A kettle?"]})["structured_response"] == Price(euros=21)
    assert all("euros" in str(each.schema) for each in model.requests)


def test_a_tool_choice_that_names_no_tool_is_refused():
    with pytest.raises(SpondaError, match="Did you mean get_price"):
        ChatSponda(ScriptedModel()).bind_tools([get_price], tool_choice="get_prise")


def test_an_overflow_is_langchains_too():
    with pytest.raises(ContextOverflowError, match="too long"):
        ChatSponda(ScriptedModel([ContextOverflow("too long")])).invoke("Hi")
