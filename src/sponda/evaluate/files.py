"""Reading the JSON lines of case files and run files, and writing them."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sponda.errors import SpondaError
from sponda.tools.file.text import replace_file

MOST_MEGABYTES = 200


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SpondaError(f"{path}: cannot be written ({error.strerror}). Check the path and the disk.") from None


def append_text(path: Path, text: str) -> None:
    """All of `text` or none, since half a line would make the whole file unreadable."""
    with _writing(path):
        size = path.stat().st_size if path.exists() else 0
        try:
            with path.open("a", encoding="utf-8") as file:
                file.write(text)
        except OSError:
            if path.is_file():
                os.truncate(path, size)
            raise


def replace_text(path: Path, text: str) -> None:
    with _writing(path):
        replace_file(path, text)


def json_rows(path: Path, text: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each object with its line's number. Empty lines and comments are passed over."""
    if text.lstrip().startswith("["):
        raise SpondaError(f"{path}: a JSON list, not JSON Lines. Remove the [ ], and put one object a line.")
    for number, line in enumerate(text.split("\n"), 1):
        if not (line := line.strip().lstrip("\ufeff")) or line.startswith(("#", "//")):
            continue
        try:
            row = json.loads(line.removesuffix(","))
        except (ValueError, RecursionError) as error:
            cause = f"{error.msg}, column {error.colno}" if isinstance(error, json.JSONDecodeError) else "too large"
            raise SpondaError(f"{path}: line {number} is not valid JSON ({cause}). Put one object a line.") from None
        if not isinstance(row, dict):
            raise SpondaError(f"{path}: line {number} is not a JSON object. Put one object a line.")
        yield number, row
