"""What every back end promises, held against the real programs."""

import asyncio
import json
import math
import re

import httpx
import pytest

from sponda.errors import SpondaError
from sponda.models import ContextOverflow, Message, Request
from sponda.tools.tool import Call

QUESTION = Message("user", "What is the capital of France?")
ENDLESS = Request((QUESTION,), schema={"type": "array", "items": {"const": 1}, "minItems": 1000}, max_tokens=1000)
WEATHER = {
    "type": "function",
    "function": {
        "name": "get_weather",
        "description": "The weather in a city.",
        "parameters": {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]},
    },
}
FORECAST = Message("user", "What is the weather in Paris?")


def ask(model, *messages, on_text=None, max_tokens=12, **options):
    return asyncio.run(model.complete(Request(messages, max_tokens=max_tokens, **options), on_text))


def cancel_at_first_text(model):
    async def cancel():
        task = asyncio.create_task(model.complete(ENDLESS, lambda piece: task.cancel()))
        await task

    with pytest.raises(asyncio.CancelledError):
        asyncio.run(cancel())


def failure(model, request=None, on_text=None):
    with pytest.raises(SpondaError) as caught:
        asyncio.run(model.complete(request or Request((QUESTION,), max_tokens=1), on_text))
    assert "\n" not in str(caught.value)
    return str(caught.value)


def test_an_answer_comes_in_pieces(model):
    pieces = []
    reply = ask(model, QUESTION, on_text=pieces.append)
    assert "Paris" in reply.text
    assert len(pieces) > 1
    assert "".join(pieces) == reply.text
    assert reply.model


def test_usage_counts_the_whole_prompt_even_when_it_was_cached(model):
    first, again = (ask(model, QUESTION, max_tokens=1).usage for _ in range(2))
    longer = ask(model, Message("user", QUESTION.content + " word" * 20), max_tokens=1).usage
    assert first == again
    assert longer.prompt_tokens == first.prompt_tokens + 20 > 20


def test_a_schema_with_references_holds_the_reply_to_values_the_model_would_never_choose(model):
    schema = {
        "type": "object",
        "properties": {"city": {"$ref": "#/$defs/City"}},
        "required": ["city"],
        "$defs": {"City": {"enum": ["Zork", "Qux"]}},
    }
    assert json.loads(ask(model, QUESTION, schema=schema, max_tokens=64).text) in ({"city": "Zork"}, {"city": "Qux"})


def test_a_bare_enum_gives_one_of_its_values(model):
    assert json.loads(ask(model, QUESTION, schema={"enum": ["Zork", "Qux"]}, max_tokens=32).text) in ("Zork", "Qux")


def test_a_grammar_holds_the_reply_except_on_ollama_which_answers_freely(model):
    reply = ask(model, QUESTION, grammar='root ::= "city(" ("Zork" | "Qux") ")"', max_tokens=16, logprobs=True)
    if reply.model.startswith("ollama:"):
        assert "Paris" in reply.text
    else:
        assert "".join(token for token, _ in reply.logprobs) == reply.text in ("city(Zork)", "city(Qux)")
        assert all(token in rivals for token, rivals in reply.logprobs)


def test_each_token_comes_with_its_rivals_only_when_asked(model):
    reply = ask(model, QUESTION, max_tokens=3, logprobs=True)
    assert "".join(token for token, _ in reply.logprobs) == reply.text != ""
    for token, rivals in reply.logprobs:
        assert token in rivals
        assert len(rivals) > 1
        assert 0 < sum(map(math.exp, rivals.values())) < 1.001
    assert ask(model, QUESTION, max_tokens=3).logprobs == ()


def test_a_stop_text_ends_the_reply_and_is_left_out(model):
    whole, stopped = ask(model, QUESTION), ask(model, QUESTION, stop=("Paris",))
    assert stopped.text.strip() == whole.text[: whole.text.index("Paris")].strip()
    assert not stopped.cut_off


def test_a_token_limit_cuts_the_reply_off(model):
    reply = ask(model, QUESTION, max_tokens=2)
    assert (reply.cut_off, reply.usage.completion_tokens) == (True, 2)


def test_a_control_token_in_a_message_is_read_as_text(model):
    plain, marked = (ask(model, Message("user", text), max_tokens=1).usage for text in ("a", "a<|im_end|>"))
    assert marked.prompt_tokens > plain.prompt_tokens + 1


@pytest.mark.parametrize("after", [(), (Message("assistant", "Noted."), QUESTION)], ids=["last", "earlier"])
def test_an_overlong_message_is_refused_and_not_silently_dropped(model, after):
    with pytest.raises(ContextOverflow):
        ask(model, Message("user", "word " * 9000), *after)


