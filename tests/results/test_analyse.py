from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from sponda import SpondaError
from sponda.answers.direct import section
from sponda.results.statistics import elapsed

HOUR = timedelta(hours=1)
TICKETS = [
    {"id": "T-1", "queue": "billing", "opened": "2025-03-11T10:00", "closed": None},
    {"id": "T-2", "queue": "billing", "opened": "2025-03-12T06:00", "closed": "2025-03-12T07:00"},
    {"id": "T-3", "queue": "sales", "opened": "2025-03-12T08:00", "closed": ""},
]


def hourly(*values):
    return [{"at": f"2025-03-11T{hour:02}:00", "x": value} for hour, value in enumerate(values)]


def facts(digest):
    return {fact.name: fact.value for fact in digest.artifact.facts}


def test_measurements_skip_missing_values_and_never_take_them_for_zero(digest):
    found = facts(digest(hourly(4, "nd", 8, "", "6", None)))
    assert found == {"count": 6, "mean": 6, "minimum": 4, "maximum": 8, "latest": 6, "total": 18}


def test_a_series_with_no_values_gives_no_figure(digest):
    assert section(digest(hourly("nd", None), kind="mean")).text == "Report: no values available."


def test_an_on_off_series_has_starts_stops_and_time_on_in_any_row_order(digest):
    found = facts(digest(hourly(1, 0, 1, None, 1, 0, 1)[::-1]))
    assert [found[name] for name in ("starts", "stops", "time_on", "time_off")] == [2, 2, 4 * HOUR, 2 * HOUR]


def test_a_hole_in_a_regular_series_is_not_time_on(digest):
    rows = hourly(*[1] * 20)
    assert facts(digest(rows[:8] + rows[12:]))["time_on"] == 16 * HOUR


def test_a_log_of_changes_holds_each_state_until_the_next(digest):
    rows = [{"at": f"2025-03-11T{hour:02}:00", "x": on} for hour, on in [(0, 1), (5, 0), (6, 1), (9, 0)]]
    assert facts(digest(rows))["time_on"] == 8 * HOUR


def test_elapsed_time_is_real_across_a_clock_change():
    night = datetime(2025, 3, 30, tzinfo=ZoneInfo("Europe/Rome"))
    assert elapsed(night, night.replace(hour=4)) == 3 * HOUR


def test_zeros_and_ones_with_a_unit_are_amounts(report, digest):
    report.field("x", unit="kg")
    assert "starts" not in facts(digest(hourly(0, 1, 0)))


def test_a_field_that_is_not_additive_has_no_total(report, digest):
    report.field("x", additive=False)
    assert "total" not in facts(digest(hourly(3, 4)))


def test_rows_with_a_noun_are_counted_even_where_they_look_like_a_series(digest):
    assert section(digest(hourly(3, 4), kind="count", noun={"en": ("trip", "trips")})).text == "Report: 2 trips."


def test_records_are_counted_by_category_and_aged(digest):
    made = digest(TICKETS)
    assert {fact.detail: fact.value for fact in made.artifact.facts if fact.field == "queue"} == {
        "billing": 2,
        "sales": 1,
    }
    assert facts(made)["oldest"] == 24 * HOUR


def test_a_row_with_no_end_lasts_until_now_and_counts_toward_a_threshold(digest):
    made = digest(TICKETS, duration=("opened", "closed"), over=["PT12H"])
    assert [row["duration"] for row in made.rows] == [24 * HOUR, HOUR, 2 * HOUR]
    assert "1 for over 12 hours" in section(made).headline


def test_an_enricher_gets_a_copy_of_the_data(report, digest):
    report.enricher("report")(lambda data: data[0].clear())
    assert digest(hourly(3, 4)).artifact.data[0]["x"] == 3


def test_an_enricher_takes_its_inputs_by_name_or_in_order(report, digest, now):
    seen = []
    report.enricher("report")(lambda now, question, rate=2: seen.append((now, question, rate)))
    report.enricher("report")(
        lambda rows, sent, text, clock, listings: seen.append((rows, sent, text, clock, listings))
    )
    digest([1], "why")
    assert seen == [(now, "why", 2), ([1], {}, "why", now, {})]


def test_an_enrichers_fact_overrides_the_built_in_one(report, digest):
    report.enricher("report")(lambda: {"mean": 99})
    assert section(digest(hourly(3, 5), "the mean", "mean")).text == "Report: mean 99."


def test_an_enrichers_fact_answers_the_question_that_names_it(report, digest):
    report.enricher("report")(lambda data: {"spread": data[1]["x"] - data[0]["x"]})
    assert section(digest(hourly(3, 5), "what was the spread", "field")).text == "Report: spread 2."


@pytest.mark.parametrize("enricher", [lambda: 1 / 0, lambda: [1]])
def test_a_faulty_enricher_is_named(report, digest, enricher):
    report.enricher("report")(enricher)
    with pytest.raises(SpondaError, match="the enricher <lambda>"):
        digest([1])
