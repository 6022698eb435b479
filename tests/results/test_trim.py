from sponda.answers.direct import section


def values(digest, name):
    return [row[name] for row in digest.rows]


def test_whole_rows_are_dropped_from_the_end_and_totals_stay_those_of_all(digest):
    made = digest([{"id": f"order-{number}", "sum": number} for number in range(500)], order=["-sum"], budget=50)
    shown = section(made)
    assert 1 < len(made.rows) < 10
    assert values(made, "sum") == list(range(499, 499 - len(made.rows), -1))
    assert shown.headline == "Report: 500 results."
    assert shown.notes == (f"Rows shown: {len(made.rows)} of 500.",)
    assert len(made.artifact.rows) == 500


def test_rows_sort_by_each_field_in_turn_with_missing_values_last(digest):
    rows = [{"id": at, "a": a, "b": b} for at, (a, b) in enumerate([(None, 9), (2, 1), (10, 1), (2, 5)])]
    assert values(digest(rows, order=["a", "-b"]), "id") == [3, 1, 2, 0]


def test_declared_values_sort_as_they_were_declared(digest):
    codes = {"level": {"high": "urgent", "medium": "soon", "low": "later"}}
    made = digest([{"level": each} for each in ("low", "high", "medium")], order=["level"], codes=codes)
    assert values(made, "level") == ["high", "medium", "low"]


def test_a_column_of_mixed_types_still_sorts(digest):
    assert values(digest([{"a": "x"}, {"a": 10}, {"a": 9}], order=["a"]), "a") == [9, 10, "x"]


def test_a_row_larger_than_the_budget_is_shortened_and_not_lost(digest):
    text = section(digest({"name": "Ada", "notes": "long " * 500}, budget=50)).text
    assert text.startswith("Report: name Ada; notes long")
    assert "[…]" in text
    assert len(text) < 200


def test_a_long_text_is_cut(digest):
    assert values(digest("a" * 500, budget=50), "value") == ["a" * 125 + " […]"]
