import json
from contextlib import suppress

import openai
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openai.types.responses import Response, ResponseStreamEvent
from pydantic import BaseModel, TypeAdapter

from sponda.errors import SpondaError
from sponda.models import Message, Reply, Usage
from sponda.server.assistant import Assistant
from sponda.server.protocol import ApiError, Completion
from sponda.server.responses.reading import read_request
from sponda.tools.tool import Call

CITY = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
WEATHER = {"type": "function", "name": "get_weather", "description": "The weather in a city.", "parameters": CITY}
OSLO = {"name": "get_weather", "arguments": {"city": "Oslo"}}
ASKED = {"role": "user", "content": "What is the weather in Oslo?"}
CALLED = {"type": "function_call", "call_id": "a", "name": "f", "arguments": "{}"}
RESULT = {"type": "function_call_output", "call_id": "a", "output": "1"}


class Place(BaseModel):
    city: str


def test_a_text_with_instructions_is_answered(served):
    server = served([Reply("Hi there.", Usage(7, 3))])
    response = server.client.responses.create(model="any", input="Hi", instructions="Be brief.", max_output_tokens=20)
    assert (response.output_text, response.status, response.usage.total_tokens) == ("Hi there.", "completed", 10)
    [sent] = server.model.requests
    assert (sent.messages, sent.max_tokens) == ((Message("system", "Be brief."), Message("user", "Hi")), 20)


def test_a_reply_that_was_cut_off_is_incomplete(served):
    response = served([Reply("Once", cut_off=True)]).client.responses.create(model="any", input="A tale")
    assert (response.status, response.incomplete_details.reason) == ("incomplete", "max_output_tokens")


@pytest.mark.parametrize("done", [Completion("One two"), Completion(calls=(Call("a", {"n": 1}), Call("b")))])
def test_a_stream_builds_the_whole_response_and_both_fit_the_protocols_types(served, fixed, done):
    server = served([], fixed(done, ["One"] if done.text else []))
    whole = Response.model_validate(server.http.post("/v1/responses", json={"input": "Hi"}).json())
    with server.client.responses.stream(model="any", input="Hi") as stream:
        deltas = [each.delta for each in stream if each.type == "response.output_text.delta"]
        streamed = stream.get_final_response()
    assert deltas == (["One", " two"] if done.text else [])
    for response in (whole, streamed):
        calls = [Call(each.name, json.loads(each.arguments)) for each in response.output if each.type != "message"]
        assert (response.output_text, tuple(calls)) == (done.text, done.calls)
    lines = server.http.post("/v1/responses", json={"input": "Hi", "stream": True}).text.splitlines()
    events = list(map(TypeAdapter(ResponseStreamEvent).validate_json, (line[6:] for line in lines[1::3])))
    assert [each.sequence_number for each in events] == list(range(len(events)))
    assert [f"event: {each.type}" for each in events] == lines[::3]


def test_the_client_runs_a_call_and_sends_its_output(served):
    create = served([OSLO, "It is 4 degrees."]).client.responses.create
    [call] = create(model="any", input=[ASKED], tools=[WEATHER], tool_choice=WEATHER).output
    assert (call.name, json.loads(call.arguments)) == ("get_weather", {"city": "Oslo"})
    result = {"type": "function_call_output", "call_id": call.call_id, "output": '{"degrees": 4}'}
    assert "4" in create(model="any", input=[ASKED, call, result], tools=[WEATHER], tool_choice="none").output_text


def test_a_format_holds_the_text_to_its_schema(served):
    server = served([{"city": "Oslo"}])
    assert server.client.responses.parse(model="any", input="Where?", text_format=Place).output_parsed.city == "Oslo"
    assert server.model.requests[0].schema["required"] == ["city"]


def test_the_assistant_follows_up_and_takes_a_confirmation(served, fleet, now, ran):
    create = served([], lambda model: Assistant(fleet, model, now=now, writes=True)).client.responses.create
    said = []
    for text in ("What is the fuel level of Red Ducato?", "and Blue Transit?", "Book Blue Transit tomorrow", "yes"):
        said.append({"role": "user", "content": [{"type": "input_text", "text": text}]})
        response = create(model="sponda-assistant", input=said, tools=[{"type": "web_search"}])
        said += response.output
    assert (ran[:2], ran[-1][0], response.sponda["failed"]) == (["V-2", "V-1"], "V-1", False)
    with pytest.raises(openai.BadRequestError) as refused:
        create(model="sponda-assistant", input="Hi", text={"format": {"type": "json_object"}})
    assert refused.value.param == "text.format"


