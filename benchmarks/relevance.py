"""Fits the weights in `sponda.routing.relevance` to our own model-labelled examples, and prints them.

A row has a `tool`, requests that it can serve (`yes`), and requests of the same field that it cannot (`no`).
Accuracy is measured on tools that were left out of the fit, a fifth at a time.
"""

import json
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

import numpy as np

from sponda import Toolkit
from sponda.language.name_index import Names
from sponda.language.utterance import read_message
from sponda.models.encoder import shared_encoder
from sponda.routing.relevance import Relevance
from sponda.routing.router import vocabulary
from sponda.tools.listed import listed_tools
from sponda.understand.classifier import Sample
from sponda.understand.kinds import kinds_classifier

PENALTY, FOLDS = 0.3, 5


def features(described: dict, text: str) -> dict[str, float]:
    (tool,) = listed_tools([described], "tool")
    toolkit, encoder = Toolkit([tool]), shared_encoder()
    message = read_message(text, Names({}), vocabulary(toolkit), datetime(2026, 1, 14, 12))
    kinds = kinds_classifier().odds(Sample(message.masked), encoder.encode([message.masked])[0])
    return Relevance(toolkit, encoder).features(message, tool, kinds)


def examples() -> Iterator[tuple[int, dict[str, float], bool]]:
    paths = sorted(Path(__file__).with_suffix("").glob("*.jsonl"))
    rows = (json.loads(line) for path in paths for line in path.read_text(encoding="utf-8").splitlines())
    for at, row in enumerate(rows):
        yield from ((at, features(row["tool"], text), key == "yes") for key in ("yes", "no") for text in row[key])


def fit(inputs: np.ndarray, truth: np.ndarray) -> np.ndarray:
    weights = np.zeros(inputs.shape[1])
    for _ in range(25):
        odds = 1 / (1 + np.exp(-inputs @ weights))
        curve = inputs.T * (odds * (1 - odds)) @ inputs + PENALTY * np.eye(len(weights))
        weights -= np.linalg.solve(curve, inputs.T @ (odds - truth) + PENALTY * weights)
    return weights


def main() -> None:
    tools, found, labels = zip(*examples(), strict=True)
    inputs, truth = np.array([list(each.values()) for each in found], dtype=float), np.array(labels)
    said, folds = np.zeros_like(truth), np.array(tools) % FOLDS
    for fold in range(FOLDS):
        said[folds == fold] = inputs[folds == fold] @ fit(inputs[folds != fold], truth[folds != fold]) > 0
    print(f"{len(truth)} requests: {said[truth].mean():.1%} of yes and {1 - said[~truth].mean():.1%} of no are right")
    print("WEIGHTS =", dict(zip(found[0], fit(inputs, truth).round(2).tolist(), strict=True)))


if __name__ == "__main__":
    main()
