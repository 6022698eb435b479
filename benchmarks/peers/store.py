"""A run's folder: `run.json` holds its settings, and `results.jsonl` a row for each contestant and question."""

import json
import sys
from pathlib import Path

from questions.judging import Json

FORMAT = 2


def resume(folder: Path, settings: Json, versions: Json) -> list[Json]:
    """The rows so far. Rows made under other settings must not share a table."""
    folder.mkdir(parents=True, exist_ok=True)
    settings, path, results = {"format": FORMAT, **settings}, folder / "run.json", folder / "results.jsonl"
    stored = json.loads(path.read_bytes()) if results.exists() else settings | {"versions": {}}
    before, wanted = stored | stored["versions"], settings | versions
    if changed := [f"{key} {before[key]}" for key, value in wanted.items() if before.get(key, value) != value]:
        sys.exit(f"{folder} was run with {', '.join(changed)}. Give the same, or another folder.")
    path.write_text(json.dumps(settings | {"versions": stored["versions"] | versions}, indent=2), encoding="utf-8")
    if not results.exists():
        return []
    # A run that was killed may have left half a row.
    whole = results.read_bytes().rfind(b"\n") + 1
    with results.open("r+b") as file:
        file.truncate(whole)
    return read(folder)[1]


def read(folder: Path) -> tuple[Json, list[Json]]:
    try:
        settings, lines = json.loads((folder / "run.json").read_bytes()), (folder / "results.jsonl").read_bytes()
    except FileNotFoundError:
        sys.exit(f"{folder} holds no results.")
    return settings, [json.loads(line) for line in lines.split(b"\n")[:-1]]


def append(folder: Path, row: Json) -> None:
    with (folder / "results.jsonl").open("a", encoding="utf-8") as file:
        file.write(json.dumps(row, ensure_ascii=False) + "\n")
