"""A log as a table: each entry's time, level and message, and the fields that its format gives."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from itertools import islice
from typing import Any

from sponda.workspace.file_words import table
from sponda.workspace.reading.documents import each_line
from sponda.workspace.reading.sheets.cells import month_number, plain

MESSAGE, LEVEL = "message", "level"

_SAMPLE = 500  # lines
_HEAD = 120  # characters, within which a line gives its time and level
_COMMON = 0.05  # of the lines, for a field to be a column
_MOST = 0.8  # of the lines, for their first word to be what wrote them
_CLOCK = r"(?P<clock>\d\d:\d\d:\d\d)(?:[.,]\d+)?"
_ZONE = r"(?: ?(?P<zone>Z\b|UTC\b|[-+]\d\d:?\d\d\b))?"
_TIMES = tuple(
    map(
        re.compile,
        (
            rf"(?P<y>\d{{4}})[-/](?P<m>\d\d)[-/](?P<d>\d\d)[T ](?P<clock>\d\d:\d\d(?::\d\d)?)(?:[.,]\d+)?{_ZONE}",
            rf"(?P<d>\d\d?)[/ -](?P<m>[A-Za-z]{{3}})[/ -](?P<y>\d{{4}})[: ]{_CLOCK}{_ZONE}",
            rf"(?:[A-Z][a-z]{{2}} )?(?P<m>[A-Z][a-z]{{2}}) +(?P<d>\d\d?) {_CLOCK}(?: (?P<y>20\d\d)\b)?",
            rf"(?P<either>\d\d?[/.-]\d\d?[/.-]\d{{4}}),? {_CLOCK}",
        ),
    )
)
_ACCESS = re.compile(
    r'(?P<ip>\S+) \S+ (?P<user>\S+) \[(?P<time>[^\]]+)\] "(?:(?P<method>[A-Z]+) (?P<path>\S+))?(?:[^"\\]|\\.)*" '
    r'(?P<status>\d{3}) (?P<bytes>\d+|-)(?: "(?P<referrer>[^"]*)" "(?P<agent>[^"]*)")?'
)
_PAIR = re.compile(r'(?<![\w?&/.-])([A-Za-z_][\w.]*)=("[^"]*"|[^\s,;]*)')
_ADDRESS = re.compile(r"(?<![\d.])\d{1,3}(?:\.\d{1,3}){3}(?![\d.]\d)")
_SOURCE = re.compile(r"\[([A-Za-z][\w.:/-]*)\]|([A-Za-z][\w.-]*)(?:\[\d+\])?(?::| -) ")
_LEVELS = {written: level for level, spellings in table("level_spellings").items() for written in spellings.split()}
_ANY = "|".join(_LEVELS)
# In small letters a level is an everyday word, unless it is marked off.
_LEVEL = re.compile(
    rf'(?<![\w-])({_ANY})(?![\w=-])|(?i:(?:[\[<]|\b(?:level|lvl|severity)="?|\[\w+:)({_ANY})\b"?|^\W*({_ANY}):)'
)
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_EMPTIED = re.compile(r"^(?:[\s:|,>\]-]|\[\s*\])+")


def is_log(text: str) -> bool:
    """Whether a good part of the first lines tell the time."""
    lines = [line[:_HEAD] for line in islice(each_line(text), _SAMPLE) if line.strip()]
    return any(2 * sum(bool(each.search(line)) for line in lines) > len(lines) for each in _TIMES)


def log_columns(text: str, changed: datetime) -> tuple[dict[str, list[Any]], int]:
    """The columns, and how many lines are no entry. A time with no year is the last such before `changed`."""
    text = _COLOUR.sub("", text) if "\x1b" in text else text
    sample = [line for line in islice(each_line(text), _SAMPLE) if line.strip()]
    if 2 * sum(bool(_ACCESS.match(line)) for line in sample) > len(sample):
        return _requests(text, changed)
    form = max(_TIMES, key=lambda each: sum(bool(each.search(line, 0, _HEAD)) for line in sample))
    timed = any(form.search(line, 0, _HEAD) for line in sample)
    times: list[Any] = []
    levels: list[str | None] = []
    messages: list[str] = []
    more: dict[int, list[str]] = {}
    for line in filter(str.strip, each_line(text)):
        when = form.search(line, 0, _HEAD) if timed else None
        rest = (line[: when.start()] + line[when.end() :] if when else line).rstrip()
        level = _LEVEL.search(rest, 0, _HEAD)
        if timed and messages and not when and not (level and level.start() < 2):
            more.setdefault(len(messages) - 1, []).append(rest)
            continue
        times.append(when and _moment(form, when[0], changed))
        levels.append(level and _LEVELS[level[level.lastindex or 0].upper()])
        if level:
            rest = f"{rest[: level.start()].rstrip(' [')} {rest[level.end() :].lstrip(' ]:')}"
        messages.append(_EMPTIED.sub("", rest))
    for at, lines in more.items():
        messages[at] = "\n".join([messages[at], *lines])
    columns: dict[str, list[Any]] = {"time": times, LEVEL: levels}
    columns = {name: cells for name, cells in columns.items() if any(cells)}
    fields = {name: cells for name, cells in _fields(messages) if name not in (*columns, MESSAGE)}
    return {**columns, **fields, MESSAGE: messages}, sum(map(len, more.values()))


@lru_cache(maxsize=1)  # Neighbouring lines often tell the same time.
def _moment(form: re.Pattern[str], text: str, changed: datetime) -> Any:
    parts = next(form.finditer(text)).groupdict("")
    if "either" in parts:
        return f"{parts['either']} {parts['clock']}"
    month = int(parts["m"]) if parts["m"].isdigit() else month_number(parts["m"].lower())
    year = parts["y"] or changed.year - ((month, int(parts["d"])) > (changed.month, changed.day + 1))
    # The zone is left out: whoever reads a log asks by the hours that it shows.
    with suppress(ValueError):
        return datetime.fromisoformat(f"{year}-{month:02}-{parts['d']:0>2} {parts['clock']}")
    return None


def _requests(text: str, changed: datetime) -> tuple[dict[str, list[Any]], int]:
    """A web server's common or combined format."""
    columns: dict[str, list[Any]] = {name: [] for name in _ACCESS.groupindex}
    pool: dict[str, str] = {}
    form, others = _TIMES[1], 0
    for line in filter(str.strip, each_line(text)):
        if not (match := _ACCESS.match(line)):
            others += 1
            continue
        for cells, cell in zip(columns.values(), match.groups(), strict=True):
            cells.append(None if cell in ("-", None) else pool.setdefault(cell, cell))
    times = [(when := form.match(each or "")) and _moment(form, when[0], changed) for each in columns.pop("time")]
    return {"time": times} | {name: plain(name, cells) for name, cells in columns.items() if any(cells)}, others


def _fields(messages: list[str]) -> Iterator[tuple[str, list[Any]]]:
    """What many messages give as `key=value`, the address that they speak of, and the component that wrote them."""
    sample = messages[:: max(1, len(messages) // _SAMPLE)]
    keys = Counter(key for message in sample for key in dict(_PAIR.findall(message)))
    columns: dict[str, list[Any]] = {key: [] for key, count in keys.most_common(20) if count > _COMMON * len(sample)}
    for message in messages if columns else ():
        pairs = dict(_PAIR.findall(message)) if "=" in message else {}
        for key, cells in columns.items():
            cells.append(pairs[key].strip('"') if key in pairs else None)
    if "ip" not in columns and sum(bool(_ADDRESS.search(each)) for each in sample) > _COMMON * len(sample):
        columns["ip"] = [(found := _ADDRESS.search(message)) and found[0] for message in messages]
    if "source" not in columns and sum(bool(_SOURCE.match(each)) for each in sample) > _MOST * len(sample):
        columns["source"] = [(found := _SOURCE.match(message)) and (found[1] or found[2]) for message in messages]
    return ((name, plain(name, cells, point=True)) for name, cells in columns.items() if any(cells))
