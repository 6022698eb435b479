import os

import pytest

from sponda import ToolError
from sponda.workspace import folder as limits
from sponda.workspace.folder import Folder, digest
from sponda.workspace.reading.documents import document


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "root/sub").mkdir(parents=True)
    (tmp_path / "beside.txt").write_text("x")
    return Folder(tmp_path / "root")


@pytest.mark.parametrize("path", ["../beside.txt", "sub/../../beside.txt", "link", "up/beside.txt", "up/new.txt"])
def test_no_path_leaves_the_folder(folder, path):
    (folder.root / "link").symlink_to("../beside.txt")
    (folder.root / "up").symlink_to("..")
    with pytest.raises(ToolError, match="outside the workspace"):
        folder.inside(path)


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("pipe", "not a regular file"),
        ("sub", "is a folder"),
        ("blob", "binary"),
        ("blob2", "Nearest names: blob"),
        ("loop", "cannot be read"),
        ("a\0b", "cannot be the name"),
        ("x" * 300, "cannot be read"),
    ],
)
def test_what_is_not_text_is_refused_with_the_cause(folder, path, cause):
    os.mkfifo(folder.root / "pipe")
    (folder.root / "blob").write_bytes(b"a\0b")
    (folder.root / "loop").symlink_to("loop")
    with pytest.raises(ToolError, match=cause):
        document(folder, path)


def test_a_huge_file_is_refused(folder, monkeypatch):
    monkeypatch.setattr(limits, "MAX_MEGABYTES", 0)
    (folder.root / "a.txt").write_text("ab")
    with pytest.raises(ToolError, match="larger than"):
        document(folder, "a.txt")


def test_what_was_read_is_remembered(folder):
    (folder.root / "a.txt").write_bytes(content := b"\xef\xbb\xbfa\r\nb")
    assert document(folder, "a.txt") == "a\nb"
    assert folder.seen == {folder.root / "a.txt": digest(content)}


def test_ignored_files_are_left_out_unless_their_folder_is_named(folder):
    for name in ("a.log", "sub/b.log", "sub/keep.log", "build/c.log", ".git/HEAD"):
        (folder.root / name).parent.mkdir(exist_ok=True)
        (folder.root / name).touch()
    (folder.root / ".gitignore").write_text("*.log\nbuild/\n!\n")
    (folder.root / "sub/.gitignore").write_text("!keep.log\n")
    assert folder.files() == [".gitignore", "sub/.gitignore", "sub/keep.log"]
    assert list(folder.walk("sub")) == ["sub/.gitignore", "sub/keep.log"]
    assert list(folder.walk("build")) == ["build/c.log"]


def test_the_names_follow_changes(folder):
    assert folder.files() == []
    (folder.root / "sub/a.txt").touch()
    assert folder.files() == ["sub/a.txt"]
