"""The real encoder."""

import numpy as np
import pytest

from sponda.errors import SpondaError
from sponda.models.encoder import DIMENSIONS, Encoder, shared_encoder

QUESTION = "Quante volte si è attivata la pompa 3 ieri?"


@pytest.fixture(scope="module")
def encoder():
    encoder = Encoder()
    # Loaded here, from the normal cache, before any test moves the cache.
    encoder.encode(["load"])
    return encoder


def test_any_text_gets_a_unit_vector(encoder):
    vectors = encoder.encode([QUESTION, "", "😀", "perch\udce9", "word " * 5000])
    assert (vectors.shape, vectors.dtype) == ((5, DIMENSIONS), np.float32)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-4)


def test_the_vectors_that_classifiers_were_trained_on_do_not_drift(encoder):
    recorded = [-0.0324, 0.0006, -0.0013, -0.0747, -0.0237, -0.0263, -0.0145, 0.0179]
    assert encoder.encode([QUESTION])[0, :8] == pytest.approx(recorded, abs=0.005)


def test_a_translation_is_near_and_another_subject_is_far(encoder):
    question, translation, other = encoder.encode(
        [QUESTION, "How many times did pump 3 start yesterday?", "Una ricetta per la torta di mele"]
    )
    assert question @ translation > 0.7
    assert question @ other < 0.3


def test_a_vector_does_not_depend_on_the_other_texts(encoder):
    assert np.array_equal(Encoder().encode(["a much longer text before it", QUESTION])[1:], encoder.encode([QUESTION]))


def test_no_texts_need_no_model(cache):
    assert Encoder(offline=True).encode([]).shape == (0, DIMENSIONS)


def test_one_text_is_not_taken_for_its_letters(encoder):
    with pytest.raises(TypeError, match="sequence of texts"):
        encoder.encode(QUESTION)


def test_stored_vectors_come_back_with_no_model(encoder, cache):
    stored = encoder.encode_stored([QUESTION, "ciao"])
    assert np.array_equal(Encoder(offline=True).encode_stored([QUESTION, "ciao"]), stored)


def test_damaged_stored_vectors_are_computed_again(encoder, cache):
    stored = encoder.encode_stored([QUESTION])
    (file,) = cache.rglob("*.f32")
    file.write_bytes(file.read_bytes()[:-4])
    assert np.array_equal(encoder.encode_stored([QUESTION]), stored)


def test_a_cache_that_cannot_be_written_does_not_stop_encoding(encoder, cache):
    cache.touch()
    assert encoder.encode_stored([QUESTION]).shape == (1, DIMENSIONS)


def test_offline_a_missing_encoder_says_how_to_get_it(hub):
    with pytest.raises(SpondaError, match=r"encoder.*sponda pull"):
        Encoder(offline=True).encode([QUESTION])
    assert hub.requests == []


def test_callers_share_an_encoder_and_an_offline_one_is_kept_apart():
    assert shared_encoder() is shared_encoder(offline=False)
    assert shared_encoder() is not shared_encoder(offline=True)


def test_many_texts_get_the_vectors_that_each_gets_alone(encoder, tmp_path, monkeypatch):
    texts, other = [QUESTION, *(f"pump {at % 17}" for at in range(20))], Encoder()
    other.encode([QUESTION])
    monkeypatch.setenv("SPONDA_CACHE", str(tmp_path))
    assert np.array_equal(other.encode_stored(texts), encoder.encode(texts))
