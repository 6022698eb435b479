"""Fuzzes the period reader. The command is in docs/architecture.md."""

import sys
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import atheris

with atheris.instrument_imports(include=["sponda.understand.periods"]):
    from sponda.lang import LANGUAGES
    from sponda.period import Period
    from sponda.understand.periods import find_periods, read_time
    from sponda.understand.periods.lexicon import lexicon

# Random bytes seldom spell a word, so most of the input picks a role of the grammar and then one of its words.
ROLES: dict[str, list[str]] = {}
for lang in LANGUAGES:
    for phrase, roles in sorted(lexicon(lang).roles.items()):
        for role in roles:
            ROLES.setdefault(f"{lang} {role}", []).append(" ".join(phrase))
WORDS = [ROLES[role] for role in sorted(ROLES)]
NUMBERS = ["0", "1", "2", "12", "24", "29", "31", "53", "60", "1900", "2025", "9999", "0001", "1.5", "²", "٣", "9" * 20]
MARKS = [" ", " ", " ", " ", " ", "", "/", "-", ":", ".", ", ", "'"]
CLOCKS = [
    datetime(2026, 3, 18, 10, 30),
    datetime(2024, 2, 29),
    datetime(2025, 12, 31, 23, 59, 59, tzinfo=UTC),
    datetime(2025, 10, 26, 2, 30, fold=1, tzinfo=ZoneInfo("Europe/Rome")),
    datetime(2025, 9, 7, 1, tzinfo=ZoneInfo("America/Santiago")),
]


def word(data: atheris.FuzzedDataProvider) -> str:
    kind = data.ConsumeIntInRange(0, 9)
    if kind == 9:
        return data.ConsumeUnicode(data.ConsumeIntInRange(1, 8))
    return data.PickValueInList(NUMBERS if kind > 5 else data.PickValueInList(WORDS))


def check(raw: bytes) -> None:
    data = atheris.FuzzedDataProvider(raw)
    now, prefer = data.PickValueInList(CLOCKS), data.PickValueInList(["past", "future", "nearest"])
    text = ""
    while data.remaining_bytes() and len(text) < 200:
        text += word(data) + data.PickValueInList(MARKS)
    try:
        periods = find_periods(text, now=now, prefer=prefer)
        anchor = periods[0] if periods else Period(now - timedelta(days=1), now)
        reading = read_time(text, now=now, prefer=prefer, anchor=anchor)
        for period in [*periods, *(mention.period for mention in reading.mentions)]:
            assert period.start < period.end or period.start.timestamp() < period.end.timestamp()
            assert (period.start.tzinfo is None) == (period.end.tzinfo is None) == (now.tzinfo is None)
        spans = sorted([*(mention.span for mention in reading.mentions), *reading.unread, *reading.present])
        assert all(0 <= start < end <= len(text) for start, end in spans)
        assert all(first[1] <= second[0] for first, second in pairwise(spans))
    except Exception:
        print(f"text={text!a}, now={now!r}, prefer={prefer!r}")
        raise


if __name__ == "__main__":
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
