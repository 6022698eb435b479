import pytest

from sponda import SpondaError
from sponda.answers.direct import section
from sponda.results.rows import merged, tabulate

PATIENT = {"name": "Ada", "age": 40, "visits": [{"doctor": "Neri"}, {"doctor": "Bassi"}]}


def test_rows_are_found_inside_an_envelope_and_flattened():
    header, rows = tabulate({"page": 1, "body": {"items": [{"id": 1, "owner": {"name": "Ada"}}]}})
    assert (header, rows) == ({"page": 1}, [{"id": 1, "owner.name": "Ada"}])


@pytest.mark.parametrize("data", [[], None, {}, "", [{}], {"total": 0, "items": []}], ids=repr)
def test_no_rows_means_none_found(digest, data):
    assert section(digest(data, kind="count")).text == "Report: none found."


def test_a_record_with_an_empty_list_is_still_a_record(digest):
    assert section(digest({"fuel": 41.5, "faults": []}, kind="field")).text == "Report: fuel 41.5; faults none found."


def test_the_question_chooses_between_a_record_and_its_list(digest):
    assert "age 40" in section(digest(PATIENT, "what is her age", "field")).text
    assert section(digest(PATIENT, "how many visits", "count")).text == "Report: 2 results."


def test_a_tool_may_declare_where_its_rows_are(digest):
    data = {"links": [{"to": "a"}, {"to": "b"}], "items": [{"id": "x"}]}
    assert digest(data, rows="items").rows == ({"id": "x"},)
    assert digest(PATIENT, rows="").rows[0]["name"] == "Ada"
    with pytest.raises(SpondaError, match="no field items"):
        digest(PATIENT, rows="items")


@pytest.mark.parametrize(
    ("parts", "whole"),
    [
        ([[1], None, [2]], [1, 2]),
        ([{"unit": "kg", "n": 1, "rows": [1]}, {"unit": "kg", "n": 2, "rows": [2]}], {"unit": "kg", "rows": [1, 2]}),
        ([{"rows": None}, {}, {"rows": [1]}], {"rows": [1]}),
        ([{"meta": {"unit": "kg"}, "rows": []}] * 2, {"meta": {"unit": "kg"}, "rows": []}),
        ([{"sold": 1}, {"sold": 1}], [{"sold": 1}, {"sold": 1}]),
    ],
)
def test_the_parts_of_a_split_call_merge_with_no_row_lost_or_made_up(parts, whole):
    assert merged(parts) == whole


@pytest.mark.parametrize("steps", [[], ["clean", "analyse"]])
def test_an_artifact_cannot_be_changed(digest, steps):
    artifact = digest({"unit": "kg", "rows": [{"x": 1}]}, steps=steps).artifact
    for target in (artifact.data, artifact.data["rows"], artifact.data["rows"][0], artifact.header, artifact.rows[0]):
        with pytest.raises(TypeError):
            target[0] = None
    with pytest.raises(AttributeError):
        artifact.rows = ()
