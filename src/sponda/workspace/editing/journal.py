"""Carries out edits, whole or not at all, and takes them back, also after a restart."""

import stat
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from sponda import Passage, ToolError
from sponda.workspace.editing import disk
from sponda.workspace.editing.history import History, Record
from sponda.workspace.editing.reversal import Reversal
from sponda.workspace.editing.steps import Edit, draft_for
from sponda.workspace.folder import Folder, digest
from sponda.workspace.messages import say

__all__ = ["Edit", "Journal", "Plan"]

MAX_STEPS = 10_000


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
        self._folder, self._history = folder, History(folder.root)
        self._previewed: dict[Path, str] = {}
        self._last_previewed: list[int] = []
        # Reading must work whatever the state of the journal. The first edit says what is wrong with it.
        with suppress(ToolError, OSError):
            self._history.forget_other_folders()
            if self._history.exists():
                with self._history.opened(wait=False):
                    pass

    def preview(self, plan: Plan) -> dict[str, str]:
        self._refuse_if_unfit(plan)
        self._previewed |= self._states((*plan.paths, *plan.sources))
        return plan.preview

    def apply(self, plan: Plan) -> Passage:
        history = self._history
        with history.opened(), disk.reported(self._folder.relative(plan.paths[0])):
            for path, state in self._states((*plan.paths, *plan.sources)).items():
                if self._previewed.pop(path, state) != state:
                    self._forget([path])
                    raise ToolError(say("edit_changed_since_preview", path=self._folder.relative(path)))
            self._refuse_if_unfit(plan)
            plan.apply(edit := Edit(self._folder.root, history.kept))

            def records() -> list[Record]:
                copies = (history.kept / name for step in edit.steps for name in (step.old, step.new) if name)
                found = (facts for copy in copies for _, facts in disk.entries(copy))
                size = sum(facts.st_size for facts in found if not stat.S_ISDIR(facts.st_mode))
                return [*history.records, Record(history.next_number, time.time(), plan.done, tuple(edit.steps), size)]

            history.carry_out(edit.steps, edit.preparations, records)
        self._forget(plan.paths)
        return Passage(plan.done)

    def records(self) -> list[Record]:
        """The edits that can be undone, oldest first."""
        if not self._history.exists():
            return []
        with self._history.opened():
            return self._history.records

    def preview_undo(self, edits: Sequence[int] | None = None, paths: Sequence[str] | None = None) -> dict[str, str]:
        with self._history.opened():
            reversal = self._reversal(edits, paths)
            self._last_previewed = [] if edits else [each.number for each in reversal.undone]
            return reversal.preview(self._history.kept)

    def undo_previewed(self, edits: Sequence[int] | None, paths: Sequence[str] | None) -> dict[str, str]:
        """The last edit is the one that the preview showed, even if another process has made one since."""
        shown, self._last_previewed = self._last_previewed, []
        return self.undo(edits or shown, paths)

    def undo(self, edits: Sequence[int] | None = None, paths: Sequence[str] | None = None) -> dict[str, str]:
        """Take back these edits, or the last, unless that would lose something done since."""
        root, history = self._folder.root, self._history
        with history.opened():
            reversal = self._reversal(edits, paths)
            # Drafts stay out of the folders that go or move, which would not be empty, or would take them along.
            busy = {step.path for step in reversal.steps if step.kind != "write"}
            steps = [
                replace(step, other=draft_for(root, _outermost(step.path, busy))) if step.draft else step
                for step in reversal.steps
            ]
            returning = (step for step in steps if step.kind == "add")
            copies = [partial(disk.copy, history.kept / s.old, root / s.other, linking=True) for s in returning]
            with disk.reported(steps[0].path):
                history.carry_out(steps, copies, lambda: reversal.left)
        self._forget(root / path for step in steps for path in step.paths)
        return reversal.done()

    def _reversal(self, edits: Sequence[int] | None, paths: Sequence[str] | None) -> Reversal:
        reversal = Reversal.of(self._history.records, edits or (), paths or ())
        reversal.check(self._folder.root, self._history.kept)
        return reversal

    def _refuse_if_unfit(self, plan: Plan) -> None:
        if len(plan.paths) > MAX_STEPS:
            raise ToolError(say("edit_too_many_paths", limit=MAX_STEPS))
        own = self._history.place.parent.resolve()
        for path in plan.paths:
            if own.is_relative_to(path) or path.is_relative_to(own):
                raise ToolError(say("undo_own_folder", path=self._folder.relative(path)))
            seen = self._folder.seen.get(path)
            if seen and path.is_file() and seen != digest(self._folder.content(str(path))):
                # The user now knows, so asking again works on the file as it is.
                self._forget([path])
                raise ToolError(say("edit_changed_since_read", path=self._folder.relative(path)))

    def _forget(self, paths: Iterable[Path]) -> None:
        for path in paths:
            self._folder.seen.pop(path, None)
            self._previewed.pop(path, None)

    def _states(self, paths: Iterable[Path]) -> dict[Path, str]:
        states = {}
        for path in paths:
            with disk.reported(self._folder.relative(path)):
                states[path] = disk.fingerprint(path)
        return states


def _outermost(name: str, among: set[str]) -> str:
    return next((each.as_posix() for each in reversed(Path(name).parents) if each.as_posix() in among), name)
