import asyncio
import itertools
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing
from email.utils import formatdate

import pytest

from sponda.errors import SpondaError
from sponda.models import transport
from sponda.models.transport import Transport

FINE = {"fine": True}


def post(connection):
    return asyncio.run(connection.json("/chat", {}))


@pytest.fixture
def server(serve):
    return serve({"/chat": FINE})


def test_event_loops_and_threads_share_one_connection(server):
    connection = Transport(server.url)
    with ThreadPoolExecutor(1) as pool:
        assert [post(connection), pool.submit(post, connection).result(), post(connection)] == [FINE] * 3
    assert len(server.ports) == 1


def test_a_busy_server_is_asked_again_after_the_time_it_names(server, monkeypatch):
    pauses, sleep = [], asyncio.sleep
    monkeypatch.setattr(transport.asyncio, "sleep", lambda seconds: (seconds and pauses.append(seconds)) or sleep(0))
    server.script += [(429, "slow down", {"Retry-After": "7"}), (503, "loading", {"Retry-After": "soon"})]
    assert post(Transport(server.url)) == FINE
    assert pauses == [7]


@pytest.mark.parametrize(
    ("answer", "tries", "message"),
    [
        ((503, {"error": "server busy"}, {}), 4, "server busy. Try again later"),
        ((429, "no", {"Retry-After": "3600"}), 1, "Try again in 3600 s"),
        ((429, "no", {"Retry-After": formatdate(4e9)}), 1, r"Try again in \d+ s"),
        ((500, "<html>\n\x1b" * 1000, {}), 1, r"\(500\): <html> <html>"),
        ((400, {"object": "error", "message": "bad field"}, {}), 1, "bad field"),
        ({"error": {"message": "out of memory"}}, 1, "out of memory"),
        ("<html>Welcome</html>", 1, "not in the format.*--model-url"),
        (['{"fi', None], 1, "middle of its reply"),
    ],
)
def test_a_failure_is_one_short_line_and_is_repeated_only_where_that_can_help(server, answer, tries, message):
    server.script += [answer] * tries
    connection = Transport(server.url)
    with pytest.raises(SpondaError, match=message) as caught:
        post(connection)
    assert str(caught.value).isprintable()
    assert len(str(caught.value)) < 450
    assert post(connection) == FINE
    assert len(server.requests) == tries + 1


def test_a_server_that_is_down_is_named_without_its_password(server):
    server.shutdown()
    server.server_close()
    with pytest.raises(SpondaError, match=f"cannot reach the model server at {server.url}: .*Start it"):
        post(Transport(server.url.replace("//", "//me:secret@")))


def test_a_silent_server_times_out(server, monkeypatch):
    monkeypatch.setattr(transport, "SILENT_SECONDS", 0.05)
    released = threading.Event()
    server.script.append(lambda _: released.wait() and FINE)
    with pytest.raises(SpondaError, match="sent nothing"):
        post(Transport(server.url))
    released.set()


def test_an_endless_answer_is_refused(server, monkeypatch):
    monkeypatch.setattr(transport, "MOST_BYTES", 1000)
    server.script.append(itertools.repeat("more"))
    with pytest.raises(SpondaError, match="over 1,000 bytes"):
        post(Transport(server.url))


def test_cancelling_hangs_up(server):
    async def cancel_at_first_line():
        async with aclosing(connection.lines("/chat", {})) as lines:
            async for _ in lines:
                asyncio.current_task().cancel()

    connection = Transport(server.url)
    server.script.append(itertools.repeat("more\n"))
    with pytest.raises(asyncio.CancelledError):
        asyncio.run(cancel_at_first_line())
    assert server.hung_up.wait(30)


@pytest.mark.parametrize("status", [200, 401, 500])
def test_a_key_that_the_server_repeats_is_not_shown(server, status):
    key = "sk-secret"
    server.script.append((status, {"error": {"message": f"Incorrect key {key}"}}, {}))
    with pytest.raises(SpondaError) as caught:
        post(Transport(server.url, key=key + "\n"))
    assert key not in "".join(traceback.format_exception(caught.value))
    assert server.keys == {f"Bearer {key}"}


@pytest.mark.parametrize("url", ["localhost:8080", "http://", "http://me:secret@host:port", "http://host/?key=secret"])
def test_a_malformed_address_is_refused_and_not_repeated(url):
    with pytest.raises(SpondaError, match="must be an HTTP address") as caught:
        Transport(url)
    assert "secret" not in str(caught.value)
