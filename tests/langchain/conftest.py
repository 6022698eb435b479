"""An agent with the middleware over a scripted model, driven in each of LangGraph's two ways."""

import asyncio

import pytest

from sponda.models import ScriptedModel
from sponda.turn.budget import BUDGET


@pytest.fixture
def build(now):
    def make(
        tools=(), toolkit=(), script=(), *, model=None, before=(), after=(), budget=BUDGET, write_log=None, **options
    ):
        from langchain.agents import create_agent
        from langgraph.checkpoint.memory import InMemorySaver

        from sponda.langchain import ChatSponda, SpondaMiddleware

        make.model = ScriptedModel(script)
        middleware = [*before, SpondaMiddleware(toolkit, now=now, budget=budget, write_log=write_log), *after]
        options = {"checkpointer": InMemorySaver()} | options
        return create_agent(model or ChatSponda(make.model), list(tools), middleware=middleware, **options)

    return make


def _arguments(said, thread):
    given = {"messages": [{"role": "user", "content": said}]} if isinstance(said, str) else said
    return given, {"configurable": {"thread_id": thread}}


@pytest.fixture(params=["sync", "async"])
def way(request):
    return request.param


@pytest.fixture
def ask(way):
    def invoke(agent, said, thread="one"):
        arguments = _arguments(said, thread)
        return agent.invoke(*arguments) if way == "sync" else asyncio.run(agent.ainvoke(*arguments))

    return invoke


@pytest.fixture
def stream(way):
    def messages(agent, said):
        arguments = _arguments(said, "one")

        async def gathered():
            return [each async for each in agent.astream(*arguments, stream_mode="messages")]

        events = agent.stream(*arguments, stream_mode="messages") if way == "sync" else asyncio.run(gathered())
        return [message for message, _ in events]

    return messages
