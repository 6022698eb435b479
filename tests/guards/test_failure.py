import asyncio
import contextlib
from urllib.error import URLError

import httpx
import pytest

from sponda import Toolkit, tool
from sponda.guards import failure
from sponda.lang.voice import Voice
from sponda.tools.plain import Unreadable
from sponda.tools.tool import Call

QUESTION = "How many orders are there?"
JSON = {"content-type": "application/json"}


@pytest.fixture(autouse=True)
def _no_pause(monkeypatch):
    monkeypatch.setattr(failure, "_PAUSE_SECONDS", 0)


def orders(*responses, **settings):
    """A toolkit whose API gives `responses` in turn and then repeats the last, and the requests that it got."""
    requests = []

    def answer(request):
        response = responses[min(len(requests), len(responses) - 1)]
        requests.append(request)
        if isinstance(response, Exception):
            raise response
        return response

    def list_orders():
        """List the orders."""
        return httpx.Client(transport=httpx.MockTransport(answer)).get("http://shop.test/orders")

    return Toolkit([tool(list_orders, examples=[QUESTION], **settings)]), requests


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        (httpx.ConnectError("refused on 777"), "cannot be reached"),
        (httpx.ReadTimeout("after 777 ms"), "did not answer in time"),
        (httpx.Response(404, json={"orders": 777}), "HTTP error 404"),
        (httpx.Response(500, text="777 orders"), "HTTP error 500"),
        (httpx.Response(302, headers={"location": "/login/777"}), "HTTP error 302"),
        (httpx.Response(200, json={"error": "777 orders are locked"}), "an error instead of data"),
        (httpx.Response(200, json={"ok": False, "error": "no entry", "data": []}), "error: no entry"),
        (httpx.Response(200, html="<h1>777 orders</h1>"), "no readable data"),
        (httpx.Response(200, content=b'[{"id": 777', headers=JSON), "no readable data"),
        (httpx.Response(200, content=b"", headers=JSON), "no readable data"),
        (httpx.Response(200, content=b"\xff\xfe777"), "no readable data"),
    ],
)
def test_a_failing_api_gets_a_short_message_with_no_figure_and_the_conversation_goes_on(agent, response, cause):
    tries = 2 if isinstance(response, httpx.ConnectError) else 1
    kit, _ = orders(*[response] * tries, httpx.Response(200, json=[{"id": "a"}, {"id": "b"}]))
    conversation = agent(kit).conversation()
    answer = conversation.ask(QUESTION)
    assert (answer.failed, answer.artifacts) == (True, ())
    assert cause in answer.text
    assert "777" not in answer.text
    assert len(answer.text) < 120
    again = conversation.ask(QUESTION)
    assert "2 orders" in again.text
    assert not again.failed


def test_a_slow_tool_is_given_up_on(agent):
    async def list_orders():
        await asyncio.Event().wait()

    answer = agent([tool(list_orders, timeout=0.01, examples=[QUESTION])]).ask(QUESTION)
    assert "did not answer in time" in answer.text


def test_a_result_beyond_the_size_limit_is_refused(agent, monkeypatch):
    monkeypatch.setattr(failure, "MOST_CHARACTERS", 50)
    kit, _ = orders(httpx.Response(200, json=list(range(100))))
    assert "too large" in agent(kit).ask(QUESTION).text


@pytest.mark.parametrize(
    ("response", "writes", "tries"),
    [
        (httpx.ConnectError(""), False, 2),
        (httpx.Response(503), False, 2),
        (httpx.Response(404), False, 1),
        (httpx.Response(429, headers={"Retry-After": "0"}), False, 2),
        (httpx.Response(503, headers={"Retry-After": "3600"}), False, 1),
        (httpx.ConnectError(""), True, 1),
        (httpx.Response(503), True, 1),
    ],
)
def test_only_a_read_with_a_passing_fault_is_tried_again(response, writes, tries):
    kit, requests = orders(response, writes=writes)
    with contextlib.suppress(httpx.HTTPError):
        asyncio.run(failure.run(kit.tools["list_orders"], Call("list_orders")))
    assert len(requests) == tries


@pytest.mark.parametrize("error", [TimeoutError(), Unreadable()])
def test_a_write_with_no_clear_answer_is_not_said_to_have_failed(error):
    assert "do not know whether pay went through" in failure.explain(error, "pay", Voice("en"), writes=True)


def test_a_refused_connection_is_seen_through_other_libraries_errors():
    wrapped = OSError("Max retries exceeded with url: /orders?key=secret")
    wrapped.__context__ = ConnectionRefusedError()
    for error in (wrapped, URLError(ConnectionRefusedError())):
        assert failure.explain(error, "pay", Voice("en")).endswith("the service cannot be reached.")


def test_any_other_error_is_told_on_one_short_line():
    message = failure.explain(ValueError("out of\nstock " * 100), "pay", Voice("en"))
    assert "out of stock" in message
    assert "\n" not in message
    assert len(message) < 400
