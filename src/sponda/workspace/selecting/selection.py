"""A typed choice of files, and making it. It knows no language."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from fnmatch import fnmatchcase
from pathlib import PurePosixPath
from typing import Any, Literal

from sponda import ToolError
from sponda.lang import fold
from sponda.period import instant
from sponda.workspace.messages import say
from sponda.workspace.selecting.table import Row, Scan, Table

Kind = Literal["files", "folders", "all"]
Order = Literal["largest", "smallest", "newest", "oldest"]
Figure = Literal["count", "size", "types", "folders", "details", "lines"]

_KEYS: dict[Order, Callable[[Row], float]] = {
    "largest": lambda row: -row.size,
    "smallest": lambda row: row.size,
    "newest": lambda row: -row.changed,
    "oldest": lambda row: row.changed,
}


@dataclass(frozen=True)
class Selection:
    """The arguments of `find_files`, which says what each means. A row must pass them all."""

    name: str = ""
    path: str = "."
    suffixes: Sequence[str] = ()
    kind: Kind | None = None
    shallow: bool = False
    min_bytes: int | None = None
    max_bytes: int | None = None
    newer: str = ""
    older: str = ""
    empty: bool | None = None
    hidden: bool = False
    ignored: bool = False
    among: Sequence[str] = ()
    without: Sequence[str] = ()
    order: Order | None = None
    top: int = 0
    figure: Figure | None = None

    @property
    def arguments(self) -> dict[str, Any]:
        """Without those that change nothing."""
        plain = asdict(Selection())
        given = {key: value for key, value in asdict(self).items() if value != plain[key] and value != []}
        return {key: list(value) if isinstance(value, tuple) else value for key, value in given.items()}

    def changed(self, *fields: Mapping[str, Any]) -> "Selection":
        return replace(self, **{key: value for each in fields for key, value in each.items()})

    @property
    def takes(self) -> Kind:
        return self.kind or ("all" if (self.name or self.among) and not self.suffixes else "files")

    @property
    def weighs(self) -> bool:
        sized = self.min_bytes is not None or self.max_bytes is not None
        return sized or self.order in ("largest", "smallest") or self.figure in ("size", "details")


@dataclass(frozen=True)
class Found:
    """`rows` has more than `top` if some tie with the last."""

    rows: list[Row]
    scan: Scan


def select(table: Table, selection: Selection, *, dependencies: bool = False) -> Found:
    start = table.directory(selection.path)
    weighs_folders = selection.weighs and selection.takes != "files"
    if selection.among:
        scan = table.only([path for path in selection.among if start == "." or path.startswith(f"{start}/")])
        rows = [_weighed(table, row) if weighs_folders and row.is_folder else row for row in scan.rows]
    else:
        scan = table.scan(
            start, shallow=selection.shallow and not weighs_folders, dependencies=dependencies or weighs_folders
        )
        rows = _with_folder_sizes(scan.rows) if weighs_folders else scan.rows
    depth = 0 if start == "." else start.count("/") + 1
    rows = [row for row in rows if not selection.shallow or row.path.count("/") == depth]
    for test in _tests(table, selection):
        rows = list(filter(test, rows))
    if selection.ignored:
        ignored = table.folder.ignored(row.shown for row in rows)
        rows = [row for row in rows if row.shown in ignored]
    if selection.order:
        rows.sort(key=(key := _KEYS[selection.order]))
        if 0 < selection.top < len(rows):
            rows = [row for row in rows if key(row) <= key(rows[selection.top - 1])]
    return Found(rows, scan)


def fits(name: str, path: str) -> bool:
    """`name` is a glob, or words that a name must hold."""
    wanted = fold(name).removeprefix("**/").removeprefix("./").rstrip("/")
    subject = fold(path if "/" in wanted else path.rpartition("/")[2])
    if not set("*?[") & set(wanted):
        return all(word in subject for word in wanted.split())
    globs = (wanted, wanted.replace("**/", ""), f"*/{wanted}")
    return wanted == subject or any(fnmatchcase(subject, glob) for glob in globs)


def _tests(table: Table, chosen: Selection) -> list[Callable[[Row], bool]]:
    endings = tuple(each.lower() for each in chosen.suffixes)
    newer, older = (_moment(each) if each else 0 for each in (chosen.newer, chosen.older))
    globs, paths = [each for each in chosen.without if "*" in each], set(chosen.without)

    def is_empty(row: Row) -> bool:
        if not row.is_folder:
            return not row.size
        inside = table.scan(row.path, shallow=True)
        return not inside.rows and not inside.closed

    def is_spared(row: Row) -> bool:
        above = map(str, PurePosixPath(row.path).parents)
        return not paths.isdisjoint((row.path, *above)) or any(fits(glob, row.path) for glob in globs)

    tests: list[tuple[object, Callable[[Row], bool]]] = [
        (chosen.takes != "all", lambda row: row.is_folder == (chosen.takes == "folders")),
        (endings, lambda row: row.path.lower().endswith(endings)),
        (chosen.name, lambda row: fits(chosen.name, row.path)),
        (chosen.min_bytes, lambda row: row.size >= (chosen.min_bytes or 0)),
        (chosen.max_bytes is not None, lambda row: row.size <= (chosen.max_bytes or 0)),
        (chosen.newer, lambda row: row.changed >= newer),
        (chosen.older, lambda row: row.changed < older),
        (chosen.hidden, lambda row: row.name.startswith(".")),
        (chosen.empty is not None, lambda row: is_empty(row) == chosen.empty),
        (paths, lambda row: not is_spared(row)),
    ]
    return [test for wanted, test in tests if wanted]


def _moment(text: str) -> float:
    try:
        return instant(datetime.fromisoformat(text))
    except ValueError:
        raise ToolError(say("select_bad_date", text=text)) from None


def _weighed(table: Table, folder: Row) -> Row:
    return replace(folder, size=sum(row.size for row in table.scan(folder.path, dependencies=True).rows))


def _with_folder_sizes(rows: list[Row]) -> list[Row]:
    """A scan lists a folder before what is in it."""
    sizes: Counter[str] = Counter()
    for row in reversed(rows):
        sizes[row.path.rpartition("/")[0]] += row.size + sizes[row.path]
    return [replace(row, size=sizes[row.path]) if row.is_folder else row for row in rows]
