from datetime import datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sponda import Toolkit
from sponda.period import Period
from sponda.understand.periods import find_periods, read_time

NOW = datetime(2026, 2, 11, 9)
MONTHS = {
    "en": ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"],
    "it": ["gen", "feb", "mar", "apr", "mag", "giu", "lug", "ago", "set", "ott", "nov", "dic"],
}


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.integers(0, 300),
    st.integers(1, 60),
    st.sampled_from(
        [("en", " - "), ("en", "-"), ("en", ". – "), ("en", " until "), ("it", " - "), ("it", " fino al ")]
    ),
)
def test_a_range_is_read_whole_with_any_short_month(offset, days, form):
    (lang, link), first = form, datetime(2025, 2, 13) + timedelta(days=offset)
    last = first + timedelta(days=days)
    text = link.join(f"{each.day} {MONTHS[lang][each.month - 1]}" for each in (first, last))
    assert find_periods(text, now=NOW) == [Period(first, last + timedelta(days=1))]


@pytest.mark.parametrize(
    "phrase",
    [
        "last last month",
        "next next Friday",
        "the previous previous week",
        "the second to last week",
        "last week but one",
        "a week on Monday",
        "the last working day",
        "yesterday plus 3 days",
        "January - today",
        "lunedì prossimo prossimo",
        "lo scorso scorso anno",
        "il terzultimo mese",
        "parte di ieri",
        "dal 3 gennaio al 50",
    ],
)
def test_a_phrase_that_is_understood_in_part_is_reported_whole(phrase):
    reading = read_time(phrase, now=NOW)
    assert (reading.mentions, reading.unread) == ((), ((0, len(phrase)),))


@pytest.mark.parametrize(
    "text", ["how long did it last last night", "lunedì prossimo venturo", "parcels from Monday to Pisa"]
)
def test_words_that_only_stand_beside_a_period_leave_it_readable(text):
    assert len(find_periods(text, now=NOW)) == 1


@pytest.mark.parametrize(
    ("question", "phrase"),
    [
        ("How many parcels last last week?", "last last week"),
        ("Quanti parcels il penultimo mese?", "il penultimo mese"),
    ],
)
def test_a_question_about_a_listing_names_the_phrase_and_gives_no_figure(agent, question, phrase):
    def list_parcels():
        """List the parcels."""
        return [{"id": day, "sent": f"2025-03-0{day}"} for day in range(1, 9)]

    answer = agent(Toolkit([list_parcels])).ask(question)
    assert answer.trace.path == "ask"
    assert phrase in answer.text
