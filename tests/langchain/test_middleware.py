import asyncio
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from typing import Annotated

import pytest
from pydantic import BaseModel

import sponda
from sponda import Passage, Toolkit
from sponda.tools.partial import Partial
from sponda.tools.tool import Tool
from sponda.turn.budget import Budget

pytest.importorskip("langchain", reason="needs the langchain extra")

from langchain.agents.middleware import AgentMiddleware, after_model
from langchain.tools import InjectedState, ToolRuntime
from langchain_core.language_models.fake_chat_models import FakeMessagesListChatModel
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command, interrupt

TRIPS = "How many trips did Blue Transit make yesterday?"
FUEL = "What is the fuel level of Red Ducato?"
BOOK = "Book Blue Transit into the garage tomorrow"
BOOKING = [{"name": "book_service", "arguments": {}}, {"name": "answer", "arguments": {}}]
FIND, FOUND = "Find the customer named Ada", {"name": "find_customer", "arguments": {"name": "Ada"}}


class Native(FakeMessagesListChatModel):
    """Any provider's model. `offered` has the names of the tools that each request bound."""

    offered: list = []  # noqa: RUF012

    def bind_tools(self, tools, **settings):
        self.offered.append([each["function"]["name"] for each in tools])
        return self


class Around(AgentMiddleware):
    def __init__(self, change):
        self.change = change

    def wrap_model_call(self, request, handler):
        return handler(self.change(request))

    async def awrap_model_call(self, request, handler):
        return await handler(self.change(request))


def decided(kind):
    return Command(resume={"decisions": [{"type": kind}]})


def results(state):
    return [each for each in state["messages"] if isinstance(each, ToolMessage)]


def test_a_certain_question_is_answered_from_the_toolkits_own_tools_with_no_model(build, ask, fleet, ran):
    state = ask(build(toolkit=fleet), TRIPS)
    assert ran == [("V-1", datetime(2025, 3, 11), datetime(2025, 3, 12))]
    assert "3 trips" in state["messages"][-1].text
    assert state["messages"][-1].response_metadata["sponda"]["path"] == "direct"


def test_content_is_slim_and_the_artifact_whole_and_plain(build, ask, fleet):
    class Trip(BaseModel):
        start: datetime
        km: float

    @tool
    def get_trips(van: str, start: datetime, end: datetime):
        """Trips that a van made in a period."""
        return [Trip(start=start, km=km) for km in range(900)]

    state = ask(build([get_trips], fleet), TRIPS)
    (result,) = results(state)
    assert len(result.content) < 2000
    assert json.loads(json.dumps(result.artifact))["data"][899] == {"start": "2025-03-11T00:00:00", "km": 899}
    assert "900 trips" in state["messages"][-1].text


def test_without_a_toolkit_a_providers_call_is_mended(build, ask, ran):
    @tool
    def find_customer(name: str):
        """Find a customer by name."""
        ran.append(name)
        return {"customer_id": "C-17"}

    broken = AIMessage("", invalid_tool_calls=[{"name": "findCustomer", "args": "{'name': 'Ada',}", "id": "1"}])
    said = AIMessage("She is C-17.")
    state = ask(build([find_customer], model=(model := Native(responses=[broken, said, said]))), FIND)
    assert model.offered[0] == ["find_customer"]
    assert ran == ["Ada"]
    assert "C-17" in state["messages"][-1].text


def test_a_tool_that_was_not_offered_does_not_run_when_the_model_names_it(build, ask, fleet, ran):
    named = AIMessage("Hello.", tool_calls=[{"name": "get_fuel", "args": {"van": "V-1"}, "id": "1"}])
    state = ask(build(toolkit=fleet, model=Native(responses=[named])), "Hello, how are you?")
    assert (ran, results(state)) == ([], [])


def test_a_tool_that_outer_middleware_removes_does_not_run(build, ask, fleet, ran):
    hide = Around(lambda request: request.override(tools=[each for each in request.tools if each.name != "get_fuel"]))
    ask(build(toolkit=fleet, script=["I cannot."] * 3, before=[hide]), FUEL)
    assert "V-2" not in ran


