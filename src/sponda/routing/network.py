"""A classifier with one hidden layer, for thousands of examples. `classifier.py` does better with few."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sponda.lang.words import split
from sponda.understand.classifier import LONGEST, Matrix, bucket, softmax

BUCKETS, HIDDEN = 2**16, 48
_EPOCHS, _BATCH, _RATE, _DROPOUT, _SMOOTHING = 6, 32, 0.08, 0.3, 0.05

Indices = NDArray[np.int_]
Spelling = tuple[Indices, Matrix]


def spelling(text: str) -> Spelling:
    """Hashed runs of letters, words and pairs, and how the text opens and ends, which often tells its mood."""
    words = ["0" if word.text.isdigit() else word.text for word in split(text[:LONGEST])]
    padded = [f" {word} " for word in words]
    letters = {each[at : at + size] for each in padded for size in (3, 4, 5) for at in range(len(each) - size + 1)}
    pairs = {f"={before}|{word}" for before, word in zip(["", *words], [*words, ""], strict=True)}
    openings = {f"^{size} {' '.join(words[:size])}" for size in (1, 2, 3)} | {f"^{'?' in text}"}
    parts = ((letters, 0.8), (pairs | {f"={word}" for word in words}, 0.6), (openings, 0.4))
    found = [(bucket(each, BUCKETS), weight / len(part) ** 0.5) for part, weight in parts for each in sorted(part)]
    return np.array([at for at, _ in found]), np.array([value for _, value in found], dtype=np.float32)


def _dense(rows: Sequence[Spelling]) -> tuple[Indices, Matrix]:
    """The buckets that these rows use, and the rows over those alone."""
    used, places = np.unique(np.concatenate([indices for indices, _ in rows]), return_inverse=True)
    matrix = np.zeros((len(rows), len(used)), dtype=np.float32)
    owners = np.repeat(np.arange(len(rows)), [len(indices) for indices, _ in rows])
    matrix[owners, places] = np.concatenate([values for _, values in rows])
    return used, matrix


@dataclass(frozen=True, eq=False)
class Network:
    by_spelling: Matrix
    by_meaning: Matrix
    out: Matrix

    def scores(self, row: Spelling, vector: Matrix) -> Matrix:
        hidden = row[1] @ self.by_spelling[row[0]] + vector @ self.by_meaning
        scores: Matrix = np.maximum(hidden, 0) @ self.out
        return scores


def averaged(networks: Sequence[Network]) -> Network:
    """One that gives the mean of their scores. Those of different seeds make different mistakes."""
    return Network(
        np.hstack([each.by_spelling for each in networks]),
        np.hstack([each.by_meaning for each in networks]),
        np.vstack([each.out / len(networks) for each in networks]),
    )


def fit(
    rows: Sequence[Spelling], vectors: Matrix, truth: Indices, labels: int, chosen: Indices, seed: int = 0
) -> Network:
    """AdaGrad with dropout, on the `chosen` examples."""
    random = np.random.default_rng(seed)
    shapes = (((BUCKETS, HIDDEN), 0.0), ((vectors.shape[1], HIDDEN), 0.1), ((HIDDEN, labels), 0.1))
    layers = [random.normal(0, spread, shape).astype(np.float32) for shape, spread in shapes]
    squares = [np.full_like(layer, 1e-3) for layer in layers]
    targets = np.eye(labels, dtype=np.float32) * (1 - _SMOOTHING) + _SMOOTHING / labels

    def kept(like: Matrix) -> Matrix:
        return ((random.random(like.shape, dtype=np.float32) > _DROPOUT) / (1 - _DROPOUT)).astype(np.float32)

    for _ in range(_EPOCHS):
        for batch in np.array_split(random.permutation(chosen), max(1, len(chosen) // _BATCH)):
            used, spelt = _dense([rows[at] for at in batch])
            spelt, meant = spelt * kept(spelt), vectors[batch] * kept(vectors[batch])
            inner = spelt @ layers[0][used] + meant @ layers[1]
            passing = (inner > 0) * kept(inner)
            error = softmax((inner * passing) @ layers[2]) - targets[truth[batch]]
            blame = error @ layers[2].T * passing
            slopes = (spelt.T @ blame, meant.T @ blame, (inner * passing).T @ error)
            places: tuple[Indices | slice, ...] = (used, slice(None), slice(None))
            for layer, square, place, slope in zip(layers, squares, places, slopes, strict=True):
                square[place] += slope * slope
                layer[place] -= _RATE * slope / np.sqrt(square[place])
    return Network(*layers)
