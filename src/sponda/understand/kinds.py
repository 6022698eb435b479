"""The shipped classifier of what kind of answer a message wants. `python -m sponda.understand.kinds` retrains it."""

import hashlib
import re
from functools import cache

from sponda.lang import FOLDER, LANGUAGES
from sponda.lang.words import kind_examples
from sponda.models.encoder import shared_encoder
from sponda.understand.classifier import Classifier, Sample, train

WEIGHTS = FOLDER / "kinds.npz"
NAME, TIME = "X", "T"  # what stands in a text for an entity and for a period
NO_TOOL = ("explanation", "smalltalk", "help", "clock", "offtopic")
ACTION = "action"


@cache
def kinds_classifier() -> Classifier:
    return Classifier.load(WEIGHTS)


def examples() -> list[tuple[str, str]]:
    lines = ((line, kind) for lang in LANGUAGES for kind, group in kind_examples(lang).items() for line in group)
    return [(re.sub(r"\{.*?\}", TIME, re.sub(r"\[.*?\]", NAME, line)), kind) for line, kind in lines]


def fingerprint() -> str:
    return hashlib.sha256(repr(examples()).encode()).hexdigest()


def retrain() -> None:
    texts, labels = zip(*examples(), strict=True)
    classifier, accuracy = train(list(map(Sample, texts)), shared_encoder().encode_stored(texts), labels)
    classifier.save(WEIGHTS, fingerprint())
    print(f"{len(texts)} examples, {accuracy:.1%} right when each is left out")


if __name__ == "__main__":
    retrain()
