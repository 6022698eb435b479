"""A typed change to a file, and the file's text after it. One that touches more than it names is refused."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import TypeAdapter, ValidationError

from sponda import ToolError
from sponda.workspace.editing.document import Document, line_at, lines_of, normalised
from sponda.workspace.editing.structure import splicing
from sponda.workspace.editing.structure.code import uses, whole_word
from sponda.workspace.editing.structure.entry import Key
from sponda.workspace.editing.structure.formats import fault
from sponda.workspace.editing.structure.sheet import Sheet, sheet_of
from sponda.workspace.messages import say

Action = Literal["set", "add", "add_item", "remove", "rename_key", "lines", "replace", "rename", "rename_in_code"]
_LISTED_LINES = 8


@dataclass(frozen=True)
class Change:
    """`old` and `new` are the file's own text. `verb` and `said`, the new value, are the user's words, for a follow-up.

    The first five actions are about a `key`. `lines` puts whole lines in the place of `old` from `line` on.
    `replace` changes a passage that occurs `count` times, on `line` or else in the whole file.
    """

    action: Action
    path: str
    key: Key = ()
    line: int = 0
    old: str = ""
    new: str = ""
    said: str = ""
    count: int = 1
    verb: str = ""


_CHANGES = TypeAdapter(list[Change])


def as_argument(changes: Iterable[Change]) -> list[dict[str, Any]]:
    return list(_CHANGES.dump_python(list(changes), mode="json", exclude_defaults=True))


def from_argument(argument: object) -> list[Change]:
    try:
        return _CHANGES.validate_python(argument)
    except ValidationError as error:
        raise ToolError(say("edit_bad_changes", cause=error.errors()[0]["msg"])) from None


def applied(document: Document, changes: Sequence[Change]) -> str:
    """Line numbers are those of the file as it is, so the changes are made from the bottom up."""
    text = document.text
    for _, change in sorted(
        enumerate(changes), key=lambda each: (-each[1].line, -each[0] if each[1].line else each[0])
    ):
        text = normalised(_by_key(sheet_of(document.name, text), change) if change.key else _by_text(text, change))
    if (cause := fault(document.name, text)) and not fault(document.name, document.text):
        raise ToolError(say("edit_would_break", path=document.name, cause=cause))
    return text


def places(text: str, passage: str, line: int = 0) -> list[int]:
    """Where `passage` starts as whole words. 2 is no whole word in 2.5."""
    before = r"(?<!\w)" * passage[:1].isalnum() + r"(?<!\d[.,])" * passage[:1].isdigit()
    after = r"(?!\w)" * passage[-1:].isalnum() + r"(?![.,]\d)" * passage[-1:].isdigit()
    lines = lines_of(text) if line else []
    start = sum(len(each) + 1 for each in lines[: line - 1])
    end = text.find("\n", start) if line else len(text)
    for pattern in (before + re.escape(passage) + after, re.escape(passage))[: 1 + (not passage[-1:].isdigit())]:
        if passage and (found := [m.start() for m in re.compile(pattern).finditer(text, start) if m.start() <= end]):
            return found
    return []


def listed(numbers: Sequence[int]) -> str:
    return ", ".join(map(str, dict.fromkeys(numbers[:_LISTED_LINES]))) + ", …" * (len(numbers) > _LISTED_LINES)


def _by_text(text: str, change: Change) -> str:
    path, old, line = change.path, change.old, change.line
    if change.action == "lines":
        start = sum(len(each) + 1 for each in lines_of(text)[: max(line - 1, 0)])
        if not text.startswith(old, start):
            raise ToolError(say("edit_absent_from_line", path=path, passage=old.strip(), line=line))
        return text[:start] + change.new + text[start + len(old) :]
    if change.action == "replace":
        starts = places(text, old, line)
    else:
        everywhere = change.action == "rename"
        starts = [match.start() for match in whole_word(old).finditer(text)] if everywhere else uses(path, text, old)
    if not starts or not old:
        key = "edit_absent_from_line" if line else "edit_absent"
        raise ToolError(say(key, path=path, passage=old.strip(), line=line))
    if len(starts) != change.count:
        numbers = listed([line_at(text, start) for start in starts[: _LISTED_LINES + 1]])
        raise ToolError(say("edit_repeated", path=path, passage=old.strip(), count=len(starts), lines=numbers))
    kept = zip([0, *(start + len(old) for start in starts)], [*starts, len(text)], strict=True)
    return change.new.join(text[start:end] for start, end in kept)


def _by_key(sheet: Sheet, change: Change) -> str:
    text, key, new = sheet.text, change.key, change.new
    found = sheet.at(key[:-1] if change.action == "add" else key)
    found = [each for each in found if len(found) == 1 or line_at(text, each.start) == change.line]
    if len(found) != 1:
        raise ToolError(say("edit_absent", path=change.path, passage=".".join(key)))
    entry, touched = found[0], [key]
    if change.action == "set":
        gap = " " * (text[entry.value_start - 1] == ":" and sheet.form == "yaml" and not entry.part)
        gap += "==" * (sheet.form == "requirements" and not sheet.raw(entry))
        text, touched = text[: entry.value_start] + gap + new + text[entry.end :], [key[:-1] if entry.part else key]
    elif change.action == "rename_key":
        name = splicing.spelled(sheet, new, entry)
        name = f"[{'.'.join((*key[:-1], name))}]" if text[entry.start] == "[" else name
        text, touched = text[: entry.start] + name + text[entry.name_end :], [key, (*key[:-1], new)]
    elif change.action == "remove":
        text, touched = splicing.removed(sheet, entry), [key[:-1] if entry.is_item else key]
    else:
        text = splicing.added(sheet, entry, key[-1] * (change.action == "add"), new)
    after = sheet_of(sheet.name, text)
    if _others(sheet, touched) != _others(after, touched) or not _holds(sheet, after, change, entry.is_item):
        raise ToolError(say("edit_would_spill", path=change.path, key=".".join(key)))
    return text


def _others(sheet: Sheet, touched: Sequence[Key]) -> list[tuple[Key, str]]:
    values = (each for each in sheet.entries if each.kind == "value")
    apart = (each for each in values if all(each.key[: len(key)] != key[: len(each.key)] for key in touched))
    return [(each.key, sheet.raw(each)) for each in apart]


def _holds(before: Sheet, after: Sheet, change: Change, is_item: bool) -> bool:
    """Whether the file, read again, says what the change meant."""
    key = change.key
    if change.action in ("set", "add"):
        return change.new in map(after.raw, after.at(key))
    if change.action == "rename_key":
        return not before.at(renamed := (*key[:-1], change.new)) and bool(after.at(renamed))
    if change.action == "add_item":
        return list(map(after.raw, after.members(key))) == [*map(before.raw, before.members(key)), change.new]
    if is_item:
        kept = [before.raw(each) for each in before.members(key[:-1]) if each.key != key]
        return list(map(after.raw, after.members(key[:-1]))) == kept
    return len(after.at(key)) == len(before.at(key)) - 1
