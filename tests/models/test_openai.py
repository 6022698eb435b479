"""Against stand-ins for vLLM, LM Studio and llama-server."""

import asyncio
import json

import pytest

from sponda.errors import SpondaError
from sponda.models import Capabilities, ContextOverflow, Message, Request, Usage, load_model
from sponda.models.capabilities import TOOL
from sponda.tools.tool import Call

HI = Message("user", "Hi")
CHAT = "/v1/chat/completions"
GRAMMAR = 'root ::= "OK"'


def stream(*deltas, finish="stop", tokens=9):
    events = [{"choices": [{"delta": {"content": each} if isinstance(each, str) else each}]} for each in deltas]
    events.append({"choices": [{"delta": {}, "finish_reason": finish}]})
    events.append({"choices": [], "usage": {"prompt_tokens": tokens, "completion_tokens": 2}})
    return [": ping\r\n\r\n", *(f"data: {json.dumps(event)}\r\n\r\n" for event in events), "data: [DONE]\r\n\r\n"]


def piece(index=0, **function):
    return {"tool_calls": [{"index": index, "function": function}]}


def able(body):
    if "tools" in body:
        return stream(piece(name="get_secret_word", arguments="{}"), finish="tool_calls")
    if "response_format" in body:
        return stream('{"word": "zq7"}')
    return stream("OK", tokens=70 if isinstance(body["messages"][0]["content"], list) else 9)


def ask(model, *messages, on_text=None, **options):
    return asyncio.run(model.complete(Request(messages or (HI,), **options), on_text))


def found(server):
    return asyncio.run(load_model("openai:qwen", url=server.url).capabilities())


@pytest.fixture
def vllm(serve):
    return serve({"/v1/models": {"data": [{"id": "qwen", "owned_by": "vllm", "max_model_len": 4096}]}, CHAT: able})


@pytest.fixture
def model(vllm):
    model = load_model("openai:qwen", url=vllm.url)
    asyncio.run(model.capabilities())
    vllm.requests.clear()
    return model


@pytest.mark.parametrize("ending", ["", "/", "/v1", "/v1/", CHAT])
def test_the_address_works_with_or_without_v1(vllm, ending):
    reply = ask(load_model("openai:qwen", url=vllm.url + ending))
    assert (reply.text, reply.usage, reply.model) == ("OK", Usage(9, 2), "openai:qwen")


def test_the_address_and_the_key_come_from_the_environment(vllm, monkeypatch):
    with pytest.raises(SpondaError, match="--model-url"):
        load_model("openai:qwen")
    monkeypatch.setenv("SPONDA_MODEL_URL", vllm.url)
    monkeypatch.setenv("SPONDA_MODEL_KEY", "key")
    ask(load_model("openai:qwen"))
    assert vllm.keys == {"Bearer key"}


def test_a_wrong_name_or_path_is_explained(vllm):
    with pytest.raises(SpondaError, match=r"no model 'qwn'\. Name one of: qwen"):
        ask(load_model("openai:qwn", url=vllm.url))
    with pytest.raises(SpondaError, match="not an OpenAI-compatible API"):
        ask(load_model("openai:qwen", url=vllm.url + "/docs"))


def test_capabilities_are_tried_once_and_again_if_their_file_is_damaged(vllm, cache):
    assert found(vllm) == found(vllm) == Capabilities(tools=True, vision=True, context=4096)
    assert len(vllm.chats) == 4
    next(cache.rglob("capabilities/*.json")).write_text("{")
    assert found(vllm) == found(vllm)
    assert len(vllm.chats) == 8


def test_a_busy_moment_is_not_kept_as_a_finding(vllm):
    vllm.script += [stream("OK"), *[(503, "busy", {})] * 4]
    with pytest.raises(SpondaError, match="busy"):
        found(vllm)
    assert found(vllm).tools


@pytest.mark.parametrize("answer", [stream("OK"), (400, {"error": "not supported"}, {})], ids=["ignored", "refused"])
def test_what_a_server_ignores_or_refuses_is_noticed_and_the_schema_goes_in_the_prompt(vllm, answer):
    vllm.script += [stream("OK"), answer, answer, answer]
    assert found(vllm) == Capabilities(schema=False, context=4096)
    model = load_model("openai:qwen", url=vllm.url)
    ask(model, Message("system", "Rules"), HI, schema={"enum": ["a"]})
    assert "response_format" not in vllm.chats[-1]
    assert vllm.chats[-1]["messages"][0]["content"].endswith('{"enum": ["a"]}')
    with pytest.raises(SpondaError, match="no native tool calls"):
        ask(model, tools=(TOOL,))
    with pytest.raises(SpondaError, match="cannot see"):
        ask(model, Message("user", "This", (b"\x89PNG",)))


