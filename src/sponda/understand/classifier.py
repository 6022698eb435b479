"""A linear classifier over a sentence's meaning, its spelling and its structure, with calibrated odds."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sponda.lang.words import split

Matrix = NDArray[np.float32]

_BUCKETS, _MARK_BUCKETS = 8192, 128
_MEANING, _MARK = 0.8, 0.3  # weights beside the spelling, which has unit length
_RIDGE = 0.3
_SHARPNESS = 10.0  # for too few examples to calibrate on
LONGEST = 2000


@dataclass(frozen=True)
class Sample:
    """A text, and marks of what it holds, such as a period. `hidden` words were masked, but may be plain nouns."""

    text: str
    marks: tuple[str, ...] = ()
    hidden: tuple[str, ...] = ()


def bucket(feature: str, buckets: int = _BUCKETS) -> int:
    return zlib.crc32(feature.encode()) % buckets


@lru_cache(maxsize=32768)
def _letters(word: str) -> tuple[int, ...]:
    padded = f" {word} "
    return tuple(bucket(padded[at : at + size]) for size in (3, 4, 5) for at in range(len(padded) - size + 1))


def features(samples: Sequence[Sample], vectors: Matrix) -> Matrix:
    spelling = np.zeros((len(samples), _BUCKETS), dtype=np.float32)
    marks = np.zeros((len(samples), _MARK_BUCKETS), dtype=np.float32)
    for row, sample in enumerate(samples):
        words = ["0" if word.text.isdigit() else word.text for word in split(sample.text[:LONGEST])]
        spelling[row, [each for word in words for each in _letters(word)]] = 1
        pairs = [f"{before}|{word}" for before, word in zip(["", *words], words, strict=False)]
        spelling[row, [bucket(f"={each}") for each in (*words, *pairs)]] = 1.5
        marks[row, [bucket(mark, _MARK_BUCKETS) for mark in sample.marks]] = _MARK
    spelling /= np.maximum(np.linalg.norm(spelling, axis=1, keepdims=True), 1)
    return np.hstack([_MEANING * vectors, spelling, marks])


def softmax(scores: Matrix) -> Matrix:
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares: Matrix = odds / odds.sum(axis=-1, keepdims=True)
    return shares


@dataclass(frozen=True, eq=False)
class Classifier:
    labels: tuple[str, ...]
    weights: Matrix

    def odds(self, sample: Sample, vector: Matrix) -> dict[str, float]:
        inputs = features([sample], vector[None])[0]
        # Nearly all are zero. Not `@`: BLAS would wake threads that then spin for longer than a turn takes.
        present = inputs.nonzero()
        scores = np.einsum("i,ij->j", inputs[present], self.weights[present])
        return dict(zip(self.labels, softmax(scores).tolist(), strict=True))

    def save(self, path: Path, source: str) -> None:
        """`source` identifies the examples, so that a test can tell when the weights are stale."""
        np.savez_compressed(path, labels=self.labels, weights=self.weights.astype(np.float16), source=source)

    @staticmethod
    def load(path: Path) -> "Classifier":
        with np.load(path) as stored:
            return Classifier(tuple(stored["labels"].tolist()), stored["weights"].astype(np.float32))


def train(samples: Sequence[Sample], vectors: Matrix, labels: Sequence[str]) -> tuple[Classifier, float]:
    """Ridge regression, and its leave-one-out accuracy. Those held-out scores come free, and set the confidence."""
    names = tuple(dict.fromkeys(labels))
    truth = np.array([names.index(label) for label in labels]) if len(names) < len(labels) else np.arange(len(names))
    counts = np.bincount(truth)
    targets = np.eye(len(names), dtype=np.float32)[truth]
    inputs = features(samples, vectors)
    # A label with few examples gives each of them more weight, so that it is not drowned.
    slack = _RIDGE * np.sqrt(counts[truth] / counts.max())
    inverse = np.linalg.inv(inputs @ inputs.T + np.diag(slack).astype(np.float32))
    duals = inverse @ targets
    held_out = targets - duals / np.diag(inverse)[:, None]
    testable = counts[truth] >= 5
    sharpness = calibrated(held_out[testable], truth[testable], range(2, 16)) if testable.sum() >= 50 else _SHARPNESS
    accuracy = float((held_out.argmax(axis=1) == truth).mean())
    return Classifier(names, (inputs.T @ duals * sharpness).astype(np.float32)), accuracy


def calibrated(scores: Matrix, truth: NDArray[np.int_], candidates: Sequence[float]) -> float:
    """The factor that makes held-out scores into the truest odds."""

    def loss(sharpness: float) -> float:
        return float(-np.log(softmax(scores * sharpness)[np.arange(len(truth)), truth] + 1e-9).mean())

    return min(candidates, key=loss)
