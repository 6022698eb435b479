"""Writing so that a failure leaves nothing half done, and telling whether something has changed."""

import errno
import os
import shutil
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sponda import ToolError
from sponda.workspace.folder import DRAFT_PREFIX, digest
from sponda.workspace.messages import say

MAX_TEXT_BYTES = 10_000_000
MAX_ENTRIES = 200_000
MAX_COPIED_BYTES = 2_000_000_000


@contextmanager
def reported(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ToolError(say("edit_failed", path=name, reason=error.strerror or error)) from None


def entries(path: Path) -> list[tuple[Path, os.stat_result]]:
    """`path` and all that is under it. Links are not followed."""
    found = [(path, path.lstat())]
    for entry, facts in found:
        if stat.S_ISDIR(facts.st_mode):
            found.extend((child, child.lstat()) for child in sorted(entry.iterdir()))
        if len(found) > MAX_ENTRIES:
            raise ToolError(say("edit_too_many", path=path.name, limit=MAX_ENTRIES))
    return found


def fingerprint(path: Path) -> bytes | None:
    """The same for as long as `path` is unchanged; None if nothing is there."""
    if not os.path.lexists(path):
        return None
    if not path.is_symlink() and path.is_file() and path.stat().st_size <= MAX_TEXT_BYTES:
        return digest(path.read_bytes())
    listing = [
        (str(entry), None if stat.S_ISDIR(facts.st_mode) else (facts.st_size, facts.st_mtime_ns))
        for entry, facts in entries(path)
    ]
    return digest(ascii(listing).encode())


@contextmanager
def _draft(path: Path) -> Iterator[Path]:
    # Beside the target, since only a rename within one file system is atomic.
    with tempfile.TemporaryDirectory(prefix=DRAFT_PREFIX, dir=path.parent) as folder:
        yield Path(folder, "draft")


def _store(draft: Path, data: bytes) -> None:
    with draft.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def rename(source: Path, target: Path) -> None:
    """Never over something else."""
    if os.path.lexists(target):
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST))
    try:
        source.rename(target)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        _move_across_disks(source, target)


def _move_across_disks(source: Path, target: Path) -> None:
    """`shutil.move` would leave half a copy on a full disk, and half a folder if part of it cannot be removed."""
    copy(source, target)
    try:
        remove(source)
    except OSError:
        for entry, _ in entries(target):
            if not os.path.lexists(original := source / entry.relative_to(target)):
                copy(entry, original)
        remove(target)
        raise


def create(path: Path, data: bytes) -> None:
    with _draft(path) as draft:
        _store(draft, data)
        rename(draft, path)


def overwrite(path: Path, data: bytes) -> None:
    with _draft(path) as draft:
        draft.touch(0o600)
        _store(draft, data)
        old, new = path.stat(), draft.stat()
        if (old.st_uid, old.st_gid) != (new.st_uid, new.st_gid):
            os.chown(draft, old.st_uid, old.st_gid)
        shutil.copymode(path, draft)
        draft.replace(path)


def copy(source: Path, target: Path) -> None:
    """Links are copied as links, so that nothing is fetched from outside the workspace."""
    with _draft(target) as draft:
        if is_folder(source):
            shutil.copytree(source, draft, symlinks=True)
        else:
            shutil.copy2(source, draft, follow_symlinks=False)
        rename(draft, target)


def remove(path: Path) -> None:
    if is_folder(path):
        shutil.rmtree(path)
    else:
        path.unlink()


def is_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()
