import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sponda.schema import coerce, problems

INTEGER, NUMBER, STRING, BOOLEAN = ({"type": kind} for kind in ("integer", "number", "string", "boolean"))
INTEGERS = {"type": "array", "items": INTEGER}
RECORD = {"type": "object", "properties": {"n": INTEGER, "s": STRING}}
STATES = {"type": "string", "enum": ["in_progress", "done"]}
EITHER = {"anyOf": [INTEGER, INTEGERS]}

quick = settings(max_examples=150, derandomize=True, database=None, deadline=None)
scalars = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text("15.e-[]{} ", max_size=5)
values = st.recursive(
    scalars, lambda each: st.lists(each) | st.dictionaries(st.sampled_from("nsx"), each), max_leaves=5
)
plain_schemas = [INTEGER, NUMBER, STRING, BOOLEAN, INTEGERS, STATES, EITHER, {}]


@pytest.mark.parametrize(
    ("value", "schema", "expected"),
    [
        ("5", INTEGER, 5),
        (5.0, INTEGER, 5),
        ("9007199254740993", INTEGER, 9007199254740993),
        (" -2.5", NUMBER, -2.5),
        ("true", BOOLEAN, True),
        ("False", BOOLEAN, False),
        (12, STRING, "12"),
        ('{"n": "1"}', RECORD, {"n": 1}),
        ('["1", 2]', INTEGERS, [1, 2]),
        ("3", INTEGERS, [3]),
        ("In Progress", STATES, "in_progress"),
        ("IN-PROGRESS", STATES, "in_progress"),
        ("2", {"enum": [1, 2]}, 2),
        ("7", EITHER, 7),
        ("null", INTEGER | {"nullable": True}, None),
        (["1", 2], {"prefixItems": [INTEGER, STRING]}, [1, "2"]),
    ],
)
def test_a_plain_meaning_gets_the_wanted_form(value, schema, expected):
    assert repr(coerce(value, schema)) == repr(expected)


@pytest.mark.parametrize(
    ("value", "schema"),
    [
        ("1,234", NUMBER),
        ("1.000", INTEGER),
        ("1_000", INTEGER),
        ("nan", NUMBER),
        (5.5, INTEGER),
        (True, INTEGER),
        (True, STRING),
        ("yes", BOOLEAN),
        ("[1, 2", INTEGERS),
        ("progress", STATES),
        ("A B", {"enum": ["a_b", "a-b"]}),
        ("-name", {"enum": ["name"]}),
        ("1-2", {"enum": ["12"]}),
    ],
)
def test_nothing_is_guessed(value, schema):
    assert coerce(value, schema) is value


@pytest.mark.parametrize("blank", [None, "", "null"])
def test_a_blank_is_dropped_only_where_the_property_is_optional(blank):
    assert coerce({"s": blank}, RECORD) == {}
    assert coerce({"s": blank}, RECORD | {"required": ["s"]}) == {"s": blank}


def test_zero_false_and_a_listed_blank_are_values():
    value = {"n": 0, "b": False, "e": ""}
    assert coerce(value, {"properties": {"n": INTEGER, "b": BOOLEAN, "e": {"enum": ["", "a"]}}}) == value


def test_unknown_properties_stay_only_where_the_schema_is_open():
    assert coerce({"x": "1"}, RECORD) == {}
    assert coerce({"x": "1"}, RECORD | {"additionalProperties": True}) == {"x": "1"}
    assert coerce({"x": "1"}, RECORD | {"additionalProperties": INTEGER}) == {"x": 1}
    assert coerce({"x": "1"}, {"type": "object"}) == {"x": "1"}


@quick
@given(values, st.sampled_from([*plain_schemas, RECORD]))
def test_coercion_leaves_its_input_alone_and_settles_at_once(value, schema):
    before = repr(value)
    once = coerce(value, schema)
    assert repr(value) == before
    assert coerce(once, schema) == once


@quick
@given(values, st.sampled_from(plain_schemas))
def test_a_valid_value_is_unchanged(value, schema):
    assert problems(value, schema) or coerce(value, schema) == value


@quick
@given(st.lists(st.integers()))
def test_values_written_as_json_come_back(numbers):
    assert coerce(json.dumps([str(each) for each in numbers]), INTEGERS) == numbers
