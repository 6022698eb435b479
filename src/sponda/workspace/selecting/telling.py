"""Words a selection and its rows. The heading is made from what ran, so it shows what was understood."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import PurePosixPath

from sponda import Passage
from sponda.lang import LANGUAGES
from sponda.lang.voice import Voice
from sponda.workspace.messages import joined, say, say_around
from sponda.workspace.selecting.selection import Found, Selection
from sponda.workspace.selecting.table import MAX_WALKED, Row, Table

MAX_SHOWN = 200
_MAX_NAMED = 5


def listed(heading: dict[str, str], names: list[str], *notes: dict[str, str]) -> Passage:
    if len(names) > MAX_SHOWN:
        notes = (say("read_first_only", shown=MAX_SHOWN, total=len(names)), *notes)
    return Passage(heading, "\n".join(map(printable, names[:MAX_SHOWN])), note=joined(notes, " ") if notes else "")


def printable(name: str) -> str:
    """A name can hold bytes that are not text."""
    return os.fsencode(name).decode(errors="replace")


def some(names: list[str], most: int = _MAX_NAMED) -> str:
    return ", ".join([*map(printable, names[:most]), *["…"] * (len(names) > most)])


def told(table: Table, chosen: Selection, found: Found) -> Passage:
    rows, heading, notes = found.rows, headed(chosen, found), list(caveats(table, chosen, found))
    if chosen.figure == "size":
        total = sum(row.size for row in rows if not row.is_folder or chosen.takes == "folders")
        size = exact_size(total)
        return listed(joined([heading, say_around(f"{_key(found)}_size", "size", size)], " "), [], *notes)
    if chosen.figure == "count":
        return listed(heading, [], *notes)
    if chosen.figure == "types":
        return listed(heading, _tally(rows, lambda row: PurePosixPath(row.name).suffix.lower() or "—"), *notes)
    if chosen.figure == "folders":
        return listed(heading, _tally(rows, lambda row: f"{PurePosixPath(row.path).parent}/"), *notes)
    dated = chosen.order in ("newest", "oldest") or chosen.newer or chosen.older or chosen.figure == "details"
    columns = (
        [row.shown, *[_size(row.size)] * chosen.weighs, *[f"{datetime.fromtimestamp(row.changed):%F %R}"] * bool(dated)]
        for row in rows
    )
    return listed(heading, ["  ".join(each) for each in columns], *notes)


def headed(chosen: Selection, found: Found) -> dict[str, str]:
    return say_around(_key(found), "what", read_back(chosen), count=len(found.rows))


def _key(found: Found) -> str:
    return "select_count" if found.scan.complete and not found.scan.closed else "select_at_least"


def read_back(chosen: Selection) -> dict[str, str]:
    place = "select_among" if chosen.among else "select_directly_in" if chosen.shallow else "select_under"
    parts = [say_around(place, "kind", say(f"select_{chosen.takes}"), path=printable(f"{chosen.path}/"))]
    values = {
        "name": re.sub(r"\[(.)\]", r"\1", chosen.name),
        "suffixes": " ".join(chosen.suffixes),
        "min_bytes": _limit(chosen.min_bytes, 1),
        "max_bytes": _limit(chosen.max_bytes, -1),
        "newer": chosen.newer[:16].replace("T", " ").removesuffix(" 00:00"),
        "older": chosen.older[:16].replace("T", " ").removesuffix(" 00:00"),
        "empty": chosen.empty,
        "filled": chosen.empty is False,
        "hidden": chosen.hidden,
        "ignored": chosen.ignored,
        "without": some(list(chosen.without)),
        f"{chosen.order}{'_top' * bool(chosen.top)}": chosen.order and (chosen.top or True),
    }
    return joined([*parts, *(say(f"select_{key}", value=value) for key, value in values.items() if value)], ", ")


def caveats(table: Table, chosen: Selection, found: Found) -> Iterator[dict[str, str]]:
    scan, rows = found.scan, found.rows
    if chosen.top and len(rows) > chosen.top:
        yield say("select_ties")
    if chosen.figure == "count" and not chosen.shallow and not chosen.among:
        direct = sum(str(PurePosixPath(row.path).parent) == chosen.path for row in rows)
        if 0 < direct < len(rows):
            yield say("select_of_them_direct", count=direct, path=f"{chosen.path}/")
    if not chosen.ignored and not chosen.top and (ignored := table.folder.ignored(row.shown for row in rows)):
        yield say("select_of_them_ignored", count=len(ignored))
    for key, folders in (("select_skipped", scan.skipped), ("select_closed", scan.closed)):
        if folders:
            yield say(key, folders=some([f"{each}/" for each in folders]))
    if chosen.figure == "size" and os.path.lexists(table.folder.root / chosen.path / ".git"):
        yield say("select_skipped", folders=".git/")
    if not scan.complete:
        yield say("read_walk_cut", limit=MAX_WALKED)


def _tally(rows: list[Row], key: Callable[[Row], str]) -> list[str]:
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row.size)
    ranked = sorted(groups.items(), key=lambda each: (-len(each[1]), each[0]))
    return [f"{name}: {len(sizes)} ({_size(sum(sizes))})" for name, sizes in ranked]


def _limit(size: int | None, step: int) -> str:
    """A limit one byte past a round size was said with "over" or "under"."""
    if size is None:
        return ""
    strict = size % 1000 != 0 and (size - step) % 100 == 0
    return f"{'><'[step < 0]} {_size(size - step)}" if strict else f"{'≥≤'[step < 0]} {size} B"


def exact_size(size: int) -> dict[str, str]:
    """In every language, with the bytes where it is rounded."""
    return {lang: _size(size, lang) + f" ({size} B)" * (size >= 1000) for lang in LANGUAGES}


def _size(size: int, lang: str = LANGUAGES[0]) -> str:
    for unit, scale in (("GB", 10**9), ("MB", 10**6), ("kB", 10**3)):
        if size >= scale:
            return f"{Voice(lang).number(size / scale)} {unit}"
    return f"{size} B"
