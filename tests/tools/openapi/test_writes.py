import json

import pytest

from sponda import SpondaError, Toolkit
from sponda.schema import coerce, problems


def body(properties, required=()):
    schema = {"type": "object", "properties": properties, "required": list(required)}
    return {"requestBody": {"content": {"application/json": {"schema": schema}}}}


def checked(call, arguments):
    """Calls with what the `arguments` guard lets through."""
    arguments = coerce(arguments, call.tool.parameters)
    assert problems(arguments, call.tool.parameters) == []
    call(arguments)


@pytest.mark.parametrize(
    ("path", "operation", "writes"),
    [
        ("/a", {"operationId": "reset_counters"}, True),
        ("/a", {"summary": "Fetch a message and mark it as read."}, True),
        ("/counters/reset", {}, True),
        ("/delete/{id}", {}, True),
        ("/trigger/{id}", {"summary": "Get a trigger."}, False),
        ("/last-reset", {"operationId": "getLastReset"}, False),
        ("/orders/lines", {"operationId": "order_lines", "summary": "Order lines"}, False),
    ],
)
def test_a_get_writes_if_it_says_that_it_changes_something(tools, path, operation, writes):
    [tool] = tools({path: {"get": operation}}).values()
    assert tool.settings.writes is writes


@pytest.mark.parametrize(
    "nullable", [{"type": "string", "nullable": True}, {"type": ["string", "null"]}, {"x-nullable": True}]
)
def test_null_is_sent_for_a_field_that_takes_it(serve, caller, nullable):
    fields = {
        "owner": nullable,
        "note": nullable,
        "title": {"type": "string"},
        "plan": {"properties": {"by": nullable}},
    }
    call = caller(server := serve(), body(fields), method="put")
    checked(call, {"owner": None, "note": "", "title": None, "plan": {"by": None}})
    assert json.loads(server.seen[0].body) == {"owner": None, "plan": {"by": None}}


def test_a_read_only_field_is_not_asked_for_at_any_depth(serve, caller):
    line = {"required": ["id", "sku"], "properties": {"id": {"readOnly": True}, "sku": {"type": "string"}}}
    call = caller(server := serve(), body({"lines": {"type": "array", "items": line}}), method="post")
    checked(call, {"lines": [{"sku": "A"}]})
    assert json.loads(server.seen[0].body) == {"lines": [{"sku": "A"}]}
    assert problems({"lines": [{}]}, call.tool.parameters)


def test_a_required_parameter_is_filled_by_its_default_unless_it_chooses_the_rows(serve, caller):
    owner = {"name": "owner", "in": "path", "schema": {"default": "me"}}
    state = {"name": "state", "in": "query", "required": True, "schema": {"enum": ["new", "old"], "default": "new"}}
    call = caller(server := serve(), {"parameters": [owner, state]}, path="/{owner}")
    assert call.tool.required == ["state"]
    checked(call, {"state": "old"})
    assert server.seen[0].target == "/me?state=old"


RECORDS = {"/a/{id}": {"get": {}, "put": body({"b": {}}), "patch": body({"b": {}})}, "/b": {"put": body({"b": {}})}}


def test_a_put_replaces_what_the_get_on_its_path_gives(tools):
    found = {name: tool.settings.replaces for name, tool in tools(RECORDS).items() if tool.settings.replaces}
    assert found == {"put_a_by_id": "get_a_by_id"}


def test_replaces_follows_a_renamed_tool_and_must_name_one(tools, tmp_path):
    tools(RECORDS)
    text = "version = 1\n[sources.east]\nopenapi = 'api.json'\n[sources.west]\nopenapi = 'api.json'\n"
    (path := tmp_path / "kit.toml").write_text(text)
    assert Toolkit.load(path).tools["west_put_a_by_id"].settings.replaces == "west_get_a_by_id"
    path.write_text(text + "[tools.east_put_b]\nreplaces = 'get_b'")
    with pytest.raises(SpondaError, match=r"east_put_b\.replaces: no such tool"):
        Toolkit.load(path)


@pytest.mark.parametrize(
    ("name", "summary", "fields", "writes"),
    [
        ("search_parcels", "Search for parcels.", "text", False),
        ("postParcelSearch", "Returns the parcels that match.", "text", False),
        ("cerca_pacchi", "Cerca i pacchi.", "testo", False),
        ("list_parcels", "List the parcels.", "page", False),
        ("list_item", "List an item for sale.", "price", True),
        ("get_token", "Get a token.", "user", True),
        ("search", "", "text", True),
        ("save_search", "Save a search.", "text", True),
        ("search_replace", "Search the files.", "text", True),
        ("find_parcel", "Find a parcel and mark it as lost.", "text", True),
        ("query", "Query the database.", "sql", True),
        ("notifications_read", "Read the notifications.", "page", True),
    ],
)
def test_a_post_reads_only_if_its_name_and_description_say_that_it_searches(tools, name, summary, fields, writes):
    [tool] = tools({"/a": {"post": {"operationId": name, "summary": summary} | body({fields: {}})}}).values()
    assert tool.settings.writes is writes
