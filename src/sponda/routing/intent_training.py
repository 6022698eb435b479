"""Learning a grouped toolkit's labels from its examples, and keeping the result."""

import hashlib
import json
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from sponda.errors import SpondaError
from sponda.models.cache import cache_path, write_once
from sponda.models.encoder import Encoder
from sponda.models.progress import announce
from sponda.routing.gate import Doubtful
from sponda.routing.network import Network, averaged, fit, spelling
from sponda.tools.toolkit import Toolkit
from sponda.understand.classifier import Matrix, calibrated, softmax

CHAT, PROCEED, AGAIN = "chat", "proceed", "again"
VERSION = 2  # of the stored weights. Raise it when the features or the network change
DOUBT = (0.35, 0.65)  # odds of acting between which a request goes to the gate

_FOLDS, _SEEDS, _GATE_EXAMPLES, _FEWEST, _CHUNK = 4, 3, 40, 60, 500


@dataclass(frozen=True)
class Trained:
    labels: tuple[str, ...]
    network: Network
    doubtful: tuple[Doubtful, ...]


def examples(toolkit: Toolkit) -> dict[str, list[str]]:
    """The texts of each label. A tool with none is left to the fillers of the others."""
    own = {name: list(tool.settings.examples) for name, tool in toolkit.tools.items()}
    found = {label: texts for label, texts in (toolkit.routing.examples | own).items() if texts}
    if CHAT not in found or not found.keys() & own.keys():
        raise SpondaError("A toolkit with groups needs examples for its tools, and `routing.examples['chat']`.")
    return dict(sorted(found.items()))


def fingerprint(toolkit: Toolkit) -> str:
    return hashlib.sha256(json.dumps([VERSION, Encoder.name, examples(toolkit)]).encode()).hexdigest()


def trained(toolkit: Toolkit, encoder: Encoder) -> Trained:
    """The shipped weights if they fit these examples, else the cached ones, else new ones."""
    source = fingerprint(toolkit)
    cached = cache_path("intents", f"{source}.npz")
    for path in filter(None, (toolkit.routing.weights, cached)):
        with suppress(OSError, ValueError, KeyError, EOFError, BadZipFile):
            if found := load(path, source):
                return found
    announce("Training the router on new examples. This is done once, and can take a few minutes.")
    result = train(toolkit, encoder)
    with suppress(SpondaError, OSError):
        cached.unlink(missing_ok=True)
        write_once(cached, lambda target: save(result, target, source))
    return result


def train(toolkit: Toolkit, encoder: Encoder) -> Trained:
    """Cross-validation sets the confidence, and finds the doubtful examples on which a gate is checked."""
    labelled = examples(toolkit)
    labels, texts = tuple(labelled), [text for group in labelled.values() for text in group]
    masked = [[toolkit.routing.mask(text) for text in group] for group in labelled.values()]
    # In chunks, so that a few new examples leave most of the stored vectors in use.
    chunks = (group[at : at + _CHUNK] for group in masked for at in range(0, len(group), _CHUNK))
    vectors = np.vstack([encoder.encode_stored(chunk) for chunk in chunks])
    rows = [spelling(text) for group in masked for text in group]
    truth = np.repeat(np.arange(len(labels)), [len(group) for group in masked])
    # A label with few examples shows each of them more often, so that it is not drowned.
    counts = Counter(truth.tolist())
    shown = np.repeat(np.arange(len(truth)), [-(-_FEWEST // counts[label]) for label in truth.tolist()])

    held_out = np.zeros((len(truth), len(labels)), dtype=np.float32)
    for fold in range(_FOLDS):
        network = fit(rows, vectors, truth, len(labels), shown[shown % _FOLDS != fold])
        for at in range(fold, len(truth), _FOLDS):
            held_out[at] = network.scores(rows[at], vectors[at])
    sharpness = calibrated(held_out, truth, np.arange(0.5, 2, 0.05).tolist())
    network = averaged([fit(rows, vectors, truth, len(labels), shown, seed) for seed in range(_SEEDS)])
    acting = np.array([label in toolkit.tools for label in labels])
    doubtful = _doubtful(texts, acting[truth].tolist(), softmax(held_out * sharpness)[:, acting].sum(axis=1))
    return Trained(labels, replace(network, out=network.out * np.float32(sharpness)), doubtful)


def _doubtful(texts: list[str], acts: list[bool], odds: Matrix) -> tuple[Doubtful, ...]:
    unsure = np.random.default_rng(0).permutation(np.flatnonzero((odds > DOUBT[0]) & (odds < DOUBT[1])))
    return tuple(Doubtful(texts[at], acts[at], bool(odds[at] > 0.5)) for at in unsure[:_GATE_EXAMPLES])


def save(result: Trained, path: Path, source: str) -> None:
    about = {"source": source, "labels": result.labels, "doubtful": [vars(each) for each in result.doubtful]}
    # Coarse steps cost no accuracy, and compress well. Adding zero makes one value of 0 and -0.
    coarse: dict[str, Any] = {"by_spelling": np.round(result.network.by_spelling * 32) / 32 + 0}
    layers = {name: layer.astype(np.float16) for name, layer in (vars(result.network) | coarse).items()}
    with path.open("wb") as file:
        np.savez_compressed(file, about=json.dumps(about), **layers)


def load(path: Path, source: str) -> Trained | None:
    """None if the file was trained on other examples."""
    with np.load(path) as stored:
        if (about := json.loads(str(stored["about"])))["source"] != source:
            return None
        network = Network(*(stored[layer.name].astype(np.float32) for layer in fields(Network)))
    return Trained(tuple(about["labels"]), network, tuple(Doubtful(**each) for each in about["doubtful"]))
