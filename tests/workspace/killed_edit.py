"""Kills a real process before each act on the disk in turn. Run as a script, so that forking meets no thread.

Arguments: a scratch folder, and the scene. It prints how many deaths there were, and fails if one did harm.
"""

import errno
import itertools
import os
import signal
import sys
from pathlib import Path

from sponda.workspace.editing import disk
from sponda.workspace.editing.journal import Journal, Plan
from sponda.workspace.folder import Folder

ACTS = {"os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.link", "os.symlink", "os.chmod", "shutil.copyfile"}


def build(root):
    (root / "docs").mkdir(parents=True)
    for name in ("a.txt", "linked.txt", "moved.txt", "docs/guide.md"):
        (root / name).write_text(f"old {name}\n")
    os.link(root / "linked.txt", root / "twin.txt")
    (root / "docs/link").symlink_to("guide.md")
    (root / "a.txt").chmod(0o750)


def state(root):
    def facts(path):
        return path.lstat().st_mode, path.is_file() and (path.read_bytes(), path.stat().st_nlink)

    return {path.relative_to(root): facts(path) for path in root.rglob("*")}


def change(root):
    def apply(edit):
        edit.overwrite(root / "a.txt", b"new\n")
        edit.overwrite(root / "linked.txt", b"a longer text than before\n")
        edit.create(root / "new/b.txt", b"b\n")
        edit.move(root / "moved.txt", root / "new/moved.txt")
        edit.delete(root / "docs")

    Journal(Folder(root)).apply(Plan({"en": ""}, {"en": "", "it": ""}, apply, (root / "a.txt",)))


def undo(root):
    Journal(Folder(root)).undo()


def dies(work, root, moment):
    if child := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status in (0, -signal.SIGKILL)
        return bool(status)
    acts, store = itertools.count(), disk.store

    def act(event, *_):
        if event in ACTS and next(acts) == moment:
            os.kill(os.getpid(), signal.SIGKILL)

    def torn(path, data, *mode):
        if next(acts) == moment:
            os.write(os.open(path, os.O_WRONLY | os.O_CREAT, *mode), data[: len(data) // 2])
            os.kill(os.getpid(), signal.SIGKILL)
        store(path, data, *mode)

    disk.store = torn
    sys.addaudithook(act)
    work(root)
    os._exit(0)


def no_links(source, target, real=os.link, **options):
    if "kept" in f"{source}{target}":
        raise OSError(errno.EXDEV, os.strerror(errno.EXDEV))
    real(source, target, **options)


def main(scratch, scene):
    os.fsync = lambda _: None  # A kill loses nothing that the system has been given.
    if "another disk" in scene:
        os.link = no_links
    build(model := scratch / "model")
    before = state(model)
    change(model)
    after = state(model)
    for moment in itertools.count():
        build(root := scratch / str(moment))
        if "undo" in scene:
            change(root)
        died = dies(undo if "undo" in scene else change, root, moment)
        dies(lambda root: Journal(Folder(root)), root, moment % 11)
        journal = Journal(Folder(root))
        assert state(root) == (after if journal.records() else before), moment
        if journal.records():
            journal.undo()
        assert state(root) == before, moment
        if not died:
            return print(moment)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), sys.argv[2])
