"""Reads a clause as a change to an outline: a new section, a heading's name, an item moved or added to a label."""

import re

from sponda.workspace.editing.changes import Change
from sponda.workspace.editing.document import Document
from sponda.workspace.editing.requests import values
from sponda.workspace.editing.requests.fields import labels
from sponda.workspace.editing.requests.lines import described, heading, rewritten
from sponda.workspace.editing.requests.linking import pieces, spells
from sponda.workspace.editing.requests.words import Words, has, is_value, literal, trimmed, verb_of, without
from sponda.workspace.editing.structure.formats import format_of
from sponda.workspace.editing.structure.prose import ITEM, headings
from sponda.workspace.editing.structure.sheet import sheet_of

_TITLE_WORDS = 4


def outline_change(document: Document, words: Words) -> list[Change]:
    verb = verb_of(words)
    rest = trimmed(without([each for each in words if each is not verb], "where"))
    if verb and verb.has("add") and (section := _new_section(document, rest)):
        return section
    if not verb or format_of(document.name):
        return []
    for at in (at for at, each in enumerate(rest) if at and each.has("becomes", "under", "top", "end")):
        left, right = rest[:at], rest[at + 1 :]
        if verb.has("move") and (moved := _moved(document, left, rest[at:])):
            return moved
        # "Put Bo on Tuesday" may be in place of who is there.
        if verb.has("add") and not verb.has("set") and (listed := _listed(document, left, right)):
            return listed
        renames = verb.has("rename") or (verb.has("replace") and has(left, "title"))
        if renames and has(left, "section") and is_value(right) and (found := heading(document, left)):
            line, new = document.lines[found.line - 1], literal(right)
            return [Change("replace", document.name, (), found.line, found.title, new, new, line.count(found.title))]
    return []


def _new_section(document: Document, words: Words) -> list[Change]:
    words, line = without(words, "end"), len(document.lines) + 1
    for at in (at for at, each in enumerate(words) if each.has("after", "before") and not format_of(document.name)):
        end = next((n for n in range(at, len(words)) if words[n].has("saying")), len(words))
        if beside := heading(document, words[at + 1 : end]):
            following = (each.line for each in headings(document.lines) if each.line > max(beside.last, beside.line))
            line = beside.line if words[at].has("before") else next(following, line)
            words = [*words[:at], *words[end:]]
            break
    start = next((at for at, each in enumerate(words) if each.has("saying", "having")), len(words))
    name, body = trimmed(words[:start], "article", "item", "section", "called", end=("section",)), words[start + 1 :]
    is_new = has(words[:start], "section") and not has(words[:1], "definite")
    if not is_new or not 0 < len(name) <= _TITLE_WORDS or has(name, "place", "about", "section", "after", "before"):
        return []
    title, form = literal(name).strip("[]# "), format_of(document.name)
    if not form:
        titles = headings(document.lines)
        spelled = words[start:][:1] and words[start].has("saying") and not words[start].has("describing")
        if any(pieces(each.title) == pieces(title) for each in titles) or not document.name.endswith(".md"):
            return []
        if body and not (spelled or (len(body) == 1 and has(body, "quoted"))):
            return []
        marks = re.match("#+", document.lines[titles[1].line - 1]) if titles[1:] else None
        lines = [f"{marks[0] if marks else '##'} {title}", *(["", literal(body)] if body else [])]
    elif form in ("ini", "toml", "yaml") and len(name) == 1:
        sheet, said = sheet_of(document.name, document.text), without(body, "mark", "and", "equals")
        pairs = list(zip(said[::2], said[1::2], strict=False))
        if len(said) % 2 or sheet.at(tuple(title.split("."))) or any(each.has("small", "vague") for each in said):
            return []
        indent = re.search(r"(?m)^ +(?=\w)", document.text)
        shape = f"{indent[0] if indent else '  '}{{}}: {{}}" if form == "yaml" else "{} = {}"
        lines = [shape.format(key.text, values.fresh(sheet, new.text, quoted=new.has("quoted"))) for key, new in pairs]
        lines.insert(0, f"{title}:" if form == "yaml" else f"[{title}]")
    else:
        return []
    if line <= len(document.lines):
        return [Change("lines", document.name, line=line, new="\n".join([*lines, "", ""]))]
    gap = [""] * bool(document.lines and document.lines[-1].strip() and (form != "yaml" or "" in document.lines))
    return [Change("lines", document.name, line=line, new="\n".join([*gap, *lines, ""]))]


def _moved(document: Document, item: Words, place: Words) -> list[Change]:
    lines = document.lines
    section = heading(document, place[1:]) if place[1:] else None
    is_item = ITEM.match if any(map(ITEM.match, lines)) or headings(lines) else str.strip
    if (place[1:] and not section) or len(found := described(document, item, is_item)) != 1:
        return []
    if not section and headings(lines)[1:]:
        return []  # "To the top" may be of its section or of the file.
    first, last = (section.first, section.last) if section else (1, len(lines))
    items = [at for at in range(first, last + 1) if is_item(lines[at - 1])]
    to = (items[0] if has(place, "top") else items[-1] + 1) if items else first
    # Its own lines below would be left behind, and a number would be out of order.
    if to - found[0] in (0, 1) or lines[found[0] :][:1] != [x.lstrip() for x in lines[found[0] :][:1]]:
        return []
    if lines[found[0] - 1][0].isdigit():
        return []
    return [
        *rewritten(document, found, lambda _: ""),
        Change("lines", document.name, line=to, new=f"{lines[found[0] - 1]}\n"),
    ]


def _listed(document: Document, items: Words, label: Words) -> list[Change]:
    """One more after "Attendees: Ann, Bo"."""
    named = trimmed(label, "article", end=("item",))
    found = [at for at, match in labels(document).items() if named and spells(named, match[2])]
    if len(found) != 1 or has(items, "small", "described"):
        return []
    names = re.split(r"\s*,\s*", "".join(", " if each.has("and") else f" {each.text}" for each in items).strip())
    said = ", ".join(filter(None, names))
    return rewritten(document, found, lambda line: f"{line.rstrip()}, {said}\n", said)
