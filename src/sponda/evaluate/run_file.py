"""A run as JSON Lines: a header, then each outcome as soon as it is known, so that an interrupted run is kept."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from sponda.errors import SpondaError
from sponda.evaluate.files import MOST_MEGABYTES, append_text, json_rows, replace_text
from sponda.evaluate.outcome import Outcome
from sponda.tools.file.text import read_text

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
    text = read_text(path, MOST_MEGABYTES)
    if not is_run(path):
        raise SpondaError(f"{path}: not a run. Name a file that `sponda eval --out` wrote.")
    (_, header), *rows = json_rows(path, _without_half_a_line(text))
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


def _without_half_a_line(text: str) -> str:
    """A process that is killed as it writes leaves one at the end."""
    whole, _, last = text.rpartition("\n")
    try:
        json.loads(last)
    except (ValueError, RecursionError):
        return whole or text
    return text


class RunWriter:
    """An earlier run in the file is replaced only when there is a first outcome. Any other file is refused."""

    def __init__(self, path: Path, planned: int, about: Mapping[str, Any]) -> None:
        self._path = path
        self._header = _line({"format": FORMAT, "version": VERSION, "cases": planned, **about})
        append_text(path, "")
        self._holds_a_run = bool(path.stat().st_size)
        if self._holds_a_run and not is_run(path):
            raise SpondaError(f"{path}: exists and is not a run, so it is left as it is. Name another file.")

    def add(self, outcome: Outcome) -> None:
        line = _line({**dict(outcome), "case": outcome.case.model_dump(mode="json", exclude_defaults=True)})
        # An empty file has nothing to lose, and may be a device such as /dev/stdout.
        write = replace_text if self._header and self._holds_a_run else append_text
        write(self._path, self._header + line)
        self._header = ""


def _line(row: Mapping[str, Any]) -> str:
    return f"{json.dumps(row, default=str)}\n"
