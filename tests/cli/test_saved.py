import os
import stat
import sys
from pathlib import Path

import pytest

from sponda.cli.saved import SavedConversation
from sponda.models import Message

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the state folder is moved by an XDG variable")

# Files that earlier releases wrote. Never edit one: add a sample for each new version.
SAMPLES = sorted(Path(__file__).with_name("samples").glob("conversation-*.json"))


@pytest.fixture
def saved():
    made = SavedConversation(Path.cwd(), "workspace")
    made.path.parent.mkdir(parents=True)
    return made


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
def test_every_released_format_opens(saved, sample):
    saved.path.write_bytes(sample.read_bytes())
    assert saved.load() == (Message("user", "cos'è grep?"), Message("assistant", "Cerca un testo nei file."))


def test_continue_goes_on_from_the_last_conversation(workspace):
    workspace("chat", stdin=b"one\ntwo")
    assert workspace("ask", "three", "--continue").out == "Turn 3: three\n"
    assert workspace("ask", "one").out == "Turn 1: one\n"
    assert workspace("chat", "-c", stdin=b"two").out == "Turn 2: two\n"


def test_each_folder_and_toolkit_has_its_own(workspace, canned, monkeypatch):
    workspace("ask", "one")
    assert canned("ask", "x", "--continue").out == "Turn 1: x\n"
    Path("other").mkdir()
    monkeypatch.chdir("other")
    ran = workspace("ask", "x", "--continue")
    assert ran.out == "Turn 1: x\n" and "no conversation is saved" in ran.err


def test_only_the_owner_can_read_it(workspace):
    workspace("ask", "one")
    [path] = Path("state/sponda/conversations").iterdir()
    assert [stat.S_IMODE(each.stat().st_mode) for each in (path, path.parent)] == [0o600, 0o700]


def test_json_saves_only_with_continue(workspace, saved):
    workspace("chat", "--json", stdin=b"one")
    workspace("ask", "one", "--json")
    assert not saved.path.exists()
    workspace("chat", "--json", "--continue", stdin=b"one")
    assert len(saved.load()) == 2


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"version": 2}', "newer Sponda"),
        (b'{"version": 1, "messages": [{"role": "us', "damaged"),
        (b'{"version": 1, "messages": [{"role": "system", "content": "x"}]}', "damaged"),
        (b"[]", "damaged"),
        (b"\xff", "damaged"),
        pytest.param(b"[" * 100_000, "damaged", id="nested"),
    ],
)
def test_a_file_that_cannot_be_opened_is_named_and_kept(workspace, saved, content, cause):
    saved.path.write_bytes(content)
    refused, fresh = workspace("ask", "x", "--continue"), workspace("chat", stdin=b"x\ny")
    assert refused.status == 1 and cause in refused.err and saved.path.name in refused.err
    assert fresh.out == "Turn 1: x\nTurn 2: y\n" and fresh.err.count(cause) == 1
    assert saved.path.read_bytes() == content


def test_a_failed_write_keeps_the_earlier_file_and_the_answer(workspace, saved, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    workspace("ask", "one")
    monkeypatch.setattr(os, "fsync", full)
    ran = workspace("ask", "two", "--continue")
    assert (ran.status, ran.out) == (0, "Turn 2: two\n") and "No space" in ran.err
    assert len(saved.load()) == 2 and list(saved.path.parent.iterdir()) == [saved.path]