@pytest.mark.parametrize(
    ("rendered", "tools"),
    [({"prompt": "get_secret_word Hi"}, True), ({"prompt": "Hi"}, False), ((500, "requires --jinja", {}), False)],
)
def test_llama_server_is_asked_without_generating(serve, rendered, tools):
    props = {"default_generation_settings": {"n_ctx": 2048}, "modalities": {"vision": True}}
    server = serve({"/v1/models": {"data": [{"id": "any.gguf"}]}, "/props": props, "/apply-template": rendered})
    assert found(server) == Capabilities(tools, logprobs=True, vision=True, context=2048)
    assert server.chats == []


def test_lm_studio_tells_its_loaded_context_and_whether_the_model_knows_tools(serve):
    listed = {
        "key": "qwen",
        "loaded_instances": [{"config": {"context_length": 2048}}],
        "capabilities": {"trained_for_tool_use": False, "vision": False},
    }
    routes = {"/v1/models": {"data": [{"id": "qwen"}]}, "/api/v1/models": {"models": [listed]}, CHAT: able}
    assert found(serve(routes | {"/props": {"error": "Unexpected endpoint"}})) == Capabilities(context=2048)


def test_calls_that_come_in_pieces_are_joined(vllm, model):
    vllm.script.append(
        stream(piece(name="fi"), piece(name="nd", arguments='{"a"'), piece(1, name="b"), piece(arguments=":1}"))
    )
    calls = [call["function"] for call in ask(model, tools=(TOOL,)).calls]
    assert calls == [{"name": "find", "arguments": '{"a":1}'}, {"name": "b", "arguments": ""}]


def test_calls_results_and_images_are_sent_in_openai_form(vllm, model):
    called = Message("assistant", "", calls=(Call("a", {"n": 1}), Call("b")))
    ask(model, Message("user", "These", (b"\x89PNG", b"\xff\xd8")), called, Message("tool", "1"), Message("tool", "2"))
    shown, sent, *results = vllm.chats[0]["messages"]
    urls = [part["image_url"]["url"] for part in shown["content"][:2]]
    assert urls == ["data:image/png;base64,iVBORw==", "data:image/jpeg;base64,/9g="]
    assert [call["id"] for call in sent["tool_calls"]] == [result["tool_call_id"] for result in results]
    assert sent["tool_calls"][0]["function"] == {"name": "a", "arguments": '{"n": 1}'}
    assert "tools" not in vllm.chats[0]


def test_vllm_is_told_to_continue_a_prefill(vllm, model):
    ask(model, HI, Message("assistant", "Well"))
    assert (vllm.chats[0]["continue_final_message"], vllm.chats[0]["add_generation_prompt"]) == (True, False)


@pytest.mark.parametrize(
    "thought", [{"reasoning": "Hm"}, {"reasoning_content": "Hm"}, "<think>Hm</think>", "Hm</think>"]
)
def test_reasoning_is_noticed_and_never_shown(vllm, thought):
    vllm.routes[CHAT] = stream(thought, "Yes")
    pieces = []
    assert ask(load_model("openai:qwen", url=vllm.url), on_text=pieces.append).text == "".join(pieces) == "Yes"
    assert found(vllm).thinking


def test_a_field_that_a_strict_server_refuses_is_left_out_from_then_on(vllm, model):
    vllm.script.append((400, {"error": {"message": "Unrecognized request argument: chat_template_kwargs"}}, {}))
    assert ask(model).text == ask(model).text == "OK"
    assert ["chat_template_kwargs" in body for body in vllm.chats] == [True, False, False]


@pytest.mark.parametrize(
    ("routes", "sent"),
    [
        ({"/props": {"default_generation_settings": {}}}, {"grammar": GRAMMAR}),
        ({"/v1/models": {"data": [{"id": "qwen", "owned_by": "vllm"}]}}, {"structured_outputs": {"grammar": GRAMMAR}}),
        ({"/api/v1/models": {"models": [{"key": "qwen"}]}}, {}),
        ({}, {}),
    ],
    ids=["llama-server", "vllm", "lm-studio", "unknown"],
)
def test_a_grammar_goes_only_to_a_server_known_to_take_one(serve, routes, sent):
    server = serve(routes | {CHAT: able})
    model = load_model("openai:qwen", url=server.url)
    assert ask(model).text == ask(model, grammar=GRAMMAR).text == "OK"
    without, held = server.chats[-2:]
    assert not without.keys() & {"grammar", "structured_outputs"}
    assert held == without | sent


