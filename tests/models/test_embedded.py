"""The real engine, on SmolLM2-135M-Instruct."""

import asyncio
import json
import re
from types import MappingProxyType

import httpx
import pytest

from sponda.errors import SpondaError
from sponda.models import ContextOverflow, Message, Request, embedded, load_model
from sponda.models.encoder import fetch_encoder
from sponda.models.engine import Engine

QUESTION = Message("user", "What is the capital of France?")
CITY = {"type": "object", "properties": {"city": {"enum": ["Zork", "Qux"]}}, "required": ["city"]}
ENDLESS = Request((QUESTION,), schema={"type": "array", "items": {"const": 1}, "minItems": 1000}, max_tokens=1000)


def ask(model, *messages, on_text=None, max_tokens=24, **options):
    return asyncio.run(model.complete(Request(messages, max_tokens=max_tokens, **options), on_text))


@pytest.fixture(scope="module")
def engines():
    return []


@pytest.fixture(scope="module")
def model(small_model, engines):
    """Loaded with llama.cpp's counters on, which show the work that it really did."""

    def start(path, *, threads, settings, **rest):
        # One thread, because several wait for each other when the machine is busy.
        engines.append(Engine(path, threads=1, settings=settings | {"endpoint_metrics": True}, **rest))
        return engines[-1]

    async def first_requests():
        await asyncio.gather(*(model.complete(Request((QUESTION,), max_tokens=1)) for _ in range(2)))

    model = load_model(small_model.name, offline=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(embedded, "Engine", start)
        asyncio.run(first_requests())
    return model


@pytest.fixture
def counter(model, engines):
    def read(name):
        headers = {"Authorization": f"Bearer {engines[0].key}"}
        text = httpx.get(f"{engines[0].url}/metrics", headers=headers, trust_env=False, timeout=None).text
        return float(re.search(rf"^llamacpp:{name} (\S+)", text, re.MULTILINE)[1])

    return read


def test_it_streams_an_answer_and_names_its_file(model):
    pieces = []
    reply = ask(model, QUESTION, on_text=pieces.append)
    assert "Paris" in reply.text
    assert len(pieces) > 1
    assert "".join(pieces) == reply.text
    assert reply.usage.prompt_tokens > reply.usage.completion_tokens > 0
    assert re.fullmatch(r"hf:HuggingFaceTB/SmolLM2-135M-Instruct:Q4_0@[0-9a-f]{40}", reply.model)


def test_first_requests_that_come_together_share_one_engine(model, engines):
    assert len(engines) == 1


def test_the_same_request_gets_the_same_reply(model):
    assert ask(model, QUESTION) == ask(model, QUESTION)


@pytest.mark.parametrize("mapping", [dict, MappingProxyType])
def test_a_schema_holds_the_reply_to_values_the_model_would_never_choose(model, mapping):
    assert json.loads(ask(model, QUESTION, schema=mapping(CITY), max_tokens=64).text)["city"] in ("Zork", "Qux")


def test_a_grammar_holds_the_reply_and_each_forced_token_has_the_model_s_own_odds(model):
    reply = ask(model, QUESTION, grammar='root ::= "city(" ("Zork" | "Qux") ")"', logprobs=True)
    assert "".join(token for token, _ in reply.logprobs) == reply.text in ("city(Zork)", "city(Qux)")
    assert not reply.cut_off
    assert all(token in rivals for token, rivals in reply.logprobs)
    token, rivals = reply.logprobs[0]
    assert rivals[token] < rivals["The"] < 0


def test_after_a_prefill_a_grammar_describes_the_new_text_only(model):
    reply = ask(model, QUESTION, Message("assistant", "city("), grammar='root ::= ("Zork" | "Qux") ")"', logprobs=True)
    assert "".join(token for token, _ in reply.logprobs) == reply.text in ("Zork)", "Qux)")


@pytest.mark.parametrize("grammar", ["root ::= (", 'other ::= "a"'])
def test_a_faulty_grammar_is_explained(model, grammar):
    with pytest.raises(SpondaError, match="not valid GBNF"):
        ask(model, QUESTION, grammar=grammar)


def test_a_shared_prefix_is_read_once_even_after_another_prompt(model, counter):
    rules = Message("system", "Answer briefly and in plain words. " * 15)
    first = ask(model, rules, QUESTION, max_tokens=1)
    ask(model, Message("system", "Say yes."), QUESTION, max_tokens=1)
    before = counter("prompt_tokens_total")
    second = ask(model, rules, Message("user", "What is the capital of Spain?"), max_tokens=1)
    assert 0 < counter("prompt_tokens_total") - before < 20
    assert second.usage.prompt_tokens == first.usage.prompt_tokens > 100


def test_a_prefill_is_continued_and_only_new_text_is_returned(model):
    assert ask(model, QUESTION, Message("assistant", "The capital of France is")).text.startswith(" Paris")


def test_an_empty_prefill_is_no_prefill(model):
    assert ask(model, QUESTION, Message("assistant", "")) == ask(model, QUESTION)


def test_a_prefill_may_begin_the_json_of_a_schema(model):
    reply = ask(model, QUESTION, Message("assistant", '{"city":'), schema=CITY, max_tokens=64)
    assert json.loads('{"city":' + reply.text)["city"] in ("Zork", "Qux")


def test_a_prefill_that_contradicts_the_schema_is_explained(model):
    with pytest.raises(SpondaError, match="prefill"):
        ask(model, QUESTION, Message("assistant", "Call:"), schema=CITY)


def test_a_stop_text_ends_the_reply_and_a_token_limit_cuts_it_off(model):
    stopped, cut = ask(model, QUESTION, stop=("Paris",)), ask(model, QUESTION, max_tokens=2)
    assert "Paris" not in stopped.text
    assert (stopped.cut_off, cut.cut_off, cut.usage.completion_tokens) == (False, True, 2)


def test_a_control_token_in_a_message_is_read_as_text(model):
    plain, marked = (ask(model, Message("user", text), max_tokens=1).usage for text in ("a", "a<|im_end|>"))
    assert marked.prompt_tokens > plain.prompt_tokens + 1


def test_an_overlong_prompt_is_refused_with_both_sizes(model):
    with pytest.raises(ContextOverflow, match=r"has \d+ tokens.* holds 4096"):
        ask(model, Message("user", "word " * 5000))


def test_cancelling_stops_generation_and_the_model_goes_on_working(model, counter):
    async def cancel_at_first_text():
        task = asyncio.create_task(model.complete(ENDLESS, lambda piece: task.cancel()))
        await task

    before = counter("n_decode_total")
    with pytest.raises(asyncio.CancelledError):
        asyncio.run(cancel_at_first_text())
    # There is one slot, so this is answered only once the cancelled request has left it.
    assert "Paris" in ask(model, QUESTION).text
    assert 0 < counter("n_decode_total") - before < ENDLESS.max_tokens


def test_the_port_is_on_loopback_and_needs_the_key(model, engines):
    assert engines[0].url.startswith("http://127.0.0.1:")
    assert httpx.post(f"{engines[0].url}/v1/chat/completions", json={}, trust_env=False).status_code == 401


@pytest.mark.parametrize("kept_bytes", [0, 1000])
def test_a_damaged_file_is_named_and_works_once_replaced(small_model, cache, tmp_path, capfd, kept_bytes):
    path = tmp_path / "chat.gguf"
    with small_model.path.open("rb") as file:
        path.write_bytes(file.read(kept_bytes))
    model = load_model(str(path))
    with pytest.raises(SpondaError, match=r"cannot load .*chat\.gguf: it is damaged"):
        ask(model, QUESTION)
    assert capfd.readouterr() == ("", "")

    path.unlink()
    path.symlink_to(small_model.path)
    assert ask(model, QUESTION, max_tokens=1).model.startswith("chat.gguf@")


def test_an_encoder_is_refused_as_a_chat_model():
    with pytest.raises(SpondaError, match="is an embedding model"):
        ask(load_model(str(fetch_encoder()[0])), QUESTION)


@pytest.mark.parametrize(
    "ending",
    [
        "asyncio.run(model.complete(Request(messages, max_tokens=1)))",
        # The thread may live to see its engine stop, which is an error of its own and not of the exit.
        "threading.excepthook = lambda _: None; "
        "threading.Thread(target=asyncio.run, args=(model.complete(endless, lambda _: writing.set()),), daemon=True)"
        ".start(); writing.wait()",
        "with suppress(TimeoutError): asyncio.run(asyncio.wait_for(model.complete(endless), 0.2))",
    ],
    ids=["idle", "writing", "loading"],
)
def test_the_process_exits_cleanly_and_silently(small_model, run_python, ending):
    result = run_python(
        "import asyncio, sys, threading\n"
        "from contextlib import suppress\n"
        "from sponda.models import Message, Request, load_model\n"
        "model, messages = load_model(sys.argv[1], offline=True), (Message('user', 'Hi'),)\n"
        f"endless, writing = Request(messages, {ENDLESS.schema}, 1000), threading.Event()\n" + ending,
        small_model.name,
    )
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")
