import subprocess
import sys

import pytest

from sponda.schema import Problem, problems

SCHEMA = {
    "type": "object",
    "properties": {
        "state": {"type": "string", "enum": ["open", "closed"]},
        "day": {"type": "string", "format": "date"},
        "rows": {"type": "array", "items": {"properties": {"n": {"minimum": 1}}, "required": ["n"]}},
    },
    "required": ["state", "day"],
    "additionalProperties": False,
}
VALID = {"state": "open", "day": "any text, since formats are not checked"}


def test_a_valid_value_has_no_problems():
    assert problems(VALID, SCHEMA) == []


def test_each_missing_parameter_is_named():
    assert problems({}, SCHEMA) == [
        Problem("state", 'state is required: one of "open", "closed".', missing=True),
        Problem("day", "day is required.", missing=True),
    ]


def test_a_wrong_enum_value_is_one_problem_that_lists_the_right_ones():
    assert problems(VALID | {"state": 3}, SCHEMA) == [Problem("state", 'state must be one of "open", "closed", not 3.')]


def test_a_long_enum_lists_the_ten_nearest_values():
    [problem] = problems("item_77x", {"enum": [f"item_{n}" for n in range(100)]})
    assert problem.message.startswith('The value must be one of "item_77", ')
    assert "(and 90 more)" in problem.message


def test_a_nested_problem_belongs_to_its_parameter():
    assert problems(VALID | {"rows": [{"n": 0}, {}]}, SCHEMA) == [
        Problem("rows", "rows[0].n must be at least 1, not 0."),
        Problem("rows", "rows[1].n is required."),
    ]


def test_an_unknown_parameter_is_named():
    assert problems(VALID | {"x": 1}, SCHEMA) == [Problem("x", "x is not a parameter.")]


def test_a_long_value_is_cut_short():
    assert len(problems("x" * 5000, {"type": "integer"})[0].message) < 120


@pytest.mark.parametrize("rule", [{"type": "str"}, {"pattern": r"\p{L}+"}, {"$ref": "other.json"}, {"$ref": "#/gone"}])
def test_a_rule_that_cannot_be_applied_is_skipped(rule):
    assert [each.parameter for each in problems({"a": "x"}, {"properties": {"a": rule}, "required": ["b"]})] == ["b"]


def test_jsonschema_is_not_imported_until_needed():
    subprocess.run(
        [sys.executable, "-c", "import sys, sponda.schema; assert 'jsonschema' not in sys.modules"], check=True
    )


@pytest.mark.parametrize(
    "beside", [{}, {"unevaluatedProperties": False}, {"$schema": "http://json-schema.org/draft-07/schema#"}]
)
def test_a_remote_reference_is_never_fetched(monkeypatch, beside):
    asked = []
    monkeypatch.setattr("urllib.request.urlopen", asked.append)
    rule = {"$ref": "http://schemas.invalid/van.json", **beside}
    assert problems({"a": {}}, {"properties": {"a": rule}}) == []
    assert asked == []
