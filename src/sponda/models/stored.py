"""Numbers that are slow to compute, kept in the cache under a checksum."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from sponda.errors import SpondaError
from sponda.models.cache import cache_path, write_once


def stored(
    folder: str, source: str, compute: Callable[[], NDArray[Any]], *, most: int, dtype: DTypeLike = np.float32
) -> NDArray[Any]:
    """What `compute` gives, flattened. `source` holds all that it depends on. The folder keeps its `most` newest."""
    path = cache_path(folder, f"{hashlib.sha256(source.encode(errors='backslashreplace')).hexdigest()}.f32")
    with suppress(OSError):
        content = memoryview(path.read_bytes())
        checksum, data = content[:32], content[32:]
        if hashlib.sha256(data).digest() == checksum:
            return np.frombuffer(data, dtype=dtype).copy()
        path.unlink()
    numbers = compute().ravel()
    # Storing only saves time, so a full or read-only cache must not fail the question.
    with suppress(SpondaError, OSError):
        _store(numbers.tobytes(), path, most)
    return numbers


def _store(data: bytes, path: Path, most: int) -> None:
    write_once(path, lambda target: target.write_bytes(hashlib.sha256(data).digest() + data))
    newest_first = sorted(path.parent.glob("*.f32"), key=lambda file: file.stat().st_mtime, reverse=True)
    for stale in newest_first[most:]:
        for file in path.parent.glob(f"{stale.name}*"):
            file.unlink()
