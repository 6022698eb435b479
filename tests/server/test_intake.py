import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from urllib.parse import urlsplit

import openai
import pytest

from sponda.server import body, connection, intake


@pytest.fixture
def stall():
    """Sends the start of a body, and no more."""
    with ExitStack() as stack:

        def start(server, sent=b"{", path="chat/completions"):
            line = stack.enter_context(socket.create_connection(("127.0.0.1", urlsplit(server.url).port), 60))
            line.sendall(f"POST /v1/{path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9000\r\n\r\n".encode() + sent)
            return line

        yield start


def is_timed_out_and_closed(line):
    with line.makefile("rb") as reply:
        return reply.read().startswith(b"HTTP/1.1 408")


def test_stalled_uploads_do_not_block_a_request_and_the_oldest_are_dropped(served, stall):
    server = served(["Hi"])
    lines = [stall(server) for _ in range(512)]
    assert is_timed_out_and_closed(lines[0])
    assert server.ask().choices[0].message.content == "Hi"


@pytest.mark.parametrize("path", ["chat/completions", "responses"])
def test_a_silent_upload_is_given_up(served, stall, monkeypatch, path):
    monkeypatch.setattr(intake, "SILENT_SECONDS", 0.01)
    assert is_timed_out_and_closed(stall(served(), path=path))


@pytest.mark.parametrize("before", [b"", b"GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n"], ids=["first", "second"])
@pytest.mark.parametrize("dribbles", [False, True])
def test_headers_that_never_end_are_given_up(served, monkeypatch, until, before, dribbles):
    monkeypatch.setattr(connection, "HEADER_SECONDS", 0.5)
    with socket.create_connection(("127.0.0.1", urlsplit(served().url).port), 60) as line:
        line.sendall(before)
        until(lambda: not before or line.recv(1000).endswith(b"}"))
        line.sendall(b"POST /v1/responses HTTP/1.1\r\nHost: ")
        line.setblocking(False)

        def is_closed():
            try:
                line.send(b"a" * dribbles)
                return line.recv(1) == b""
            except OSError as error:
                return not isinstance(error, BlockingIOError)

        until(is_closed)


def test_the_deadline_for_headers_spares_a_slow_answer(served, held, until, monkeypatch):
    monkeypatch.setattr(connection, "HEADER_SECONDS", 1)
    server = served(held)
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(server.ask, "Hi")
        until(lambda: held.started)
        with socket.create_connection(("127.0.0.1", urlsplit(server.url).port), 60) as silent:
            assert silent.recv(1) == b""
        held.released.set()
        assert slow.result().choices[0].message.content == "Hi"


def test_past_the_memory_for_uploads_the_largest_is_dropped(served, stall, monkeypatch):
    monkeypatch.setattr(intake, "MOST_HELD_BYTES", 5000)
    monkeypatch.setattr(intake, "SILENT_SECONDS", 600)
    server = served(["Hi"])
    _, large = stall(server, b" " * 2000), stall(server, b" " * 4000)
    assert is_timed_out_and_closed(large)
    assert server.ask().choices[0].message.content == "Hi"


@pytest.mark.parametrize(("limit", "value"), [("MOST_OPEN", 1), ("MOST_HELD_BYTES", 3000)])
def test_open_requests_are_limited_in_number_and_memory(served, held, until, monkeypatch, limit, value):
    monkeypatch.setattr(intake, limit, value)
    monkeypatch.setattr(body, "QUICK_BYTES", 1000)
    server = served(held)
    with ThreadPoolExecutor() as pool:
        first = pool.submit(server.ask, "a" * 2000)
        until(lambda: held.started)
        with pytest.raises(openai.RateLimitError):
            server.ask("b" * 2000)
        held.released.set()
        assert first.result().choices[0].finish_reason == "stop"
