"""What the last run found, kept beside the toolkit so that the user's edits can be told from it."""

from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from sponda.errors import SpondaError
from sponda.tools.file.text import read_text


class Record(BaseModel):
    """`operations` holds each operation's parameters."""

    version: Literal[1] = 1
    operations: dict[str, list[str]] = {}
    settings: list[tuple[tuple[str, ...], Any]] = []

    def since(self, earlier: "Record") -> list[str]:
        """How the operations differ from those of an earlier run."""
        old, new = earlier.operations, self.operations
        lines = [f"{name}: new operation" for name in new if name not in old]
        lines += [f"{name}: operation gone" for name in old if name not in new]
        for name in (name for name in new if name in old):
            lines += [f"{name}: new parameter {each}" for each in new[name] if each not in old[name]]
            lines += [f"{name}: parameter {each} gone" for each in old[name] if each not in new[name]]
        return lines


def record_path(toolkit: Path) -> Path:
    return toolkit.with_suffix(".explored.json")


def read_record(toolkit: Path) -> Record | None:
    if not (path := record_path(toolkit)).exists():
        return None
    try:
        return Record.model_validate_json(read_text(path))
    except ValidationError:
        fix = f"Delete it: every setting in {toolkit.name} then counts as your own"
        raise SpondaError(f"{path}: not a record of version 1. {fix}.") from None
