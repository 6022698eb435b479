"""The journal on disk: which edits can be undone, and what is being done now, written down before it is done."""

import hashlib
import json
import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_state_path

from sponda import ToolError
from sponda.workspace.editing import disk
from sponda.workspace.editing.steps import Step
from sponda.workspace.messages import say

VERSION = 1
MAX_DAYS = 7
MAX_UNDOS = 50
MAX_KEPT_BYTES = disk.MAX_COPIED_BYTES
WAIT_SECONDS = 10.0

_INDEX = "journal.json"


@dataclass(frozen=True)
class Record:
    """An edit that can be undone. `size` counts the bytes that are kept for it."""

    number: int
    time: float
    done: dict[str, str]
    steps: tuple[Step, ...]
    size: int = 0


@dataclass(frozen=True)
class _Index:
    """`running` are steps to take back, and `drafts` are files to remove, should the process die now."""

    records: list[Record] = field(default_factory=list)
    count: int = 0
    running: Sequence[Step] = ()
    drafts: Sequence[str] = ()


class History:
    """`kept` is the folder of the copies that undoing needs. All but `exists` is for use within `opened`."""

    def __init__(self, root: Path) -> None:
        self._root, self._index = root, _Index()
        self.place = user_state_path("sponda") / "undo" / hashlib.sha256(os.fsencode(root)).hexdigest()[:32]
        self.kept = self.place / "kept"

    def exists(self) -> bool:
        return os.path.lexists(self.place / _INDEX)

    @property
    def records(self) -> list[Record]:
        return list(self._index.records)

    @property
    def next_number(self) -> int:
        return self._index.count + 1

    @contextmanager
    def opened(self, *, wait: bool = True) -> Iterator[None]:
        """Keeps other processes out, and first takes back what a killed one left half done."""
        try:
            for folder in (self.place.parent, self.place, self.kept):
                folder.mkdir(0o700, parents=True, exist_ok=True)
            with FileLock(self.place / "lock", timeout=WAIT_SECONDS * wait, mode=0o600):
                self._index = self._read()
                self._settle()
                yield
        except Timeout:
            raise ToolError(say("undo_busy")) from None
        except OSError as error:
            raise ToolError(say("undo_unusable", path=self.place, reason=error.strerror or error)) from None

    def carry_out(
        self, steps: list[Step], preparations: Sequence[Callable[[], object]], records: Callable[[], list[Record]]
    ) -> None:
        """Runs all the steps or none. One write of the index both commits them and puts `records` in its history."""
        try:
            self._write(replace(self._index, drafts=[step.draft for step in steps if step.draft]))
            for prepare in preparations:
                prepare()
            disk.sync(self.kept)
            self._write(replace(self._index, running=steps))
            for step in steps:
                if path := step.obstacle(self._root, self.kept):
                    raise ToolError(say("edit_changed_since_edit", path=path))
                with disk.reported(step.path):
                    step.run(self._root, self.kept)
            self._flush(steps)
            left = records()
            count = max([self._index.count, *(each.number for each in left)])
            self._write(_Index(left, count, drafts=self._index.drafts))
        finally:
            with suppress(OSError):  # What cannot be settled now stays written down, for the next time.
                self._index = self._read()
                self._settle()

    def forget_other_folders(self) -> None:
        """A folder that is never opened again must not keep its deleted files for ever."""
        for index in self.place.parent.glob(f"*/{_INDEX}"):
            with suppress(OSError, ValueError, KeyError, TypeError):
                if index.parent != self.place and _is_expired(index.stat().st_mtime):
                    with FileLock(index.with_name("lock"), timeout=0, mode=0o600):
                        stored = json.loads(index.read_bytes())
                        if stored["version"] == VERSION and not stored["running"]:
                            disk.remove(index.with_name(self.kept.name))
                            index.unlink()

    def _settle(self) -> None:
        if self._index.running:
            for step in reversed(self._index.running):
                step.take_back(self._root, self.kept)
            self._flush(self._index.running)
            self._write(replace(self._index, running=()))
        for draft in (self._root / name for name in self._index.drafts):
            with suppress(OSError):
                disk.remove(draft)
        records = [each for each in self._index.records if not _is_expired(each.time)][-MAX_UNDOS:]
        while len(records) > 1 and sum(each.size for each in records) > MAX_KEPT_BYTES:
            del records[0]
        if (settled := _Index(records, self._index.count)) != self._index:
            self._write(settled)
        needed = {name for record in records for step in record.steps for name in (step.old, step.new)}
        for copy in (each for each in self.kept.iterdir() if each.name not in needed):
            with suppress(OSError):
                disk.remove(copy)

    def _flush(self, steps: Sequence[Step]) -> None:
        for parent in {(self._root / path).parent for step in steps for path in step.paths}:
            disk.sync(parent)

    def _read(self) -> _Index:
        if not self.exists():
            return _Index()
        try:
            stored = json.loads((self.place / _INDEX).read_bytes())
            if stored["version"] != VERSION:
                raise ToolError(say("undo_other_version", path=self.place, version=stored["version"]))
            records = [Record(**each | {"steps": _steps(each["steps"])}) for each in stored["records"]]
            return _Index(records, stored["count"], _steps(stored["running"]), tuple(stored["drafts"]))
        except (ValueError, KeyError, TypeError):
            raise ToolError(say("undo_damaged", path=self.place)) from None

    def _write(self, index: _Index) -> None:
        draft = self.place / "journal.new"
        disk.store(draft, json.dumps({"version": VERSION, "root": str(self._root)} | asdict(index)).encode(), 0o600)
        draft.replace(self.place / _INDEX)
        disk.sync(self.place)
        self._index = index


def _steps(stored: list[dict[str, str]]) -> tuple[Step, ...]:
    return tuple(Step(**each) for each in stored)  # type: ignore[arg-type]


def _is_expired(moment: float) -> bool:
    return time.time() - moment > MAX_DAYS * 24 * 3600
