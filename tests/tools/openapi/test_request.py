import asyncio
import json

import pytest

from sponda.errors import SpondaError
from sponda.tools.openapi import OpenApiSource, openapi_tools

LIST, OBJECT = ["a,b", "c"], {"x": 1, "y": "&"}
SWAGGER = {"swagger": "2.0"}


def taking(location, **rest):
    return {"parameters": [{"name": "v", "in": location} | rest]}


@pytest.mark.parametrize(
    ("declared", "value", "sent"),
    [
        ({"schema": {}}, LIST, "v=a%2Cb&v=c"),
        ({"schema": {}}, OBJECT, "x=1&y=%26"),
        ({"schema": {}}, False, "v=false"),
        ({"schema": {}}, "a&admin=1#+ è", "v=a%26admin%3D1%23%2B%20%C3%A8"),
        ({"schema": {}, "explode": False}, LIST, "v=a%2Cb,c"),
        ({"schema": {}, "explode": False}, OBJECT, "v=x,1,y,%26"),
        ({"schema": {}, "style": "spaceDelimited"}, LIST, "v=a%2Cb%20c"),
        ({"schema": {}, "style": "pipeDelimited"}, LIST, "v=a%2Cb%7Cc"),
        ({"schema": {}, "style": "deepObject"}, OBJECT, "v%5Bx%5D=1&v%5By%5D=%26"),
        ({"schema": {}, "style": "deepObject"}, ["a", "b"], "v%5B%5D=a&v%5B%5D=b"),
        ({"schema": {}, "style": "deepObject"}, [{"x": [1]}], "v%5B0%5D%5Bx%5D%5B%5D=1"),
        ({"content": {"application/json": {}}}, {"x": 1}, "v=%7B%22x%22%3A1%7D"),
        ({"type": "array"}, LIST, "v=a%2Cb,c"),
        ({"type": "array", "collectionFormat": "multi"}, LIST, "v=a%2Cb&v=c"),
        ({"type": "array", "collectionFormat": "tsv"}, LIST, "v=a%2Cb%09c"),
    ],
)
def test_a_query_is_written_in_its_style(serve, caller, declared, value, sent):
    caller(server := serve(), taking("query", **declared))({"v": value})
    assert server.seen[0].target == f"/things?{sent}"


@pytest.mark.parametrize(
    ("declared", "value", "sent"),
    [
        ({}, LIST, "a%2Cb,c"),
        ({"explode": True}, OBJECT, "x=1,y=%26"),
        ({"style": "label", "explode": True}, LIST, ".a%2Cb.c"),
        ({"style": "matrix"}, LIST, ";v=a%2Cb,c"),
        ({"style": "matrix", "explode": True}, OBJECT, ";x=1;y=%26"),
        ({}, "../admin?x#y", "..%2Fadmin%3Fx%23y"),
        ({}, "%2e%2e", "%252e%252e"),
        ({}, "{v}\\", "%7Bv%7D%5C"),
    ],
)
def test_a_path_is_written_in_its_style_and_text_stays_one_segment(serve, caller, declared, value, sent):
    caller(server := serve(), taking("path", schema={}, **declared), "/a/{v}/b")({"v": value})
    assert server.seen[0].target == f"/a/{sent}/b"


@pytest.mark.parametrize("value", ["..", ".", "", None])
def test_a_value_that_would_name_another_path_is_refused(serve, caller, value):
    with pytest.raises(SpondaError, match=r"^v "):
        caller(server := serve(), path="/a/{v}")({"v": value})
    assert not server.seen


def test_text_stays_one_header_or_cookie(serve, caller):
    call = caller(server := serve(), taking("header", schema={}))
    call({"v": ["è", 2]})
    assert server.seen[0].headers["v"].encode("latin-1").decode() == "è,2"
    with pytest.raises(SpondaError, match="line break"):
        call({"v": "a\r\nX-Admin: 1"})
    caller(server, taking("cookie", schema={}))({"v": "a; admin=1"})
    assert [each.headers["Cookie"] for each in server.seen] == [None, "v=a%3B%20admin%3D1"]


