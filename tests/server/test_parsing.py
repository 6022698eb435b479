import json
from base64 import b64encode
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sponda.models import Message
from sponda.relay import Terms
from sponda.server.parsing import parse_request
from sponda.server.protocol import ApiError
from sponda.tools.tool import Call

USER = {"role": "user", "content": "Hello"}
PNG = b"\x89PNG\r\n\x1a\n"


def function(name):
    return {"type": "function", "function": {"name": name}}


def calling(*ids, arguments="{}"):
    calls = [{"id": each, "type": "function", "function": {"name": each, "arguments": arguments}} for each in ids]
    return {"role": "assistant", "content": None, "tool_calls": calls}


def result(identifier, content=None):
    return {"role": "tool", "tool_call_id": identifier, "content": content or identifier}


def picture(url):
    return {"role": "user", "content": [{"type": "image_url", "image_url": {"url": url}}]}


def allowed(mode, *names):
    return {"type": "allowed_tools", "allowed_tools": {"mode": mode, "tools": list(map(function, names))}}


def parsed(**fields):
    return parse_request(json.dumps({"messages": [USER]} | fields).encode())


def test_nulls_and_unknown_fields_change_nothing():
    nulls = dict.fromkeys(["tools", "tool_choice", "stop", "n", "max_tokens", "stream", "response_format"])
    assert parsed(**nulls, top_p=0.9, user="ada", logprobs=False) == parsed()
    assert parsed().terms == Terms()


def test_a_byte_order_mark_is_accepted():
    assert parse_request(json.dumps({"messages": [USER]}).encode("utf-8-sig")) == parsed()


def test_too_many_values_are_refused_but_not_those_inside_a_text():
    rows = [["a\\"]] * 300_000
    assert parsed(messages=[USER, calling("a"), result("a", json.dumps(rows))]).messages[2].content == json.dumps(rows)
    with pytest.raises(ApiError, match="500,000 values"):
        parsed(sponda={"rows": rows})


def test_sampling_fields_become_terms():
    terms = parsed(max_tokens=5, max_completion_tokens=9, stop="END", temperature=1, parallel_tool_calls=False).terms
    assert terms == Terms(max_tokens=9, stop=("END",), temperature=1, parallel=False)
    assert parsed(max_tokens=5).terms.max_tokens == 5


@pytest.mark.parametrize(
    ("choice", "names", "wanted"),
    [
        ("auto", ["a.b", "c"], Terms()),
        ("none", ["a.b", "c"], Terms(choice="none")),
        ("required", ["a.b", "c"], Terms(choice="required")),
        (function("a.b"), ["a.b", "c"], Terms(choice="required", tool="a.b")),
        (allowed("auto", "c"), ["c"], Terms()),
        (allowed("required", "c"), ["c"], Terms(choice="required")),
        (allowed("auto"), ["a.b", "c"], Terms(choice="none")),
    ],
)
def test_every_form_of_tool_choice_is_read(choice, names, wanted):
    request = parsed(tools=[function("a.b"), function("c")], tool_choice=choice)
    assert ([each["function"]["name"] for each in request.tools], request.terms) == (names, wanted)


def test_a_response_format_becomes_a_schema():
    schema = {"type": "array", "items": {"type": "string", "pattern": r"\p{L}"}}
    assert parsed(response_format={"type": "json_schema", "json_schema": {"schema": schema}}).terms.schema == schema
    assert parsed(response_format={"type": "json_object"}).terms.schema == {"type": "object"}


def test_parts_are_joined_and_the_developer_is_the_system():
    parts = [{"type": "text", "text": "Be"}, {"type": "text", "text": "brief"}]
    messages = [{"role": "developer", "content": parts}, picture(f"data:image/png;base64,{b64encode(PNG).decode()}")]
    assert parsed(messages=messages).messages == (Message("system", "Be\nbrief"), Message("user", "", (PNG,)))


