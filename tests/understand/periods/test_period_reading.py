from datetime import datetime, timedelta

import pytest

from sponda.errors import SpondaError
from sponda.period import Period
from sponda.understand.periods import TimeReading, find_periods, read_time

NOW = datetime(2026, 3, 18, 10, 30)  # a Wednesday


def period(start, end=None):
    """A period of 2026 from month-day strings. With no end, one day."""
    first = datetime.fromisoformat(f"2026-{start}")
    if end is None:
        return Period(first, first + timedelta(days=1))
    return Period(first, NOW if end == "now" else datetime.fromisoformat(f"2026-{end}"))


def words(text, spans):
    return [text[start:end] for start, end in spans]


@pytest.mark.parametrize(
    ("italian", "english", "expected"),
    [
        ("ieri", "yesterday", period("03-17")),
        ("oggi", "today", period("03-18", "now")),
        ("5 giorni fa", "5 days ago", period("03-13")),
        ("mercoledì scorso", "last Wednesday", period("03-11")),
        ("la scorsa settimana", "last week", period("03-09", "03-16")),
        ("l'ultima settimana", "the past week", period("03-11 10:30", "now")),
        ("entro le ultime 3 ore", "within the last 3 hours", period("03-18 07:30", "now")),
        ("ultimi 3 giorni interi", "last 3 full days", period("03-15", "03-18")),
        ("ieri sera", "yesterday evening", period("03-17 18:00", "03-18")),
        ("la notte scorsa", "last night", period("03-17 22:00", "03-18 06:00")),
        ("dal 2 al 6 marzo", "March 2 to 6", period("03-02", "03-07")),
        ("dalle 8 alle 10 di ieri", "from 8 to 10 yesterday", period("03-17 08:00", "03-17 10:00")),
        ("ieri dalle 22 alle 2", "yesterday from 10pm to 2am", period("03-17 22:00", "03-18 02:00")),
        ("dal primo del mese", "since the first of the month", period("03-01", "now")),
        ("prima metà di febbraio", "first half of February", period("02-01", "02-16")),
        ("i 3 giorni prima di ieri", "the 3 days before yesterday", period("03-14", "03-17")),
        ("il 14/02/2026", "on 2026-02-14", period("02-14")),
    ],
)
def test_both_languages_read_the_same_period(italian, english, expected):
    for lang, text in (("it", italian), ("en", english)):
        assert find_periods(text, now=NOW, lang=lang) == find_periods(text, now=NOW) == [expected]


@pytest.mark.parametrize("text", ["SETTIMANA SCORSA", "setimana scorsa", "settimana scrosa", "lst week", "last wek"])
def test_case_and_slips_do_not_matter(text):
    assert find_periods(text, now=NOW) == [period("03-09", "03-16")]


@pytest.mark.parametrize(
    "text",
    [
        *("", "pompa 3", "port 8080", "port 2025", "may I", "apri il file di Marco", "192.168.1.10", "SIST-2024-X"),
        *("ore di marcia", "ultima lettura", "last maintenance", "next service", "turno di notte", "night shift"),
        *("per day", "giorno per giorno", "settimanale", "regola dal 10 al 30%", "Morning, all", "see you tomorrow"),
    ],
)
def test_names_quantities_and_idioms_say_nothing_of_time(text):
    assert read_time(text, now=NOW) == TimeReading()


@pytest.mark.parametrize(
    "text",
    [
        *(
            "qualche giorno fa",
            "a Pasqua",
            "31 aprile",
            "dal 7 al 4 ottobre",
            "lunedì 17 marzo 2026",
            "ultimi 2 o 3 giorni",
        ),
        *("on 03/04/2025", "last week except Friday", "yesterday 8-10 UTC", "the day before", "by Friday"),
    ],
)
def test_a_vague_impossible_or_ambiguous_phrase_is_reported_and_not_guessed(text):
    reading = read_time(text, now=NOW)
    assert reading.unread
    assert not reading.mentions


@pytest.mark.parametrize("text", ["pompa 3 ieri", "did pump 3 start yesterday", "Morning! pump 3 yesterday"])
def test_a_mention_covers_only_the_time_words(text):
    reading = read_time(text, now=NOW)
    assert words(text, [mention.span for mention in reading.mentions]) == [text.split()[-1]]
    assert not reading.unread


def test_periods_come_in_order_of_mention_and_share_a_month():
    assert find_periods("il 12 e il 3 febbraio", now=NOW) == [period("02-12"), period("02-03")]


def test_a_comparison_holds_two_periods_and_not_a_range():
    assert find_periods("tra lunedì e ieri", now=NOW) == [period("03-16", "03-18")]
    assert find_periods("differenza tra lunedì e ieri", now=NOW) == [period("03-16"), period("03-17")]


def test_hours_join_a_day_named_elsewhere():
    text = "yesterday, did pump 3 run from 1pm to 6pm?"
    (mention,) = read_time(text, now=NOW).mentions
    assert mention.period == period("03-17 13:00", "03-17 18:00")
    assert words(text, [mention.day_span]) == ["yesterday"]


def test_the_present_is_reported_apart_from_periods():
    text = "is it on right now?"
    reading = read_time(text, now=NOW)
    assert (words(text, reading.present), reading.mentions) == (["right now"], ())


@pytest.mark.parametrize(
    ("text", "prefer", "expected"),
    [
        ("venerdì", "past", period("03-13")),
        ("lunedì", "future", period("03-23")),
        ("lunedì", "nearest", period("03-16")),
        ("20 March", "nearest", period("03-20")),
        ("today", "future", period("03-18")),
        ("by Friday", "future", period("03-18 10:30", "03-21")),
    ],
)
def test_the_preference_chooses_the_occurrence(text, prefer, expected):
    assert find_periods(text, now=NOW, prefer=prefer) == [expected]


@pytest.mark.parametrize(
    ("text", "anchor", "expected"),
    [
        ("e il giorno prima?", period("03-12"), period("03-11")),
        ("e il giorno prima?", period("03-18", "now"), period("03-17")),
        ("and from 8am to 9am?", period("03-12"), period("03-12 08:00", "03-12 09:00")),
        ("and the 5th?", period("02-12"), period("02-05")),
        ("e quello prima?", period("02-01", "03-01"), period("01-01", "02-01")),
        ("and the one before?", period("03-16", "now"), period("03-09", "03-16")),
    ],
)
def test_a_follow_up_counts_from_the_anchor(text, anchor, expected):
    assert [mention.period for mention in read_time(text, now=NOW, anchor=anchor).mentions] == [expected]


@pytest.mark.parametrize(("option", "valid"), [({"prefer": "later"}, "nearest"), ({"lang": "xx"}, "it")])
def test_a_wrong_option_is_refused_with_the_valid_ones(option, valid):
    with pytest.raises(SpondaError, match=f"Use one of: .*{valid}"):
        find_periods("ieri", now=NOW, **option)


def test_a_number_like_a_recent_year_is_doubted_unless_a_label_claims_it():
    assert find_periods("pump 2024 yesterday", now=NOW) == [period("03-17")]
    assert read_time("mixer 2024 yesterday", now=NOW).unread
