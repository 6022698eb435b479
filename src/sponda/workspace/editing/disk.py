"""The acts on a disk that edits are made of, and telling whether something has changed."""

import errno
import hashlib
import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sponda import ToolError
from sponda.workspace.messages import say

MAX_TEXT_BYTES = 10_000_000
MAX_ENTRIES = 200_000
MAX_COPIED_BYTES = 2_000_000_000

_MAX_HASHED_BYTES = 50_000_000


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


def fingerprint(path: Path) -> str:
    """The same for as long as what is at `path` is unchanged, wherever it is moved. Empty if nothing is there."""
    if not os.path.lexists(path):
        return ""
    found = entries(path)
    small = sum(facts.st_size for _, facts in found if stat.S_ISREG(facts.st_mode)) <= _MAX_HASHED_BYTES
    total = hashlib.sha256()
    for entry, facts in found:
        content: object = None
        if stat.S_ISLNK(facts.st_mode):
            content = str(entry.readlink())
        elif stat.S_ISREG(facts.st_mode):
            readable = small and os.access(entry, os.R_OK)
            content = hashlib.sha256(entry.read_bytes()).hexdigest() if readable else (facts.st_size, facts.st_mtime_ns)
        total.update(ascii((entry.parts[len(path.parts) :], stat.S_IFMT(facts.st_mode), content)).encode())
    return total.hexdigest()


def store(path: Path, data: bytes, mode: int = 0o666) -> None:
    """Over what the file holds, if it exists, so that it keeps its inode."""
    with open(os.open(path, os.O_WRONLY | os.O_CREAT, mode), "wb") as file:
        file.write(data)
        file.truncate()
        os.fsync(file.fileno())


def sync(path: Path) -> None:
    """Some systems cannot flush a folder."""
    with suppress(OSError):
        handle = os.open(path, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def rename(source: Path, target: Path) -> None:
    """Never over something else."""
    if os.path.lexists(target):
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST))
    source.rename(target)


def overwrite(path: Path, data: bytes, draft: Path) -> None:
    """At once, through `draft`. In place where a new file would lose a hard link, or the owner."""
    old = path.stat()
    if old.st_nlink == 1:
        with suppress(PermissionError):
            store(draft, data, 0o600)
            if (old.st_uid, old.st_gid) != (draft.stat().st_uid, draft.stat().st_gid):
                os.chown(draft, old.st_uid, old.st_gid)
            shutil.copystat(path, draft)
            os.utime(draft)
            draft.replace(path)
            return
    store(path, data)


def copy(source: Path, target: Path, *, linking: bool = False) -> None:
    """A symbolic link is copied as a link. With `linking`, files are shared and not copied, where the disk allows."""
    if is_folder(source):
        target.mkdir()
        for child in source.iterdir():
            copy(child, target / child.name, linking=linking)
        shutil.copystat(source, target)
        return None
    if linking:
        with suppress(OSError):
            return os.link(source, target, follow_symlinks=False)
    shutil.copy2(source, target, follow_symlinks=False)
    if not target.is_symlink():
        sync(target)


def remove(path: Path) -> None:
    if is_folder(path):
        shutil.rmtree(path)
    elif os.path.lexists(path):
        path.unlink()


def is_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()
