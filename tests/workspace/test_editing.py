import asyncio
import os

import pytest

from sponda import ToolError, Toolkit
from sponda.workspace import editing
from sponda.workspace.editing import disk
from sponda.workspace.folder import Folder
from sponda.workspace.reading.documents import document


class Desk:
    def __init__(self, root):
        self.root, self.kit, self.folder = root, Toolkit(), Folder(root)
        self.undo = editing.add(self.kit, self.folder).undo

    def preview(self, tool, **arguments):
        return self.kit.previews[tool](**arguments)["en"]

    def run(self, tool, **arguments):
        return asyncio.run(self.kit.tools[tool].run(arguments))

    def state(self):
        paths = self.root.parent.rglob("*")
        return {path: (path.lstat().st_mode, path.read_bytes() if path.is_file() else None) for path in paths}


@pytest.fixture
def desk(tmp_path):
    root = tmp_path / "work"
    (root / "docs").mkdir(parents=True)
    (root / "docs/guide.md").write_text("guide\n")
    (root / "a.txt").write_text("one cat\ntwo cat\nconcatenate\n")
    (root / "a.txt").chmod(0o750)
    (root / "blob.bin").write_bytes(b"\0\xff")
    (tmp_path / "secret.txt").write_text("secret\n")
    (root / "out").symlink_to(tmp_path / "secret.txt")
    (tmp_path / "elsewhere").mkdir()
    (root / "away").symlink_to(tmp_path / "elsewhere")
    return Desk(root)


EDITS = [
    ("create_file", {"path": "new/deep/b.txt", "content": "hello"}, "+++ b/new/deep/b.txt\n@@ -0,0 +1 @@\n+hello"),
    ("create_folder", {"paths": ["x/y", "z"]}, "Create the folder x/y/."),
    ("replace_text", {"path": "a.txt", "old": "one", "new": "1"}, "-one cat\n+1 cat"),
    ("rewrite_file", {"path": "a.txt", "content": "new"}, "-concatenate\n+new"),
    ("append_text", {"path": "a.txt", "text": "end"}, " concatenate\n+end"),
    ("move_file", {"paths": ["a.txt", "docs"], "destination": "old"}, "a.txt to old/a.txt\nMove docs/ to old/docs/"),
    ("copy_file", {"paths": ["docs"], "destination": "manual"}, "Copy docs/ to manual/"),
    ("delete_file", {"paths": ["docs", "docs/guide.md", "a.txt", "out"]}, "docs/ and all that is in it (files: 1,"),
]


@pytest.mark.parametrize(("tool", "arguments", "shown"), EDITS)
def test_a_preview_changes_nothing_and_undo_restores_everything(desk, tool, arguments, shown):
    before = desk.state()
    assert shown in desk.preview(tool, **arguments)
    assert desk.state() == before
    desk.run(tool, **arguments)
    assert desk.state() != before
    assert desk.undo().keys() == {"en", "it"}
    assert desk.state() == before
    with pytest.raises(ToolError, match="no edit to undo"):
        desk.undo()


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("create_file", {"path": "a.txt", "content": ""}, "already exists"),
        ("create_file", {"path": "out", "content": ""}, "already exists"),
        ("create_file", {"path": "a.txt/b", "content": ""}, "not a folder"),
        ("create_file", {"path": "../b.txt", "content": ""}, "outside"),
        ("create_file", {"path": "away/b.txt", "content": ""}, "outside"),
        ("create_file", {"path": "b.pdf", "content": "x"}, "only plain text"),
        ("create_file", {"path": "a\0", "content": ""}, "cannot be"),
        ("replace_text", {"path": "a.txt", "old": "cat", "new": "dog"}, r"2 times in a.txt \(lines: 1, 2\)"),
        ("replace_text", {"path": "a.txt", "old": "fox", "new": "dog"}, "does not occur"),
        ("replace_text", {"path": "a.txt", "old": "", "new": "dog"}, "does not occur"),
        ("replace_text", {"path": "a.txt", "old": "one", "new": "1", "line": 2}, "on line 2"),
        ("replace_text", {"path": "a.txt", "old": "one", "new": "one"}, "as it is"),
        ("replace_text", {"path": "a.txt", "changes": [{"action": "burn"}]}, "not valid"),
        ("create_file", {"path": "b.json", "content": "Here it is"}, "malformed"),
        ("rewrite_file", {"path": "a.txt", "content": " "}, "no text"),
        ("append_text", {"path": "out", "text": "x"}, "outside"),
        ("append_text", {"path": "blob.bin", "text": "x"}, "not plain text"),
        ("move_file", {"paths": ["a.txt"], "destination": "docs/guide.md"}, "already exists"),
        ("move_file", {"paths": ["docs"], "destination": "docs/in/"}, "inside itself"),
        ("move_file", {"paths": ["a.txt"], "destination": "away"}, "outside"),
        ("copy_file", {"paths": ["a.txt"], "destination": "blob.bin"}, "already exists"),
        ("copy_file", {"paths": ["../secret.txt"], "destination": "s.txt"}, "outside"),
        ("delete_file", {"paths": ["docs/.."]}, "whole workspace"),
        ("delete_file", {"paths": [".."]}, "outside"),
        ("delete_file", {"paths": ["a.txt", "gone.txt"]}, "no gone.txt"),
    ],
)
def test_a_write_that_cannot_work_is_refused_and_harms_nothing(desk, tool, arguments, cause):
    before = desk.state()
    for attempt in (desk.preview, desk.run):
        with pytest.raises(ToolError, match=cause):
            attempt(tool, **arguments)
    assert desk.state() == before


