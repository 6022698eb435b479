"""What an edit is made of: steps that each have a reverse, and can tell from the disk whether they are due."""

import os
import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from sponda.workspace.editing import disk
from sponda.workspace.folder import DRAFT_PREFIX

Kind = Literal["make", "unmake", "add", "drop", "move", "write"]
_OPPOSITES: dict[Kind, Kind] = {"make": "unmake", "unmake": "make", "add": "drop", "drop": "add"}


@dataclass(frozen=True)
class Step:
    """`add` renames the draft `other` to `path`, and `drop` does the opposite; `move` renames `path` to `other`.

    `write` takes `path` from the content `old` to `new`, through the draft `other`. Those two name copies that the
    journal keeps, as does the `old` of what is deleted. `mark` is the fingerprint of what goes from one name to another.
    """

    kind: Kind
    path: str
    other: str = ""
    mark: str = ""
    old: str = ""
    new: str = ""

    @property
    def draft(self) -> str:
        return "" if self.kind == "move" else self.other

    @property
    def paths(self) -> tuple[str, ...]:
        return (self.path, self.other) if self.kind == "move" else (self.path,)

    def reverse(self) -> "Step":
        if self.kind == "move":
            return replace(self, path=self.other, other=self.path)
        if self.kind == "write":
            return replace(self, old=self.new, new=self.old)
        return replace(self, kind=_OPPOSITES[self.kind])

    def obstacle(self, root: Path, kept: Path, *, torn: bool = False) -> str:
        """The path that is not as this step expects, if any. With `torn`, a write that was cut short is expected."""
        path = root / self.path
        if diverted := [each for each in self.paths if (root / each).parent.resolve() != (root / each).parent]:
            return diverted[0]
        if self.kind == "move" and os.path.lexists(root / self.other):
            return self.other
        if self.kind == "write":
            fits = not path.is_symlink() and path.is_file() and self._finds_its_text(path, kept, torn)
        elif self.kind == "add":
            fits = not os.path.lexists(path)
        else:
            fits = self.kind == "make" or not self.mark or disk.fingerprint(path) == self.mark
        return "" if fits else self.path

    def run(self, root: Path, kept: Path) -> None:
        path, other = root / self.path, root / self.other
        if self.kind == "make":
            path.mkdir(exist_ok=True)
        elif self.kind == "unmake":
            with suppress(OSError):  # It stays if something else has been put in it.
                path.rmdir()
        elif self.kind == "write":
            disk.overwrite(path, (kept / self.new).read_bytes(), other)
        else:
            source, target = (other, path) if self.kind == "add" else (path, other)
            target.parent.mkdir(parents=True, exist_ok=True)
            disk.rename(source, target)

    def take_back(self, root: Path, kept: Path) -> None:
        """Reverses the step if it ran, even in part, and nobody has changed its file since."""
        back = self.reverse()
        if self.kind in ("add", "drop") and os.path.lexists(root / self.other) == (self.kind == "add"):
            return
        as_it_was = self.kind == "write" and not self.obstacle(root, kept)
        if not as_it_was and not back.obstacle(root, kept, torn=True):
            back.run(root, kept)

    def _finds_its_text(self, path: Path, kept: Path, torn: bool) -> bool:
        found, old = path.read_bytes(), (kept / self.old).read_bytes()
        if found == old or not torn:
            return found == old
        new = (kept / self.new).read_bytes()
        # A write in place that is cut short leaves the start of one text over the rest of the other.
        cuts = ((len(os.path.commonprefix([found, over])), under) for over, under in ((old, new), (new, old)))
        return any(found[cut:] == under[cut:] for cut, under in cuts)


def draft_for(root: Path, name: str) -> str:
    """A free name as near as can be to `name`, since only a rename within one file system is atomic."""
    parent = next(each for each in Path(name).parents if disk.is_folder(root / each))
    return (parent / f"{DRAFT_PREFIX}{secrets.token_hex(8)}").as_posix()


class Edit:
    """Collects the steps of one edit, and changes nothing. `preparations` make the drafts and copies that they need."""

    def __init__(self, root: Path, kept: Path) -> None:
        self._root, self._kept = root, kept
        self._made: set[Path] = set()
        self.steps: list[Step] = []
        self.preparations: list[Callable[[], object]] = []

    def make_folder(self, path: Path) -> None:
        for each in (*reversed(path.parents), path):
            if each not in self._made and not each.exists():
                self._made.add(each)
                self.steps.append(Step("make", self._name(each)))

    def create(self, path: Path, data: bytes) -> None:
        self._add(path, lambda draft: disk.store(draft, data))

    def copy(self, source: Path, target: Path) -> None:
        self._add(target, lambda draft: disk.copy(source, draft))

    def overwrite(self, path: Path, data: bytes) -> None:
        name, before = self._name(path.resolve()), path.read_bytes()
        step = Step("write", name, draft_for(self._root, name), old=secrets.token_hex(8), new=secrets.token_hex(8))
        self.steps.append(step)
        self.preparations.append(lambda: disk.store(self._kept / step.old, before, 0o600))
        self.preparations.append(lambda: disk.store(self._kept / step.new, data, 0o600))

    def move(self, source: Path, target: Path) -> None:
        self.make_folder(target.parent)
        self.steps.append(Step("move", self._name(source), self._name(target), disk.fingerprint(source)))

    def delete(self, path: Path) -> None:
        name = self._name(path)
        step = Step("drop", name, draft_for(self._root, name), disk.fingerprint(path), old=secrets.token_hex(8))
        self.steps.append(step)
        self.preparations.append(lambda: disk.copy(path, self._kept / step.old, linking=True))

    def _add(self, path: Path, write: Callable[[Path], None]) -> None:
        self.make_folder(path.parent)
        step, place = Step("add", self._name(path), draft_for(self._root, self._name(path))), len(self.steps)
        self.steps.append(step)

        def prepare() -> None:
            write(self._root / step.other)
            self.steps[place] = replace(step, mark=disk.fingerprint(self._root / step.other))

        self.preparations.append(prepare)

    def _name(self, path: Path) -> str:
        return path.relative_to(self._root).as_posix()
