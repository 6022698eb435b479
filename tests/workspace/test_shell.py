import asyncio
import time

import psutil
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sponda import Call, ToolError, Toolkit
from sponda.workspace import shell
from sponda.workspace.folder import Folder
from sponda.workspace.shell.process import KEPT_AT_EACH_END

# One plain child, one in a process group of its own, and one that ignores SIGTERM.
FAMILY = "sleep 60 & a=$!; (trap '' TERM; exec sleep 60) & b=$!; set -m; sleep 60 & echo $a $b $! >p; mv p pids; wait"


@pytest.fixture
def kit(tmp_path):
    for name in ("report.py", "tools/clean.sh", "notes.txt", "deploy.sh"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("#!/bin/sh\n")
    (tmp_path / "deploy.sh").chmod(0o755)
    kit = Toolkit()
    shell.add(kit, Folder(tmp_path))
    return kit


def run(kit, command):
    return asyncio.run(kit.tools["run_command"].run({"command": command}))


def commands(kit, request, *earlier):
    return [call.arguments.get("command") for call in kit.fillers["run_command"](request, earlier)]


def survivors(folder):
    def alive(pid):
        try:
            return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    pids = [int(pid) for pid in (folder / "pids").read_text().split()]
    assert len(pids) == 3
    for _ in range(100):
        if pids := [pid for pid in pids if alive(pid)]:
            time.sleep(0.02)
    return pids


def test_a_command_runs_in_the_workspace_and_shows_both_streams_and_its_status(kit, tmp_path):
    result = run(kit, "pwd -P; echo oops >&2; exit 3")
    assert (result.text, result.verbatim) == (f"{tmp_path.resolve()}\noops", True)
    assert "exit status 3" in result.heading["en"]


def test_a_command_has_no_input(kit):
    assert "exit status 0, no output" in run(kit, "cat").heading["en"]


def test_a_signal_is_named(kit):
    assert "signal 9" in run(kit, "kill -9 $$").heading["en"]


def test_long_output_keeps_its_two_ends(kit):
    result = run(kit, "seq 500000")
    assert result.text.startswith("1\n2\n") and result.text.endswith("499999\n500000")
    assert len(result.text) < 2 * KEPT_AT_EACH_END + 10
    assert "left out" in result.note["en"]


def test_bytes_that_are_not_text_do_no_harm(kit):
    assert run(kit, r"printf 'a\377b'").text == "a\ufffdb"


def test_a_time_out_ends_the_children_and_keeps_the_output(kit, tmp_path, monkeypatch):
    monkeypatch.setattr(shell, "SECONDS", 1)
    result = run(kit, f"echo started; {FAMILY}")
    assert result.heading["en"].startswith("Stopped") and result.text.startswith("started")
    assert survivors(tmp_path) == []


def test_cancelling_ends_the_children(kit, tmp_path):
    async def interrupt():
        task = asyncio.ensure_future(kit.tools["run_command"].run({"command": FAMILY}))
        while not ((tmp_path / "pids").exists() or task.done()):
            await asyncio.sleep(0.01)
        task.cancel()
        await task

    with pytest.raises(asyncio.CancelledError):
        asyncio.run(interrupt())
    assert survivors(tmp_path) == []


def test_the_preview_shows_the_command_and_the_folder_and_runs_nothing(kit, tmp_path):
    shown = kit.previews["run_command"](command="touch {a}")
    assert all(text.endswith("\ntouch {a}") and str(tmp_path) in text for text in shown.values())
    assert kit.tools["run_command"].settings.writes and not (tmp_path / "{a}").exists()


@pytest.mark.parametrize("command", [" ", "ls\0"])
def test_what_cannot_be_a_command_is_refused(kit, command):
    with pytest.raises(ToolError, match="no valid command"):
        kit.previews["run_command"](command=command)


@pytest.mark.parametrize(
    ("message", "command"),
    [
        ("ls -la", "ls -la"),
        ("$ ls .", "ls ."),
        ("git status please", "git status"),
        ("npm run build", "npm run build"),
        ("du -sh * | sort -h", "du -sh * | sort -h"),
        ('git commit -m "run the tests"', 'git commit -m "run the tests"'),
        ("`echo the end`", "echo the end"),
        ("```sh\ncd tools\nls\n```", "cd tools\nls"),
        ("can you run `wc -l notes.txt` and tell me the result?", "wc -l notes.txt"),
        ('esegui il comando "uname -a"', "uname -a"),
        ("Before anything else, run git clean -n.", "git clean -n"),
        ("run go test ./...", "go test ./..."),
        ("run date and show me the output", "date"),
        ("run report.py", "python3 report.py"),
        ("execute report.py with --dry-run", "python3 report.py --dry-run"),
        ("lancia lo script clean.sh", "bash tools/clean.sh"),
        ("lanciami deploy.sh", "./deploy.sh"),
    ],
)
def test_a_command_that_is_spelt_out_is_taken_as_written(kit, message, command):
    assert commands(kit, message) == [command]


@pytest.mark.parametrize(
    "message",
    [
        "run the slow tests",
        "lancia i test lenti",
        "install htop",
        "which python is active",
        "make notes.txt read-only",
        "find big files",
        "run missing.py",
        "run report.py on the new data",
        "stop `npm run dev`",
        "don't run `rm notes.txt`",
        "run `ls` in the tools folder",
        'commit with the message "git rocks"',
    ],
)
def test_prose_is_left_to_the_model(kit, message):
    assert commands(kit, message) == [None]


def test_several_quoted_commands_are_several_calls(kit):
    assert commands(kit, "run `pwd` and then `ls`") == ["pwd", "ls"]


def test_a_follow_up_runs_the_last_command_or_script(kit):
    assert commands(kit, "run it again", Call("run_command", {"command": "ls"})) == ["ls"]
    assert commands(kit, "ora eseguilo", Call("create_file", {"path": "report.py"})) == ["python3 report.py"]


@settings(derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(["run ", "ls", " -l", "`", '"', "'", " ", "\n", "|", "/", "\0", "a.py"]) | st.text()))
def test_any_request_gives_a_call(kit, parts):
    assert commands(kit, "".join(parts))
