"""What undoing some edits would do, and whether it still can be done."""

import difflib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path, PurePosixPath

from sponda import ToolError
from sponda.lang import LANGUAGES
from sponda.workspace.editing import disk
from sponda.workspace.editing.history import MAX_DAYS, MAX_UNDOS, Record
from sponda.workspace.editing.steps import Step
from sponda.workspace.messages import joined, say, say_around

_MAX_DIFF_LINES = 60
_MAX_COMPARED_LINES = 5000


@dataclass(frozen=True)
class Reversal:
    """`undone` is newest first, and `left` is the history afterwards."""

    undone: list[Record]
    left: list[Record]

    @classmethod
    def of(cls, records: list[Record], numbers: Sequence[int], paths: Sequence[str]) -> "Reversal":
        """Of the edits with these `numbers`, or the last. With `paths`, only their deletion is undone."""
        wanted = set(numbers) or {each.number for each in records[-1:]}
        undone, left = [], []
        for record in records:
            chosen = [s for s in record.steps if not paths or (s.kind == "drop" and s.path in paths)]
            if record.number not in wanted or not chosen:
                left.append(record)
            elif len(chosen) == len(record.steps):
                undone.append(record)
            else:
                undone.append(_part(record, chosen))
                left.append(_part(record, [step for step in record.steps if step.path not in paths]))
        if not undone or len(undone) < len(wanted):
            raise nothing_to_undo()
        return cls(undone[::-1], left)

    @property
    def steps(self) -> list[Step]:
        return [step.reverse() for record in self.undone for step in reversed(record.steps)]

    def check(self, root: Path, kept: Path) -> None:
        """What an earlier step will have changed can be judged only when its turn comes."""
        changed: set[PurePosixPath] = set()
        above: set[PurePosixPath] = set()
        for step in self.steps:
            paths = [PurePosixPath(each) for each in step.paths]
            if not any(path in above or not changed.isdisjoint((path, *path.parents)) for path in paths):
                with disk.reported(step.path):
                    if obstacle := step.obstacle(root, kept) or self._filled(root, step):
                        raise ToolError(say("edit_changed_since_edit", path=obstacle))
            changed.update(paths)
            above.update(parent for path in paths for parent in path.parents)

    def preview(self, kept: Path) -> dict[str, str]:
        return joined(part for record in self.undone for part in _told(record, kept))

    def done(self) -> dict[str, str]:
        return joined(say_around("edit_undone", "done", each.done) for each in self.undone)

    @staticmethod
    def _filled(root: Path, step: Step) -> str:
        """A new folder that someone has since put to use."""
        path = root / step.path
        return step.path if step.kind == "unmake" and path.is_dir() and any(path.iterdir()) else ""


def nothing_to_undo() -> ToolError:
    return ToolError(say("edit_nothing_to_undo", days=MAX_DAYS, count=MAX_UNDOS))


def _part(record: Record, steps: list[Step]) -> Record:
    return replace(record, steps=tuple(steps), done=joined(say("edit_deleted", path=step.path) for step in steps))


def _told(record: Record, kept: Path) -> Iterator[dict[str, str]]:
    yield say("undo_will", time=f"{datetime.fromtimestamp(record.time):%F %R}")
    for step in (each.reverse() for each in record.steps):
        yield say(f"undo_will_{step.kind}", path=step.path, other=step.other)
        if step.kind == "write":
            old, new = ((kept / name).read_text("utf-8-sig", "replace").splitlines() for name in (step.old, step.new))
            yield dict.fromkeys(LANGUAGES, _difference(old, new))


def _difference(old: list[str], new: list[str]) -> str:
    """From the first line that differs, and over a bounded stretch: comparing is quadratic at worst."""
    start = next((at for at, (one, two) in enumerate(zip(old, new, strict=False)) if one != two), 0)
    end = start + _MAX_COMPARED_LINES
    lines = [line for line in list(difflib.unified_diff(old[start:end], new[start:end], n=0))[2:] if line[0] != "@"]
    cut = len(lines) > _MAX_DIFF_LINES or max(len(old), len(new)) > end
    return "\n".join([*(line[:200] for line in lines[:_MAX_DIFF_LINES]), *["…"] * cut])
