from datetime import date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sponda import Toolkit
from sponda.query.cells import TwoWayDate, TwoWayNumber
from sponda.results.two_ways import dates_in, numbers_in

quick = settings(max_examples=200, derandomize=True, database=None, deadline=None)
PARCELS = [
    {"id": 1, "town": "Pisa", "weight": 2, "price": "1.250", "shipped": "03/02/2025"},
    {"id": 2, "town": "Bari", "weight": 5, "price": "2.500", "shipped": "03/04/2025"},
    {"id": 3, "town": "Lodi", "weight": 4, "price": "750", "shipped": "02/05/2025"},
]


@pytest.fixture
def parcels():
    def list_parcels():
        """List the parcels."""
        return PARCELS

    kit = Toolkit()
    kit.add(list_parcels, noun={"en": ("parcel", "parcels"), "it": ("pacco", "pacchi")})
    return kit


def series(rows):
    def get_readings(start: datetime, end: datetime):
        """Level and on/off state of the boiler in a period."""
        return rows

    return Toolkit([get_readings])


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("What is the total price of the parcels?", ["“price”", "1.25 or 1250", "decimal"]),
        ("Which parcel has the highest price?", ["“price”", "decimal"]),
        ("Quanti pacchi hanno un prezzo sopra 1000?", ["“price”", "1,25 oppure 1250", "decimal"]),
        ("How many parcels were shipped in February?", ["“shipped”", "3 February", "2 March", "date_order"]),
    ],
)
def test_a_question_that_computes_on_such_a_column_gets_the_cause_and_the_setting(agent, parcels, question, said):
    answer = agent(parcels).ask(question)
    assert answer.trace.path == "decline"
    assert [each for each in said if each not in answer.text] == []


def test_other_questions_are_answered_and_the_column_is_shown_as_written(agent, parcels):
    assert agent(parcels).ask("What is the total weight of the parcels?").text.endswith("11.")
    assert "2.500 · 03/04/2025" in agent(parcels).ask("List the parcels").text


def test_the_settings_settle_it(agent, parcels):
    parcels.field("price", decimal=",")
    parcels.field("shipped", date_order="month")
    assert agent(parcels).ask("What is the total price of the parcels shipped in March?").text.endswith("3750.")


@pytest.mark.parametrize("form", ["03/0{}/2025", "0{}/03/2025"])
def test_the_period_that_was_asked_for_shows_the_order(agent, form):
    kit = series([{"day": form.format(day), "level": level} for day, level in [(4, 2), (5, 8), (6, 3)]])
    assert "5 March 2025" in agent(kit).ask("When was the highest level last week?").text


def test_starts_are_not_counted_on_rows_of_unknown_order(agent):
    kit = series([{"time": f"0{day}/0{day + 1}/2024 10:00", "state": day % 2} for day in range(2, 6)])
    assert "date_order" in agent(kit).ask("How many times did the boiler start last year?").text


def test_one_column_of_dates_shows_the_order_of_another():
    columns = {"sent": ["02/25/2025"], "due": ["03/04/2025"]}
    assert dates_in(columns, dict.fromkeys(columns), None)["due"] == {"03/04/2025": datetime(2025, 3, 4)}


def test_a_tool_answers_in_the_order_in_which_it_takes_dates(agent):
    def get_levels(start: str, end: str):
        """Level of the boiler in a period."""
        return [{"day": "03/04/2024", "level": 8}, {"day": "05/06/2024", "level": 3}]

    kit = Toolkit()
    kit.add(get_levels, period=("start", "end"), date_format="%m/%d/%Y")
    assert "4 March 2024" in agent(kit).ask("When was the highest level last year?").text


@quick
@given(st.lists(st.integers(-(10**8), 10**8), min_size=1), st.integers(0, 4), st.sampled_from(["", ","]), st.booleans())
def test_a_number_is_read_as_it_was_meant_or_not_at_all(digits, decimals, grouping, comma):
    marks = str.maketrans(".,", ",.") if comma else {}
    meant = {f"{each / 10**decimals:{grouping}.{decimals}f}".translate(marks): each / 10**decimals for each in digits}
    assert numbers_in(list(meant), "," if comma else ".") == meant
    found = numbers_in(list(meant), None)
    assert found == meant or {type(each) for each in found.values()} == {TwoWayNumber}


@quick
@given(st.lists(st.dates(date(1990, 1, 1)), min_size=1), st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y"]))
def test_a_date_is_read_as_it_was_meant_or_not_at_all(days, form):
    meant = {f"{day:{form}}": datetime(day.year, day.month, day.day) for day in days}
    found = dates_in({"day": list(meant)}, {"day": None}, None)["day"]
    assert found == meant or {type(each) for each in found.values()} == {TwoWayDate}
