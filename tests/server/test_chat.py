import json
import socket

import openai
import pytest

from sponda.errors import SpondaError
from sponda.models import ContextOverflow, Reply, Usage, load_model
from sponda.server import body
from sponda.server.protocol import Completion
from sponda.tools.tool import Call

HELLO = [{"role": "user", "content": "Hello"}]
CALLS = (Call("maps.route", {"to": "Forlì"}), Call("clock"))


def calls_of(message):
    return tuple(Call(each.function.name, json.loads(each.function.arguments)) for each in message.tool_calls)


def test_without_tools_or_a_toolkit_the_model_answers_under_any_name(served):
    server = served([Reply("Hi there.", Usage(7, 3))])
    reply = server.ask(model="gpt-4o", max_completion_tokens=20)
    assert (reply.model, reply.choices[0].message.content) == ("gpt-4o", "Hi there.")
    assert (reply.choices[0].finish_reason, reply.usage.total_tokens) == ("stop", 10)
    assert server.model.requests[0].max_tokens == 20


def test_a_reply_that_was_cut_off_says_so(served):
    assert served([Reply("Once upon", cut_off=True)]).ask().choices[0].finish_reason == "length"


def test_calls_are_the_same_whole_and_streamed(served, fixed):
    server = served([], fixed(Completion(calls=CALLS)))
    with server.client.chat.completions.stream(model="any", messages=HELLO) as stream:
        streamed = stream.get_final_completion()
    for choice in (server.ask().choices[0], streamed.choices[0]):
        assert (calls_of(choice.message), choice.message.content, choice.finish_reason) == (CALLS, None, "tool_calls")
        assert len({each.id for each in choice.message.tool_calls}) == 2


def test_a_stream_holds_the_text_once_then_the_extra_then_the_usage(served, fixed):
    done = Completion("One\u2028two three", usage=Usage(4, 3), extra={"lang": "en"})
    server = served([], fixed(done, ["One\u2028", "two"]))
    *chunks, last = server.ask(stream=True, stream_options={"include_usage": True})
    assert [each.choices[0].delta.content for each in chunks] == ["", "One\u2028", "two", " three", None]
    assert (chunks[-1].choices[0].finish_reason, chunks[-1].sponda) == ("stop", {"lang": "en"})
    assert (last.choices, last.usage.total_tokens) == ([], 7)
    assert all(each.choices for each in server.ask(stream=True))


def test_the_extra_travels_both_ways(served, fixed):
    assistant = fixed(Completion("Hi", extra={"lang": "en"}))
    assert served([], assistant).ask(extra_body={"sponda": {"lang": "it"}}).sponda == {"lang": "en"}
    assert assistant.requests[0].extra == {"lang": "it"}


def test_the_server_describes_itself(served, fixed):
    server = served()
    assert [each.id for each in server.client.models.list()] == ["sponda"]
    assert server.client.models.retrieve("a/b").id == "a/b"
    assert server.http.get("/health").json() == {"status": "ok"}
    assert server.http.get("/v1/assistant").status_code == 404
    assert served([], fixed(None)).http.get("/v1/assistant").json()["name"] == "fixed"


@pytest.mark.parametrize(("path", "status"), [("/v1/embeddings", 404), ("/v1/chat/completions", 405)])
def test_a_wrong_route_gets_the_envelope(served, path, status):
    response = served().http.get(path)
    assert (response.status_code, set(response.json()["error"])) == (status, {"message", "type", "param", "code"})


def test_bad_json_is_refused_and_the_server_goes_on(served):
    server = served(["Hi"])
    nested = [b'{"a":' * depth + b"1" + b"}" * depth for depth in (70, 100_000)]
    for content in (b"", b"{", b"[]", b'{"a": NaN}', b'{"a": 1e999}', b'{"a": "\\ud800"}', b'{"a": "\xe8"}', *nested):
        response = server.http.post("/v1/chat/completions", content=content)
        assert (response.status_code, response.json()["error"]["code"]) == (400, "invalid_json"), content[:20]
    assert server.ask().choices[0].message.content == "Hi"


def test_a_large_body_is_refused_whether_or_not_it_states_its_length(served, monkeypatch):
    monkeypatch.setattr(body, "MOST_BYTES", 1000)
    server = served()
    for content in (b" " * 1001, iter([b" " * 600] * 2)):
        assert server.http.post("/v1/chat/completions", content=content).status_code == 413


def test_an_image_address_is_refused_and_not_fetched(served):
    with socket.create_server(("127.0.0.1", 0)) as site:
        site.setblocking(False)
        url = f"http://127.0.0.1:{site.getsockname()[1]}/a.png"
        with pytest.raises(openai.BadRequestError, match="no address is fetched"):
            served().ask([{"type": "image_url", "image_url": {"url": url}}])
        with pytest.raises(BlockingIOError):
            site.accept()


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize(
    ("error", "status", "code"),
    [
        (ContextOverflow("too long"), 400, "context_length_exceeded"),
        (SpondaError("gone"), 502, "upstream_error"),
        (KeyError("a bug"), 500, "internal_error"),
    ],
)
def test_a_failure_before_any_text_has_its_own_status(served, error, status, code, stream):
    with pytest.raises(openai.APIStatusError) as failed:
        served([error] * 3).ask(stream=stream)
    assert (failed.value.status_code, failed.value.code) == (status, code)


def test_a_dead_upstream_is_a_bad_gateway(served):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        server = served(load_model("openai:x", url=f"http://127.0.0.1:{deaf.getsockname()[1]}"))
        with pytest.raises(openai.InternalServerError, match="cannot reach") as failed:
            server.ask()
    assert (failed.value.status_code, server.http.get("/health").status_code) == (502, 200)


def test_a_failure_in_mid_stream_is_an_error_event(served, fixed):
    stream = served([], fixed(SpondaError("it stopped"), ["So far"])).ask(stream=True)
    assert [next(stream).choices[0].delta.content for _ in range(2)] == ["", "So far"]
    with pytest.raises(openai.APIError, match="it stopped"):
        next(stream)
