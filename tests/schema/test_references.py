import pytest

from sponda.schema.references import look_up

DOCUMENT = {"$id": "https://vans.invalid/", "paths": {"/vans/{id}": [{"a~b": 1}]}, "count": 3}


@pytest.mark.parametrize(("reference", "found"), [("#", DOCUMENT), ("#/paths/~1vans~1%7Bid%7D/0/a~0b", 1)])
def test_a_pointer_names_a_part_of_the_document(reference, found):
    assert look_up(reference, DOCUMENT) == found


@pytest.mark.parametrize(
    "reference", ["#/gone", "#/count/x", "#/paths/~1vans~1{id}/x", "#/paths/~1vans~1{id}/1", "#name", "a.json", "//["]
)
def test_any_other_reference_names_nothing(reference):
    assert look_up(reference, DOCUMENT) is None
