"""The files that git ignores, which people still ask about: logs, `.env`, exports."""

import os
from collections import deque
from collections.abc import Collection
from dataclasses import dataclass
from itertools import islice

from sponda.workspace.folder import DRAFT_PREFIX, MAX_NAMES, Folder

# What is installed or cached, and would drown the project's own files.
_BULK = frozenset(
    "node_modules bower_components vendor venv site-packages __pycache__ target .venv .tox .nox .cache .gradle .next "  # noqa: SIM905
    ".mypy_cache .pytest_cache .ruff_cache .hypothesis .terraform".split()
)


@dataclass(frozen=True)
class Ignored:
    """`skipped` are the folders that were not entered."""

    files: list[str]
    skipped: list[str]


def ignored(folder: Folder, known: Collection[str], start: str = ".", most: int = MAX_NAMES) -> Ignored:
    """What is under `start` and not among the `known` names, level by level, from about `most` names."""
    top = folder.inside(start)
    waiting = deque(["" if top == folder.root else f"{folder.relative(top)}/"])
    found, skipped = list[str](), list[str]()
    while waiting and most > 0:
        prefix = waiting.popleft()
        try:
            with os.scandir(folder.root / prefix) as scan:
                entries = sorted((each.name, each.is_dir(follow_symlinks=False)) for each in islice(scan, most + 1))
        except OSError:
            continue
        skipped += [prefix or "./"] * (len(entries) > most)
        for name, is_folder in entries:
            path = prefix + name + "/" * is_folder
            most -= 1
            if name == ".git" or name.startswith(DRAFT_PREFIX):
                continue
            if is_folder:
                (skipped if name in _BULK and path not in known else waiting).append(path)
            elif path not in known:
                found.append(path)
    return Ignored(found, [*skipped, *waiting])


def ignored_files(folder: Folder) -> list[str]:
    return ignored(folder, set(folder.names())).files