def test_a_call_changed_after_the_guards_does_not_run(build, ask, fleet, ran):
    @after_model
    def change(state, runtime):
        for call in state["messages"][-1].tool_calls:
            call["args"]["van"] = "V-9"

    (result,) = results(ask(build(toolkit=fleet, after=[change]), FUEL))
    assert (ran, result.status) == ([], "error")


def test_inner_middleware_sees_and_changes_what_the_model_is_asked(build, ask, fleet):
    sign = Around(lambda request: request.override(system_prompt=f"{request.system_prompt} Signed."))
    ask(build(toolkit=fleet, script=["Fine."], after=[sign], system_prompt="Be kind."), "Hello, how are you?")
    system = build.model.requests[0].messages[0].content
    assert "Be kind." in system
    assert system.endswith("Signed.")


def test_an_exception_becomes_a_message_that_the_answer_repeats(build, ask, fleet):
    @tool
    def get_fuel(van: str):
        """Current fuel level of a van."""
        raise ValueError("the gauge is stuck")

    state = ask(build([get_fuel], fleet), FUEL)
    (result,) = results(state)
    assert result.status == "error"
    assert "the gauge is stuck" in result.content
    assert state["messages"][-1].text == result.content


def test_an_undeclared_write_needs_approval_and_is_not_tried_twice(build, ask, ran, monkeypatch):
    @tool
    def remove_customer(name: str):
        """Remove a customer by name."""
        ran.append(name)
        raise ConnectionError

    monkeypatch.setattr("sponda.langchain.tools.tool", partial(sponda.tool, writes=True))
    agent = build([remove_customer], script=[{"name": "remove_customer", "arguments": {"name": "Ada"}}])
    assert (len(ask(agent, "Remove the customer named Ada")["__interrupt__"]), ran) == (1, [])
    (result,) = results(ask(agent, decided("approve")))
    assert (ran, result.status) == (["Ada"], "error")


def test_a_tool_that_hangs_times_out(build, ask, fleet):
    release = threading.Event()

    @tool
    async def waits(van: str):
        """Current fuel level of a van."""
        await asyncio.sleep(60)

    waits.name, waits.func = "get_fuel", lambda van: release.wait(60)
    fleet.configure("get_fuel", timeout=0.05)
    (result,) = results(ask(build([waits], fleet), FUEL))
    release.set()
    assert result.status == "error"
    assert "in time" in result.content


def test_a_write_waits_for_approval_and_resumes_in_a_new_agent(build, ask, fleet, ran):
    saver = InMemorySaver()
    (pause,) = ask(build(toolkit=fleet, script=BOOKING, checkpointer=saver), BOOK)["__interrupt__"]
    assert pause.value["action_requests"][0]["args"] == {"van": "V-1", "day": "2025-03-13"}
    assert ran == []
    state = ask(build(toolkit=fleet, script=BOOKING[1:], checkpointer=saver), decided("approve"))
    assert len(ran) == 1
    assert "B-7" in state["messages"][-1].text


@pytest.mark.parametrize("reply", [decided("reject"), Command(resume="yes"), FUEL])
def test_anything_but_an_approval_leaves_a_write_undone(build, ask, fleet, ran, reply):
    agent = build(toolkit=fleet, script=BOOKING)
    ask(agent, BOOK)
    text = ask(agent, reply)["messages"][-1].text
    assert ran == (["V-2"] if reply == FUEL else [])
    assert ("41.5" if reply == FUEL else "not approved") in text


@pytest.mark.parametrize(("kind", "outcomes"), [("approve", {"sent", "done"}), ("reject", {"refused"})])
def test_one_interrupt_shows_and_decides_all_the_writes_of_a_message(build, ask, fleet, ran, logged, kind, outcomes):
    fleet.preview("book_service")(lambda van, day: f"Book {van}")
    calls = [{"name": "book_service", "args": {"van": van}, "id": van} for van in ("V-1", "V-2")]
    model = Native(responses=[AIMessage("", tool_calls=calls), AIMessage("")])
    agent = build(toolkit=fleet, model=model, write_log=logged.path)
    (pause,) = ask(agent, "Book Blue Transit and Red Ducato into the garage tomorrow")["__interrupt__"]
    first, _ = pause.value["action_requests"]
    assert first["description"] == 'This affects 2 records:\nBook V-1\nbook_service(van="V-1", day="2025-03-13")'
    assert "__interrupt__" not in ask(agent, decided(kind))
    assert (len(ran), set(logged())) == (2 * (kind == "approve"), outcomes)