def test_langchain_chats_streams_calls_and_parses(served):
    chat_openai = pytest.importorskip("langchain_openai").ChatOpenAI
    server = served(["Hi there.", "One two", OSLO, "It is 4 degrees.", {"city": "Oslo"}])
    model = chat_openai(model="any", base_url=f"{server.url}/v1", api_key="unused", use_responses_api=True)
    first = model.invoke("Hello")
    assert first.text == "Hi there."
    assert "".join(each.text for each in model.stream(["Hello", first, "Count"])) == "One two"
    calling = model.bind_tools([{"type": "function", "function": WEATHER}], tool_choice="get_weather").invoke([ASKED])
    [call] = calling.tool_calls
    assert call["args"] == {"city": "Oslo"}
    result = {"role": "tool", "tool_call_id": call["id"], "content": '{"degrees": 4}'}
    assert "4" in model.invoke([ASKED, calling, result]).text
    assert model.with_structured_output(Place).invoke("Where?") == Place(city="Oslo")


def test_what_needs_stored_state_is_refused_with_the_remedy(served):
    responses = served().client.responses
    for attempt in (
        lambda: responses.create(model="any", input="Hi", previous_response_id="resp_1"),
        lambda: responses.create(model="any", input="Hi", conversation="conv_1"),
        lambda: responses.create(model="any", input="Hi", background=True),
        lambda: responses.create(model="any", input=[{"type": "item_reference", "id": "msg_1"}]),
        lambda: responses.retrieve("resp_1"),
    ):
        with pytest.raises((openai.BadRequestError, openai.NotFoundError), match="whole conversation"):
            attempt()


def test_a_failure_in_mid_stream_is_raised_by_the_client(served, fixed):
    stream = served([], fixed(SpondaError("it stopped"), ["So far"])).client.responses
    with pytest.raises(openai.APIError, match="it stopped"):
        list(stream.create(model="any", input="Hi", stream=True))


def read(**fields):
    return read_request(json.dumps({"input": "Hi"} | fields).encode())[0]


def test_items_of_one_turn_are_one_message():
    second, said = {"call_id": "b", "name": "g"}, {"role": "assistant", "content": "Looking."}
    items = [ASKED, {"type": "reasoning", "id": "r"}, CALLED, said, CALLED | second, RESULT | second | {"output": "2"}]
    assert read(input=[*items, RESULT]).messages[1:] == (
        Message("assistant", "Looking.", calls=(Call("f"), Call("g"))),
        Message("tool", "1"),
        Message("tool", "2"),
    )


@pytest.mark.parametrize(
    ("fields", "param"),
    [
        ({"input": None}, "input"),
        ({"input": [{"type": "reasoning"}]}, "input"),
        ({"input": [ASKED, RESULT], "instructions": "Be brief."}, "input[1].call_id"),
        ({"input": [ASKED, CALLED]}, "input[1]"),
        ({"input": [ASKED, CALLED, CALLED | {"arguments": "{"}]}, "input[2].arguments"),
        ({"input": [{"role": "user", "content": [{"type": "input_file"}]}]}, "input[0].content[0].type"),
        ({"input": [{"type": "web_search_call"}]}, "input[0].type"),
        ({"tools": [{"type": "web_search"}]}, "tools[0].type"),
        ({"max_output_tokens": 0}, "max_output_tokens"),
        ({"text": {"format": {"type": "json_schema"}}}, "text.format.schema"),
    ],
)
def test_a_refusal_names_the_field_as_the_client_wrote_it(fields, param):
    with pytest.raises(ApiError) as refused:
        read(**fields)
    assert refused.value.param == param


_ODD = st.sampled_from([None, 1, "", "x", [], {}, [1], [{}], {"type": []}, {"format": {}}, {"type": "allowed_tools"}])
_ITEMS = st.builds(
    dict.__or__,
    st.sampled_from([ASKED, CALLED, RESULT, ASKED | {"role": "assistant"}]),
    st.dictionaries(st.sampled_from(["type", "role", "content", "output", "arguments", "call_id"]), _ODD, max_size=1),
)
_FIELDS = st.dictionaries(st.sampled_from(["tools", "tool_choice", "text", "instructions", "model"]), _ODD, max_size=1)


@settings(derandomize=True, deadline=None, max_examples=200, database=None)
@given(st.lists(_ITEMS, max_size=4), _FIELDS)
def test_any_body_is_read_or_refused(items, fields):
    with suppress(ApiError):
        assert read(input=items, **fields).messages
