import asyncio
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from sponda import Call, ToolError, Toolkit, Unsure
from sponda.workspace import editing
from sponda.workspace.editing import history
from sponda.workspace.editing.history import History
from sponda.workspace.editing.journal import Journal, Plan
from sponda.workspace.folder import Folder


class Desk:
    """Every act is that of a new start."""

    def __init__(self, root):
        self.root = root

    @property
    def kit(self):
        editing.add(kit := Toolkit(), Folder(self.root))
        return kit

    def run(self, tool, **arguments):
        return asyncio.run(self.kit.tools[tool].run(arguments))

    def write(self, **texts):
        def apply(edit):
            for name, text in texts.items():
                edit.overwrite(self.root / f"{name}.txt", text.encode())

        paths = tuple(self.root / f"{name}.txt" for name in texts)
        Journal(Folder(self.root)).apply(Plan({}, {"en": "Changed.", "it": "Cambiato."}, apply, paths))

    def say(self, request, *earlier):
        [call] = self.kit.fillers["undo_edit"](request, earlier)
        return self.run(call.name, **call.arguments)

    def texts(self):
        return {str(path.relative_to(self.root)): path.read_text() for path in self.root.rglob("*") if path.is_file()}


@pytest.fixture
def desk(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    (root := tmp_path / "work").mkdir()
    for name in "abc":
        (root / f"{name}.txt").write_text(name)
    return Desk(root)


START = {"a.txt": "a", "b.txt": "b", "c.txt": "c"}


@pytest.mark.parametrize("scene", ["edit", "undo", "edit, with the journal on another disk", "undo from another disk"])
def test_a_kill_at_any_point_leaves_all_or_nothing_and_undo_works(tmp_path, scene):
    script = Path(__file__).with_name("killed_edit.py")
    ran = subprocess.run([sys.executable, script, tmp_path, scene], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    assert int(ran.stdout) > 20


def test_a_hard_link_a_symbolic_link_and_the_mode_are_kept(desk):
    one, other, link = (desk.root / name for name in ("a.txt", "shared.dat", "link.txt"))
    os.link(one, other)
    link.symlink_to("a.txt")
    one.chmod(0o640)
    desk.write(link="coffee")
    assert (other.read_text(), link.is_symlink(), one.stat().st_mode & 0o777) == ("coffee", True, 0o640)
    desk.run("delete_file", paths=["a.txt", "link.txt"])
    desk.say("undo the last two changes")
    assert (other.read_text(), one.samefile(other), link.is_symlink()) == ("a", True, True)


def test_a_change_to_several_files_is_not_undone_over_a_newer_change_to_one(desk):
    desk.write(a="1", b="2")
    (desk.root / "a.txt").write_text("mine")
    with pytest.raises(ToolError, match=r"a\.txt has changed since"):
        desk.say("undo")
    assert desk.texts() == START | {"a.txt": "mine", "b.txt": "2"}


def test_an_undo_that_meets_a_newer_change_half_way_leaves_all_as_it_was(desk):
    desk.write(a="1")
    (desk.root / "a.txt").write_text("mine")
    desk.write(a="2", b="2")
    with pytest.raises(ToolError, match="changed since"):
        desk.say("undo both")
    assert desk.texts() == START | {"a.txt": "2", "b.txt": "2"}


def test_edits_that_build_on_each_other_are_undone_together(desk):
    desk.run("move_file", paths=["a.txt", "b.txt"], destination="x/y")
    desk.write(**{"x/y/a": "1"})
    desk.run("delete_file", paths=["x/y/b.txt"])
    desk.run("copy_file", paths=["c.txt"], destination="x/")
    desk.run("move_file", paths=["x"], destination="z")
    desk.run("delete_file", paths=["z"])
    desk.say("annulla le ultime sei modifiche")
    assert sorted(path.name for path in desk.root.iterdir()) == list(START)
    assert desk.texts() == START


def test_a_new_folder_that_is_in_use_stays(desk):
    desk.run("create_folder", paths=["x"])
    (desk.root / "x/mine.txt").touch()
    with pytest.raises(ToolError, match="x has changed"):
        desk.say("undo")


def test_the_preview_says_what_will_come_back(desk):
    desk.write(a="1")
    desk.run("delete_file", paths=["b.txt"])
    shown = desk.kit.previews["undo_edit"](edits=[1, 2])["en"]
    assert "Bring back b.txt" in shown
    assert shown.endswith("Put a.txt back as it was:\n-1\n+a")


@pytest.mark.parametrize(
    ("said", "back"),
    [
        ("undo that", "c"),
        ("oops, that was a mistake. Put it back please", "c"),
        ("annulla", "c"),
        ("no aspetta, rimetti com'era prima", "c"),
        ("undo the last two changes", "bc"),
        ("restore the file I deleted", "b"),
        ("recupera il file che ho cancellato per sbaglio", "b"),
        ("revert the change to a.txt", "a"),
        ("annulla la modifica ad a.txt", "a"),
        ("bring back b.txt", "b"),
    ],
)
def test_a_request_picks_its_edits(desk, said, back):
    desk.write(a="1")
    desk.run("delete_file", paths=["b.txt"])
    desk.write(c="3")
    desk.say(said)
    assert "".join(sorted(text for text in desk.texts().values() if text.isalpha())) == back


@pytest.mark.parametrize(
    "said",
    ["don't undo that", "undo the last commit", "undo everything", "undo the move", "revert b.txt", "undo 3", "what?"],
)
def test_any_other_request_undoes_nothing(desk, said):
    desk.write(a="1")
    desk.write(b="2", c="3")
    with pytest.raises(ToolError):
        desk.say(said)


def test_that_is_not_an_older_edit_if_the_last_request_made_none(desk):
    desk.write(a="1")
    with pytest.raises(Unsure, match="made no edit"):
        desk.say("undo that", Call("delete_file", {"paths": ["b.txt"]}))


def test_one_of_several_deleted_files_comes_back_alone(desk):
    desk.run("delete_file", paths=["a.txt", "b.txt"])
    desk.say("restore b.txt")
    assert sorted(desk.texts()) == ["b.txt", "c.txt"]
    assert desk.say("undo").heading["en"] == "Undone: Deleted a.txt."


@pytest.mark.parametrize(("limit", "value"), [("MAX_UNDOS", 1), ("MAX_KEPT_BYTES", 3)])
def test_the_oldest_edit_becomes_final(desk, monkeypatch, limit, value):
    monkeypatch.setattr(history, limit, value)
    desk.write(a="1")
    desk.write(b="2")
    desk.say("undo")
    with pytest.raises(ToolError, match="no edit to undo"):
        desk.say("undo")
    assert not list(History(desk.root).kept.iterdir())


@pytest.mark.parametrize("opened", ["work", "."])
def test_a_deleted_file_is_gone_after_a_week_whichever_folder_is_opened(desk, monkeypatch, tmp_path, opened):
    desk.run("delete_file", paths=["a.txt"])
    later = time.time() + 8 * 24 * 3600
    monkeypatch.setattr(time, "time", lambda: later)
    Journal(Folder(tmp_path / opened))
    assert not list(History(desk.root).kept.glob("*"))


def test_the_journal_is_private_and_reading_makes_none(desk):
    place = History(desk.root).place
    assert desk.kit and not place.exists()
    desk.write(a="1")
    assert not any(path.stat().st_mode & 0o077 for path in (place, *place.rglob("*")))


@pytest.mark.parametrize(("content", "cause"), [(json.dumps({"version": 2}), "format 2"), ("[", "damaged")])
def test_a_journal_that_cannot_be_read_is_left_alone_and_stops_edits(desk, content, cause):
    desk.write(a="1")
    (index := History(desk.root).place / "journal.json").write_text(content)
    with pytest.raises(ToolError, match=cause):
        desk.write(b="2")
    assert (index.read_text(), desk.texts()["b.txt"]) == (content, "b")


def test_one_edit_runs_at_a_time(desk, monkeypatch):
    monkeypatch.setattr(history, "WAIT_SECONDS", 0)
    with History(desk.root).opened(), pytest.raises(ToolError, match="Another Sponda"):
        desk.write(a="1")


def test_the_folder_that_holds_the_journal_is_not_deleted(desk, tmp_path):
    desk.write(a="1")
    with pytest.raises(ToolError, match="holds the journal"):
        Desk(tmp_path).run("delete_file", paths=["state"])
