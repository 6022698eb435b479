"""The folder's files as rows. What git ignores is among them."""

import os
import stat
from collections import defaultdict, deque
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath

from sponda import ToolError, Unsure
from sponda.lang import fold
from sponda.workspace.folder import DRAFT_PREFIX, Folder
from sponda.workspace.messages import say
from sponda.workspace.paths import MAX_CHOICES, is_slip
from sponda.workspace.vocabulary import vocabulary

MAX_WALKED = 100_000
WORDS = Path(__file__).with_name("words.toml")


@dataclass(frozen=True)
class Row:
    path: str
    is_folder: bool
    size: int
    changed: float

    @classmethod
    def of(cls, path: str, facts: os.stat_result) -> "Row":
        is_folder = stat.S_ISDIR(facts.st_mode)
        return cls(path, is_folder, 0 if is_folder else facts.st_size, facts.st_mtime)

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def shown(self) -> str:
        return self.path + "/" * self.is_folder


@dataclass
class Scan:
    """`skipped` are the folders of dependencies that were not entered, and `closed` those that could not be."""

    rows: list[Row] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    closed: list[str] = field(default_factory=list)
    complete: bool = True


class Table:
    """The folder at one moment: make a new one for each request."""

    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self._scans: dict[tuple[str, bool, bool], Scan] = {}

    def scan(self, start: str = ".", *, shallow: bool = False, dependencies: bool = False) -> Scan:
        if (key := (start, shallow, dependencies)) not in self._scans:
            self._scans[key] = self._scan(*key)
        return self._scans[key]

    def only(self, paths: Iterable[str]) -> Scan:
        """Those of `paths` that exist."""
        found = Scan()
        for path in map(PurePosixPath, dict.fromkeys(paths)):
            entry = self.folder.inside(str(path.parent if path.name != ".." else path)) / path.name
            with suppress(OSError, ValueError):
                found.rows.append(Row.of(str(path), entry.lstat()))
        return found

    def called(self, text: str, place: str = ".") -> list[str]:
        """What has this name in `place`: the very path, or else those that end so, in any case."""
        direct = self.folder.root / place / os.path.expanduser(text)  # noqa: PTH111 (it never raises)
        if text and os.path.lexists(direct):
            if direct.name not in ("", "..") and direct != self.folder.root:
                return [self.folder.relative(self.folder.inside(str(direct.parent)) / direct.name)]
            return [self.folder.relative(self.folder.inside(text))]
        typed, prefix = fold(text).removeprefix("./").rstrip("/"), "" if place == "." else f"{place}/"
        paths = [path for path in self._names.get(typed.rpartition("/")[2], ()) if path.startswith(prefix)]
        whole = [path for path in paths if fold(path) == fold(prefix) + typed]
        return whole or [path for path in paths if fold(path).endswith(f"/{typed}")]

    def has_name(self, text: str) -> bool:
        name = fold(text).rstrip("/").rpartition("/")[2]
        if "/" in text.rstrip("/") or name not in self._names:
            return os.path.lexists(os.path.join(self.folder.root, text)) or bool(  # noqa: PTH118
                name in self._names and self.called(text)
            )
        return True

    def stemmed(self, text: str) -> list[str]:
        """The files that are called so but for their suffix: "shopping list"."""
        return self._stems.get(" ".join(fold(text).replace("_", " ").replace("-", " ").split()), [])

    def folders(self, text: str) -> list[str]:
        return [path for path in self.called(text) if self.is_folder(path)]

    def is_folder(self, path: str) -> bool:
        return os.path.isdir(self.folder.root / path)  # noqa: PTH112 (it never raises)

    def has_suffix(self, word: str) -> bool:
        return fold(word) in self._suffixes

    def one(self, text: str, paths: list[str]) -> str:
        """The one of `paths` that `text` stands for. A write takes no near spelling without asking."""
        if len(paths) == 1:
            return paths[0]
        if paths:
            raise Unsure(say("edit_ask_which"), text, paths[:MAX_CHOICES])
        self.folder.inside(text)
        if near := self.near(text):
            raise Unsure(say("edit_ask_near", path=text), text, [row.shown for row in near])
        raise self.folder.missing(text)

    def near(self, text: str) -> list[Row]:
        typed = fold(PurePosixPath(text).name)
        return [row for row in self.scan().rows if is_slip(typed, fold(row.name))][:MAX_CHOICES]

    def directory(self, path: str) -> str:
        """`path` relative to the root, if it is a folder."""
        place = self.folder.inside(path)
        if not self.is_folder(str(place)):
            raise ToolError(say("read_not_folder", path=path)) if os.path.lexists(place) else self.folder.missing(path)
        return self.folder.relative(place)

    @cached_property
    def _names(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for row in self.scan().rows:
            found[fold(row.name)].append(row.path)
        return dict(found)

    @cached_property
    def _stems(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for row in (row for row in self.scan().rows if not row.is_folder):
            stem = fold(row.name.rpartition(".")[0] or row.name).lstrip(".")
            found[stem.replace("_", " ").replace("-", " ")].append(row.path)
        return dict(found)

    @cached_property
    def _suffixes(self) -> set[str]:
        return {name.rpartition(".")[2] for name in self._names if "." in name[1:]}

    def _scan(self, start: str, shallow: bool, dependencies: bool) -> Scan:
        found, waiting = Scan(), deque([start])
        foreign = () if dependencies else vocabulary(WORDS)["dependencies"].split()
        while waiting:
            place = waiting.popleft()
            try:
                with os.scandir(self.folder.root / place) as entries:
                    listed = sorted((entry.name, entry.stat(follow_symlinks=False)) for entry in entries)
            except OSError:
                found.closed.append(place)
                continue
            for name, facts in listed:
                if name == ".git" or name.startswith(DRAFT_PREFIX):
                    continue
                if len(found.rows) == MAX_WALKED:
                    found.complete = False
                    return found
                path = name if place == "." else f"{place}/{name}"
                found.rows.append(Row.of(path, facts))
                if found.rows[-1].is_folder and not shallow:
                    is_foreign = foreign and (
                        name in foreign or os.path.lexists(self.folder.root / path / "pyvenv.cfg")
                    )
                    (found.skipped if is_foreign else waiting).append(path)
        return found
