"""Fillers for a change within a file. What code cannot settle is left to the model, which reads the file first."""

import re
from collections.abc import Sequence
from typing import Any

from sponda import Call, ToolError
from sponda.lang import fold
from sponda.workspace.editing.document import Document, lines_of
from sponda.workspace.editing.key_values import assignments
from sponda.workspace.editing.targets import text_file
from sponda.workspace.editing.wording import Phrase, listed
from sponda.workspace.folder import Folder
from sponda.workspace.messages import say
from sponda.workspace.reading.showing import MAX_LINES

# A small model copies about this much without losing any, and in under a minute.
MAX_REWRITTEN = 2000

Change = dict[str, Any]

_OLD, _NEW = r"(?:<article><noun> )?(?P<old>.+?)", r"(?:<definite> <noun> )?(?P<new>.+)"
_LINES = (
    r"<article>(?:<line> (?P<first>\d{1,9})(?:<through>(?P<last>\d{1,9}))?|(?P<ordinal><ordinals>) (?!<lines>)<line>)"
)
_PAIRS = (
    rf"(?:<change>|<set>) (?:<article>(?P<key>.+?) )?<from> {_OLD} <by> {_NEW}",
    rf"<replace> {_OLD} <with> {_NEW}",
    rf"(?:<replace>|<change>) {_OLD} <by> {_NEW}",
    rf"<use> (?P<new>.+?) <instead_of> {_OLD}",
    rf"<instead_of> {_OLD},? <use> {_NEW}",
    rf"{_OLD} <becomes> {_NEW}",
)
_SETTINGS = (
    r"(?:<set>|<change>) <article>(?P<key>[^§]+?)(?: <by> | ?= ?)(?P<value>.+)",
    r"<set> (?P<key>§+) <by> (?P<value>.+)",
    r"<article>(?P<key>[^§]+?) <becomes> (?P<value>§+|\S+)",
)


def fill_replace(folder: Folder, request: str, earlier: Sequence[Call]) -> list[Call]:
    phrase = Phrase.of(request)
    path, rest = text_file(folder, phrase, earlier, "<in>")
    document, line = Document.open(folder, path), 0
    if place := rest.find("<on_line>"):
        line, rest = int(place["number"] or place["number_it"]), rest.without(*place.span())
    said_every = rest.find("<every_phrase>")
    # In "replace none with all", the word is the new text.
    if said_every and rest[: said_every.start()].find("<by> ") and not rest.find("<everywhere>"):
        said_every = None
    every = bool(said_every or phrase.find("<everywhere>|<rename_in_text>"))
    order = (rest.without(*said_every.span()) if said_every else rest).trimmed()
    change = (
        _whole_lines(document, order, every)
        or (None if every or line else _setting(document, order))
        or _pair(document, order, every, line)
        or _removal(document, order, every, line)
    )
    if change:
        return [Call("replace_text", {"path": path} | {k: v for k, v in change.items() if v or k == "new"})]
    if len(document.text) <= MAX_REWRITTEN and len(lines_of(document.text)) <= MAX_LINES:
        return [Call("show_file", {"path": path}), Call("rewrite_file", {"path": path})]
    return [Call("read_file", {"paths": [path]}), Call("replace_text", {"path": path})]


def _whole_lines(document: Document, order: Phrase, every: bool) -> Change | None:
    lines = lines_of(document.text)
    if parts := order.parts(f"<remove> {_LINES}"):
        return _without(lines, _numbers(document, parts, len(lines)))
    if parts := order.parts(f"(?:<replace>|<change>|<set>) {_LINES} <by>:? {_NEW}"):
        numbers = _numbers(document, parts, len(lines))
        stretch, new = "".join(lines[numbers[0] - 1 : numbers[-1]]), _value(parts["new"])
        return None if new is None else {"old": stretch, "new": f"{new}\n", "line": numbers[0]}
    if order.parts("<remove> <article><blank>"):
        if blank := [number for number, text in enumerate(lines, 1) if not text.strip()]:
            return _without(lines, blank)
        raise ToolError(say("edit_no_change", path=document.name))
    parts = order.parts(r"<remove> <article>(?P<line><line>) <having> (?:<article><noun> )?(?P<old>.+?)(?: <in_it>)?")
    parts = parts or order.parts(r"<remove> <article>(?:(?P<line><line>) (?P<old>§+))")
    parts = parts or order.parts(r"<remove> <definite> (?P<old>§+|\S+) (?P<line><line>)")
    if not parts or (old := _spelling(document, parts["old"], surely=bool(order.find("<line> <having>")))) is None:
        return None
    whole = re.compile(rf"(?<!\w){re.escape(old)}(?!\w)")
    numbers = [number for number, text in enumerate(lines, 1) if whole.search(text)]
    numbers = numbers or [number for number, text in enumerate(lines, 1) if old in text]
    if not numbers or (len(numbers) > 1 and not every and not parts["line"].find("<lines>")):
        document.replaced(old, "", every=False, line=0)
        return None
    return _without(lines, numbers)


