"""A run as JSON Lines: a header, then each outcome as soon as it is known, so that an interrupted run is kept."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from sponda.errors import SpondaError
from sponda.evaluate.files import json_rows, read_text
from sponda.evaluate.outcome import Outcome

FORMAT, VERSION = "sponda-eval", 1


@dataclass(frozen=True)
class Run:
    """It was interrupted if it has fewer outcomes than were `planned`."""

    planned: int
    outcomes: list[Outcome]


def is_run(path: Path) -> bool:
    try:
        with path.open(encoding="utf-8-sig") as file:
            first = json.loads(file.readline(100_000))
    except (OSError, ValueError, RecursionError):
        return False
    return isinstance(first, dict) and first.get("format") == FORMAT


def read_run(path: Path) -> Run:
    text = read_text(path)
    if not is_run(path):
        raise SpondaError(f"{path}: not a run. Name a file that `sponda eval --out` wrote.")
    (_, header), *rows = json_rows(path, text)
    if header.get("version") != VERSION:
        raise SpondaError(f"{path}: the run is in format {header.get('version')}, and this Sponda reads {VERSION}.")
    outcomes = []
    for number, row in rows:
        try:
            outcomes.append(Outcome.model_validate(row))
        except ValidationError:
            raise SpondaError(f"{path}: line {number} is damaged. Run the cases again.") from None
    if not outcomes or not isinstance(header.get("cases"), int):
        raise SpondaError(f"{path}: the run holds no results. Run the cases again.")
    return Run(header["cases"], outcomes)


class RunWriter:
    """An earlier run in the file is replaced only when there is a first outcome. Any other file is refused."""

    def __init__(self, path: Path, planned: int, about: Mapping[str, Any]) -> None:
        self._path = path
        self._header: dict[str, Any] | None = {"format": FORMAT, "version": VERSION, "cases": planned, **about}
        self._write("a")
        if path.stat().st_size and not is_run(path):
            raise SpondaError(f"{path}: exists and is not a run, so it is left as it is. Name another file.")

    def add(self, outcome: Outcome) -> None:
        if self._header:
            self._write("w", self._header)
            self._header = None
        self._write("a", {**dict(outcome), "case": outcome.case.model_dump(mode="json", exclude_defaults=True)})

    def _write(self, mode: str, *rows: Mapping[str, Any]) -> None:
        try:
            with self._path.open(mode, encoding="ascii") as file:
                file.writelines(f"{json.dumps(row, default=str)}\n" for row in rows)
        except OSError as error:
            raise SpondaError(f"{self._path}: cannot be written ({error.strerror}). Check the path.") from None
