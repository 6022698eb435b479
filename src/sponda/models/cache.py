"""Where converted models and stored vectors live, and how a file gets there whole or not at all."""

import os
from collections.abc import Callable
from pathlib import Path

from platformdirs import user_cache_path

from sponda.errors import SpondaError

# Raise it whenever a converter's output changes, so that older files are no longer picked up.
LAYOUT = "v1"


def cache_dir() -> Path:
    """`$SPONDA_CACHE`, or the user's cache folder. It may not exist yet."""
    return Path(os.environ.get("SPONDA_CACHE") or user_cache_path("sponda")).expanduser().absolute()


def cache_path(*parts: str) -> Path:
    return cache_dir().joinpath(LAYOUT, *parts)


def write_once(path: Path, write: Callable[[Path], object]) -> Path:
    """Have `write` make `path` unless it exists. Of several processes, one writes and the others wait."""
    if path.exists():
        return path

    from filelock import FileLock

    # A fixed name, so that the next attempt overwrites what a killed one left.
    partial = path.with_name(path.name + ".partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_name(path.name + ".lock")):
            try:
                if not path.exists():
                    write(partial)
                    with partial.open("rb+") as file:
                        os.fsync(file.fileno())
                    partial.replace(path)
            finally:
                partial.unlink(missing_ok=True)
    except OSError as error:
        raise SpondaError(
            f"cannot write {path}: {error.strerror or error}. Free some space or set SPONDA_CACHE to another folder."
        ) from error
    return path
