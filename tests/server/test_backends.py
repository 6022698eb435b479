import asyncio

import openai
import pytest

from sponda.models import Message, Request, load_model
from sponda.server.backends import Backends
from sponda.server.parsing import request_of
from sponda.server.protocol import Completion

NOTES = {"type": "function", "function": {"name": "search_notes", "parameters": {"type": "object"}}}
CALL = {"name": "search_notes", "arguments": {}}


def named(*names):
    return [{"type": "function", "function": {"name": name, "parameters": {"type": "object"}}} for name in names]


BUILTINS = named("get_current_timestamp", "calculate_timestamp", "search_notes")


def test_the_assistant_is_listed_first_and_the_plain_name_is_listed_too(served, fixed):
    client = served([], fixed(None)).client
    assert [each.id for each in client.models.list()] == ["sponda-assistant", "sponda", "sponda-proxy"]
    assert client.models.retrieve("sponda").id == "sponda"


def test_our_own_client_finds_the_plain_name_beside_a_toolkit(served, fixed):
    model = load_model("openai:sponda", url=served([], fixed(Completion("Ours"))).url)
    assert asyncio.run(model.complete(Request((Message("user", "Hello"),)))).text == "Ours"


@pytest.mark.parametrize("name", ["sponda", "gpt-4o"])
def test_a_chat_clients_builtin_tools_do_not_pass_the_assistant_by(served, fixed, name):
    reply = served([], fixed(Completion("a*b*"))).ask(model=name, tools=BUILTINS)
    assert reply.choices[0].message.content == r"a\*b\*"


@pytest.mark.parametrize(
    ("name", "sent", "choice", "backend"),
    [
        ("sponda-proxy", BUILTINS, "auto", "proxy"),
        ("sponda", BUILTINS, "required", "proxy"),
        ("sponda", named("get_current_timestamp", "get_weather"), "auto", "proxy"),
        ("sponda", BUILTINS + named("get_weather"), "auto", "assistant"),
    ],
)
def test_tools_that_a_program_chose_are_not_taken_for_builtins(fixed, name, sent, choice, backend):
    asked = {"model": name, "messages": [{"role": "user", "content": "Hi"}], "tools": sent, "tool_choice": choice}
    assert Backends(None, fixed(None)).choose(request_of(asked))[0] == backend


@pytest.mark.parametrize("tools", [[NOTES], [{"type": "web_search"}], [NOTES, NOTES]])
@pytest.mark.parametrize("choice", ["auto", "required"])
def test_the_named_assistant_answers_whatever_tools_are_sent(served, fixed, tools, choice):
    reply = served([], fixed(Completion("Ours"))).ask(model="sponda-assistant", tools=tools, tool_choice=choice)
    assert reply.choices[0].message.content == "Ours"


@pytest.mark.parametrize("name", ["sponda", "gpt-4o", "sponda-proxy"])
def test_under_any_other_name_a_clients_tools_reach_the_proxy(served, fixed, name):
    reply = served([CALL], fixed(None)).ask(model=name, tools=[NOTES], tool_choice="required")
    assert reply.choices[0].message.tool_calls[0].function.name == "search_notes"


@pytest.mark.parametrize(("name", "text"), [("sponda", "Ours"), ("gpt-4o", "Ours"), ("sponda-proxy", "The model's")])
def test_without_tools_only_the_proxys_name_passes_the_assistant_by(served, fixed, name, text):
    assert served(["The model's"], fixed(Completion("Ours"))).ask(model=name).choices[0].message.content == text


def test_without_a_toolkit_the_model_does_not_pass_for_the_assistant(served):
    with pytest.raises(openai.NotFoundError, match="--toolkit"):
        served().ask(model="sponda-assistant")
