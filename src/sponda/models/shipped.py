"""Vectors that come with a toolkit, so that its first answer does not wait for its examples to be encoded."""

import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from sponda.models.encoder import DIMENSIONS, Encoder, Vectors

VERSION = 1


def ship(texts: Sequence[str], encoder: Encoder, path: Path) -> None:
    """Half precision loses far less than the encoder's own quantisation."""
    distinct = sorted(set(texts))
    vectors = encoder.encode_stored(distinct).astype(np.float16)
    np.savez_compressed(path, source=_source(encoder), texts=distinct, vectors=vectors)


def shipped_vectors(path: Path, encoder: Encoder) -> dict[str, Vectors]:
    """Each text's vector. Empty if the file is missing, damaged or of another encoder."""
    unreadable = (OSError, ValueError, KeyError, EOFError, BadZipFile, zlib.error)
    with suppress(*unreadable), path.open("rb") as file, np.load(file) as stored:
        if str(stored["source"]) == _source(encoder):
            vectors = stored["vectors"].astype(np.float32).reshape(-1, DIMENSIONS)
            return dict(zip(stored["texts"].tolist(), vectors, strict=True))
    return {}


def _source(encoder: Encoder) -> str:
    return f"{VERSION} {encoder.name}"
