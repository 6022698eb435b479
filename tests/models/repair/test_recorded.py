"""Replies as small models send them. Those with a `context` need a conversation, and so the agent."""

import json
from pathlib import Path

import pytest

from sponda import repair_reply

LINES = Path(__file__).with_name("model-output.jsonl").read_text(encoding="utf-8").splitlines()
ROWS = [row for row in map(json.loads, LINES) if "context" not in row]


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["id"])
def test_a_recorded_reply_gives_its_calls_its_text_or_a_refusal(row):
    repaired = repair_reply(row["message"], row["tools"])
    calls = [{"name": call.name, "arguments": call.arguments} for call in repaired.calls]
    assert calls == row["expect"].get("calls", [])
    assert bool(repaired.refusals) == row["expect"].get("blocked", False)
    assert len(repaired.levels) == len(calls)
    if row["expect"].get("text"):
        assert repaired.text
    else:
        assert not set(repaired.text) & set("<{[`")
