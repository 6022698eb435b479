"""Writing findings to a toolkit file, with their evidence as comments, and keeping what the user has changed."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, MutableMapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import tomlkit
from tomlkit.items import InlineTable

from sponda.explore.findings import Finding

_WIDTH = 110
_HEADING = """Written by `sponda explore`. Edit it freely: another run keeps your changes.
Each comment gives the evidence for a setting. DOUBT marks what is worth checking."""


@dataclass
class Changes:
    """`api` says how this run's findings differ from the last one's. `kept` lists the edits that overrule one."""

    api: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)


def settings_of(findings: Iterable[Finding]) -> dict[tuple[str, ...], Finding]:
    """The first finding for each setting."""
    found: dict[tuple[str, ...], Finding] = {}
    for finding in (each for each in findings if each.value is not None):
        found.setdefault(finding.path, finding)
    return found


def _comment(finding: Finding) -> str:
    text = "".join(each if each.isprintable() else " " for each in finding.evidence)
    return f"DOUBT: {text}" if finding.doubt else text


def _item(value: Any) -> Any:
    if isinstance(value, Mapping):
        table = tomlkit.inline_table()
        table.update({key: _item(each) for key, each in value.items()})
        return table
    if isinstance(value, str) and "\\" in value and "'" not in value and value.isprintable():
        return tomlkit.string(value, literal=True)
    return tomlkit.item(value)


def _table(document: MutableMapping[str, Any], path: Sequence[str]) -> Any:
    table = document
    for depth, key in enumerate(path):
        if key not in table:
            inline = isinstance(table, InlineTable)
            table[key] = tomlkit.inline_table() if inline else tomlkit.table(is_super_table=depth < len(path) - 1)
        table = table[key]
    return table


def _put(document: MutableMapping[str, Any], finding: Finding) -> None:
    *path, key = finding.path
    table, item = _table(document, path), _item(finding.value)
    if isinstance(finding.value, Mapping) and len(item.as_string()) > _WIDTH and not isinstance(table, InlineTable):
        item = tomlkit.item(dict(finding.value))
    if isinstance(finding.value, list) and len(item.as_string()) > _WIDTH:
        item.multiline(True)
    if not isinstance(table, InlineTable) and finding.evidence:
        item.comment(_comment(finding))
        item.trivia.comment_ws = "  "
    table[key] = item


def _get(document: Any, path: Sequence[str]) -> Any:
    for key in path:
        document = document.get(key) if isinstance(document, Mapping) else None
    return document


def fresh(findings: Sequence[Finding]) -> str:
    document = tomlkit.document()
    for line in _HEADING.splitlines():
        document.add(tomlkit.comment(line))
    document["version"] = 1
    remarks = list(dict.fromkeys((each.path, _comment(each)) for each in findings if each.value is None))
    for place in dict.fromkeys(each.path[:2] for each in findings):
        table = _table(document, place)
        for text in (text for path, text in remarks if path == place):
            table.add(tomlkit.comment(text))
    for finding in sorted(settings_of(findings).values(), key=lambda each: len(each.path)):
        _put(document, finding)
    return _spaced(tomlkit.dumps(document))


def _spaced(text: str) -> str:
    """With no empty table, and one empty line before each of the others."""
    text = re.sub(r"(?m)^\[.*\]\n+(?=\[)", "", text)
    return "".join(f"\n{line}\n" if line.startswith("[") else f"{line}\n" for line in text.split("\n") if line)


def merged(
    text: str,
    declaration: Sequence[Finding],
    findings: Sequence[Finding],
    before: Mapping[tuple[str, ...], Any],
    gone: Iterable[str],
) -> tuple[str, Changes]:
    """`text` with the source's `declaration`, and with each finding where the user left that of the run `before`."""
    document, changes, now = tomlkit.parse(text), Changes(), settings_of(findings)
    current = document.unwrap()
    for finding in (each for each in declaration if _get(current, each.path) != each.value):
        _put(document, finding)
    dropped = {path[:2] for path in before if _get(current, path[:2]) is None}
    for path in dict.fromkeys([*now, *before]):
        old, new, own = before.get(path), now[path].value if path in now else None, _get(current, path)
        if old != new:
            changes.api.append(_difference(path, old, new))
        if own == new:
            continue
        if own != old or path[:2] in dropped:
            changes.kept.append(".".join(path))
        elif new is None:
            del _table(document, path[:-1])[path[-1]]
        else:
            _put(document, now[path])
    for section, name in _emptied(document.unwrap(), [*before, *(("tools", name) for name in gone)]):
        del _table(document, [section])[name]
    return tomlkit.dumps(document), changes


def _emptied(current: Mapping[str, Any], before: Iterable[tuple[str, ...]]) -> Iterator[tuple[str, ...]]:
    def empty(value: Any) -> bool:
        return isinstance(value, Mapping) and all(map(empty, value.values()))

    return (place for place in dict.fromkeys(path[:2] for path in before) if empty(_get(current, place)))


def _difference(path: Sequence[str], old: Any, new: Any) -> str:
    was, now = (json.dumps(each, ensure_ascii=False) for each in (old, new))
    return f"{'.'.join(path)}: " + (
        f"new, {now}" if old is None else f"gone, was {was}" if new is None else f"{was} is now {now}"
    )
