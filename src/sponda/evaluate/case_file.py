"""Case files: JSON Lines, or CSV as a spreadsheet saves it."""

import json
import math
import re
from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

from sponda.catalogues.csv_file import read_table
from sponda.catalogues.totals import is_total
from sponda.errors import SpondaError
from sponda.evaluate.case import Case
from sponda.evaluate.figures import readings
from sponda.evaluate.files import MOST_MEGABYTES, append_text, json_rows
from sponda.evaluate.typed import key_for, to_case
from sponda.results.two_ways import dates_in
from sponda.tools.file.text import read_text

VERSION = 1
MOST_CASES = 100_000
_TABLES = (".csv", ".tsv")


def read_cases(path: Path, notify: Callable[[str], None] = lambda notice: None) -> list[Case]:
    """`notify` is told of the keys, columns and total rows that were ignored."""
    cases: list[Case] = []
    ignored: dict[str, None] = {}
    for place, default_id, row in _rows(path, read_text(path, MOST_MEGABYTES), notify):
        if len(cases) == MOST_CASES:
            raise SpondaError(f"{path}: more than {MOST_CASES:,} cases. Split the file.")
        cases.append(to_case(row, f"{path}: {place}", default_id))
        ignored.update((name, None) for name in row if not key_for(name))
    if not cases:
        raise SpondaError(f"{path}: there are no cases. Add a line with a question and its tool or answer.")
    if ignored:
        notify(f"{path}: not part of a case, so ignored: {', '.join(ignored)[:200]}.")
    return cases


def append_case(path: Path, case: Case) -> None:
    """Adds a line to a JSON Lines file, which is made if need be. A file that holds anything else is left alone."""
    text = read_text(path, MOST_MEGABYTES) if path.exists() else ""
    if _is_table(path, text):
        raise SpondaError(f"{path}: a case can be added only to a JSON Lines file. Name one, such as cases.jsonl.")
    for number, row in json_rows(path, text):
        if "question" not in map(key_for, row):
            raise SpondaError(f"{path}: line {number} is not a case, so nothing was added. Name another file.")
    line = json.dumps({"version": VERSION, **case.model_dump(mode="json", exclude_defaults=True)}, ensure_ascii=False)
    append_text(path, f"{line}\n" if not text or text.endswith("\n") else f"\n{line}\n")


def _is_table(path: Path, text: str) -> bool:
    if path.suffix.lower() in (*_TABLES, ".jsonl"):
        return path.suffix.lower() in _TABLES
    return bool(text.strip()) and not re.search(r"^[ \t]*\[?\{", text, re.MULTILINE)


def _rows(path: Path, text: str, notify: Callable[[str], None]) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """Each row, after its place in words and the id that it gets if it has none."""
    if not _is_table(path, text):
        yield from ((f"line {number}", f"line {number}", row) for number, row in json_rows(path, text))
        return
    rows = read_table(str(path), text) if text.strip() else []
    column = next((name for row in rows[:1] for name in row if key_for(name) == "question"), None)
    if rows and column is None:
        raise SpondaError(
            f"{path}: no column named question; the header has: {', '.join(rows[0])[:200]}. "
            "Put a header such as question, tool, answer above the rows."
        )
    for name in (name for row in rows[:1] for name in row if key_for(name) == "now"):
        _settle_clocks(rows, name)
    for number, row in enumerate(rows, 1):
        place = f"case {number} ({row[column or ''][:40]!r})"
        if is_total(row.values()) or (number == len(rows) and _sums_up(rows, column or "")):
            notify(f"{path}: the row {' '.join(filter(None, row.values()))[:60]!r} is a total, not a case, so ignored.")
        else:
            yield place, f"case {number}", row


def _settle_clocks(rows: list[dict[str, str]], name: str) -> None:
    """A spreadsheet rewrites times in its country's order. They are read if one of them shows which that is."""
    times = dates_in({name: [row[name] for row in rows if row[name]]}, {name: None}, None).get(name, {})
    for row in rows:
        if isinstance(time := times.get(row[name]), datetime):
            row[name] = time.isoformat()


def _sums_up(rows: list[dict[str, str]], question: str) -> bool:
    """Whether the last row, under a label of any kind or none, holds only the sums of the columns above it."""
    last = rows[-1]
    filled = [name for name, cell in last.items() if cell and name != question]

    def adds_up(name: str) -> bool:
        *values, whole = (readings(row[name]) for row in rows)
        terms = [min(each) for each in values if any(each)]
        return len(terms) > 1 and any(math.isclose(sum(terms), each) for each in whole)

    short = len(last[question].split()) < 3 and "?" not in last[question]
    return bool(filled) and short and all(map(adds_up, filled))