@pytest.mark.parametrize(
    "refusal",
    [
        (400, {"error": {"message": "Unexpected token at line 1"}}, {}),
        (422, {"detail": "Extra inputs are not permitted: structured_outputs"}, {}),
        ['data: {"error": {"message": "Invalid grammar specification."}}\n\n'],
    ],
)
def test_a_grammar_that_vllm_refuses_is_left_out_of_that_request_only(vllm, model, refusal):
    vllm.script.append(refusal)
    assert ask(model, grammar=GRAMMAR).text == ask(model, grammar=GRAMMAR).text == "OK"
    assert ["structured_outputs" in body for body in vllm.chats] == [True, False, True]


def test_a_refusal_that_outlasts_the_grammar_is_raised(vllm, model):
    vllm.routes[CHAT] = (400, {"error": {"message": "This model's maximum context length is 4096 tokens."}}, {})
    with pytest.raises(ContextOverflow):
        ask(model, grammar=GRAMMAR)
    assert len(vllm.chats) == 2


def test_a_reply_that_has_begun_is_not_asked_for_again(vllm, model):
    vllm.script.append([*stream("A")[:2], 'data: {"error": {"message": "the grammar failed"}}\n\n'])
    with pytest.raises(SpondaError, match="the grammar failed"):
        ask(model, grammar=GRAMMAR)


@pytest.mark.parametrize("rival", [{"schema": {}}, {"tools": (TOOL,)}])
def test_a_grammar_goes_with_no_schema_and_no_tools(model, rival):
    with pytest.raises(SpondaError, match="no schema and no tools"):
        ask(model, grammar=GRAMMAR, **rival)


def llama_server(serve, template):
    server = serve({"/props": {"default_generation_settings": {}, "chat_template": template}, CHAT: able})
    return server, load_model("openai:any", url=server.url)


def test_the_line_break_after_a_template_s_empty_reasoning_is_not_part_of_the_reply(serve):
    server, model = llama_server(serve, "enable_thinking")
    server.routes[CHAT], pieces = stream("\n", " OK\n"), []
    assert ask(model, on_text=pieces.append).text == "".join(pieces) == " OK\n"
    assert ask(model, HI, Message("assistant", "Well")).text == "\n OK\n"


@pytest.mark.parametrize(("template", "sent"), [("<|start_of_role|><think>", "none"), ("<think>", None)])
def test_granite_gets_no_room_to_reason_ahead_of_a_schema(serve, template, sent):
    server, model = llama_server(serve, template)
    ask(model, schema={})
    ask(model, HI, Message("assistant", "{"), schema={})
    ask(model)
    assert [body.get("reasoning_format") for body in server.chats] == [sent, None, None]


def test_a_server_that_does_not_stream_is_understood(vllm, model):
    vllm.script.append(json.dumps({"choices": [{"message": {"content": "Yes"}, "finish_reason": "stop"}]}, indent=1))
    assert ask(model).text == "Yes"


@pytest.mark.parametrize(
    "answer",
    [
        (400, {"error": {"message": "This model's maximum context length is 4096 tokens."}}, {}),
        (400, {"error": {"type": "exceed_context_size_error", "n_prompt_tokens": 5000, "n_ctx": 4096}}, {}),
        (400, {"error": "Trying to keep the first 5000 tokens when context the overflows."}, {}),
        ['event: error\ndata: {"error": {"message": "Context size has been exceeded."}}\n\n'],
        stream("OK", tokens=2048),
    ],
    ids=["vllm", "llama-server", "lm-studio", "streamed", "silent"],
)
def test_every_overflow_is_a_context_overflow(vllm, model, answer):
    vllm.script.append(answer)
    with pytest.raises(ContextOverflow):
        ask(model, Message("user", "word " * 3000))


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (stream("A", finish=None), "middle of its reply"),
        ([*stream("A")[:2], 'data: {"error": {"message": "out of memory"}}\n\n'], "out of memory"),
        ({"error": "No models loaded"}, "No models loaded"),
        (stream(" "), "empty reply"),
        (["data: {broken\n\n"], "not in the format"),
        (stream({"content": 3}), "not in the format"),
        ((401, "no", {}), "wants a key. Set SPONDA_MODEL_KEY"),
    ],
)
def test_a_failure_is_named_and_the_model_goes_on_working(vllm, model, answer, message):
    vllm.script.append(answer)
    with pytest.raises(SpondaError, match=message):
        ask(model)
    assert ask(model).text == "OK"


def test_a_server_need_not_list_its_models(serve):
    assert ask(load_model("openai:qwen", url=serve({CHAT: able}).url)).text == "OK"
