from dataclasses import replace

import pytest

from sponda.blocking import wait_for
from sponda.cli.config import load_config
from sponda.cli.serving import ServeFlags, _assistant
from sponda.models import Message, ScriptedModel
from sponda.server.protocol import ChatRequest

LOCK = "Lock the vans"


@pytest.fixture
def replica(fleet, order, monkeypatch):
    monkeypatch.setattr("sponda.cli.setup.build_toolkit", lambda flags, config: fleet)

    def start(**changes):
        flags = replace(ServeFlags(toolkit="fleet.toml", writes=True), **changes)
        served = _assistant(flags, load_config().under(flags))(ScriptedModel([]))

        def say(*texts):
            messages = (Message("assistant" if at % 2 else "user", text) for at, text in enumerate(texts))
            return wait_for(served.reply(ChatRequest(tuple(messages)))).text

        return say

    return start


def test_replicas_on_one_machine_share_refusals_and_a_log_with_no_flag(replica, ran, logged, tmp_path):
    first, second = replica(), replica()
    asked = first(LOCK)
    second(LOCK, asked, "no")
    assert ("was cancelled" in first(LOCK, asked, "yes"), ran) == (True, [])
    logged.path = tmp_path / "state/sponda/writes.jsonl"
    assert logged() == ["refused"] * 3


def test_a_confirmation_is_not_valid_for_another_api(replica, ran):
    asked = replica(base_url="http://staging.test")(LOCK)
    assert ("not valid" in replica(base_url="http://live.test")(LOCK, asked, "yes"), ran) == (True, [])


def test_a_flag_moves_the_log(replica, logged):
    say = replica(write_log=logged.path)
    say(LOCK, say(LOCK), "yes")
    assert logged() == ["sent", "done"] * 3
