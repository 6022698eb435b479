"""One thing learnt about an API."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Finding:
    """A setting at `path` in the toolkit file. With no `value`, it is only a remark on the table at `path`."""

    path: tuple[str, ...]
    value: Any
    evidence: str = ""
    doubt: bool = False


def remark(path: tuple[str, ...], evidence: str, *, doubt: bool = False) -> Finding:
    return Finding(path, None, evidence, doubt)
