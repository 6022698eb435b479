import json
import socket
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import openai
import pytest

from sponda.models import Message, Request
from sponda.server.protocol import Completion


class Twice:
    """Answers "direct" itself, and asks the model twice for anything else."""

    def __init__(self, model):
        self.model = model

    async def reply(self, request, on_text=None):
        text = request.messages[-1].content
        for _ in range(0 if text == "direct" else 2):
            await self.model.complete(Request((Message("user", text),)))
        return Completion(text)


def waiting(server, number):
    return lambda: f"sponda_generations_waiting {number}.0" in server.http.get("/metrics").text


def connected(server, text, stream):
    body = json.dumps({"messages": [{"role": "user", "content": text}], "stream": stream})
    client = socket.create_connection(("127.0.0.1", urlsplit(server.url).port))
    head = f"POST /v1/chat/completions HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n\r\n"
    client.sendall((head + body).encode())
    return client


def test_a_full_queue_refuses_new_generations_but_no_direct_answer_or_begun_turn(served, held, until):
    server = served(held, Twice, queue=1)
    with ThreadPoolExecutor() as pool:
        replies = [pool.submit(server.ask, text) for text in ("a", "b")]
        until(waiting(server, 1))
        with pytest.raises(openai.RateLimitError) as refused:
            server.ask("c", stream=True)
        assert refused.value.response.headers["retry-after"] == "1"
        assert server.ask("direct").choices[0].message.content == "direct"
        held.released.set()
        assert [each.result().choices[0].message.content for each in replies] == ["a", "b"]


@pytest.mark.parametrize("stream", [False, True])
def test_a_client_that_leaves_stops_its_own_generation_only(served, held, until, stream):
    server = served(held, slots=2)
    with ThreadPoolExecutor() as pool:
        staying = pool.submit(server.ask, "stays")
        with connected(server, "leaves", stream):
            until(lambda: len(held.started) == 2)
        until(lambda: held.stopped)
        held.released.set()
        assert (held.stopped, staying.result().choices[0].message.content) == (["leaves"], "stays")
    assert 'sponda_requests_total{backend="model",status="499"} 1.0' in server.http.get("/metrics").text


def test_a_client_that_leaves_the_queue_gives_up_its_place(served, held, until):
    server = served(held, queue=1)
    with connected(server, "first", False):
        until(lambda: held.started)
        with connected(server, "second", False):
            until(waiting(server, 1))
        until(waiting(server, 0))
    held.released.set()
    server.ask("third")
    assert held.started == ["first", "third"]


def test_clients_at_once_each_get_their_own_stream(served, held):
    held.released.set()
    server = served(held, slots=4)

    def streamed(text):
        return "".join(each.choices[0].delta.content or "" for each in server.ask(text, stream=True))

    texts = [f"client {number}" for number in range(30)]
    with ThreadPoolExecutor(30) as pool:
        assert list(pool.map(streamed, texts)) == texts
