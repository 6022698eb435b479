"""Scores `read_time` on the files in `benchmarks/periods/`, or on the JSON Lines files given.

A row has `text`, `now`, and either `periods` (a list of [start, end]) or one `start` and `end`. Rows whose
`convention` is true are skipped. A row is misread when a period is returned that it does not expect, and missed when
one is lacking and nothing is reported as unread. A row whose `unread` is true expects such a report.
"""

import argparse
import json
import statistics
import time
from collections import Counter
from datetime import datetime
from pathlib import Path

from sponda.period import Period
from sponda.understand.periods import TimeReading, read_time

OUTCOMES = ("exact", "cut at now", "unread", "missed", "misread")


def score(path: Path, *, detect: bool, show: bool) -> str:
    """One line of figures for the file at `path`."""
    outcomes: Counter[str] = Counter()
    seconds = []
    for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        if row.get("convention"):
            continue
        pairs = row["periods"] if "periods" in row else [[row["start"], row["end"]]]
        expected = [Period(*map(datetime.fromisoformat, pair)) for pair in pairs]
        now = datetime.fromisoformat(row["now"])
        lang = None if detect else row.get("lang", path.stem.rpartition("-")[2])
        started = time.process_time()
        reading = read_time(row["text"], now=now, lang=lang, prefer=row.get("prefer", "past"))
        seconds.append(time.process_time() - started)
        outcome = judge(reading, expected, now, unread=row.get("unread", False))
        outcomes[outcome] += 1
        if show and outcome != "exact":
            found = [mention.period for mention in reading.mentions]
            print(f"  {outcome}: {row['text']!r} at {now}: {describe(found)}, expected {describe(expected)}")
    total = outcomes.total()
    shares = [f"{name} {outcomes[name]} ({outcomes[name] / total:.1%})" for name in OUTCOMES]
    return f"{path.name}: {total} rows, {', '.join(shares)}; median {statistics.median(seconds) * 1000:.2f} ms"


def judge(reading: TimeReading, expected: list[Period], now: datetime, *, unread: bool) -> str:
    """ "Cut at now" is a running period that ends at `now` where the row expects all of it. It is not exact."""
    found = [mention.period for mention in reading.mentions]
    if found == expected:
        return "exact" if bool(reading.unread) == unread else "unread" if reading.unread else "missed"
    if found == [Period(period.start, now) if period.start < now < period.end else period for period in expected]:
        return "cut at now"
    if any(period not in expected for period in found):
        return "misread"
    return "unread" if reading.unread else "missed"


def describe(periods: list[Period]) -> str:
    return "[" + ", ".join(f"{period.start:%F %R} to {period.end:%F %R}" for period in periods) + "]"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "files", nargs="*", type=Path, help="rows with no `lang` take it from a name like dates-it.jsonl"
    )
    parser.add_argument("--detect", action="store_true", help="do not tell the parser the language")
    parser.add_argument("--show", action="store_true", help="print each row that is not exact")
    options = parser.parse_args()
    for path in options.files or sorted(Path(__file__).with_suffix("").glob("*.jsonl")):
        print(score(path, detect=options.detect, show=options.show))


if __name__ == "__main__":
    main()
