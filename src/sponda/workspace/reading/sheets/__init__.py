"""Files as sheets for the query engine: CSV, TSV, JSON, JSON Lines, Excel, SQLite and logs."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import Any

from sponda import ToolError
from sponda.lang import LANGUAGES
from sponda.lang.lexicon import plural_of, singular_of, words_of
from sponda.lang.words import spaced
from sponda.tools.sheets import Sheet
from sponda.workspace.file_words import table, words
from sponda.workspace.folder import Folder, unreadable
from sponda.workspace.messages import say
from sponda.workspace.reading.documents import text_of
from sponda.workspace.reading.sheets import logs, records, workbooks
from sponda.workspace.reading.sheets.grids import Grid, delimited

MAX_MEGABYTES = 150

_FORMS = {
    "delimited": r".*\.(?:csv|tsv|tab|psv)",
    "lines": r".*\.(?:jsonl|ndjson)",
    "json": r".*\.json",
    "workbook": r".*\.xls[xm]",
    "database": r".*\.(?:db|db3|sqlite|sqlite3)",
    "log": r".*[._/]log(?:\.[\d-]+|\.old|\.txt)?|(?:.*/)?(?:syslog|messages)|(?:.*/)?logs?/[^/]*\.(?:txt|out|err)",
}
_GLIMPSED_BYTES = 1_000_000


def form_of(path: str) -> str:
    """What a file's name says that it may be; nothing if it is no table."""
    return next((form for form, names in _FORMS.items() if re.fullmatch(names, path.lower())), "")


def sheets_in(folder: Folder, path: str) -> tuple[Sheet, ...]:
    """None if the file is best read as text. The latest few are kept until they change, for the follow-ups."""
    file = folder.file(path)
    if not form_of(path) and file.suffix not in (".txt", ".out", ".err"):
        return ()
    status = file.stat()
    if status.st_size > MAX_MEGABYTES * 1_000_000:
        raise ToolError(say("file_huge", path=path, limit=MAX_MEGABYTES))
    ahead = file.with_name(f"{file.name}-wal")
    version = (status.st_mtime_ns, status.st_ctime_ns, status.st_size, ahead.exists() and ahead.stat().st_mtime_ns)
    try:
        return (_large if status.st_size > _GLIMPSED_BYTES else _small)(path, file, version)
    except OSError as error:
        raise unreadable(path, error) from None


def is_small(folder: Folder, path: str) -> bool:
    """Whether reading it whole, only to see what it is about, takes no time worth noticing."""
    return folder.file(path).stat().st_size <= _GLIMPSED_BYTES // (10 if form_of(path) == "workbook" else 1)


def _read(path: str, file: Path, _version: object) -> tuple[Sheet, ...]:
    form, links = form_of(path), workbooks.Links()
    if form == "workbook":
        grids = workbooks.worksheets(path, file)
    elif form == "database" and workbooks.is_database(file):
        grids, links = workbooks.database(path, file)
    else:
        text = text_of(path, file, MAX_MEGABYTES)
        if form == "delimited":
            grids = {"": delimited(path, text)}
        elif form == "json":
            grids = {name: Grid(each) for name, each in records.json_lists(path, text).items()}
        elif form == "lines" or (form == "log" and text.lstrip().startswith('{"')):
            grids = {"": Grid(records.json_lines(path, text))}
        elif text.strip() and (form == "log" or logs.is_log(text)):
            columns, others = logs.log_columns(text, datetime.fromtimestamp(file.stat().st_mtime))
            sheet = _sheet(path, "", Grid(columns), alone=True)
            notes = (say("read_log_others", count=others),) * bool(others)
            return (replace(sheet, noun=_nouns("line"), notes=notes, log=True),)
        else:
            return ()
    sheets = {name: _sheet(path, name, each, alone=len(grids) == 1) for name, each in grids.items() if each.columns}
    return tuple(
        replace(each, links={own: f"{sheets[to].name}.{key}" for own, (to, key) in links.get(name, {}).items()})
        for name, each in sheets.items()
    )


_small, _large = lru_cache(maxsize=32)(_read), lru_cache(maxsize=1)(_read)


def _nouns(kind: str) -> dict[str, tuple[str, str]]:
    return {lang: (one, many) for lang, (one, many) in table(f"{kind}_noun").items()}


def _sheet(path: str, name: str, grid: Grid, *, alone: bool) -> Sheet:
    stem = PurePosixPath(path).name.lstrip(".").partition(".")[0]
    own, columns = spaced(name or stem).replace("-", " ") or "rows", dict(grid.columns)
    level = next((each for each in columns if each.lower() in words("level_columns")), "")
    spelled = {each for each in columns.get(level, ()) if isinstance(each, str)}
    meanings = dict(_level_meanings(spelled))
    prose = next((each for each in columns if each.lower() in words("prose_columns") and _is_text(columns[each])), "")
    is_log = bool(meanings) or form_of(path) == "log"
    said = {word for each in columns for word in words_of(each)}
    names = {own, *([spaced(stem)] if alone else [])}
    # The rows of `cost.csv` must not take the name of its column.
    aliases = [each for each in sorted(names) if not {each.lower(), singular_of(each.lower(), LANGUAGES[0])} & said]
    english = (singular_of(own, LANGUAGES[0]), plural_of(own, LANGUAGES[0]))
    guesses = (*words("row_words"), *_kinds_of_row(said, names)) if alone else ()
    guesses += tuple(words("log_row_words")) if is_log else ()
    return Sheet(
        re.sub(r"\W+", "_", own) if aliases or not alone else "rows",
        columns,
        noun=_nouns("row") if alone else dict.fromkeys(LANGUAGES, english if own.endswith("s") else (own, own)),
        aliases=(*aliases, *(word for word in words("line_words") if alone and word not in said)),
        guesses=guesses,
        prose=prose,
        log=is_log,
        synonyms={each: tuple(also) for each, also in table("log_columns").items() if is_log and each in columns},
        meanings={level: meanings} if meanings else {},
        notes=tuple(say("read_table_left_out", row=each[:80]) for each in grid.left_out[:3]),
    )


def _is_text(cells: list[Any]) -> bool:
    return all(each is None or isinstance(each, str) for each in cells)


def _level_meanings(spelled: set[str]) -> Iterator[tuple[str, tuple[str, ...]]]:
    """The words for each level of a log, also for one that no line has."""
    levels = table("level_spellings")
    if any(each.upper() in written.split() for each in spelled for written in levels.values()):
        for level, written in levels.items():
            for value in [each for each in spelled if each.upper() in written.split()] or [level]:
                yield value, (value, *written.split(), *table("level_words").get(level, "").split())


def _kinds_of_row(columns: set[str], names: set[str]) -> Iterator[str]:
    """What rows with such columns may be called, unless the file's name says that they are something else."""
    named = {word for name in names for word in words_of(name)}
    for kind in table("row_kinds").values():
        nouns = kind["nouns"].split()
        others = {word for each in table("row_kinds").values() for word in each["nouns"].split()} | words("things")
        if columns & set(kind["columns"].split()) and (named & set(nouns) or not named & others):
            yield from nouns
