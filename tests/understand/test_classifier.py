import numpy as np
import pytest

from sponda.routing.router import best
from sponda.understand.classifier import Classifier, Sample, train

TEXTS = ["open the gate", "open the door", "open a window", "count the sheep", "count the hens", "count my cows"]
LABELS = ["open"] * 3 + ["count"] * 3
NO_MEANING = np.zeros((6, 2), dtype=np.float32)


@pytest.fixture(scope="module")
def classifier():
    return train([Sample(text) for text in TEXTS], NO_MEANING, LABELS)[0]


@pytest.mark.parametrize(("text", "label"), [("OPEN that shed", "open"), ("counting goats", "count")])
def test_spelling_carries_over_to_a_new_text(classifier, text, label):
    odds = classifier.odds(Sample(text), NO_MEANING[0])
    assert best(odds) == label
    assert sum(odds.values()) == pytest.approx(1)


def test_a_text_with_no_evidence_gets_even_odds(classifier):
    assert classifier.odds(Sample(""), NO_MEANING[0]) == pytest.approx({"open": 0.5, "count": 0.5})


def test_meaning_or_marks_tell_apart_texts_that_are_spelt_alike():
    vectors, marked = np.eye(2, dtype=np.float32), [Sample("level", ("period",)), Sample("level", ("no period",))]
    for samples, meanings in (([Sample("level")] * 2, vectors), (marked, NO_MEANING[:2])):
        trained, _ = train(samples, meanings, ["past", "present"])
        assert [best(odds) for odds in map(trained.odds, samples, meanings)] == ["past", "present"]


def test_accuracy_is_that_of_examples_left_out_so_memorising_earns_nothing():
    samples = [Sample(text) for text in TEXTS]
    assert train(samples, NO_MEANING, LABELS)[1] == 1
    assert train(samples, NO_MEANING, list("abcabc"))[1] == 0


def test_a_saved_classifier_loads_with_the_same_odds(classifier, tmp_path):
    classifier.save(tmp_path / "verbs.npz", "six examples")
    question = Sample("count the doors"), NO_MEANING[0]
    loaded = Classifier.load(tmp_path / "verbs.npz")
    assert loaded.odds(*question) == pytest.approx(classifier.odds(*question), abs=0.01)
