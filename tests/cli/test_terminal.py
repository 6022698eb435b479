import os
import re
import shlex
import stat
import sys

import pytest

pexpect = pytest.importorskip("pexpect")

UP, LEFT = "\x1b[A", "\x1b[D"
# The line editor turns on bracketed paste when it starts to read keys.
READING = "\x1b[?2004h"


@pytest.fixture
def terminal(canned_command):
    children = []

    def start(*arguments, after="", **variables):
        variables = os.environ | {"TERM": "xterm", "NO_COLOR": "", "PROMPT_TOOLKIT_NO_CPR": "1"} | variables
        line = f"{after} exec {shlex.join([*canned_command, *arguments])}"
        children.append(pexpect.spawn("sh", ["-c", line], env=variables, encoding="utf-8", timeout=60))
        return children[-1]

    yield start
    for child in children:
        child.close(force=True)


def type_in(child, keys):
    child.expect_exact(READING)
    child.send(keys)


def say(child, message, reply):
    type_in(child, message + "\r")
    child.expect_exact(reply)


def exit_status(child):
    child.expect(pexpect.EOF)
    child.close()
    return child.exitstatus


def test_lines_can_be_edited_and_commands_given(terminal):
    chat = terminal("chat")
    say(chat, f"helo{LEFT}l", "Turn 1: hello")
    say(chat, UP, "Turn 2: hello")
    say(chat, "/help", "start a new conversation")
    say(chat, "/new", "New conversation.")
    say(chat, "/explain", "Decisions are shown.")
    say(chat, "again", "Turn 1: again")
    chat.expect_exact("30 read")
    type_in(chat, "/quit\r")
    assert exit_status(chat) == 0


@pytest.mark.skipif(sys.platform != "linux", reason="the state folder is moved by an XDG variable")
def test_history_is_private_and_outlives_the_chat(terminal, tmp_path):
    first = terminal("chat")
    say(first, "remember me", "Turn 1")
    type_in(first, "\x04")
    assert exit_status(first) == 0
    assert stat.S_IMODE((tmp_path / "state/sponda/history").stat().st_mode) == 0o600
    second = terminal("chat")
    second.expect_exact(">")
    second.send(UP + "\r")
    second.expect_exact("Turn 1: remember me")


def test_a_chat_works_where_history_cannot_be_saved(terminal, tmp_path):
    (tmp_path / "state").touch()
    say(terminal("chat"), "hello", "Turn 1: hello")


@pytest.mark.parametrize(
    ("message", "sign"), [("stream forever", "Once upon"), ("wait", "working"), ("write", "[y/N]")]
)
def test_ctrl_c_stops_the_turn_and_keeps_the_conversation(terminal, message, sign):
    chat = terminal("chat")
    say(chat, message, sign)
    chat.sendintr()
    chat.expect_exact("Stopped.")
    say(chat, "next", "Turn 2: next")


def test_ctrl_c_at_the_prompt_drops_the_line(terminal):
    chat = terminal("chat")
    type_in(chat, "never mind\x03")
    say(chat, "hello", "Turn 1: hello")


def test_ctrl_c_ends_ask_without_a_traceback(terminal):
    ask = terminal("ask", "stream forever")
    ask.expect_exact("Once upon")
    ask.sendintr()
    assert exit_status(ask) == 130 and "Traceback" not in ask.before


@pytest.mark.parametrize(("keys", "outcome"), [("y\r", "Done."), ("\r", "Refused."), ("\x04", "Refused.")])
def test_a_write_shows_its_exact_call_and_needs_a_yes(terminal, keys, outcome):
    ask = terminal("ask", "write")
    ask.expect_exact('close_valve(valve="V\\u200b1")')
    type_in(ask, keys)
    ask.expect_exact(outcome)


@pytest.mark.parametrize(("keys", "verdict"), [(" -l\r", 'run(command="ls -l")'), ("\r", "True"), ("\x15\r", "False")])
def test_a_command_can_be_edited_before_it_runs(terminal, keys, verdict):
    ask = terminal("ask", "editable")
    type_in(ask, "e\r")
    type_in(ask, keys)
    ask.expect_exact(f"Verdict: {verdict}.")


