import json
import os
import subprocess
import sys
from datetime import datetime
from pathlib import Path

import pytest


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "sponda", "--help"]
    ran = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()}
    assert "chat" in ran.stdout
    assert not imported & {"numpy", "pydantic", "httpx", "rich", "prompt_toolkit", "xllamacpp"}


def test_no_arguments_show_the_help(sponda):
    assert "Commands:" in sponda().out


def test_the_version_is_printed(sponda):
    assert sponda("--version").out.startswith("sponda 0.")


def test_ask_prints_the_answer_and_nothing_else(canned):
    ran = canned("ask", "hello")
    assert (ran.status, ran.out, ran.err) == (0, "Turn 1: hello\n", "")


def test_the_flags_reach_the_agent(canned, canned_module):
    canned("ask", "hello", "--model", "m.gguf", "--now", "2026-02-25T14:00", "--no-direct", "--offline")
    wanted = {"model": "m.gguf", "now": datetime(2026, 2, 25, 14), "direct": False, "offline": True}
    assert canned_module.Agent.given.items() >= wanted.items()


def test_streamed_text_is_printed_once(canned):
    assert canned("ask", "stream").out == "A pump moves water.\n"


def test_a_pipe_gets_the_plain_text_of_lists_and_series(canned):
    assert canned("ask", "sections").out == "Before.\nOrders: 2.\n- plain rows\nMean 11.5.\nAfter.\n"


def test_markup_and_control_codes_stay_text(canned):
    assert canned("ask", "hostile").out == "[bold]a[/bold] :smile: \\x1b[2J\n"


def test_a_failed_answer_is_printed_and_fails_the_command(canned):
    ran = canned("ask", "fail")
    assert (ran.status, ran.out) == (1, "The service cannot be reached.\n")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["hello", "--now", "yesterday"], "--now"),
        (["hello", "--base-url", "localhost:8044"], "--base-url"),
        (["hello", "--base-url", "http://localhost:port"], "--base-url"),
        (["hello", "--explian"], "--explain"),
        ([], "TEXT"),
        ([" "], "empty"),
        (["caf\udce9"], "UTF-8"),
        (["crash"], "KeyError"),
    ],
)
def test_an_error_is_one_line_that_names_the_cause(canned, arguments, cause):
    ran = canned("ask", *arguments)
    assert ran.status and not ran.out
    assert ran.err.count("\n") == 1 and cause in ran.err


def test_a_traceback_is_shown_on_request(canned, monkeypatch):
    monkeypatch.setenv("SPONDA_DEBUG", "1")
    assert "Traceback" in canned("ask", "crash").err


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_explain_shows_the_decisions_on_stderr(canned, flags):
    ran = canned("ask", "hello", "--explain", *flags)
    for decision in ("[red]yesterday", "direct", 'get_orders(day="2026-02-24")', "30 read", "tiny.gguf", "0.50 s"):
        assert decision in ran.err
    assert ran.out.count("\n") == 1


def test_a_write_is_refused_where_nobody_can_be_asked(canned):
    ran = canned("ask", "write", stdin=b"y\n")
    assert ran.out == "Refused.\n" and "--yes" in ran.err


def test_yes_approves_a_write(canned):
    assert canned("ask", "write", "--yes").out == "Done.\n"


def test_a_piped_chat_prints_only_answers_and_outlives_errors(canned):
    ran = canned("chat", stdin=b"one\n\ncrash\n/nwe\n/new\ntwo\n/quit\nthree\n")
    assert (ran.status, ran.out) == (0, "Turn 1: one\nTurn 1: two\n")
    assert "KeyError" in ran.err and "no such command: /nwe" in ran.err


@pytest.mark.parametrize("arguments", [["ask", "hello"], ["ask", "stream"], ["chat"], ["chat", "--json"], ["tools"]])
def test_a_closed_pipe_ends_the_command_quietly(canned_command, arguments):
    reading, writing = os.pipe()
    os.close(reading)
    ran = subprocess.run([*canned_command, *arguments], input=b"one\ntwo\n", stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (ran.returncode, ran.stderr) == (1, b"")


def test_route_names_the_intent_and_the_tools(canned):
    assert canned("route", "orders").out.startswith("tool_0 (90%); opens tool_0; ranking tool_0, tool_1")


def test_tools_are_listed_a_line_each(canned):
    assert canned("tools").out == "get_orders\treads\tThe orders of a day.\n"


def test_tools_come_in_openai_format(canned):
    [tool] = json.loads(canned("tools", "--json").out)
    assert (tool["type"], tool["function"]["parameters"]["required"]) == ("function", ["day"])


def test_pull_prints_where_the_files_are(sponda, monkeypatch):
    monkeypatch.setattr("sponda.models.pull", lambda spec, offline: [Path(spec), Path(f"offline-{offline}")])
    assert sponda("pull", "--model", "chat.gguf", "--offline").out == "chat.gguf\noffline-True\n"


def test_pull_names_a_missing_model(sponda):
    ran = sponda("pull", "--model", "absent.gguf")
    assert ran.status == 1 and ran.err.count("\n") == 1 and "absent.gguf" in ran.err


def test_train_routes_a_message_with_the_user_s_examples(workspace, canned_module):
    ran = workspace("train", "--examples", "mine.tsv")
    assert (ran.status, ran.out) == (0, "The router is up to date.\n")
    assert canned_module.Agent.routed and canned_module.Workspace.given["examples"] == [Path("mine.tsv")]


@pytest.mark.parametrize("flags", [[], ["--toolkit", "workspace"]])
def test_the_default_toolkit_is_the_current_folder(workspace, canned_module, flags):
    assert workspace("tools", *flags).out.startswith("read\tget_orders\treads\t")
    assert canned_module.Workspace.given.items() >= {"root": ".", "allow_private": False, "offline": False}.items()


@pytest.mark.parametrize("flags", [["--base-url", "http://shop"], ["--allow-private", "--toolkit", "demo"]])
def test_a_flag_that_the_toolkit_would_ignore_is_refused(workspace, flags):
    ran = workspace("tools", *flags)
    assert ran.status == 1 and flags[0] in ran.err


def test_the_shell_completes_flags(sponda, monkeypatch):
    for name, value in {
        "_SPONDA_COMPLETE": "complete_bash",
        "COMP_WORDS": "sponda ask --conti",
        "COMP_CWORD": "2",
    }.items():
        monkeypatch.setenv(name, value)
    assert sponda().out == "--continue\n"