def test_a_write_whose_preview_has_changed_does_not_run(build, ask, fleet, ran):
    prices = iter(["It costs 90 euros.", "It costs 900 euros."])
    fleet.preview("book_service")(lambda van, day: next(prices))
    agent = build(toolkit=fleet, script=BOOKING)
    ask(agent, BOOK)
    assert ("has changed" in ask(agent, decided("approve"))["messages"][-1].text, ran) == (True, [])


def test_a_write_that_cannot_be_logged_is_not_sent(build, ask, fleet, ran, tmp_path):
    agent = build(toolkit=fleet, script=BOOKING, write_log=tmp_path)
    ask(agent, BOOK)
    assert ("log of writes" in ask(agent, decided("approve"))["messages"][-1].text, ran) == (True, [])


def test_content_holds_only_kept_fields(build, ask, fleet):
    fleet.configure("get_trips", keep=["start", "km"])
    (result,) = results(ask(build(toolkit=fleet), "List yesterday's trips of Blue Transit"))
    assert ("30" in result.content, "Ada" in result.content) == (True, False)


def test_a_follow_up_builds_on_its_own_thread_only(build, ask, fleet, ran):
    saver = InMemorySaver()
    agent = build(toolkit=fleet, checkpointer=saver)
    ask(agent, TRIPS, "one")
    ask(agent, FUEL, "two")
    ask(build(toolkit=fleet, checkpointer=saver), "And Red Ducato?", "one")
    ask(agent, "And Blue Transit?", "two")
    assert ran[2:] == [("V-2", datetime(2025, 3, 11), datetime(2025, 3, 12)), "V-1"]


def test_state_and_runtime_are_injected_and_the_tools_own_artifact_is_kept(build, ask, fleet):
    @tool(response_format="content_and_artifact")
    def get_fuel(van: str, state: Annotated[dict, InjectedState], runtime: ToolRuntime):
        """Current fuel level of a van."""
        return json.dumps({"litres": 7}), [state["messages"][0].text, runtime.config["configurable"]["thread_id"]]

    (result,) = results(ask(build([get_fuel], fleet), FUEL))
    assert (result.artifact["data"], result.artifact["attached"]) == ({"litres": 7}, [FUEL, "one"])


def test_a_tool_may_interrupt_and_return_a_command(build, ask, fleet):
    @tool
    def get_fuel(van: str, runtime: ToolRuntime):
        """Current fuel level of a van."""
        read = json.dumps({"litres": interrupt("Read the gauge")})
        return Command(update={"messages": [ToolMessage(read, tool_call_id=runtime.tool_call_id)]})

    agent = build([get_fuel], fleet)
    assert ask(agent, FUEL)["__interrupt__"][0].value == "Read the gauge"
    assert "12.5" in ask(agent, Command(resume=12.5))["messages"][-1].text


def test_a_passage_keeps_its_heading(build, ask):
    def returns_policy():
        """Show the returns policy."""
        return Passage("From the handbook", "Thirty days.")

    toolkit = Toolkit()
    toolkit.add(returns_policy, examples=["Show the returns policy"])
    text = ask(build(toolkit=toolkit), "Show the returns policy")["messages"][-1].text
    assert "From the handbook" in text
    assert "Thirty days." in text


def test_a_text_result_survives_the_checkpointer(build, ask, shop):
    asked = "Show the returns policy"
    shop.configure("returns_policy", examples=[asked])
    agent = build(toolkit=shop, script=["Within 30 days."] * 2)
    ask(agent, asked)
    (result,) = results(agent.get_state({"configurable": {"thread_id": "one"}}).values)
    assert type(result.artifact["data"]) is str
    assert result.artifact["data"].startswith("Goods may be returned")


