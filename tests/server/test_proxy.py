import json
import re
from base64 import b64encode
from pathlib import Path

import openai
import pytest

from sponda.server import proxy
from sponda.server.protocol import Completion


def weather(name="weather.current", **parameters):
    schema = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]} | parameters
    return {"type": "function", "function": {"name": name, "description": "Weather in a city.", "parameters": schema}}


@pytest.fixture
def built(monkeypatch):
    """The tools' names of each `Relay` that is made."""
    names, real = [], proxy.Relay

    def recording(toolkit, *rest, **settings):
        names.extend(toolkit.tools)
        return real(toolkit, *rest, **settings)

    monkeypatch.setattr(proxy, "Relay", recording)
    return names


def test_the_client_runs_a_call_and_gets_the_answer(served, fixed):
    assistant = fixed(Completion("not the proxy"))
    server = served([{"name": "weather.current", "arguments": {"city": "Oslo"}}, "It is 4 degrees."], assistant)
    asked = {"role": "user", "content": "What is the weather in Oslo?"}
    message = server.ask(messages=[asked], tools=[weather()], tool_choice="required").choices[0].message
    [call] = message.tool_calls
    assert (call.function.name, json.loads(call.function.arguments)) == ("weather.current", {"city": "Oslo"})
    result = {"role": "tool", "tool_call_id": call.id, "content": '{"degrees": 4}'}
    [final] = server.ask(messages=[asked, message, result], tools=[weather()], tool_choice="none").choices
    assert ("4" in final.message.content, final.finish_reason, assistant.requests) == (True, "stop", [])


def test_only_the_tool_lists_used_last_are_kept(served, built, monkeypatch):
    monkeypatch.setattr(proxy, "MOST_LISTS", 2)
    server = served(["Hi"] * 6)
    for name in "abacab":
        server.ask(tools=[weather(name)], tool_choice="none")
    assert built == list("abcb")


@pytest.mark.parametrize(
    "tools",
    [
        [{"type": "function", "function": {}}],
        [weather(), weather()],
        [weather(properties=["city"])],
        [weather(properties={"city": {"type": "text"}})],
        [weather(required="city")],
    ],
)
def test_an_invalid_tool_is_refused(served, tools):
    with pytest.raises(openai.BadRequestError) as refused:
        served().ask(tools=tools)
    assert refused.value.code == "invalid_schema"


def test_an_image_for_a_model_that_cannot_see_is_the_clients_fault(served):
    url = "data:image/png;base64," + b64encode(b"\x89PNG").decode()
    with pytest.raises(openai.BadRequestError, match="cannot see"):
        served().ask([{"type": "image_url", "image_url": {"url": url}}])


def test_the_example_in_the_docs_prints_what_it_says(served, capsys):
    page = (Path(__file__).parents[2] / "docs" / "serving.md").read_text(encoding="utf-8")
    [code] = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    server = served([{"name": "get_weather", "arguments": {"city": "Oslo"}}])
    exec(code.replace("http://127.0.0.1:8400", server.url), {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"^#> (.*)", code, re.MULTILINE)
