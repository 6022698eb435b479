"""Checks each write to whole files, and says what it would do. Nothing here changes a file."""

import os
import re
import stat
from collections.abc import Sequence
from pathlib import Path

from sponda import ToolError
from sponda.workspace.editing import disk
from sponda.workspace.editing.journal import Edit, Plan
from sponda.workspace.folder import Folder
from sponda.workspace.messages import joined, say


class FilePlanner:
    """Its public methods are named after the tools, and take the same arguments."""

    def __init__(self, folder: Folder) -> None:
        self._folder, self._name = folder, folder.relative

    def create_folder(self, paths: list[str]) -> Plan:
        targets = tuple(map(self._vacant, self._entries(paths)))

        def apply(edit: Edit) -> None:
            for target in targets:
                edit.make_folder(target)

        preview, done = (
            joined(say(key, path=self._name(target)) for target in targets)
            for key in ("edit_will_create_folder", "edit_created_folder")
        )
        return Plan(preview, done, apply, targets)

    def move_file(self, paths: list[str], destination: str) -> Plan:
        pairs = self._pairs(paths, destination)

        def apply(edit: Edit) -> None:
            for pair in pairs:
                edit.move(*pair)

        preview, done = (self._transfers(key, pairs) for key in ("edit_will_move", "edit_moved"))
        return Plan(preview, done, apply, tuple(path for pair in pairs for path in pair))

    def copy_file(self, paths: list[str], destination: str) -> Plan:
        pairs = self._pairs(paths, destination)
        sources, targets = zip(*pairs, strict=True)
        self._contents(sources)

        def apply(edit: Edit) -> None:
            for pair in pairs:
                edit.copy(*pair)

        preview, done = (self._transfers(key, pairs) for key in ("edit_will_copy", "edit_copied"))
        return Plan(preview, done, apply, targets, sources)

    def delete_file(self, paths: list[str]) -> Plan:
        targets = self._existing(paths)
        contents = self._contents(targets)

        def apply(edit: Edit) -> None:
            for target in targets:
                edit.delete(target)

        def told(key: str) -> dict[str, str]:
            return joined(
                say(key + "_folder" * disk.is_folder(path), path=self._name(path), count=len(sizes), size=sum(sizes))
                for path, sizes in contents.items()
            )

        return Plan(told("edit_will_delete"), told("edit_deleted"), apply, targets)

    def _pairs(self, paths: list[str], destination: str) -> list[tuple[Path, Path]]:
        sources, place = self._existing(paths), self._folder.inside(destination)
        if re.fullmatch(r"\*\.\w+", destination):
            pairs = [(source, source.with_suffix(destination[1:])) for source in sources]
        elif len(sources) > 1 or destination.endswith("/") or os.path.isdir(place):  # noqa: PTH112 (it never raises)
            pairs = [(source, place / source.name) for source in sources]
        else:
            pairs = [(sources[0], self._entry(destination))]
        taken: set[Path] = set()
        for source, target in pairs:
            if source in target.parents and source.is_dir():
                raise ToolError(say("edit_into_itself", path=self._name(source)))
            if self._vacant(target) in taken:
                raise ToolError(say("edit_same_name", path=self._name(target)))
            taken.add(target)
        return pairs

    def _transfers(self, key: str, pairs: list[tuple[Path, Path]]) -> dict[str, str]:
        return joined(
            say(key, source=self._name(source) + slash, target=self._name(target) + slash)
            for source, target in pairs
            for slash in ["/" * disk.is_folder(source)]
        )

    def _contents(self, paths: Sequence[Path]) -> dict[Path, list[int]]:
        """The sizes of the files under each path, which a copy or the undo must find room for."""
        contents, total = {}, 0
        for path in paths:
            with disk.reported(self._name(path)):
                found = disk.entries(path)
            for entry, facts in found:
                # A folder that cannot be emptied would be left half deleted.
                if stat.S_ISDIR(facts.st_mode) and not os.access(entry, os.W_OK):
                    raise ToolError(say("edit_read_only", path=self._name(entry)))
            contents[path] = [facts.st_size for _, facts in found if not stat.S_ISDIR(facts.st_mode)]
            if (total := total + sum(contents[path])) > disk.MAX_COPIED_BYTES:
                raise ToolError(say("edit_too_large", path=self._name(path), limit=disk.MAX_COPIED_BYTES // 10**6))
        return contents

    def new_place(self, name: str) -> Path:
        return self._vacant(self._entry(name))

    def _entry(self, name: str) -> Path:
        """Where `name` itself is. A link is not followed, so moving or deleting it leaves its target alone."""
        written = Path(name)
        if not name.strip() or not name.isprintable():
            raise ToolError(say("edit_bad_name", path=ascii(name)))
        plain = written.name not in ("", "..", "~")
        path = self._folder.inside(str(written.parent)) / written.name if plain else self._folder.inside(name)
        if path == self._folder.root:
            raise ToolError(say("edit_whole_workspace"))
        return path

    def _entries(self, names: list[str]) -> tuple[Path, ...]:
        return tuple(dict.fromkeys(map(self._entry, names or [""])))

    def _existing(self, names: list[str]) -> tuple[Path, ...]:
        """What lies within another of them goes with it."""
        paths = self._entries(names)
        for path in (path for path in paths if not os.path.lexists(path)):
            raise self._folder.missing(self._name(path))
        every = set(paths)
        return tuple(path for path in paths if every.isdisjoint(path.parents))

    def _vacant(self, path: Path) -> Path:
        if os.path.lexists(path):
            raise ToolError(say("edit_exists", path=self._name(path)))
        parent = next(parent for parent in path.parents if os.path.lexists(parent))
        if not parent.is_dir():
            raise ToolError(say("edit_not_folder", path=self._name(parent)))
        return path