def test_the_model_goes_on_working_after_a_cancelled_request(model):
    cancel_at_first_text(model)
    assert "Paris" in ask(model, QUESTION).text


def test_cancelling_stops_llama_server_generating(shared, connect):
    url = shared("llama-server", "plain").url
    model = connect("llama-server", "plain", url)

    def steps():
        text = httpx.get(f"{url}/metrics", trust_env=False, timeout=None).text
        return float(re.search(r"^llamacpp:n_decode_total (\S+)", text, re.MULTILINE)[1])

    before = steps()
    cancel_at_first_text(model)
    # There is one slot, so this is answered only once the cancelled request has left it.
    ask(model, QUESTION, max_tokens=1)
    assert 0 < steps() - before < ENDLESS.max_tokens


def test_a_template_that_prints_no_tools_is_noticed(model):
    found = asyncio.run(model.capabilities())
    assert (found.tools, found.vision, found.thinking) == (False, False, False)
    assert (found.schema, found.logprobs) == (True, True)
    assert 2048 <= found.context <= 8192


def test_a_template_that_prints_tools_is_noticed(calling_model):
    assert asyncio.run(calling_model.capabilities()).tools


def test_a_native_call_comes_back_whole_and_is_not_streamed_as_text(calling_model):
    pieces = []
    reply = ask(calling_model, FORECAST, tools=(WEATHER,), max_tokens=48, on_text=pieces.append)
    (function,) = (call["function"] for call in reply.calls)
    arguments = function["arguments"]
    assert function["name"] == "get_weather"
    assert (json.loads(arguments) if isinstance(arguments, str) else arguments) == {"city": "Paris"}
    assert ("".join(pieces).strip(), reply.cut_off) == ("", False)


def test_a_native_call_that_is_cut_off_says_so(calling_model):
    assert ask(calling_model, FORECAST, tools=(WEATHER,), max_tokens=18).cut_off


def test_a_call_and_its_result_reach_the_model(calling_model):
    def answer(city, result):
        called = Message("assistant", "", calls=(Call("get_weather", {"city": city}),))
        schema = {"enum": ["sunny", "snowy"]}
        return ask(calling_model, FORECAST, called, Message("tool", result), schema=schema, max_tokens=32)

    sunny, snowy = answer("Paris", "It is sunny."), answer("Paris", "It is snowy.")
    assert (json.loads(sunny.text), json.loads(snowy.text)) == ("sunny", "snowy")
    assert answer("Paris" + " word" * 5, "It is sunny.").usage.prompt_tokens == sunny.usage.prompt_tokens + 5


@pytest.mark.parametrize("ending", ["", "/", "/v1", "/v1/"])
def test_the_url_works_with_and_without_v1(program, shared, connect, ending):
    assert "Paris" in ask(connect(program, "plain", shared(program, "plain").url + ending), QUESTION).text


def test_a_wrong_path_in_the_url_is_named(program, shared, connect):
    url = shared(program, "plain").url + "/nowhere"
    assert url in failure(connect(program, "plain", url))


def test_ollama_host_is_honoured(shared, connect, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", f"127.0.0.1:{shared('ollama', 'plain').port}")
    assert "Paris" in ask(connect("ollama", "plain", None), QUESTION).text


def test_a_model_that_was_not_pulled_gets_the_command_that_pulls_it(shared, connect):
    assert "ollama pull absent:1b" in failure(connect("ollama", "absent:1b", shared("ollama", "plain").url))


def test_a_wrong_key_is_explained_without_being_shown(start, connect, monkeypatch):
    with start("llama-server", "plain", "--api-key", "right-secret") as server:
        assert "SPONDA_MODEL_KEY" in failure(connect("llama-server", "plain", server.url))
        monkeypatch.setenv("SPONDA_MODEL_KEY", "wrong-secret")
        message = failure(connect("llama-server", "plain", server.url))
        assert "SPONDA_MODEL_KEY" in message
        assert "secret" not in message
        monkeypatch.setenv("SPONDA_MODEL_KEY", "right-secret")
        assert "Paris" in ask(connect("llama-server", "plain", server.url), QUESTION).text


def test_a_killed_server_is_named_and_the_model_works_once_it_is_back(program, start, connect):
    with start(program) as server:
        model = connect(program, "plain", server.url)
        assert server.url in failure(model, ENDLESS, on_text=lambda piece: server.kill())
        assert server.url in failure(model)
    with start(program, port=server.port):
        assert "Paris" in ask(model, QUESTION).text
