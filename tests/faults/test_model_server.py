"""A model server that dies in the middle of a reply. To its client, that is a connection closed with no ending."""

import json

import httpx

HALF = "The first half of a"


def dies(request):
    request.event(content=HALF)


def test_half_a_reply_is_no_answer_and_no_edit_and_the_chat_goes_on(sponda, model, folder):
    (folder / "notes.txt").write_text("some rough notes\n")
    child, alive = sponda.start("chat", "--json", "--yes"), model.chat
    model.chat = dies
    for message in ("Explain how grep works", "Rewrite notes.txt in a formal tone", "Write a poem in a new poem.txt"):
        answer = sponda.turn(child, message)["answer"]
        assert "stopped in the middle of its reply" in answer
        assert HALF not in answer
    assert {path.name: path.read_text() for path in folder.iterdir()} == {"notes.txt": "some rough notes\n"}
    model.chat = alive
    assert sponda.turn(child, "Explain how grep works")["answer"] == "Hello."
    assert sponda.finish(child).status == 0


def test_a_call_that_looks_whole_does_not_run_if_its_reply_never_ended(sponda, model, shop):
    api = shop(lambda request: request.reply({}))
    model.chat = lambda request: request.event(tool_calls=[{"function": {"name": "delete_orders", "arguments": "{}"}}])
    ran = sponda("ask", "Delete all the orders", "--yes", "--no-direct", *api.flags)
    assert (ran.status, api.requests) == (1, [])
    assert "stopped in the middle of its reply" in ran.out + ran.err


def test_the_server_reports_the_failure_and_frees_its_slot(sponda, model):
    child, url = sponda.serve("--slots", "1")
    body, alive = {"model": "sponda", "messages": [{"role": "user", "content": "Hello"}]}, model.chat
    with httpx.Client(base_url=url, timeout=60, trust_env=False) as client:
        model.chat = dies
        whole = client.post("/v1/chat/completions", json=body)
        streamed = client.post("/v1/chat/completions", json=body | {"stream": True})
        model.chat = alive
        after = client.post("/v1/chat/completions", json=body)
    assert (whole.status_code, whole.json()["error"]["code"]) == (502, "upstream_error")
    assert json.loads(streamed.text.split("data: ")[-1])["error"]["code"] == "upstream_error"
    assert after.json()["choices"][0]["message"]["content"] == "Hello."
    child.terminate()
    assert sponda.finish(child).status == 0