@pytest.mark.parametrize(
    ("bom", "encoding"),
    [("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-le"), ("\ufeff", "utf-16-be"), ("", "cp1252")],
)
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("final", [True, False])
@pytest.mark.parametrize(
    ("tool", "arguments", "lines"),
    [
        ("replace_text", {"old": "a\nb", "new": "x\ny\nz"}, "xyzc"),
        ("replace_text", {"old": "c", "new": "d"}, "abd"),
        ("rewrite_file", {"content": "è\nx\ny\n"}, "xy"),
        ("append_text", {"text": "d\ne"}, "abcde"),
    ],
)
def test_a_file_keeps_its_form(desk, bom, encoding, ending, final, tool, arguments, lines):
    def saved(letters):
        return (bom + ending.join(f"è{letters}") + ending * final).encode(encoding)

    path = desk.root / "a.txt"
    path.write_bytes(saved("abc"))
    desk.run(tool, path="a.txt", **arguments)
    assert path.read_bytes() == saved(lines)
    assert path.stat().st_mode & 0o777 == 0o750


def test_mixed_line_ends_stay_with_their_lines(desk):
    (desk.root / "a.txt").write_bytes(b"a\r\nb\nc\r\nd\n")
    desk.run("replace_text", path="a.txt", old="a\n", new="")
    assert (desk.root / "a.txt").read_bytes() == b"b\nc\r\nd\n"


def test_every_occurrence_means_whole_words_where_there_are_any(desk):
    desk.run("replace_text", path="a.txt", old="cat", new="dog", every=True)
    assert (desk.root / "a.txt").read_text() == "one dog\ntwo dog\nconcatenate\n"


def test_a_file_changed_since_the_preview_is_left_alone(desk):
    desk.preview("delete_file", paths=["docs"])
    (desk.root / "docs/new.md").write_text("mine")
    with pytest.raises(ToolError, match="since the preview"):
        desk.run("delete_file", paths=["docs"])
    assert (desk.root / "docs/new.md").exists()


def test_a_file_changed_since_it_was_read_is_refused_once(desk):
    document(desk.folder, "a.txt")
    (desk.root / "a.txt").write_text("mine\n")
    with pytest.raises(ToolError, match="since it was read"):
        desk.preview("rewrite_file", path="a.txt", content="x")
    assert "-mine" in desk.preview("rewrite_file", path="a.txt", content="x")


def test_undo_keeps_what_was_done_since(desk):
    desk.run("delete_file", paths=["a.txt"])
    (desk.root / "a.txt").write_text("mine")
    with pytest.raises(ToolError, match="changed since"):
        desk.undo()
    assert (desk.root / "a.txt").read_text() == "mine"


def test_edits_are_undone_one_after_another(desk):
    before = desk.state()
    document(desk.folder, "a.txt")
    desk.run("append_text", path="a.txt", text="x")
    desk.run("append_text", path="a.txt", text="y")
    desk.run("move_file", paths=["a.txt"], destination="docs")
    for _ in range(3):
        desk.undo()
    assert desk.state() == before


def test_a_failed_write_leaves_the_old_file_and_no_litter(desk, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    before = desk.state()
    monkeypatch.setattr(os, "fsync", full)
    for tool, path in (("rewrite_file", "a.txt"), ("create_file", "new/b.txt")):
        with pytest.raises(ToolError, match="No space"):
            desk.run(tool, path=path, content="x")
    assert desk.state() == before


@pytest.mark.parametrize("limit", ["MAX_ENTRIES", "MAX_COPIED_BYTES"])
def test_what_is_too_large_to_bring_back_is_not_deleted(desk, monkeypatch, limit):
    monkeypatch.setattr(disk, limit, 1)
    with pytest.raises(ToolError, match="shell command"):
        desk.run("delete_file", paths=["docs"])
