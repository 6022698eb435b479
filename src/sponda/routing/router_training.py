"""Learning a toolkit's tools from their examples. What is slow to learn is kept between runs."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from sponda.models.encoder import DIMENSIONS, Encoder
from sponda.models.shipped import shipped_vectors
from sponda.models.stored import stored
from sponda.understand.classifier import Classifier, Matrix, Sample, train
from sponda.understand.kinds import kinds_classifier

_WORTH_KEEPING, _MOST_KEPT = 200, 16  # examples; routers
_READING = (
    "routing/**/*.py",
    "language/**/*.py",
    "understand/**/*.py",
    "lang/**/*.*",
    "terms.py",
    "period.py",
    "tools/catalogue.py",
)


def kinds_of(sample: Sample, vector: Matrix) -> dict[str, float]:
    return kinds_classifier().odds(Sample(sample.text), vector)


def with_kind(sample: Sample, kinds: Mapping[str, float]) -> Sample:
    """The kinds were learned from far more wordings than any toolkit gives, so the router leans on them."""
    return Sample(sample.text, (*sample.marks, *(kind for kind, share in kinds.items() if share > 0.6)))


def learned(
    texts: Mapping[str, tuple[Sequence[str], Sequence[str]]],
    read: Callable[[str], Sample],
    basis: str,
    encoder: Encoder,
    shipped: Path | None = None,
) -> tuple[Classifier, Matrix]:
    """The classifier and the vectors of each tool's descriptions and examples. `basis` is what `read` depends on."""
    labels = [name for name, (described, examples) in texts.items() for _ in (*described, *examples)]

    def numbers() -> Matrix:
        samples = [each for plain, examples in texts.values() for each in (*map(Sample, plain), *map(read, examples))]
        vectors = _encoded([sample.text for sample in samples], encoder, shipped)
        marked = [with_kind(sample, kinds_of(sample, vector)) for sample, vector in zip(samples, vectors, strict=True)]
        return np.concatenate([vectors.ravel(), train(marked, vectors, labels)[0].weights.ravel()])

    if len(labels) < _WORTH_KEEPING:
        flat = numbers()
    else:
        flat = stored("routers", repr((_own_code(), encoder.name, texts, basis)), numbers, most=_MOST_KEPT)
    vectors, weights = np.split(flat, [len(labels) * DIMENSIONS])
    return Classifier(tuple(texts), weights.reshape(-1, len(texts))), vectors.reshape(-1, DIMENSIONS)


def _encoded(texts: Sequence[str], encoder: Encoder, shipped: Path | None) -> Matrix:
    known = shipped_vectors(shipped, encoder) if shipped else {}
    if new := [text for text in texts if text not in known]:
        known |= zip(new, encoder.encode_stored(new), strict=True)
    return np.array([known[text] for text in texts])


@cache
def _own_code() -> str:
    """Stands for a version: any change to how examples are read, or learned from, retrains the router."""
    package = Path(__file__).parents[1]
    paths = sorted(path for pattern in _READING for path in package.glob(pattern) if path.suffix != ".pyc")
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths if path.is_file())).hexdigest()