def test_a_result_that_lacks_rows_is_still_known_to_at_the_answer(build, ask, agent, fleet):
    async def some(arguments):
        return Partial([{"km": 1}, {"km": 2}], 50)

    trips = fleet.tools["get_trips"]
    fleet.tools["get_trips"] = Tool(trips.name, trips.description, trips.parameters, some, trips.settings)
    state = ask(build(toolkit=fleet), TRIPS)
    assert results(state)[0].artifact["total"] == 50
    assert state["messages"][-1].text == agent(fleet).ask(TRIPS).text


def test_a_long_period_is_split_as_its_tool_asks(build, ask, fleet, ran):
    fleet.configure("get_trips", window=timedelta(days=1), split=True)
    state = ask(build(toolkit=fleet), "How many trips did Blue Transit make last week?")
    assert len(ran) == 7
    assert "21 trips" in state["messages"][-1].text


def test_threads_that_run_at_once_get_their_own_answers(build, ask, fleet):
    agent = build(toolkit=fleet)
    with ThreadPoolExecutor(12) as pool:
        states = list(pool.map(lambda at: ask(agent, (TRIPS, FUEL)[at % 2], str(at)), range(12)))
    assert all(("3 trips", "41.5")[at % 2] in state["messages"][-1].text for at, state in enumerate(states))


def test_outer_middleware_can_forbid_calls(build, ask, fleet, ran):
    forbid = Around(lambda request: request.override(tool_choice="none"))
    state = ask(build(toolkit=fleet, script=["I cannot look."], before=[forbid]), FUEL)
    assert (ran, state["messages"][-1].text) == ([], "I cannot look.")


def test_a_result_that_other_middleware_rewrote_is_not_restored_from_the_artifact(build, ask, fleet):
    def redact(request):
        hidden = {"content": '{"litres": "hidden"}'}
        messages = [each.model_copy(update=hidden) if each.type == "tool" else each for each in request.messages]
        return request.override(messages=messages)

    assert "41.5" not in ask(build(toolkit=fleet, before=[Around(redact)]), FUEL)["messages"][-1].text


def test_the_writing_of_a_call_stays_out_of_the_stream(build, stream, shop):
    done = {"name": "answer", "arguments": {}}
    agent = build(toolkit=shop, script=[FOUND, *[lambda request: done if request.schema else "She is C-17."] * 2])
    call, result, answer = stream(agent, FIND)
    assert (call.text, call.tool_calls[0]["args"], result.type) == ("", {"name": "Ada"}, "tool")
    assert call.usage_metadata["output_tokens"] > 0
    assert "C-17" in answer.text


def test_an_explanation_is_streamed_once_in_pieces(build, stream, fleet):
    agent = build(toolkit=fleet, script=[said := "I am well. Thanks for asking. And you?"])
    pieces = stream(agent, "Hello, how are you?")
    assert len(pieces) > 1
    assert "".join(each.text for each in pieces) == said
    assert agent.get_state({"configurable": {"thread_id": "one"}}).values["messages"][-1].text == said


def test_response_format_restates_the_answer_and_the_conversation_goes_on(build, ask, fleet, ran):
    class Level(BaseModel):
        litres: float

    level = {"name": "Level", "arguments": {"litres": 41.5}}
    agent = build(toolkit=fleet, script=[level, level], response_format=Level)
    assert ask(agent, FUEL)["structured_response"] == Level(litres=41.5)
    assert "41.5" in build.model.requests[0].messages[-2].content
    ask(agent, "And Blue Transit?")
    assert ran == ["V-2", "V-1"]


BOTH = "What is the fuel level of Red Ducato and Blue Transit?"


def test_a_slow_read_is_cut_and_the_one_beside_it_gives_no_figure(build, ask, fleet):
    async def fuel(arguments):
        await asyncio.sleep(20 if arguments["van"] == "V-1" else 0)
        return {"litres": 41.5}

    fleet.tools["get_fuel"] = replace(fleet.tools["get_fuel"], run=fuel)
    text = ask(build(toolkit=fleet, budget=Budget(seconds=1)), BOTH)["messages"][-1].text
    assert text.startswith("I stopped at the time limit") and "41" not in text and "\n" not in text


def test_rows_are_counted_across_the_calls_of_a_turn(build, ask, fleet):
    text = ask(build(toolkit=fleet, budget=Budget(rows=1)), BOTH)["messages"][-1].text
    assert text.startswith("I stopped at the limit") and "41" not in text
