import json
import subprocess
import time

import pytest

from sponda.cli import piped


def test_piped_text_is_attached(workspace):
    assert workspace("ask", "attached", stdin=b"\xef\xbb\xbfcaf\xe9\n").out == "Attached: 'caf\ufffd\\n'\n"


def test_a_toolkit_without_groups_leaves_it_unread(canned):
    ran = canned("ask", "attached", stdin=b"stray")
    assert (ran.status, ran.out, ran.err) == (0, "Attached: ''\n", "")


def test_no_stdin_leaves_it_unread(workspace):
    assert workspace("ask", "attached", "--no-stdin", stdin=b"log").out == "Attached: ''\n"


@pytest.mark.parametrize(("byte", "count", "cause"), [(b"\0", 1, "not UTF-8"), (b"x", piped.MOST_BYTES + 1, "10 MB")])
def test_binary_or_huge_input_is_refused(workspace, byte, count, cause):
    ran = workspace("ask", "attached", stdin=byte * count)
    assert (ran.status, ran.out) == (1, "") and cause in ran.err


def start(command, *flags):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([*command, "ask", "attached", *flags], text=True, **pipes)


def test_an_idle_pipe_is_given_up_on_with_a_notice(canned_command):
    with start(canned_command, "--json") as ask:
        assert ask.wait(timeout=60) == 0
        assert json.loads(ask.stdout.read())["answer"] == "Attached: ''"
        assert "--stdin" in ask.stderr.read()


def test_stdin_waits_for_a_slow_command(canned_command):
    with start(canned_command, "--stdin") as ask:
        time.sleep(piped.PATIENCE_SECONDS + 1.5)
        assert ask.communicate("late", timeout=60) == ("Attached: 'late'\n", "")
