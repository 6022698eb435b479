import copy
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sponda.errors import SpondaError
from sponda.tools.openapi import operations


def ref(name):
    return {"$ref": f"#/components/schemas/{name}"}


def content(schema):
    return {"content": {"application/json": {"schema": schema}}}


SCHEMAS = {
    "Named": {"required": ["name"], "properties": {"name": {"type": "string"}, "serial": {"readOnly": True}}},
    "Node": {"type": "object", "allOf": [ref("Named"), {"properties": {"id": {}, "parent": ref("Node")}}]},
}
DOCUMENT = {
    "openapi": "3.1.0",
    "components": {"schemas": SCHEMAS, "securitySchemes": {"k": {"type": "apiKey", "in": "query", "name": "key"}}},
    "webhooks": {"ping": {"post": {}}},
    "paths": {
        "/nodes/{id}": {
            "parameters": [{"name": "id", "in": "path", "schema": {"type": "integer"}}],
            "put": {"summary": "Replace.", "description": "All of it.", "requestBody": content(ref("Node"))},
            "post": {"requestBody": content({"oneOf": [ref("Named"), ref("Node")]})},
            "get": {
                "security": [{"k": []}],
                "parameters": [
                    {"name": "id", "in": "path", "schema": {"type": "string", "enum": [1, 2]}},
                    {"name": "page", "in": "query", "schema": {"type": ["integer", "null"], "minimum": 1}},
                    {"name": "limit", "in": "query", "schema": {"maximum": 50}},
                    {"name": "key", "in": "query"},
                    {"name": "Authorization", "in": "header"},
                ],
                "responses": {"200": content({"type": "array", "items": ref("Node")})},
            },
        }
    },
}


def test_a_body_is_flattened_through_all_of_and_cycles():
    put, _, _ = operations(DOCUMENT)
    locations = {name: each.location for name, each in put.inputs.items()}
    assert locations == {"id": "path", "name": "body", "body_id": "body", "parent": "body"}
    assert put.parameters["required"] == ["id", "name"]
    assert put.description == "Replace.\n\nAll of it."
    assert "$ref" not in json.dumps(put.parameters)


def test_a_body_with_alternatives_is_one_parameter():
    assert len(operations(DOCUMENT)[1].parameters["properties"]["body"]["oneOf"]) == 2


def test_an_operations_parameter_replaces_its_paths_and_credentials_are_not_parameters():
    get = operations(DOCUMENT)[2]
    assert list(get.inputs) == ["id", "page", "limit"]
    assert get.parameters["properties"]["id"] == {"type": "string", "enum": ["1", "2"]}


def test_a_response_gives_its_schema_and_field_names():
    get = operations(DOCUMENT)[2]
    assert set(get.response["items"]["properties"]) == set(get.returns) == {"name", "serial", "id", "parent"}


def test_names_are_made_and_kept_distinct(tools):
    ids = {"/a/{id}": None, "/b": "get_a_by_id", "/c": "città/list", "/d": "same", "/e": "same", "/f": "x" * 70}
    made = tools({path: {"get": {"operationId": name}} for path, name in (ids | {"/g": "x" * 71}).items()})
    assert list(made) == ["get_a_by_id_2", "get_a_by_id", "citta_list", "same", "same_2", "x" * 64, "x" * 62 + "_2"]


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        ({"requestBody": content({"properties": {"a": ref("Gone")}})}, "schemas/Gone leads nowhere"),
        ({"parameters": [{"$ref": "#/paths/~1bad/post/parameters/0"}]}, "leads only to itself"),
        ({"parameters": [{"in": "query"}]}, "needs a `name`"),
        ("text", "must be a mapping"),
    ],
)
def test_an_unusable_operation_is_skipped_with_a_notice(tools, notices, broken, cause):
    assert list(tools({"/bad": {"post": broken}, "/good": {"get": {}}})) == ["get_good"]
    [notice] = notices
    assert notice.startswith("api.json: Skipped post_bad (POST /bad)") and cause in notice


def test_a_broken_response_schema_costs_only_a_notice(tools, notices):
    assert list(tools({"/a": {"get": {"responses": {"200": content(ref("Gone"))}}}})) == ["get_a"]
    assert "Gone leads nowhere" in notices[0]


def test_only_get_and_head_read(tools):
    made = tools({"/a": {method: {} for method in ("get", "head", "post", "put", "patch", "delete")}})
    assert [name for name, each in made.items() if not each.settings.writes] == ["get_a", "head_a"]


def test_operations_are_included_and_excluded_by_pattern(tools, notices):
    paths = {"/a": {"get": {}, "post": "broken"}, "/b": {"get": {}}}
    assert list(tools(paths, include=["get_*"], exclude=["*_b", "delete_*"])) == ["get_a"]
    assert not notices
    with pytest.raises(SpondaError, match=r"exclude: no such operation: pots_a\. Did you mean post_a"):
        tools(paths, exclude=["pots_a"])
    with pytest.raises(SpondaError, match="no operation can be used"):
        tools(paths, exclude=["*"])


def places(value, path=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield (*path, key)
            yield from places(value[key], (*path, key))


JUNK = [None, True, 3, "x", [], [[]], [{}], {}, {"a": []}, {"$ref": "#"}, {"$ref": "#/paths"}, {"$ref": 1}]


@settings(max_examples=1000, derandomize=True, deadline=None)
@given(st.sampled_from([each for each in places(DOCUMENT) if each[0] != "openapi"]), st.sampled_from(JUNK))
def test_a_wrong_value_anywhere_gives_operations_or_a_message(place, junk):
    holder = document = copy.deepcopy(DOCUMENT)
    for step in place[:-1]:
        holder = holder[step]
    holder[place[-1]] = junk
    try:
        found = operations(document, lambda notice: None)
    except SpondaError as error:
        assert "`paths`" in str(error)
    else:
        assert all(json.dumps([each.parameters, each.response]) for each in found)
