from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sponda import Toolkit
from sponda.period import Period
from sponda.results.course import rises
from sponda.results.timeline import Timeline

DOOR = "get_heater_state", "On/off state of the heater in a period."
HUMIDITY = "get_humidity", "Humidity of the cellar in a period."
GAS = "get_gas", "Gas meter readings in a period."
HOW_LONG = "How long was the heater on yesterday?"
STARTS = "How many times did the heater start yesterday?"
quick = settings(derandomize=True, max_examples=100, deadline=None)


def rows(*pairs, name="value", day="2025-03-11"):
    return [{"time": f"{day}T{at}", name: value} for at, value in pairs]


def hourly(*values, **rest):
    return rows(*((f"{hour:02}:00", value) for hour, value in enumerate(values)), **rest)


@pytest.fixture
def ask(agent):
    def ask(about, data, question, fields=None, **options):
        def tool(start: datetime, end: datetime):
            return data

        tool.__name__, tool.__doc__ = about
        kit = Toolkit([tool])
        for name, declared in (fields or {}).items():
            kit.field(name, **declared)
        return agent(kit, **options).ask(question).text

    return ask


@pytest.mark.parametrize(
    ("log", "hours"),
    [
        (rows(("00:00", 0), ("05:00", 1), ("06:30", 0), ("21:00", 1)), 4.5),
        (rows(("00:00", True), ("06:00", False), ("12:00", True)), 18),
        (rows(("00:00", 1)), 24),
        (rows(("00:00", "ON"), ("03:00", "OFF"), ("22:00", "ON"), name="state"), 5),
        (rows(("22:00", 1), day="2025-03-10") + rows(("03:00", 0)), 3),
    ],
)
def test_a_logged_state_holds_until_the_next_change_and_within_the_period(ask, log, hours):
    assert ask(DOOR, log, HOW_LONG).endswith(f"on for {hours} hours.")


def test_a_state_holds_no_later_than_now(ask):
    log = rows(("00:00", 0), ("07:00", 1), day="2025-03-12")
    assert "on for 3 hours" in ask(DOOR, log, "How long was the heater on today?")


def test_a_log_that_opens_late_counts_its_first_change_and_says_what_is_unknown(ask):
    log = rows(("06:00", 1), ("08:00", 0), ("23:00", 1))
    assert "2 starts" in ask(DOOR, log, STARTS)
    assert "3 hours.\nThe state before 11 March 2025 06:00 is not known" in ask(DOOR, log, HOW_LONG)


@pytest.mark.parametrize("zone", [None, ZoneInfo("Europe/Rome")])
@pytest.mark.parametrize(("first", "hours"), [(datetime(2025, 3, 29, 23), 23), (datetime(2025, 10, 25, 22), 25)])
def test_a_day_on_which_the_clocks_change_has_its_own_length(ask, in_rome, zone, first, hours):
    now = (first + timedelta(days=2)).replace(hour=9, tzinfo=zone)
    times = [(first + timedelta(minutes=20 * at)).replace(tzinfo=UTC).isoformat() for at in range(3 * hours)]
    assert f"on for {hours} hours" in ask(DOOR, [{"time": at, "value": 1} for at in times], HOW_LONG, now=now)
    once = [{"time": at, "value": int(6 <= number < 9)} for number, at in enumerate(times)]
    assert "1 start." in ask(DOOR, once, STARTS, now=now)


def test_local_times_that_repeat_an_hour_keep_their_order(ask, in_rome):
    log = rows(("01:30", 0), ("02:00", 1), ("02:30", 1), ("02:00", 0), ("02:30", 0), ("03:00", 0), day="2025-10-26")
    assert "1 start." in ask(DOOR, log, STARTS, now=datetime(2025, 10, 27, 9))


@pytest.mark.parametrize("pace", [60, 6])
@pytest.mark.parametrize("question", ["What was the average humidity yesterday?", "Umidità media di ieri"])
def test_a_burst_of_samples_weighs_only_as_long_as_it_lasted(ask, pace, question):
    burst = rows(*((f"23:{at // 60:02}:{at % 60:02}", 88) for at in range(0, 3600, pace)))
    assert " 42." in ask(HUMIDITY, hourly(*[40] * 23) + burst, question)


