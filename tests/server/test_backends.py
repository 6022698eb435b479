import openai
import pytest

from sponda.server.protocol import Completion

NOTES = {"type": "function", "function": {"name": "search_notes", "parameters": {"type": "object"}}}
CALL = {"name": "search_notes", "arguments": {}}


def test_the_assistant_is_listed_first_however_a_picker_sorts(served, fixed):
    names = [each.id for each in served([], fixed(None)).client.models.list()]
    assert names == sorted(names) == ["sponda-assistant", "sponda-proxy"]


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
