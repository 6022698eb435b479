import pytest

from sponda.results.rows import merged, tabulate

DAYS = ["2025-03-01", "2025-03-02"]
SERIES = [{"time": DAYS[0], "value": 4}, {"time": DAYS[1], "value": 7}]
FORMS = {
    "arrays": lambda days, values: {"time": days, "value": values, "unit": "kg"},
    "pairs": lambda days, values: {"points": [list(each) for each in zip(days, values, strict=True)]},
    "columns": lambda days, values: {"columns": ["time", "value"], "data": list(zip(days, values, strict=True))},
    "keyed": lambda days, values: {"days": dict(zip(days, values, strict=True))},
}


@pytest.mark.parametrize("form", FORMS)
def test_a_table_gives_the_same_rows_however_it_is_written_or_split(form):
    write = FORMS[form]
    assert tabulate({"body": write(DAYS, [4, 7])})[1] == SERIES
    assert tabulate(merged([write(DAYS[:1], [4]), write([], []), write(DAYS[1:], [7])]))[1] == SERIES


@pytest.mark.parametrize(
    ("form", "rows"), [("arrays", "rows"), ("pairs", "points"), ("columns", "rows"), ("keyed", "days")]
)
def test_declared_rows_may_be_empty(digest, form, rows):
    assert len(digest(FORMS[form](DAYS, [4, 7]), rows=rows).artifact.rows) == 2
    assert digest(FORMS[form]([], []), rows=rows).artifact.rows == ()


def test_lists_of_pairs_are_joined_on_their_times():
    rows = tabulate({"rain": [[DAYS[0], 1]], "wind": [[DAYS[0], 2], [DAYS[1], 3]]})[1]
    assert rows == [{"time": DAYS[0], "rain": 1, "wind": 2}, {"time": DAYS[1], "wind": 3}]


def test_an_object_keyed_by_code_is_rows(digest):
    rows = digest({"V-1": {"fuel": 3}, "V-2": {"fuel": 5}}).rows
    assert rows == ({"code": "V-1", "fuel": 3}, {"code": "V-2", "fuel": 5})


@pytest.mark.parametrize(
    "record", [{"PM10": 3, "CO2": 400}, {"name": "Ada", "tags": ["a", "b"], "scores": [1, 2]}], ids=repr
)
def test_a_record_stays_one_row(record):
    assert tabulate(record)[1] == [record]


def test_the_question_chooses_among_several_lists(digest):
    data = {"vans": [{"id": "a"}, {"id": "b"}], "drivers": [{"id": "c"}]}
    assert digest(data, "list the drivers").rows == ({"id": "c"},)
