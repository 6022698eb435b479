import asyncio
import math

import pytest

from sponda import SpondaError
from sponda.models import Reply, ScriptedModel
from sponda.routing.gate import Doubtful, Gate, Verdict, acts

ACT, EXPLAIN = '"action"', '"explanation"'
# The classifier gets four of the eight right.
EXAMPLES = [Doubtful(f"request {at}", acts=at % 2 == 0, guess=True) for at in range(8)]
RIGHT = [ACT, EXPLAIN] * 4


class Named(ScriptedModel):
    def __init__(self, replies=(), name="tiny"):
        super().__init__(replies)
        self.name = name

    async def identity(self):
        return self.name


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SPONDA_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def verdict(model, examples=EXAMPLES):
    return asyncio.run(Gate(model, examples).verdict())


def with_odds(text, rivals):
    return Reply(text, logprobs=(('"', {'"': 0.0}), ("x", {token: math.log(p) for token, p in rivals.items()})))


def test_the_odds_of_the_first_word_are_summed_over_its_spellings():
    assert acts(with_odds(EXPLAIN, {"explanation": 0.4, "action": 0.25, "act": 0.15, " Action": 0.1, "the": 0.1}))
    assert not acts(with_odds(ACT, {"action": 0.4, "ex": 0.3, "expl": 0.3}))


def test_without_odds_for_either_word_the_text_decides():
    assert acts(Reply(' "Action"\n')) and not acts(Reply(EXPLAIN))
    assert acts(with_odds(ACT, {"maybe": 1}))


def test_any_other_answer_is_an_error():
    with pytest.raises(SpondaError, match="'maybe'"):
        acts(Reply("maybe"))


def test_a_model_that_beats_the_classifier_gets_one_constrained_question():
    model = Named([*RIGHT, ACT])
    assert acts(asyncio.run(Gate(model, EXAMPLES).ask("tidy up")))
    asked = model.requests[-1]
    assert (asked.messages[-1].content, asked.logprobs) == ("tidy up", True)
    assert asked.schema["enum"] == ["action", "explanation"]


def test_a_model_with_one_answer_for_all_is_dropped_as_soon_as_it_cannot_win():
    model = Named([EXPLAIN] * 8)
    assert asyncio.run(Gate(model, EXAMPLES).ask("tidy up")) is None
    assert len(model.requests) == 3


def test_a_narrow_lead_may_be_luck():
    assert not Verdict(6, 4, 8).trusted and Verdict(7, 4, 8).trusted


def test_the_verdict_is_kept_for_that_model_and_those_examples():
    assert verdict(Named(RIGHT)) == verdict(Named()) == Verdict(8, 4, 8)
    assert not verdict(Named([EXPLAIN] * 8, name="other")).trusted
    assert verdict(Named(RIGHT), EXAMPLES[:6]) == Verdict(6, 3, 6)


def test_a_model_that_talks_nonsense_is_checked_only_once():
    assert verdict(Named(["maybe"] * 8)) == verdict(Named()) == Verdict(0, 4, 8)


def test_a_check_that_an_outage_broke_off_is_not_kept():
    with pytest.raises(SpondaError, match="down"):
        verdict(Named([ACT, SpondaError("the server is down")]))
    assert verdict(Named(RIGHT)).trusted


@pytest.mark.parametrize("damage", [b"", b"[1]", b'{"model": 8}', b"\xff"])
def test_a_damaged_verdict_is_found_again(cache, damage):
    verdict(Named([EXPLAIN] * 8))
    (stored,) = cache.rglob("*.json")
    stored.write_bytes(damage)
    assert verdict(Named(RIGHT)).trusted and verdict(Named()).trusted


def test_a_cache_that_cannot_be_written_does_not_stop_the_gate(cache):
    cache.write_text("a file, not a folder")
    assert verdict(Named(RIGHT)).trusted


def test_a_model_with_no_identity_or_no_examples_is_never_asked():
    assert not verdict(ScriptedModel()).trusted and not verdict(Named(), []).trusted