def _numbers(document: Document, parts: dict[str, Phrase], count: int) -> list[int]:
    if "ordinal" in parts:
        words = next(each for each in listed("ordinals") if parts["ordinal"].plain in each)
        first = last = count if parts["ordinal"].plain == words[-1] else words.index(parts["ordinal"].plain) + 1
    else:
        first, last = sorted(int(parts.get(name, parts["first"]).text) for name in ("first", "last"))
    if not 1 <= first <= last <= count:
        raise ToolError(say("edit_no_line", path=document.name, line=last if first else 0, count=count))
    return list(range(first, last + 1))


def _without(lines: list[str], numbers: list[int]) -> Change:
    """One passage from the first of the lines to the last, so that one undo brings them all back."""
    stretch, gone = list(enumerate(lines, 1))[numbers[0] - 1 : numbers[-1]], set(numbers)
    kept = "".join(text for number, text in stretch if number not in gone)
    return {"old": "".join(text for _, text in stretch), "new": kept, "line": numbers[0]}


def _setting(document: Document, order: Phrase) -> Change | None:
    parts = next(filter(None, map(order.parts, _SETTINGS)), None)
    if not parts or (value := _value(parts["value"])) is None:
        return None
    found = assignments(document.text, parts["key"].literal, value)
    if len(found) > 1:
        numbers = ", ".join(str(number) for number, _, _ in found)
        key = parts["key"].literal
        raise ToolError(say("edit_key_repeated", path=document.name, key=key, lines=numbers))
    return next(({"old": old, "new": new, "line": number} for number, old, new in found), None)


def _pair(document: Document, order: Phrase, every: bool, line: int) -> Change | None:
    if line and (parts := order.parts(_SETTINGS[0])) and (value := _value(parts["value"])) is not None:
        for number, old, changed in assignments(document.text, parts["key"].literal, value):
            if number == line:
                return {"old": old, "new": changed, "line": line}
    parts = next(filter(None, map(order.parts, _PAIRS)), None)
    if not parts or (new := _value(parts["new"])) is None:
        return None
    surely = "key" in parts or bool(order.find(r"^<replace> (?:.+ <with>|(?:<article><noun> )?\S+ <by>) "))
    if (passage := _spelling(document, parts["old"], surely=surely)) is None:
        return None
    if "key" in parts and not every and not line:
        lines, key = enumerate(lines_of(document.text), 1), re.compile(rf"\b{re.escape(parts['key'].plain)}\b")
        keyed = [number for number, text in lines if passage in text and key.search(fold(text))]
        line = keyed[0] if len(keyed) == 1 else 0
    return {"old": passage, "new": new, "every": every, "line": line}


def _removal(document: Document, order: Phrase, every: bool, line: int) -> Change | None:
    parts = order.parts(r"<remove> (?:<article><noun> |<item_article>)?(?P<old>.+)")
    if not parts or (old := _spelling(document, parts["old"], surely=False)) is None:
        return None
    lines, item = lines_of(document.text), re.compile(rf"\s*(?:[-*+•]|\d+[.)])?\s*(?:\[.\] )?{re.escape(old)}\s*")
    alone = [number for number, text in enumerate(lines, 1) if item.fullmatch(text) and line in (0, number)]
    if alone and len(alone) == len(document.places(old, line)) and (every or len(alone) == 1):
        return _without(lines, alone)
    if not parts["old"].quoted and not order.find("<noun>"):
        # "Remove Pete from guests.csv" is about his row, not his name.
        return _without(lines, alone) if len(alone) == 1 and not every else None
    return {"old": old, "new": "", "every": every, "line": line}


def _value(words: Phrase) -> str | None:
    return words.literal if words.quoted or not words.find("<not_a_value>") else None


def _spelling(document: Document, words: Phrase, *, surely: bool) -> str | None:
    """The passage as the file has it. None if the words may describe it, unless they `surely` quote it."""
    text = words.literal
    if words.quoted:
        return text
    spellings = {match[0] for match in re.finditer(rf"(?<!\w){re.escape(text)}(?!\w)", document.text, re.IGNORECASE)}
    if text not in spellings and len(spellings) == 1:
        return spellings.pop()
    described = words.find("^(?:<definite>|<indefinite>)(?: |(?<='))|§")
    return text if text in spellings or (surely and not described) else None
