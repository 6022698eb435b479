"""A router with many examples is trained once."""

import zlib

import numpy as np
import pytest

from sponda.models.encoder import DIMENSIONS
from sponda.models.shipped import ship
from sponda.routing.router_training import learned
from sponda.understand.classifier import Sample

TEXTS = {name: ((name,), tuple(f"{name} of van {at}" for at in range(100))) for name in ("fuel", "trips")}


class Hashing:
    name = "hashing"

    def encode_stored(self, texts):
        rows = [np.random.default_rng(zlib.crc32(text.encode())).normal(size=DIMENSIONS) / 20 for text in texts]
        return np.array(rows, dtype=np.float32)


@pytest.fixture
def learn(tmp_path, monkeypatch):
    """The weights and the vectors, and whether any example was read."""
    monkeypatch.setenv("SPONDA_CACHE", str(tmp_path))

    def run(texts=TEXTS, basis="two vans"):
        read = []
        classifier, vectors = learned(texts, lambda text: read.append(text) or Sample(text), basis, Hashing())
        return (classifier.labels, classifier.weights.tobytes(), vectors.tobytes()), bool(read)

    return run


def test_a_kept_router_is_the_trained_one(learn):
    router, _ = learn()
    assert learn() == (router, False)


@pytest.mark.parametrize(
    "change", [{"basis": "three vans"}, {"texts": TEXTS | {"fuel": (("petrol",), TEXTS["fuel"][1])}}]
)
def test_other_catalogues_or_texts_train_it_again(learn, change):
    learn()
    assert learn(**change)[1]


def test_a_damaged_one_is_trained_again(learn, tmp_path):
    router, _ = learn()
    (file,) = tmp_path.rglob("*.f32")
    file.write_bytes(file.read_bytes()[:-4])
    assert learn() == (router, True)


def test_only_the_examples_that_were_not_shipped_are_encoded(tmp_path, monkeypatch):
    monkeypatch.setenv("SPONDA_CACHE", str(tmp_path))
    encoder, asked, every = Hashing(), [], [text for own in TEXTS.values() for group in own for text in group]
    ship(every[:-2], encoder, tmp_path / "vectors.npz")
    encoder.encode_stored = lambda texts: asked.extend(texts) or Hashing().encode_stored(texts)
    _, vectors = learned(TEXTS, Sample, "", encoder, tmp_path / "vectors.npz")
    assert asked == every[-2:]
    assert vectors == pytest.approx(Hashing().encode_stored(every), abs=1e-3)
