import json
import subprocess

import pytest

BAD_LINES = [b"", b"x" * 1_000_000, b"caf\xe9"]


def records(ran):
    return [json.loads(line) for line in ran.out.splitlines()]


@pytest.mark.parametrize("arguments", [["chat"], ["ask", "però"]])
def test_an_answer_has_its_intent_path_calls_and_usage(canned, arguments):
    assert records(canned(*arguments, "--json", stdin="\ufeffperò\r\n".encode())) == [
        {
            "answer": "Turn 1: però",
            "intent": "get_orders",
            "path": "direct",
            "calls": [{"name": "get_orders", "arguments": {"day": "2026-02-24"}}],
            "usage": {"prompt_tokens": 30, "completion_tokens": 4},
        }
    ]


def test_new_starts_afresh_and_prints_nothing(canned):
    ran = canned("chat", "--json", stdin=b"a\nb\n/new\nc")
    assert [record["answer"] for record in records(ran)] == ["Turn 1: a", "Turn 2: b", "Turn 1: c"]


@pytest.mark.parametrize("line", [*BAD_LINES, b"crash"], ids=["empty", "long", "undecodable", "crash"])
def test_a_bad_message_gets_its_line_and_the_chat_goes_on(canned, line):
    bad, good = records(canned("chat", "--json", stdin=line + b"\nhello\n"))
    assert bad["answer"].startswith("Error: ") and bad.keys() == good.keys()
    assert good["answer"].endswith("hello")


def test_streamed_text_and_what_tools_print_stay_off_stdout(canned_command):
    command = [*canned_command, "chat", "--json"]
    ran = subprocess.run(command, input="stream\nnoisy\n", capture_output=True, text=True)
    assert len(ran.stdout.splitlines()) == 2
    assert "from a tool" in ran.stderr and "from a child" in ran.stderr


def test_each_answer_arrives_before_the_next_message_is_sent(canned_command):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*canned_command, "chat", "--json"], **pipes) as chat:
        for message, wanted in [("noisy", "Turn 1: noisy"), ("write", "Refused."), ("b", "Turn 3: b")]:
            print(message, file=chat.stdin, flush=True)
            assert json.loads(chat.stdout.readline())["answer"] == wanted
    assert chat.returncode == 0


def test_a_route_has_its_confidence_gate_tools_and_ten_best(canned):
    ranking = [f"tool_{n}" for n in range(10)]
    assert records(canned("route", "--json", "orders")) == [
        {"intent": "tool_0", "confidence": 0.9, "gate": False, "tools": ["tool_0"], "ranking": ranking}
    ]


def test_route_gives_a_line_for_each_line(canned):
    routes = records(canned("route", "--json", stdin=b"\n".join([*BAD_LINES, b"orders"])))
    assert [route["intent"] for route in routes] == ["", "", "", "tool_0"]
    assert routes[0].keys() == routes[-1].keys()
