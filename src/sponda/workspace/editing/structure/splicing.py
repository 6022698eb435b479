"""A file's text with an entry added or taken out, in the style of its neighbours."""

import json
import re

from sponda.workspace.editing.structure.entry import Entry
from sponda.workspace.editing.structure.sheet import Sheet

_SEPARATORS = {"json": ": ", "yaml": ": ", "python": ": ", "env": "="}


def line_span(text: str, entry: Entry) -> tuple[int, int]:
    return text.rfind("\n", 0, entry.start) + 1, text.index("\n", entry.end) + 1


def spelled(sheet: Sheet, name: str, like: Entry | None) -> str:
    """A key's name, quoted if its format or its neighbour calls for that."""
    quote = sheet.text[like.start] if like else ""
    if sheet.form == "json" or (sheet.form in ("toml", "yaml") and not re.fullmatch(r"[\w-]+", name)):
        return json.dumps(name, ensure_ascii=False)
    return f"{quote}{name}{quote}" if quote in ("'", '"') else name


def added(sheet: Sheet, parent: Entry, name: str, raw: str) -> str:
    """With no `name`, a list's item."""
    text, members = sheet.text, sheet.members(parent.key)
    if sheet.form in ("toml", "ini") and not parent.flow:
        members = [each for each in members if text[each.start] != "[" or each.is_item]
    last = members[-1] if members else None
    if name:
        plain = next((each for each in reversed(members) if each.kind == "value" and sheet.raw(each)), None)
        gap = re.sub(" +", " ", text[plain.name_end : plain.value_start]) if plain else "\n"
        raw = spelled(sheet, name, last) + (_SEPARATORS.get(sheet.form, " = ") if "\n" in gap else gap) + raw
    if not last:
        at = parent.value_start + 1 if parent.flow else text.index("\n", parent.name_end) + 1 if parent.key else 0
        at = len(text) if sheet.form == "env" else at
        return text[:at] + raw + "\n" * (not parent.flow) + text[at:]
    start, end = line_span(text, last)
    lead = text[start : last.start]
    if not parent.flow:
        lead = lead.replace("-", " ") if name else lead
        end, raw = (len(text), raw) if sheet.form == "env" else (end, raw + ";" * text.startswith(";", last.end))
        return f"{text[:end]}{lead}{raw}\n{text[end:]}"
    if lead.strip() or parent.end <= end:
        return f"{text[: last.end]}, {raw}{text[last.end :]}"
    trailing = text[last.end : end].lstrip().startswith(",")
    return f"{text[: last.end]}{',' * (not trailing)}{text[last.end : end]}{lead}{raw}{',' * trailing}\n{text[end:]}"


def removed(sheet: Sheet, entry: Entry) -> str:
    text, siblings = sheet.text, sheet.members(entry.key[:-1])
    start, end = line_span(text, entry)
    if not any(each.flow for each in sheet.at(entry.key[:-1])):
        if entry.kind == "map" and text[:start].endswith("\n\n") and text[end : end + 1] in ("\n", ""):
            start -= 1
        return text[:start] + text[end:]
    at, tail = siblings.index(entry), text[entry.end : end].strip()
    if not text[start : entry.start].strip() and re.fullmatch(r",?\s*((#|//).*)?", tail):
        if at and not tail.startswith(","):
            comma = text.index(",", siblings[at - 1].end)
            return text[:comma] + text[comma + 1 : start] + text[end:]
        return text[:start] + text[end:]
    if at + 1 < len(siblings):
        return text[: entry.start] + text[siblings[at + 1].start :]
    return text[: siblings[at - 1].end if at else entry.start] + text[entry.end + (not at and tail[:1] == ",") :]
