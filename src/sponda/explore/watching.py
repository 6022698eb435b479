"""Noticing that a read changed the data, as when fetching a message clears `unread` in its listing."""

from collections.abc import Collection
from typing import Any

from sponda.explore.caller import Reply
from sponda.explore.matching import candidates, subject_of
from sponda.explore.sampling import is_search
from sponda.explore.survey import Column, Probe, Survey
from sponda.explore.values import formats_of
from sponda.explore.words import akin, has, leaf
from sponda.results.artifact import Row
from sponda.schema import Json
from sponda.tools.tool import Tool

_MOST_CHECKS = 3  # of one operation

Rows = dict[str, Row]


class Watch:
    """A record's listing is read again after the first fetch of a record in each state, since some states may stay."""

    def __init__(self, survey: Survey, trusted: Collection[str]) -> None:
        self._survey, self._trusted = survey, trusted
        self._checked: dict[str, list[Row]] = {}
        self._latest: dict[tuple[str, str], Reply] = {}

    def before(self, tool: Tool, arguments: Json) -> bool:
        """Where rows say whether they have been read, fetching one may be what reads it. That is not tried."""
        probe = self._survey.probes.get(tool.name)
        if not probe or tool.name in self._trusted:
            return True
        for name in (name for name in tool.required if name in arguments and not is_search(probe, name)):
            for words, codes, flag in self._survey.unread:
                code = str(arguments[name])
                if code in codes and (not code.isdigit() or akin(subject_of(probe, name), words)):
                    self._bar(
                        probe, f"the {' '.join(words)} have a field {flag}, which fetching one may set: not called"
                    )
                    return False
        return True

    def _bar(self, probe: Probe, evidence: str) -> None:
        self._survey.caller.barred.add(probe.name)
        probe.declare(writes=True)
        probe.note(("writes",), True, evidence, doubt=True)

    def after(self, tool: Tool, arguments: Json) -> None:
        probe, checked = self._survey.probes[tool.name], self._checked.setdefault(tool.name, [])
        if tool.name in self._trusted or probe.period or len(checked) >= _MOST_CHECKS:
            return
        for name in (name for name in tool.required[-1:] if name in arguments):
            if found := self._listed(probe, name, code := str(arguments[name])):
                column, asked, before = found
                if (state := _state(before[code])) and state not in checked:
                    checked.append(state)
                    self._check(probe, column, asked, before, code)

    def _listed(self, probe: Probe, name: str, code: str) -> tuple[Column, Json, Rows] | None:
        """The listing's key, the call that gave the record, and the rows as that call last gave them."""
        keys = [each for each in self._survey.columns if each.is_key and code in each.distinct]
        for _, column in candidates(probe, name, keys):
            listing = column.probe
            for asked, reply in () if listing is probe or listing.within else listing.samples:
                if code in (rows := _by_key(self._latest.get((listing.name, repr(asked)), reply), column)):
                    return column, asked, rows
        return None

    def _read(self, column: Column, asked: Json) -> Rows | None:
        if not (reply := self._survey.caller.again(column.probe.tool, asked)).ok:
            return None
        self._latest[column.probe.name, repr(asked)] = reply
        return _by_key(reply, column)

    def _check(self, probe: Probe, column: Column, asked: Json, before: Rows, code: str) -> None:
        after = self._read(column, asked)
        if after is None or not (change := _change(before, after, code)):
            return
        # What is live moves again, with no fetch in between.
        if (later := self._read(column, asked)) is None or _change(before, later, code) != change:
            return
        if _state(later.get(code, {})) == _state(after.get(code, {})):
            self._bar(probe, f"fetching a record {change} in {column.probe.name}, so it was not called again")


def _by_key(reply: Reply, column: Column) -> Rows:
    return {str(row.get(column.name)): row for row in reply.rows}


def _state(row: Row) -> Row:
    """The fields that a fetch may flip: flags, categories and those still empty. No figure and no clock."""
    return {name: value for name, value in row.items() if _is_state(leaf(name), value)}


def _is_state(name: str, value: Any) -> bool:
    if isinstance(value, str):
        return has(name, "categories") and not formats_of(name, [value])
    return value is None or (isinstance(value, int) and value in (0, 1))


def _change(before: Rows, after: Rows, code: str) -> str:
    """What happened to the fetched record and to no other, in words."""
    if code not in after:
        return "removed its row" if before.keys() - after.keys() == {code} and after.keys() < before.keys() else ""
    others = (before.keys() & after.keys()) - {code}
    for name, value in _state(before[code]).items():
        if after[code].get(name) != value and all(before[each].get(name) == after[each].get(name) for each in others):
            return f"changed its {name}"
    return ""
