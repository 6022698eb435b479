import json
from contextlib import suppress

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from sponda.errors import SpondaError
from sponda.tools.openapi import document, load_document, operations
from sponda.tools.openapi.parsing import parse

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text("ab: -#'\nè"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("ab1"), inner, max_size=3),
)


def referring(reference):
    parameter = {"name": "q", "in": "query", "schema": {"$ref": reference}}
    return {"openapi": "3.1.0", "paths": {"/a": {"get": {"parameters": [parameter]}}, "/b": {"get": {}}}}


def written(path, content):
    path.parent.mkdir(exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content))
    return str(path)


def test_yaml_dates_and_yes_and_no_stay_text():
    text = b"a: [2024-01-15, yes, NO, on, 010, 12:30, 1.5, 7, true, ~, '7']\nno: 1\n200: 2\ntrue: 3"
    values = ["2024-01-15", "yes", "NO", "on", "010", "12:30", 1.5, 7, True, None, "7"]
    assert parse(text, "f") == {"a": values, "no": 1, "200": 2, "true": 3}


def test_yaml_merge_keys_yield_to_a_mappings_own():
    assert parse(b"a: &a {x: 1, y: 1}\nb: {y: 2, <<: *a}", "f")["b"] == {"x": 1, "y": 2}


@settings(max_examples=100, derandomize=True, deadline=None)
@given(VALUES)
def test_yaml_reads_back_what_was_written(value):
    assert parse(yaml.safe_dump({"k": value}).encode(), "f") == {"k": value}


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.text("ab1:&*<![]{},-? \n'\"\x00").map(str.encode) | st.binary(max_size=12))
def test_any_bytes_give_json_values_or_a_message(content):
    with suppress(SpondaError):
        value = parse(content, "f")
        assert json.loads(json.dumps(value)) == value


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", ['{"openapi": "3.0.0",\r\n"x": "è"}', "openapi: 3.0.0\r\nx: è\r\n"])
def test_a_byte_order_mark_and_crlf_are_read(tmp_path, text, encoding):
    (tmp_path / "api").write_bytes(text.encode(encoding))
    assert load_document("api", folder=tmp_path)["x"] == "è"


BOMB = "openapi: 3.0.0\na0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(20))
BAD = {
    "aliases expand": BOMB,
    "line 2: \\*a has no anchor": "openapi: 3.0.0\na: &a [*a]",
    "line 1: nested more than 100": "a: " + "[" * 150,
    "nested more than 100": "[" * 100_000,
    "nest": "a: " + "[" * 100_000,
    "more than 100 levels": '{"openapi": "3.0.0", "a": ' + "[" * 200 + "]" * 200 + "}",
    "not an OpenAPI document": "<html><body>Sign in</body></html>",
    "no `openapi` or `swagger`": "",
    "line 2: not valid JSON": '{"openapi": "3.0.0",\n"paths": {',
    "line 2: not valid YAML": "openapi: 3.0.0\n\tpaths: {}",
    "version 1.2 is not supported": "swagger: '1.2'",
    "`paths` must map": "openapi: 3.0.0\npaths: [a]",
}


@pytest.mark.parametrize("message", BAD)
def test_a_bad_document_is_refused_with_its_place(tmp_path, message):
    with pytest.raises(SpondaError, match=f"api.yaml.*{message}"):
        load_document(written(tmp_path / "api.yaml", BAD[message]))


def test_a_document_that_is_missing_or_too_large_is_refused(tmp_path, serve, monkeypatch):
    with pytest.raises(SpondaError, match="cannot be read"):
        load_document("none.json", folder=tmp_path)
    with pytest.raises(SpondaError, match=r"/doc: HTTP 401"):
        load_document(serve(lambda request: (401, {}, {})).url + "/doc?key=secret")
    monkeypatch.setattr(document, "MOST_BYTES", 20)
    for location in (written(tmp_path / "a.json", referring("#")), serve(lambda request: referring("#")).url):
        with pytest.raises(SpondaError, match="the document is over"):
            load_document(location)


def test_files_in_the_folder_become_part_of_the_document(tmp_path):
    written(tmp_path / "parts/a.yaml", "A: {$ref: '#/B'}\nB: {$ref: '../b.json'}")
    written(tmp_path / "b.json", {"type": "object", "properties": {"again": {"$ref": "parts/a.yaml#/A"}}})
    loaded = load_document(written(tmp_path / "api.json", referring("parts/a.yaml#/A")))
    saved = load_document(written(tmp_path / "elsewhere/copy.json", loaded))
    assert saved == loaded
    assert list(operations(saved)[0].parameters["properties"]["q"]["properties"]) == ["again"]


@pytest.mark.parametrize("reference", ["../other/q.json", "link.json"])
def test_a_file_outside_the_folder_is_read_only_when_asked(tmp_path, notices, reference):
    outside = written(tmp_path / "other/q.json", {"type": "integer"})
    location = written(tmp_path / "api/api.json", referring(reference))
    (tmp_path / "api/link.json").symlink_to(outside)
    assert [each.name for each in operations(load_document(location), notices.append)] == ["get_b"]
    assert "GET /a" in notices[0] and "outside the document's folder" in notices[0]
    allowed = operations(load_document(location, folder=tmp_path, follow=["other"]))
    assert allowed[0].parameters["properties"]["q"] == {"type": "integer"}


def test_another_host_is_fetched_only_when_asked(serve, notices):
    other = serve(lambda request: {"type": "integer"})
    home = serve(lambda request: referring(f"{other.url}/q.json"))
    assert len(operations(load_document(home.url), notices.append)) == 1
    assert "another host" in notices[0] and not other.seen
    assert len(operations(load_document(home.url, follow=[other.url]))) == 2


def test_a_reference_is_not_redirected_to_another_host(serve, notices):
    other = serve()
    home = serve(lambda request: referring("q") if request.path == "/" else (302, {}, {"Location": other.url}))
    operations(load_document(home.url), notices.append)
    assert "HTTP 302" in notices[0] and not other.seen


def test_a_document_from_the_web_reads_no_file(serve, tmp_path, notices):
    written(tmp_path / "q.json", {"type": "integer"})
    home = serve(lambda request: referring((tmp_path / "q.json").as_uri()))
    assert len(operations(load_document(home.url, follow=[str(tmp_path)]), notices.append)) == 1
