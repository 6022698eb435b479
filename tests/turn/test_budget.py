import asyncio
from dataclasses import replace

import pytest

from sponda import Agent, SpondaError, Toolkit
from sponda.models import Capabilities, Message, Reply, ScriptedModel
from sponda.relay import Relay, Terms
from sponda.server.assistant import Assistant
from sponda.server.protocol import ChatRequest, Completion
from sponda.server.replies import CompletionWriter
from sponda.turn import Memory, prepare
from sponda.turn.budget import Budget

TRIPS = "How many trips did Blue Transit make yesterday?"
BOTH = "What is the fuel level of Red Ducato and Blue Transit?"
BOOK = "Book Blue Transit into the garage tomorrow"
BOOKING = [("book_service", {}), ("answer", {})]
EXPLAIN = "Can you explain how photosynthesis works?"
SHORT, LONGER = Budget(seconds=0.5), 0.7
LATE = "I stopped at the time limit for one request, 0.5 s, so I have no answer. Try a narrower one."


class Slow:
    def __init__(self, *, loading=0, writing=0):
        self.loading, self.writing = loading, writing

    async def capabilities(self):
        await asyncio.sleep(self.loading)
        self.loading = 0
        return Capabilities()

    async def complete(self, request, on_text=None):
        await asyncio.sleep(self.loading + self.writing)
        return Reply("With light.")


def slowed(toolkit, name, seconds):
    """Only the calls about Blue Transit are slow."""
    tool = toolkit.tools[name]

    async def run(arguments):
        await asyncio.sleep(seconds if arguments["van"] == "V-1" else 0)
        return await tool.run(arguments)

    toolkit.tools[name] = replace(tool, run=run)
    return toolkit


def test_a_slow_read_is_cut_and_the_one_before_it_gives_no_figure(agent, fleet, ran):
    answer = agent(slowed(fleet, "get_fuel", 20), budget=SHORT).ask(BOTH)
    assert (answer.text, answer.failed, answer.sections, answer.artifacts, ran) == (LATE, True, (), (), ["V-2"])


def test_a_slow_model_is_cut_in_every_front_end(fleet):
    model, asked = Slow(writing=20), (Message("user", EXPLAIN),)
    assert Agent(fleet, model, budget=SHORT).ask(EXPLAIN).text == LATE
    assert asyncio.run(Assistant(fleet, model, budget=SHORT).reply(ChatRequest(asked))).text == LATE
    for toolkit in (fleet, Toolkit()):
        assert asyncio.run(Relay(toolkit, model, budget=SHORT).move(asked)).text == LATE


def test_a_client_that_was_promised_a_format_gets_an_error(fleet):
    relay = Relay(fleet, Slow(writing=20), budget=SHORT)
    with pytest.raises(SpondaError, match="time limit"):
        asyncio.run(relay.move([Message("user", EXPLAIN)], Terms(schema={"type": "object"})))


def test_the_message_arrives_whole_after_a_stream_has_begun():
    chunks = CompletionWriter("id", ChatRequest(()))
    chunks.text("Plants use light.")
    assert LATE.encode() in b"".join(chunks.closing(Completion(LATE)))


def test_a_relayed_turn_is_charged_for_its_earlier_moves(fleet, now):
    relay = Relay(fleet, ScriptedModel(), now=now, budget=SHORT)
    assert asyncio.run(relay.move([Message("user", TRIPS)], spent=1)).text == LATE


def test_loading_the_model_is_not_counted(fleet):
    assert Agent(fleet, Slow(loading=LONGER), budget=SHORT).ask(EXPLAIN).text == "With light."


def test_neither_the_wait_for_approval_nor_the_write_is_cut(agent, fleet):
    async def approve(call):
        await asyncio.sleep(LONGER)
        return True

    answer = agent(slowed(fleet, "book_service", LONGER), *BOOKING, approve=approve, budget=SHORT).ask(BOOK)
    assert "B-7" in answer.text and not answer.failed


def test_a_tool_that_was_given_longer_keeps_its_own_time(agent, fleet):
    fleet.configure("get_trips", timeout=5)
    fleet.configure("get_trips", label="Trips")
    assert "3 trips" in agent(slowed(fleet, "get_trips", LONGER), budget=SHORT).ask(TRIPS).text


def test_a_tools_own_shorter_timeout_is_still_its_failure(agent, fleet):
    fleet.configure("get_trips", timeout=0.05)
    assert "get_trips" in agent(slowed(fleet, "get_trips", 20)).ask(TRIPS).text


@pytest.mark.parametrize(("rows", "said"), [(3, "3 trips"), (2, "I stopped at the limit of 2 rows")])
def test_rows_may_reach_the_limit_but_not_pass_it(agent, fleet, rows, said):
    assert said in agent(fleet, budget=Budget(rows=rows)).ask(TRIPS).text


def test_rows_add_up_and_the_message_is_in_the_users_language(agent, fleet):
    answer = agent(fleet, budget=Budget(rows=1)).ask("Qual è il livello di carburante di Red Ducato e Blue Transit?")
    assert answer.text.startswith("Mi sono fermato al limite di") and "41" not in answer.text


def test_the_turn_knows_its_time_left(agent, fleet, now):
    assert 100 < asyncio.run(prepare(agent(fleet).runner.setup, TRIPS, Memory(), now)).meter.seconds_left < 120


def test_a_budget_must_allow_something():
    with pytest.raises(SpondaError, match="above zero"):
        Budget(seconds=0)


def test_progress_names_the_tool_and_the_model(agent, fleet):
    chat, told = agent(fleet, "With light.").conversation(), []
    chat.on_progress = told.append
    chat.ask(TRIPS)
    chat.ask(EXPLAIN)
    assert told == ["reading get_trips", "the model is working"]
