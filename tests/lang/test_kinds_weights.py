import numpy as np

from sponda.understand.kinds import WEIGHTS, fingerprint


def test_the_shipped_weights_were_trained_on_the_shipped_examples():
    with np.load(WEIGHTS) as stored:
        assert str(stored["source"]) == fingerprint(), "Retrain: python -m sponda.understand.kinds"
