import pytest

from sponda.answers.direct import section

SERIES = [{"at": f"2025-03-11T0{hour}:00", "weight": value} for hour, value in enumerate([4, 8, 3])]
ORDERS = [{"id": "O-1", "state": "packed"}, {"id": "O-2", "state": "shipped"}, {"id": "O-3", "state": "shipped"}]


@pytest.mark.parametrize(("kind", "value"), [("mean", 5), ("minimum", 3), ("maximum", 8), ("total", 15), ("latest", 3)])
def test_only_the_figure_that_was_asked_for_is_given(digest, kind, value):
    made = digest(SERIES, kind=kind)
    assert ([(fact.name, fact.value) for fact in made.facts], made.rows) == ([(kind, value)], ())


def test_rows_are_shown_only_for_a_list(digest):
    assert len(digest(ORDERS, kind="list").rows) == 3
    assert digest(ORDERS, kind="count").rows == ()


def test_a_value_that_the_question_names_selects_rows_and_is_repeated(digest):
    assert section(digest(ORDERS, "how many were shipped", "count")).text.lower() == "state shipped: 2 results."


def test_many_missing_values_are_mentioned(digest):
    made = digest([*SERIES, {"at": "2025-03-11T04:00", "weight": None}], kind="mean")
    assert "missing in 1 of 4 rows" in section(made).text


@pytest.mark.parametrize("kind", ["total", "mean", "maximum"])
def test_figures_in_different_units_are_computed_apart(report, digest, kind):
    report.field("weight", unit_field="unit")
    parcels = [{"id": "P-1", "weight": 2, "unit": "kg"}, {"id": "P-2", "weight": 500, "unit": "g"}]
    made = digest(parcels, f"{kind} weight", kind)
    assert (made.facts, {tuple(row.values()) for row in made.rows}) == ((), {("kg", 2), ("g", 500)})
    assert digest([each | {"unit": "g"} for each in parcels], f"{kind} weight", kind).facts[0].name == kind
