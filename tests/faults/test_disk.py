"""Edits and saves that are killed, or run out of space. The user's file is whole, old or new."""

import errno
import json
import os
import resource
import signal
from contextlib import contextmanager

import pytest

from sponda import ToolError
from sponda.evaluate.case_file import read_cases
from sponda.evaluate.run_file import read_run
from sponda.workspace.editing.file_plans import FilePlanner
from sponda.workspace.editing.journal import Journal
from sponda.workspace.folder import Folder

EDIT = ("ask", 'Replace "north" with "south" in notes.txt', "--yes", "--json")
QUESTION = "How many orders are there?"


@pytest.fixture
def notes(folder, seeded):
    path = folder / "notes.txt"
    path.write_text("north\n" + "".join(f"{seeded.random()}\n" for _ in range(20_000)))
    return path


@pytest.fixture
def api(shop):
    return shop(lambda request: request.reply({"items": [{"id": "O-1"}, {"id": "O-2"}], "has_more": False}))


def test_a_killed_edit_leaves_the_old_file_and_can_be_made_again(sponda, notes, seeded):
    before = notes.read_text()
    for fault in ({"disk": seeded.randrange(200_000, len(before)), "dies": True}, {"dies_renaming": "notes.txt"}):
        assert sponda(*EDIT, **fault).status == -signal.SIGKILL
        assert notes.read_text() == before
    edited, found = sponda.chat([EDIT[1], 'Which files contain the word "south"?'], "--yes")
    assert notes.read_text() == before.replace("north", "south"), edited
    assert "notes.txt" in found["answer"]
    assert "draft" not in found["answer"]


def test_an_edit_on_a_full_disk_changes_nothing_and_says_so(sponda, notes, folder):
    before = notes.read_text()
    messages = [EDIT[1], 'Append "the end" to notes.txt', "Copy notes.txt to old/copy.txt"]
    for record in sponda.chat(messages, "--yes", disk=len(before) // 2):
        assert "File too large" in record["answer"]
    assert list(folder.iterdir()) == [notes]
    assert notes.read_text() == before


@contextmanager
def full_at(size):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.fixture
def delete(folder, monkeypatch):
    """Deletes with the journal on another disk, and gives the way back."""

    def link(*_, **__):
        raise OSError(errno.EXDEV, os.strerror(errno.EXDEV))

    def delete(name):
        journal = Journal(Folder(folder))
        journal.apply(FilePlanner(Folder(folder)).delete_file([name]))
        return journal.undo

    monkeypatch.setattr(os, "link", link)
    return delete


def test_a_file_that_the_journal_has_no_room_for_is_not_deleted(delete, notes):
    with pytest.raises(ToolError, match="File too large"), full_at(5000):
        delete(notes.name)
    assert list(notes.parent.iterdir()) == [notes]


def test_an_undo_on_a_full_disk_leaves_no_half_of_a_file_in_the_way_of_the_next(delete, notes):
    before = notes.read_text()
    undo = delete(notes.name)
    with pytest.raises(ToolError, match="File too large"), full_at(5000):
        undo()
    assert not list(notes.parent.iterdir())
    undo()
    assert notes.read_text() == before


def test_a_save_that_is_killed_or_fills_the_disk_keeps_the_conversation(sponda, api, tmp_path):
    ask = ("ask", QUESTION, "--continue", *api.flags)
    sponda(*ask)
    (saved,) = tmp_path.glob("state/sponda/conversations/*")
    before = saved.read_bytes()
    assert sponda(*ask, disk=len(before), dies=True).status == -signal.SIGKILL
    assert saved.read_bytes() == before
    full = sponda(*ask, disk=len(before))
    assert (full.status, saved.read_bytes()) == (0, before)
    assert "will not be saved" in full.err


def test_a_case_that_does_not_fit_on_the_disk_leaves_the_others_readable(sponda, api, folder):
    before = json.dumps({"question": QUESTION, "answer": 2}) + "\n"
    (folder / "cases.jsonl").write_text(before)
    ran = sponda("chat", *api.flags, stdin=f"{QUESTION}\n/save cases.jsonl\n", disk=len(before) + 20)
    assert "cases.jsonl: cannot be written" in ran.err
    assert len(read_cases(folder / "cases.jsonl")) == 1


def test_a_run_that_is_killed_or_fills_the_disk_keeps_its_whole_results(sponda, api, folder):
    (folder / "cases.jsonl").write_text((json.dumps({"question": QUESTION, "answer": 2}) + "\n") * 3)
    evaluate, run = ("eval", "cases.jsonl", "--out", "run.jsonl", *api.flags), folder / "run.jsonl"
    sponda(*evaluate)
    before = run.read_bytes()
    header, first, second, _ = map(len, before.splitlines(keepends=True))
    full = sponda(*evaluate, disk=header + first // 2)
    assert (full.status, run.read_bytes()) == (1, before)
    assert "run.jsonl: cannot be written" in full.err
    assert sponda(*evaluate, disk=header + first + second // 2, dies=True).status == -signal.SIGKILL
    assert (read_run(run).planned, len(read_run(run).outcomes)) == (3, 1)
