from datetime import UTC, datetime, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

from hypothesis import given, settings
from hypothesis import strategies as st

from sponda.lang import LANGUAGES
from sponda.period import Period
from sponda.understand.periods import find_periods, read_time
from sponda.understand.periods.lexicon import lexicon

seeded = settings(max_examples=200, derandomize=True, deadline=None, database=None)

WORDS = sorted({" ".join(phrase) for lang in LANGUAGES for phrase in lexicon(lang).roles})
PHRASES = [
    *("ieri", "dal", "al", "dalle", "alle", "di", "e", "ultimi", "giorni", "ore", "fa", "marzo", "lunedì", "scorso"),
    *("from", "to", "since", "last", "the", "of", "days", "ago", "May", "week", "before", "pm", "night", "-", ","),
    *("0", "1", "12", "24", "31", "2025", "9999", "'25", "0600", "99999999999", "1.5", "29/02", "25:61", "0001-01-01"),
]
texts = st.text() | st.lists(st.sampled_from(PHRASES) | st.sampled_from(WORDS), max_size=10).map(" ".join)
clocks = st.datetimes(
    datetime(1990, 1, 1),
    datetime(2090, 1, 1),
    timezones=st.sampled_from([None, UTC, ZoneInfo("Europe/Rome"), ZoneInfo("America/Santiago")]),
)


@seeded
@given(texts, clocks, st.sampled_from(["past", "future", "nearest"]), st.none() | clocks)
def test_any_text_gives_ordered_periods_and_separate_spans_inside_it(text, now, prefer, earlier):
    anchor = Period(earlier, earlier + timedelta(days=1)) if earlier else None
    reading = read_time(text, now=now, prefer=prefer, anchor=anchor)
    for mention in reading.mentions:
        assert mention.period.start < mention.period.end
        assert (mention.period.start.tzinfo is None) == (now.tzinfo is None)
    spans = sorted([*(mention.span for mention in reading.mentions), *reading.unread, *reading.present])
    assert all(0 <= start < end <= len(text) for start, end in spans)
    assert all(first[1] <= second[0] for first, second in pairwise(spans))


@seeded
@given(st.dates(datetime(1990, 1, 1).date(), datetime(2025, 12, 31).date()))
def test_a_written_date_reads_back(day):
    start = datetime(day.year, day.month, day.day)
    for text in (f"on {day:%Y-%m-%d}", f"il {day:%d/%m/%Y}"):
        assert find_periods(text, now=datetime(2026, 3, 18)) == [Period(start, start + timedelta(days=1))]


@seeded
@given(st.integers(1, 1999), st.sampled_from(["pompa {} ieri", "yesterday pump {}", "mixer {} yesterday"]))
def test_a_device_number_never_changes_the_period(number, template):
    now = datetime(2026, 3, 18, 10, 30)
    assert find_periods(template.format(number), now=now) == find_periods("ieri", now=now)
