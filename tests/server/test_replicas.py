"""The shipped nginx recipe, with two replicas on loopback."""

from contextlib import ExitStack
from functools import partial

import httpx
import pytest
from plant import mock_api
from serving_load import routine_cases, run, scripts
from serving_running import NGINX, conversation, nginx, replica

from sponda.server.assistant import Assistant
from sponda.server.assistant.approval import Approvals

pytestmark = pytest.mark.skipif(not NGINX, reason="nginx is not installed")

NOW = "2026-06-11T10:20:00"
BOOK = "Book Blue Transit into the garage tomorrow"


def body(*texts, **fields):
    messages = [{"role": "assistant" if at % 2 else "user", "content": text} for at, text in enumerate(texts)]
    return {"model": "sponda", "messages": messages, **fields}


@pytest.fixture
def balanced():
    with ExitStack() as stack:

        def start(first, second):
            url = stack.enter_context(nginx(first.url, second.url))
            return stack.enter_context(httpx.Client(base_url=url, timeout=120, trust_env=False))

        yield start


def test_every_conversation_goes_on_when_a_replica_is_killed_under_load():
    with mock_api(NOW) as api, replica(api, NOW) as doomed, replica(api, NOW) as other:
        plays = scripts(routine_cases(NOW, 12, turns=3), api, NOW)
        with nginx(doomed.url, other.url) as url:
            outcome = run(url, plays, 12, lambda replies: replies == 10 and doomed.process.kill())
            assert (outcome.wrong, outcome.lost, len(outcome.seconds)) == ([], [], 36)
            assert doomed.process.wait() < 0
            other.process.kill()
            other.process.wait()
            with pytest.raises(Exception, match=r"status 502.*no replica answered"):
                list(conversation(url, ["Hello"]))


def test_a_confirmation_that_reaches_both_replicas_runs_its_write_once(served, balanced, fleet, now, ran, tmp_path):
    script = [{"name": "book_service", "arguments": {}}]
    make = partial(Assistant, fleet, writes=True, now=now)
    replicas = [served(script, partial(make, approvals=Approvals(tmp_path))) for _ in range(2)]
    http = balanced(*replicas)

    def say(*texts):
        return http.post("/v1/chat/completions", json=body(*texts)).json()["choices"][0]["message"]["content"]

    asked = say(BOOK)
    first, *replays = (say(BOOK, asked, "yes") for _ in range(4))
    assert ("B-7" in first, len(ran)) == (True, 1)
    assert all("already confirmed" in each for each in replays)
    assert all('backend="assistant"' in each.http.get("/metrics").text for each in replicas)


def test_a_stream_passes_through_before_it_ends(served, balanced, held):
    http = balanced(served(held), served(held))
    with http.stream("POST", "/v1/chat/completions", json=body("Early words", stream=True)) as response:
        lines = response.iter_lines()
        assert any("Early words" in line for line in lines)
        held.released.set()
        assert "data: [DONE]" in list(lines)


def test_host_and_origin_are_still_checked(served, balanced):
    http = balanced(served(), served())
    given = [{"Origin": str(http.base_url).rstrip("/")}, {"Origin": "http://other.test"}, {"Host": "other.test"}]
    assert [http.get("/v1/models", headers=each).status_code for each in given] == [200, 403, 403]


def test_nginx_own_refusals_are_the_protocols_errors(served, balanced):
    http = balanced(served(), served())
    responses = http.post("/v1/chat/completions", content=b" " * 22_000_000), http.get("/metrics")
    codes = [(each.status_code, each.json()["error"]["code"]) for each in responses]
    assert codes == [(413, "request_too_large"), (404, "not_found")]
