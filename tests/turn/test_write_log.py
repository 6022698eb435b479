import asyncio
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from sponda import ToolError
from sponda.tools.tool import Call
from sponda.turn.write_log import WriteLog

LOCK = "Lock the vans"


def refuse(path, **arguments):
    asyncio.run(WriteLog(path).refused([Call("save", arguments)]))


@pytest.mark.parametrize(
    ("error", "outcome"),
    [(None, "done"), (ToolError("no"), "failed"), (TimeoutError(), "unknown"), (asyncio.CancelledError(), "unknown")],
)
def test_a_write_is_logged_before_it_goes_and_again_with_its_outcome(logged, error, outcome):
    async def send():
        with suppress(ToolError, TimeoutError, asyncio.CancelledError):
            async with WriteLog(logged.path).sending(Call("save")):
                assert logged() == ["sent"]
                if error:
                    raise error

    asyncio.run(send())
    assert (logged(), logged("version"), len(set(logged("id")))) == (["sent", outcome], [1, 1], 1)
    assert stat.S_IMODE(logged.path.stat().st_mode) == 0o600


@pytest.mark.parametrize(
    "arguments",
    [
        {"newPassword": "FAKE"},
        {"users": [{"api_key": "FAKE"}]},
        {"url": "postgresql://fleet:FA@KE@db/fleet"},
        {"url": "https://example.org/?a=1&access_token=FAKE"},
        {"command": "API_KEY=FAKE deploy --password 'FA KE' -H 'Authorization: Bearer FAKEFAKE'"},
        {"content": '{"secret": "FAKE"}'},
        {"content": "x" * 470 + " https://user:FAKE" + "x" * 100 + "@example.org"},
    ],
)
def test_no_secret_is_logged(logged, arguments):
    refuse(logged.path, keyword="kept", **arguments)
    text = str(logged("arguments"))
    assert ("FA" in text, "KE'" in text, "kept" in text) == (False, False, True)


def test_a_long_value_is_cut(logged):
    refuse(logged.path, content="x" * 100_000)
    assert logged("arguments") == [{"content": "x" * 500 + "… (100000 characters)"}]


def test_writers_that_share_a_log_keep_their_lines_whole(logged):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda at: refuse(logged.path, at=at, texts=["x" * 400] * 40), range(40)))
    assert sorted(each["at"] for each in logged("arguments")) == list(range(40))


def test_a_line_that_was_cut_short_does_not_spoil_the_next(tmp_path):
    (path := tmp_path / "log").write_text('{"vers')
    refuse(path)
    assert path.read_text().startswith('{"vers\n{"version"')


def test_an_agent_logs_what_was_refused(agent, fleet, order, logged):
    agent(fleet, write_log=logged.path).ask(LOCK)
    assert (logged(), logged("tool")) == (["refused"] * 3, ["lock_van"] * 3)


def test_a_write_that_cannot_be_logged_is_not_sent(agent, fleet, order, ran, tmp_path):
    answer = agent(fleet, approve=lambda _: True, write_log=tmp_path).ask(LOCK)
    assert (answer.text.count("the log of writes cannot be written"), answer.failed) == (3, True)
    assert (ran, answer.trace.calls) == ([], ())
