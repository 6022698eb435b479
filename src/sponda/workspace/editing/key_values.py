"""Lines that give a key its value, as configuration files and programs write them."""

import re

from sponda.workspace.editing.document import lines_of

_DECLARATION = r"[ \t]*(?:(?:export|const|let|var|ENV|ARG|-)[ \t]+)*"
_STRING = r""""(?:[^"\\]|\\.)*"|'[^']*'"""
_ENDING = r"(?P<after>[,;]?(?:[ \t]+(?:#|//|;).*|[ \t]*))"
_ASSIGNED = rf"(?:[ \t]*(?::[ \t]*\w+[ \t]+=|:=|=(?!=)|:)[ \t]*))(?P<value>{_STRING}|(?![\[{{(|>]$).*?)"
_SPACED = rf"[ \t]+)(?P<value>{_STRING}|[^\s=:;]+)"
_PAIRS = re.compile(rf"""({_STRING}|[^\s,"'\[{{(]+)(,[ \t]*(?:(?:{_STRING})[ \t]*:|\w+:[ \t]).*)""")
_LONGEST_LINE = 2000


def assignments(text: str, key: str, value: str) -> list[tuple[int, str, str]]:
    """Each line that sets `key`: its number, its text, and its text with `value`. "log level" finds LOG_LEVEL."""
    name = "[ _.-]?".join(map(re.escape, re.split("[ _-]", key)))
    start = rf"""(?P<before>{_DECLARATION}["']?{name}["']?"""
    lines = [line.rstrip("\r\n") for line in lines_of(text)]
    for form in (_ASSIGNED, _SPACED):
        setting = re.compile(start + form + _ENDING, re.IGNORECASE)
        matches = ((n, setting.fullmatch(line)) for n, line in enumerate(lines, 1) if len(line) < _LONGEST_LINE)
        # A bare "key:" opens a section.
        found = [(n, match) for n, match in matches if match and (match["value"] or "=" in match["before"])]
        if found:
            return [(n, m[0], m["before"] + _changed(m["value"], value) + m["after"]) for n, m in found]
    return []


def _changed(old: str, new: str) -> str:
    """Where more pairs follow on the line, they stay."""
    first, rest = pairs.groups() if (pairs := _PAIRS.fullmatch(old)) else (old, "")
    return _like(first, new) + rest


def _like(old: str, new: str) -> str:
    """`new`, quoted or capitalised as the value that it replaces."""
    if re.fullmatch(_STRING, old):
        return old[0] + new.replace(old[0], f"\\{old[0]}") + old[0]
    if {old.lower(), new.lower()} <= {"true", "false"}:
        return new.capitalize() if old.istitle() else new.lower()
    return new