def test_the_mean_of_amounts_counts_each_once(ask):
    sales = rows(("09:00", 10), ("09:05", 20), ("17:00", 60), name="amount")
    assert ask(
        ("get_sales", "Sales in a period."), sales, "What was the average amount of the sales yesterday?"
    ).endswith("30.")


def test_uneven_values_of_no_known_kind_are_said_to_count_once(ask):
    data = rows(("09:00", 10), ("09:05", 20), ("17:00", 60), name="score")
    assert "counts each once" in ask(("get_scores", "Scores."), data, "What was the average score yesterday?")


@pytest.mark.parametrize(
    ("about", "data", "question", "said"),
    [
        (GAS, hourly(500, 504, 509, 520), "How much gas was used yesterday?", "total 20."),
        (GAS, hourly(500, 504, 2, 9, 30, 1, 6), "What was the total yesterday?", "total 40."),
        (GAS, hourly(500, 504, None, 520)[::-1], "How much gas yesterday?", "total 20."),
        (GAS, hourly(500, 504, 509), "What was the latest reading yesterday?", "509"),
        (GAS, hourly(5, 4, 6, 3), "What was the total yesterday?", "total 18."),
        (("leggi_acqua", "Letture del contatore."), hourly(70, 75, 3), "Quanta acqua ieri?", "totale 8."),
        (("get_visits", "Visits."), hourly(1, 2, 3, 4), "Total visits yesterday?", "total 10.\nThe values never"),
    ],
)
def test_a_counter_gives_its_increase_across_resets(ask, about, data, question, said):
    assert said in ask(about, data, question)


@pytest.mark.parametrize(("cumulative", "total"), [(True, 3), (False, 10)])
def test_a_toolkit_can_say_whether_a_field_is_a_counter(ask, cumulative, total):
    fields = {"value": {"cumulative": cumulative}}
    assert f"total {total}." in ask(GAS, hourly(1, 2, 3, 4), "What was the total yesterday?", fields)


def test_a_counters_increase_is_grouped_by_day(ask):
    data = [{"time": f"{datetime(2025, 3, 3) + timedelta(hours=12 * at)}", "value": 900 + at**2} for at in range(5)]
    text = ask(GAS, data, "Last week, total gas value per day")
    assert "total value 4" in text.lower()
    assert "total value 12" in text.lower()


def test_each_meter_has_its_own_increase(ask):
    data = [{**row, "site": "north"} for row in hourly(100, 110, 130, name="kwh")]
    data += [{**row, "site": "south"} for row in hourly(7, 8, 9, name="kwh")]
    assert " 32" in ask(GAS, data, "What was the total kwh yesterday?")


@quick
@given(st.lists(st.lists(st.integers(0, 50), min_size=1, max_size=5), min_size=1, max_size=4))
def test_the_rises_of_a_counter_add_up_to_what_it_counted(lives):
    readings = [[0, *(1000 + sum(life[: at + 1]) for at in range(len(life)))] for life in lives]
    assert sum(rises([value for life in readings for value in life])) == sum(life[-1] for life in readings)


@quick
@given(st.lists(st.integers(-600, 2000), unique=True, max_size=12))
def test_a_log_that_begins_before_a_period_fills_it_exactly(minutes):
    start = datetime(2025, 1, 6, tzinfo=UTC)
    log = [{"at": start + timedelta(minutes=each)} for each in (*minutes, -601)]
    assert sum(Timeline.of(log, "at", Period(start, start + timedelta(days=1))).holds(logged=True)) == 86400


@pytest.mark.parametrize(
    ("question", "figures"),
    [
        ("total odometer km of van Alfa", ["40"]),
        ("total odometer km per van", ["40", "80"]),
        ("total odometer km per van from 21 to 22 February 2025", ["10", "20"]),
    ],
)
def test_each_linked_thing_has_a_counter_of_its_own(agent, question, figures):
    def list_vans():
        """List the vans."""
        return [{"id": 1, "name": "Alfa"}, {"id": 2, "name": "Beta"}]

    def list_readings():
        """List the odometer readings."""
        return [
            {"van_id": van, "time": f"2025-02-{20 + day}T08:00", "odometer_km": van * (1000 + 10 * day)}
            for van in (1, 2)
            for day in range(5)
        ]

    said = agent(Toolkit([list_vans, list_readings])).ask(question).text
    assert [word for word in said.replace(".", " ").split() if word in figures] == figures
    assert "increase" in said