def test_an_order_is_asked_about_once_each_time_that_it_is_given(terminal):
    chat = terminal("chat", NO_COLOR="1")
    for _ in range(2):
        say(chat, "order", "This affects 22 records:\r\nClose valve 0\r\n  close_valve(valve=0)")
        chat.expect_exact("close_valve(valve=19)\r\n… and 2 more.")
        say(chat, "y", "Approved 22.")


def test_an_approval_is_asked_in_the_language_of_the_order(terminal):
    ask = terminal("ask", "chiudi tutte le valvole")
    ask.expect_exact("riguarda 22 record")
    say(ask, "s", "Approved 22.")


def test_a_yes_typed_before_the_call_is_shown_approves_nothing(terminal):
    chat = terminal("chat")
    say(chat, "write\ry", "[y/N]")
    chat.send("\r")
    assert chat.expect_exact(["Refused.", "Done."]) == 0


def test_lists_are_tables_and_series_are_plots(terminal):
    shown = terminal("ask", "sections", NO_COLOR="1").read()
    order = ["Before.", "Orders: 2.", "[i]name", "Alfa", "[bold]a[/bold] :smile: \\x1b[2J", "Rows shown", "Mean 11.5."]
    assert re.search(".*".join(map(re.escape, [*order, "23 │", "0 │", "After."])), shown, re.DOTALL)
    assert "plain rows" not in shown
    assert not re.search(r"\x1b\[[\d;]*[mJ]", shown)


def test_an_explanation_is_drawn_as_markdown(terminal):
    shown = terminal("ask", "explanation").read()
    assert "\x1b[1mgrep\x1b[0m" in shown and "•" in shown


@pytest.mark.parametrize(("message", "variables"), [("file", {}), ("explanation", {"NO_COLOR": "1"})])
def test_a_tool_s_text_and_text_without_colour_stay_as_they_are(terminal, message, variables):
    assert "Use **grep** on `a.txt`:\r\n\r\n- first\r\n- second" in terminal("ask", message, **variables).read()


def test_an_edit_is_shown_as_a_coloured_diff(terminal):
    ask = terminal("ask", "edit")
    ask.expect_exact("\x1b[31m-old\x1b[0m\r\n\x1b[32m+new\\x1b[2J")
    say(ask, "y", "Done.")


def test_a_command_is_shown_exactly(terminal):
    terminal("ask", "command", NO_COLOR="1").expect_exact('ls **/*.py \\\r\n-l\\r\r\n  run(command="ls")')


@pytest.mark.parametrize(("keys", "outcome"), [("y", "Done."), ("n", "Refused.")])
def test_after_piped_input_the_terminal_is_asked(terminal, keys, outcome):
    say(terminal("ask", "write", "--no-stdin", after="echo y |"), keys, outcome)


def test_tab_completes_commands_and_groups(terminal):
    say(terminal("chat"), "/cl\t ed\t", "The group edit is closed.")


def test_a_continued_chat_says_where_it_left_off(terminal):
    terminal("ask", "first question").read()
    chat = terminal("chat", "--continue")
    chat.expect_exact("Continuing after: first question")
    say(chat, "second", "Turn 2: second")


def test_the_status_names_the_tool_and_ctrl_c_does_not_wait_for_it(tmp_path):
    (tmp_path / "slow.py").write_text(
        'import time\n\ndef get_stock():\n    """Show the stock."""\n    time.sleep(25)\n\nTOOLS = [get_stock]\n'
    )
    arguments = ["-c", "from sponda.cli import main; main()", "ask", "Show the stock", "--toolkit", "slow.py:TOOLS"]
    variables = os.environ | {"TERM": "xterm"}
    ask = pexpect.spawn(sys.executable, arguments, cwd=tmp_path, env=variables, encoding="utf-8", timeout=60)
    try:
        ask.expect_exact("reading get_stock")
        ask.timeout = 5
        ask.sendintr()
        assert exit_status(ask) == 130
    finally:
        ask.close(force=True)
