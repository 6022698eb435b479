"""Carries out edits, whole or not at all, and remembers how to take them back."""

import tempfile
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

from sponda import Passage, ToolError
from sponda.workspace.editing import disk
from sponda.workspace.folder import Folder, digest
from sponda.workspace.messages import say, say_around

MAX_UNDOS = 50


class Edit:
    """The steps of one edit, each with its reverse."""

    def __init__(self) -> None:
        self._reverses: list[Callable[[], object]] = []

    @cached_property
    def _bin(self) -> tempfile.TemporaryDirectory[str]:
        return tempfile.TemporaryDirectory(prefix="sponda-undo-", ignore_cleanup_errors=True)

    def make_folder(self, path: Path) -> None:
        for missing in [each for each in (*reversed(path.parents), path) if not each.exists()]:
            missing.mkdir()
            self._reverses.append(partial(_remove_if_empty, missing))

    def create(self, path: Path, data: bytes) -> None:
        self.make_folder(path.parent)
        disk.create(path, data)
        self._reverses.append(path.unlink)

    def overwrite(self, path: Path, data: bytes) -> None:
        before = path.read_bytes()
        disk.overwrite(path, data)
        self._reverses.append(partial(disk.overwrite, path, before))

    def copy(self, source: Path, target: Path) -> None:
        self.make_folder(target.parent)
        disk.copy(source, target)
        self._reverses.append(partial(disk.remove, target))

    def move(self, source: Path, target: Path) -> None:
        self.make_folder(target.parent)
        disk.rename(source, target)
        self._reverses.append(partial(_put_back, target, source))

    def delete(self, path: Path) -> None:
        self.move(path, Path(self._bin.name, str(len(self._reverses))))

    def reverse(self) -> None:
        while self._reverses:
            self._reverses[-1]()
            self._reverses.pop()

    def close(self) -> None:
        """Let go of what was deleted."""
        if "_bin" in vars(self):
            self._bin.cleanup()


def _remove_if_empty(path: Path) -> None:
    with suppress(OSError):
        path.rmdir()


def _put_back(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    disk.rename(source, target)


@dataclass(frozen=True)
class Plan:
    """A write that has been checked. `apply` changes `paths`, and depends on `sources` too."""

    preview: dict[str, str]
    done: dict[str, str]
    apply: Callable[[Edit], None]
    paths: tuple[Path, ...]
    sources: tuple[Path, ...] = ()


class Journal:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._previewed: dict[Path, bytes | None] = {}
        self._edits: deque[tuple[Edit, dict[str, str], dict[Path, bytes | None]]] = deque()

    def preview(self, plan: Plan) -> dict[str, str]:
        self._refuse_if_changed_since_read(plan.paths)
        self._previewed |= self._states((*plan.paths, *plan.sources))
        return plan.preview

    def apply(self, plan: Plan) -> Passage:
        for path, state in self._states((*plan.paths, *plan.sources)).items():
            if self._previewed.pop(path, state) != state:
                self._forget([path])
                raise ToolError(say("edit_changed_since_preview", path=self._folder.relative(path)))
        self._refuse_if_changed_since_read(plan.paths)
        edit = Edit()
        with disk.reported(self._folder.relative(plan.paths[0])):
            try:
                plan.apply(edit)
                self._edits.append((edit, plan.done, self._states(plan.paths)))
            except BaseException:
                edit.reverse()
                edit.close()
                raise
        if len(self._edits) > MAX_UNDOS:
            self._edits.popleft()[0].close()
        self._forget(plan.paths)
        return Passage(plan.done)

    def undo(self) -> dict[str, str]:
        """Take back the last edit, unless that would lose something done since."""
        if not self._edits:
            raise ToolError(say("edit_nothing_to_undo"))
        edit, done, left = self._edits[-1]
        for path, state in self._states(left).items():
            if state != left[path] or path.parent.resolve() != path.parent:
                raise ToolError(say("edit_changed_since_edit", path=self._folder.relative(path)))
        with disk.reported(self._folder.relative(next(iter(left)))):
            edit.reverse()
        edit.close()
        self._edits.pop()
        self._forget(left)
        return say_around("edit_undone", "done", done)

    def _refuse_if_changed_since_read(self, paths: Iterable[Path]) -> None:
        for path in paths:
            seen = self._folder.seen.get(path)
            if seen and path.is_file() and seen != digest(self._folder.content(str(path))):
                # The user now knows, so asking again works on the file as it is.
                self._forget([path])
                raise ToolError(say("edit_changed_since_read", path=self._folder.relative(path)))

    def _forget(self, paths: Iterable[Path]) -> None:
        for path in paths:
            self._folder.seen.pop(path, None)

    def _states(self, paths: Iterable[Path]) -> dict[Path, bytes | None]:
        states = {}
        for path in paths:
            with disk.reported(self._folder.relative(path)):
                states[path] = disk.fingerprint(path)
        return states
