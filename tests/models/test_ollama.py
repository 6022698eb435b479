"""Against a stand-in for Ollama's native API."""

import asyncio
import json

import pytest

from sponda.errors import SpondaError
from sponda.models import Capabilities, ContextOverflow, Message, Request, Usage, load_model
from sponda.models.ollama import ollama_url
from sponda.tools.tool import Call

HI = Message("user", "Hi")
DONE = {"done": True, "done_reason": "stop", "prompt_eval_count": 9, "eval_count": 2}
TOOL = {"type": "function", "function": {"name": "book", "parameters": {}}}


def said(**message):
    return {"message": message, "done": False}


def ask(model, *messages, on_text=None, **options):
    return asyncio.run(model.complete(Request(messages or (HI,), **options), on_text))


@pytest.fixture
def server(serve):
    shown = {
        "capabilities": ["completion", "tools", "thinking", "vision"],
        "model_info": {"general.architecture": "qwen3", "qwen3.context_length": 40960},
    }
    return serve({"/api/show": shown, "/api/chat": [said(content="Hel\u2028"), said(content="lo"), DONE]})


@pytest.fixture
def model(server):
    return load_model("ollama:qwen3:8b", url=server.url)


def test_a_request_sets_the_context_and_forbids_truncation_and_thinking(server, model):
    reply = ask(model)
    assert (reply.text, reply.usage, reply.model) == ("Hel\u2028lo", Usage(9, 2), "ollama:qwen3:8b")
    (body,) = server.chats
    assert (body["model"], body["options"]["num_ctx"], body["keep_alive"]) == ("qwen3:8b", 8192, "30m")
    assert body["truncate"] is body["shift"] is body["think"] is False


def test_threads_context_and_gpu_layers_are_sent_when_given(server):
    ask(load_model("ollama:qwen3:8b", url=server.url, threads=3, context=2048, gpu_layers=0))
    assert server.chats[0]["options"].items() >= {"num_thread": 3, "num_ctx": 2048, "num_gpu": 0}.items()


def test_a_grammar_is_not_sent(server, model):
    assert ask(model) == ask(model, grammar='root ::= "OK"')
    assert server.chats[0] == server.chats[1]


def test_capabilities_are_read_once_and_without_generating(server, model):
    for _ in range(2):
        assert asyncio.run(model.capabilities()) == Capabilities(True, True, True, True, True, 8192)
    assert [path for path, _ in server.requests] == ["/api/show"]


@pytest.mark.parametrize(("own", "context"), [(16384, 16384), (99999, 40960)])
def test_the_modelfile_sets_the_context_up_to_the_trained_length(server, model, own, context):
    server.routes["/api/show"]["parameters"] = f"top_k 20\nnum_ctx    {own}"
    assert asyncio.run(model.capabilities()).context == context


def test_thinking_is_on_when_asked_and_stays_out_of_the_answer(server, monkeypatch):
    monkeypatch.setenv("SPONDA_THINK", "1")
    server.script.append([said(thinking="Hm"), said(content="Yes"), DONE])
    assert ask(load_model("ollama:qwen3", url=server.url), max_tokens=8).text == "Yes"
    assert (server.chats[0]["think"], server.chats[0]["options"]["num_predict"]) == (True, 2056)


def test_a_model_that_cannot_stop_thinking_gets_room_to_finish(server, model):
    server.routes["/api/show"]["model_info"]["general.architecture"] = "gptoss"
    server.script.append([said(thinking="Hm"), DONE | {"done_reason": "length"}])
    assert ask(model).text == ask(model).text != ""
    assert [body["options"]["num_predict"] for body in server.chats] == [256, 2304, 2304]
    assert server.chats[0]["think"] == "low"


def test_a_tool_keeps_in_words_what_ollama_would_drop(server, model):
    properties = {"room": {"$ref": "#/$defs/Room"}, "nights": {"type": "integer", "minimum": 1, "description": "Stay"}}
    schema = {"properties": properties, "$defs": {"Room": {"const": "twin"}}}
    ask(model, tools=({"type": "function", "function": {"name": "book", "parameters": schema}},))
    assert server.chats[0]["tools"][0]["function"]["parameters"]["properties"] == {
        "room": {"enum": ["twin"]},
        "nights": {"type": "integer", "description": "Stay (minimum: 1)"},
    }


def test_calls_results_and_images_travel_in_the_native_form(server, model):
    server.script.append([said(tool_calls=[{"function": {"name": "book", "arguments": {"nights": 2}}}]), DONE])
    history = Message("user", "This", (b"png",)), Message("assistant", "", calls=(Call("find", {"a": 1}),))
    (call,) = ask(model, *history, Message("tool", "Found"), tools=(TOOL,)).calls
    assert (call["function"]["name"], json.loads(call["function"]["arguments"])) == ("book", {"nights": 2})
    shown, called, result = server.chats[0]["messages"]
    assert (shown["images"], called["tool_calls"][0]["function"]["arguments"]) == (["cG5n"], {"a": 1})
    assert (result["tool_name"], result["tool_call_id"]) == ("find", called["tool_calls"][0]["id"])


@pytest.mark.parametrize("answer", [[DONE], (500, {"error": "error parsing tool call: raw='{'"}, {})])
def test_a_call_that_the_server_loses_is_an_empty_reply(server, model, answer):
    server.script.append(answer)
    reply = ask(model, tools=(TOOL,))
    assert (reply.text, reply.calls) == ("", ())


@pytest.mark.parametrize(
    ("answer", "kind", "message"),
    [
        ((400, {"error": "the input length exceeds the context length"}, {}), ContextOverflow, "exceeds"),
        ((404, {"error": "model 'qwen3:8b' not found"}, {}), SpondaError, "Run: ollama pull qwen3:8b"),
        ([said(content="A"), {"error": "runner crashed"}], SpondaError, "runner crashed"),
        ([{"error": "context deadline exceeded"}], SpondaError, "deadline"),
        ([said(content="A")], SpondaError, "middle of its reply"),
        ([DONE], SpondaError, "empty reply"),
        ([{"message": "text"}], SpondaError, "not in the format"),
    ],
)
def test_a_failure_is_named_and_the_model_goes_on_working(server, model, answer, kind, message):
    server.script.append(answer)
    with pytest.raises(kind, match=message) as caught:
        ask(model)
    assert isinstance(caught.value, ContextOverflow) == (kind is ContextOverflow)
    assert ask(model).text


def test_another_kind_of_server_is_told_from_a_missing_model(serve):
    with pytest.raises(SpondaError, match=r"not an Ollama server.*openai:NAME"):
        ask(load_model("ollama:qwen3", url=serve({}).url))


@pytest.mark.parametrize(
    ("host", "url"),
    [
        ("", "http://127.0.0.1:11434"),
        ("0.0.0.0", "http://127.0.0.1:11434"),
        (":9000", "http://127.0.0.1:9000"),
        ("[::1]", "http://[::1]:11434"),
        ("https://box.example/ollama", "https://box.example:443/ollama"),
    ],
)
def test_ollama_host_is_read_as_ollama_reads_it(monkeypatch, host, url):
    monkeypatch.setenv("OLLAMA_HOST", host)
    assert ollama_url() == url


@pytest.mark.parametrize(("text", "cut_off"), [('"yes"\n\n', False), ('"ye', True), ("12", True)])
def test_white_space_after_whole_json_is_no_cut_off(server, model, text, cut_off):
    server.script.append([said(content=text), DONE | {"done_reason": "length"}])
    assert ask(model, schema={}).cut_off is cut_off