def test_an_unknown_argument_is_not_silently_dropped(serve, caller):
    with pytest.raises(SpondaError, match="no such parameter: w"):
        caller(serve(), taking("query"))({"w": 1})


def sending(media_type, schema):
    return {"requestBody": {"content": {"application/xml": {}, media_type: {"schema": schema}}}}


FIELDS = {"properties": {"v": {}, "n": {}}}
FORM = "application/x-www-form-urlencoded"


@pytest.mark.parametrize(
    ("operation", "top", "arguments", "media_type", "sent"),
    [
        (sending("application/json", FIELDS), None, {"v": "a", "n": 1}, "application/json", b'{"v": "a", "n": 1}'),
        (sending("*/*", {"type": "array"}), None, {"body": "<a/>"}, "application/xml", b"<a/>"),
        (sending(FORM, FIELDS), None, {"v": "a&b", "n": [1, 2]}, FORM, b"v=a%26b&n=1&n=2"),
        (taking("body", schema={"type": "array"}), SWAGGER, {"v": [1]}, "application/json", b"[1]"),
        (taking("formData", type="string"), SWAGGER, {"v": "a b"}, FORM, b"v=a%20b"),
        (taking("formData", type="file"), SWAGGER, {"v": "notes.txt"}, "multipart/form-data", b"\r\nnotes.txt\r\n"),
    ],
)
def test_a_body_is_sent_as_its_media_type(serve, caller, operation, top, arguments, media_type, sent):
    caller(server := serve(), operation, method="post", top=top)(arguments)
    assert server.seen[0].headers["Content-Type"].startswith(media_type)
    assert sent in server.seen[0].body


def test_server_variables_have_defaults_and_allowed_values(serve, caller):
    server = serve()
    variables = {"port": {"default": server.server_port}, "v": {"default": "v1", "enum": ["v1", "v2"]}}
    top = {"servers": [{"url": "http://127.0.0.1:{port}/{v}/", "variables": variables}]}
    caller(server, top=top, base_url=None)()
    caller(server, top=top, base_url=None, variables={"v": "v2"})()
    assert [each.path for each in server.seen] == ["/v1/things", "/v2/things"]
    for wrong, message in (({"v": "v3"}, "no such value: v3"), ({"prot": "1"}, "Did you mean port")):
        with pytest.raises(SpondaError, match=message):
            caller(server, top=top, variables=wrong)


def test_base_url_replaces_a_server_and_completes_a_base_path(serve, caller):
    server, replaced = serve(), serve()
    caller(server, top={"servers": [{"url": f"{replaced.url}/v1"}]})()
    caller(server, top=SWAGGER | {"basePath": "/api/"})()
    caller(server, top=SWAGGER | {"basePath": "/api/"}, base_url=f"{server.url}/own")()
    assert [each.path for each in server.seen] == ["/things", "/api/things", "/own/things"]


def test_a_document_with_no_server_loads_and_a_call_asks_for_one(serve, caller):
    call = caller(serve(), base_url=None)
    with pytest.raises(SpondaError, match="--base-url"):
        call()


def test_a_copy_is_read_in_place_of_the_url_which_still_locates_the_api(serve, tmp_path):
    server = serve()
    document = {"openapi": "3.0.0", "servers": [{"url": "v1"}], "paths": {"/a": {"get": {}}}}
    (tmp_path / "copy.json").write_text(json.dumps(document))
    [tool] = openapi_tools(OpenApiSource(openapi=f"{server.url}/docs/api.json", copy="copy.json"), folder=tmp_path)
    assert asyncio.run(tool.run({})) == {"ok": True}
    assert [each.path for each in server.seen] == ["/docs/v1/a"]
