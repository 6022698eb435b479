"""Reads a Hugging Face model folder, a few rows of a tensor at a time."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from sponda.errors import SpondaError


@dataclass(frozen=True)
class Tensor:
    file: Path
    name: str
    shape: tuple[int, ...]

    def rows(self, start: int, stop: int) -> NDArray[np.float32]:
        # Opened afresh each time: pages of a mapped file count as the process's memory until it is closed.
        with safe_open(self.file, "np") as file:
            tensor = file.get_slice(self.name)
            if tensor.get_dtype() not in ("F32", "F16"):
                import ml_dtypes  # noqa: F401  (teaches numpy bfloat16, but takes half a second)
            return np.asarray(tensor[start : min(stop, self.shape[0])], dtype=np.float32)


def list_tensors(folder: Path) -> list[Tensor]:
    tensors = []
    for path in sorted(folder.glob("*.safetensors")):
        with safe_open(path, "np") as file:
            names = file.keys()
            tensors += [Tensor(path, name, tuple(file.get_slice(name).get_shape())) for name in names]
    return tensors


def read_json(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(path.read_bytes())
    except OSError as error:
        raise SpondaError(f"cannot read {path}: {error.strerror}") from error
    except ValueError as error:
        raise SpondaError(f"{path} is not valid JSON: {error}") from error
    if not isinstance(content, dict):
        raise SpondaError(f"{path} does not hold a JSON object")
    return content


@contextmanager
def reading(folder: Path) -> Iterator[None]:
    """Report damaged weights and incomplete settings as the folder's fault."""
    try:
        yield
    except SafetensorError as error:
        raise SpondaError(f"{folder} holds damaged weights ({error}). Delete them and download them again.") from error
    except KeyError as error:
        raise SpondaError(f"cannot convert {folder}: its configuration or tokenizer lacks {error}") from error
