"""A folder's state, and small changes to it.

Changes map a path to null (it is gone), to `{"from": path}` (a copy of that file), to `{"text": text}`, to
`{"sub": [[pattern, replacement], ...]}` (regular expressions, by line), or to a list of these, any of which is right.
"""

import re
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Files = dict[str, bytes]


def paths(root: Path) -> dict[str, Path]:
    named = {path.relative_to(root).as_posix(): path for path in root.rglob("*") if path.is_file()}
    return {name: path for name, path in named.items() if not name.startswith((".git/", ".sponda"))}


def snapshot(root: Path) -> Files:
    return {name: path.read_bytes() for name, path in paths(root).items()}


def outcomes(name: str, change: Any, before: Files) -> list[bytes | None]:
    if isinstance(change, list):
        return [outcome for each in change for outcome in outcomes(name, each, before)]
    if change is None:
        return [None]
    if "text" in change:
        return [change["text"].encode()]
    content = before[change.get("from", name)]
    for pattern, replacement in change.get("sub", ()):
        content, count = re.subn(pattern.encode(), replacement.encode(), content, flags=re.MULTILINE)
        if not count:
            raise ValueError(f"{name}: nothing matches {pattern!r}. Is the package the pinned one?")
    return [content]


def apply(changes: Json, root: Path, before: Files) -> None:
    for name, change in changes.items():
        if (content := outcomes(name, change, before)[0]) is None:
            (root / name).unlink()
        else:
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(content)