def test_results_are_put_in_the_order_of_their_calls():
    history = parsed(messages=[USER, calling("a", "b", arguments='{"x": 1}'), result("b"), result("a")]).messages
    assert history[1].calls == (Call("a", {"x": 1}), Call("b", {"x": 1}))
    assert history[2:] == (Message("tool", "a"), Message("tool", "b"))


def test_calls_that_share_an_id_are_answered_in_turn():
    history = parsed(messages=[USER, calling("a", "a", arguments=""), result("a", "1"), result("a", "2")]).messages
    assert [each.content for each in history[2:]] == ["1", "2"]


@pytest.mark.parametrize(
    ("fields", "param"),
    [
        ({"messages": []}, "messages"),
        ({"messages": None}, "messages"),
        ({"messages": ["Hello"]}, "messages[0]"),
        ({"messages": [{"role": "robot", "content": ""}]}, "messages[0].role"),
        ({"messages": [{"role": "user"}]}, "messages[0].content"),
        ({"messages": [{"role": "user", "content": 3}]}, "messages[0].content"),
        ({"messages": [{"role": "user", "content": [{"type": "text"}]}]}, "messages[0].content[0].text"),
        ({"messages": [{"role": "user", "content": [{"type": "file"}]}]}, "messages[0].content[0].type"),
        ({"messages": [picture("data:image/png;base64,R0lGODlh")]}, "messages[0].content[0].image_url"),
        ({"messages": [picture("data:image/png;base64,è")]}, "messages[0].content[0].image_url"),
        ({"messages": [USER, result("a")]}, "messages[1].tool_call_id"),
        ({"messages": [USER, result("a"), calling("a")]}, "messages[1].tool_call_id"),
        ({"messages": [USER, calling("a"), result("a"), result("a")]}, "messages[3].tool_call_id"),
        ({"messages": [USER, calling("a"), USER, result("a")]}, "messages[1].tool_calls"),
        ({"messages": [USER, calling("a", "b"), result("a")]}, "messages[1].tool_calls"),
        ({"messages": [calling("a", arguments="{"), result("a")]}, "messages[0].tool_calls[0].function.arguments"),
        ({"tools": [{"type": "custom"}]}, "tools[0].type"),
        ({"tools": [function("a")] * 2001}, "tools"),
        ({"tool_choice": "required"}, "tool_choice"),
        ({"tool_choice": "sometimes"}, "tool_choice"),
        ({"tools": [function("a")], "tool_choice": function("b")}, "tool_choice"),
        ({"response_format": {"type": "json_schema"}}, "response_format.json_schema.schema"),
        ({"max_tokens": 0}, "max_tokens"),
        ({"stream": "yes"}, "stream"),
        ({"n": 2}, "n"),
        ({"functions": [{"name": "a"}]}, "functions"),
    ],
)
def test_a_bad_field_is_named(fields, param):
    with pytest.raises(ApiError) as refused:
        parsed(**fields)
    assert (refused.value.status, refused.value.param) == (400, param)


_WORDS = st.sampled_from(
    ["type", "function", "name", "arguments", "id", "text", "image_url", "url", "json_schema", "schema", "tool", "a"]
)
_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | _WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_WORDS, inner, max_size=3),
    max_leaves=8,
)
_MESSAGES = st.fixed_dictionaries(
    {"role": st.sampled_from(["user", "assistant", "tool"])},
    optional=dict.fromkeys(["content", "tool_calls", "tool_call_id"], _VALUES),
)
_FIELDS = st.sampled_from(["tools", "tool_choice", "response_format", "stop", "temperature", "n", "sponda"])


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.just([USER]) | st.lists(_MESSAGES, max_size=3), st.dictionaries(_FIELDS, _VALUES, max_size=2))
def test_any_body_is_read_or_refused(messages, fields):
    with suppress(ApiError):
        assert len(parsed(messages=messages, **fields).messages) == len(messages)
