import asyncio

import pytest

from sponda import Agent
from sponda.guards import GUARDS, Block
from sponda.models import Message, ScriptedModel
from sponda.relay import Relay
from sponda.server.assistant import Assistant
from sponda.server.protocol import ChatRequest
from sponda.turn import Final, Memory, Options, digest_result, next_move, prepare

BOTH = "What is the fuel level of Red Ducato and Blue Transit?"


def by_agent(toolkit, text, **settings):
    return Agent(toolkit, ScriptedModel(), **settings).ask(text).text


def by_assistant(toolkit, text, **settings):
    assistant = Assistant(toolkit, ScriptedModel(), **settings)
    return asyncio.run(assistant.reply(ChatRequest((Message("user", text),)))).text


def by_relay(toolkit, text, **settings):
    relay, messages = Relay(toolkit, ScriptedModel(), **settings), [Message("user", text)]
    while (move := asyncio.run(relay.move(messages))).calls:
        results = [Message("tool", '{"litres": 41.5}') for _ in move.calls]
        messages += [Message("assistant", "", calls=move.calls), *results]
    return move.text


@pytest.mark.parametrize("front", [by_assistant, by_relay])
@pytest.mark.parametrize("secret", [("V-2",), ("V-1", "V-2")], ids=["one", "all"])
def test_every_front_end_tells_of_a_blocked_call_as_the_agent_does(fleet, now, front, secret):
    def private(call, context):
        return Block("That van is private.") if call.arguments["van"] in secret else None

    settings = {"now": now, "guards": [*GUARDS, private]}
    text = front(fleet, BOTH, **settings)
    assert text.count("That van is private.") == len(secret)
    assert text == by_agent(fleet, BOTH, **settings)


@pytest.mark.parametrize(("together", "sizes"), [(False, [1, 1]), (True, [2])])
def test_a_loop_only_hands_in_results_until_the_move_is_final(agent, fleet, now, ran, together, sizes):
    async def loop():
        turn, seen = await prepare(agent(fleet).runner.setup, BOTH, Memory(), now), []
        while not isinstance(move := await next_move(turn, agent.model, Options(together=together)), Final):
            seen.append(len(move))
            for checked in move:
                digest_result(turn, checked, {"litres": 7})
        return seen, move.answer.text.count("7")

    assert (asyncio.run(loop()), ran) == ((sizes, 2), [])
