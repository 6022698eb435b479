"""The vectors that the demo ships."""

from types import SimpleNamespace

import numpy as np
import pytest

from sponda import Agent, demo
from sponda.models import ScriptedModel
from sponda.models.encoder import Encoder, shared_encoder
from sponda.models.shipped import shipped_vectors


def test_the_first_answer_encodes_no_example(now, tmp_path, monkeypatch):
    def refuse(self, texts):
        pytest.fail(f"Run python -m sponda.demo: it lacks {texts[:3]}")

    shared_encoder().encode(["loaded before the cache moves"])
    monkeypatch.setenv("SPONDA_CACHE", str(tmp_path))
    monkeypatch.setattr(Encoder, "encode_stored", refuse)
    agent = Agent(demo.toolkit(now=now), ScriptedModel(), now=now)
    assert agent.route("How many times did pump 3 start yesterday?").intent == "get_history"


def test_they_are_what_the_encoder_gives_on_this_processor():
    texts, vectors = zip(*list(shipped_vectors(demo.VECTORS, shared_encoder()).items())[::80], strict=True)
    assert (np.array(vectors) * shared_encoder().encode(texts)).sum(axis=1).min() > 0.998


def test_another_encoder_does_not_use_them():
    assert shipped_vectors(demo.VECTORS, SimpleNamespace(name="another")) == {}


@pytest.mark.parametrize("at", [0, 60, 5000, 500_000])
def test_damaged_ones_are_not_used(tmp_path, at):
    content, path = demo.VECTORS.read_bytes(), tmp_path / "vectors.npz"
    for damaged in (content[:at], content[:at] + b"\xff" * 64 + content[at + 64 :]):
        path.write_bytes(damaged)
        assert shipped_vectors(path, shared_encoder()) == {}
