import asyncio
import json

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from sponda import SpondaError
from sponda.tools.listed import listed_tools, read_listed

CITY = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
FUNCTIONS = [
    {"name": "weather.get", "description": "Il meteo di una città.", "parameters": CITY},
    {"name": "Time-Now", "description": "", "parameters": {"type": "object", "properties": {}}},
]
TOOLS = [{"type": "function", "function": each} for each in FUNCTIONS]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        json.dumps(TOOLS, indent=2, ensure_ascii=False),
        json.dumps({"model": "any", "tools": TOOLS}),
        json.dumps(FUNCTIONS),
        "\r\n\r\n".join(map(json.dumps, TOOLS)) + "\r\n",
    ],
    ids=["list", "request", "bare", "lines"],
)
def test_each_form_of_file_gives_the_same_tools_under_their_own_names(tmp_path, text, encoding):
    (path := tmp_path / "tools.json").write_bytes(text.encode(encoding))
    assert [tool.openai_format() for tool in read_listed(path)] == TOOLS


def test_references_are_inlined():
    schema = {"properties": {"unit": {"$ref": "#/$defs/Unit"}}, "$defs": {"Unit": {"enum": ["c", "f"]}}}
    (tool,) = listed_tools([{"name": "weather", "parameters": schema}], "tools")
    assert tool.enums == {"unit": ["c", "f"]}


def test_a_listed_tool_says_that_it_cannot_run():
    with pytest.raises(SpondaError, match="only described"):
        asyncio.run(listed_tools(TOOLS, "tools")[0].run({}))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "holds no tool"),
        ('{"name": "a"}\n{"name": }', "not valid JSON: Expecting value: line 2"),
        ('[{"name": "a"}, {"name": "a"}]', "tool 2: an earlier tool is also named a"),
        ('[{"name": "a"}, 3]', "tool 2: has no name"),
        ('[{"name": "a", "parameters": {"properties": {"b": "string"}}}]', r"tool 1 \(a\): properties must"),
        ("[" * 100_000, "nested more than"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_file_is_refused_with_its_place(tmp_path, text, cause):
    (path := tmp_path / "tools.json").write_text(text)
    with pytest.raises(SpondaError, match=f"tools.json: {cause}"):
        read_listed(path)


KEYS = st.sampled_from(["properties", "required", "enum", "type", "items", "$ref", "allOf", "a"])
SCHEMAS = st.recursive(
    st.none() | st.booleans() | KEYS, lambda it: st.lists(it) | st.dictionaries(KEYS, it), max_leaves=8
)


@seed(1)
@settings(max_examples=300, deadline=None)
@given(SCHEMAS)
def test_any_schema_gives_a_usable_tool_or_a_message(schema):
    try:
        (tool,) = listed_tools([{"name": "a", "parameters": schema}], "here")
    except SpondaError as error:
        assert str(error).startswith("here: tool 1")
    else:
        assert {*tool.required, *tool.enums, *tool.period} <= tool.properties.keys()
