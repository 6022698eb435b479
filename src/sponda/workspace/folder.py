"""The one folder that the file tools may touch."""

import hashlib
import os
import re
import time
from collections import deque
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from sponda import SpondaError, ToolError
from sponda.workspace.messages import say

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

    Rules = tuple[tuple[str, GitIgnoreSpec], ...]

MAX_MEGABYTES = 50
MAX_NAMES = 5000
DRAFT_PREFIX = ".sponda-"  # of what an edit writes first. A killed process leaves it until the next start

_CLOCK_GRAIN = 2.0  # seconds within which a file system may give two changes one time


def digest(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()


class Folder:
    """`seen` holds the `digest` of each file as it was last read, by its resolved path."""

    def __init__(self, root: str | os.PathLike[str]) -> None:
        self.root = Path(os.path.realpath(root))
        self.seen: dict[Path, bytes] = {}
        self._names: list[str] = []
        self._walked = 0.0
        if not self.root.is_dir():
            raise SpondaError(f"{root} is not a folder. Check the path.")

    def inside(self, path: str) -> Path:
        """The absolute path with every link followed. It need not exist."""
        try:
            resolved = Path(os.path.realpath(self.root / os.path.expanduser(path)))  # noqa: PTH111
        except ValueError:
            raise ToolError(say("file_bad_name", path=repr(path))) from None
        if not resolved.is_relative_to(self.root):
            raise ToolError(say("file_outside", path=path, root=self.root))
        return resolved

    def relative(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()

    def is_file(self, path: str) -> bool:
        return os.path.isfile(self.root / path)  # noqa: PTH113 (it never raises)

    def file(self, path: str) -> Path:
        """An existing regular file that can be read."""
        found = self.inside(path)
        try:
            found.stat()
        except (FileNotFoundError, NotADirectoryError):
            raise self.missing(path) from None
        except OSError as error:
            raise unreadable(path, error) from None
        if not found.is_file():
            raise ToolError(say("file_is_folder" if found.is_dir() else "file_special", path=path))
        if not os.access(found, os.R_OK):
            raise ToolError(say("file_forbidden", path=path))
        return found

    def content(self, path: str) -> bytes:
        found = self.file(path)
        try:
            with found.open("rb") as file:
                content = file.read(MAX_MEGABYTES * 1_000_000 + 1)
        except OSError as error:
            raise unreadable(path, error) from None
        if len(content) > MAX_MEGABYTES * 1_000_000:
            raise ToolError(say("file_huge", path=path, limit=MAX_MEGABYTES))
        return content

    def files(self) -> list[str]:
        """The files among the `MAX_NAMES` names nearest the top."""
        return [name for name in self.names() if not name.endswith("/")]

    def names(self) -> list[str]:
        """Files and folders. They are walked again only if a folder or a .gitignore has changed."""
        watched = ["", *(name for name in self._names if name.endswith(("/", ".gitignore")))]
        try:
            statuses = [(self.root / name).stat() for name in watched]
            changed = max(max(status.st_mtime, status.st_ctime) for status in statuses)
        except OSError:
            changed = self._walked
        if changed > self._walked - _CLOCK_GRAIN:
            self._walked, self._names = time.time(), list(islice(self.walk(), MAX_NAMES))
        return list(self._names)

    def walk(self, start: str = ".") -> Iterator[str]:
        """What git would not ignore under `start`, level by level. Folders end in a slash; links are not entered."""
        top = self.inside(start)
        rules: Rules = ()
        for parent in reversed(top.relative_to(self.root).parents):
            rules = self._rules(self.root / parent, rules)
        if top != self.root and _ignored(self._prefix(top), rules):
            rules = ()  # Whoever names an ignored folder wants what is in it.
        waiting = deque([(top, rules)])
        while waiting:
            place, rules = waiting.popleft()
            rules, prefix = self._rules(place, rules), self._prefix(place)
            try:
                with os.scandir(place) as scan:
                    entries = sorted((entry.name, entry.is_dir(follow_symlinks=False)) for entry in scan)
            except OSError:
                continue
            for name, is_folder in entries:
                path = prefix + name + "/" * is_folder
                if name != ".git" and not name.startswith(DRAFT_PREFIX) and not _ignored(path, rules):
                    yield path
                    if is_folder:
                        waiting.append((place / name, rules))

    def ignored(self, names: Iterable[str]) -> set[str]:
        """Those that git would ignore. Folders end in a slash."""

        @cache
        def rules(place: PurePosixPath) -> "Rules | None":
            """None within an ignored folder."""
            above = rules(place.parent) if place.name else ()
            if above is None or (place.name and _ignored(f"{place}/", above)):
                return None
            return self._rules(self.root / place, above)

        return {name for name in names if (own := rules(PurePosixPath(name).parent)) is None or _ignored(name, own)}

    def missing(self, path: str) -> ToolError:
        """The error for a name that is not there, with the nearest that are."""
        from rapidfuzz import fuzz, process

        names = {name: name.rstrip("/").rpartition("/")[2].lower() for name in self.names()}
        near = process.extract(Path(path).name.lower(), names, scorer=fuzz.ratio, limit=3, score_cutoff=60)
        if near:
            return ToolError(say("file_missing_near", path=path, near=", ".join(name for _, _, name in near)))
        return ToolError(say("file_missing", path=path))

    def _prefix(self, place: Path) -> str:
        return "" if place == self.root else f"{self.relative(place)}/"

    def _rules(self, place: Path, above: "Rules") -> "Rules":
        source = place / ".gitignore"
        try:
            if source.is_symlink() or not source.is_file():
                return above
            lines = source.read_text(encoding="utf-8-sig", errors="replace").splitlines()
        except OSError:
            return above
        from pathspec import GitIgnoreSpec

        return ((self._prefix(place), GitIgnoreSpec.from_lines(filter(_is_pattern, lines))), *above)


def unreadable(path: str, error: OSError) -> ToolError:
    return ToolError(say("file_unreadable", path=path, cause=error.strerror))


def _is_pattern(line: str) -> bool:
    """Git passes over a malformed line, where pathspec would refuse the whole file."""
    from pathspec import GitIgnoreSpec

    try:
        GitIgnoreSpec.from_lines([line])
    except (ValueError, re.error):
        return False
    return True


def _ignored(path: str, rules: "Rules") -> bool:
    verdicts = (spec.check_file(path.removeprefix(prefix)).include for prefix, spec in rules)
    return next((verdict for verdict in verdicts if verdict is not None), False)
