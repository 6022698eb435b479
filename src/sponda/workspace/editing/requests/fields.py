"""Reads words as a field that they describe and do not quote: a title, a labelled value, a cell, an address."""

import re
from itertools import combinations

from sponda.workspace.editing.changes import Change
from sponda.workspace.editing.document import Document
from sponda.workspace.editing.requests.lines import rewritten
from sponda.workspace.editing.requests.linking import forms, lines_with, pieces
from sponda.workspace.editing.requests.words import Words, has, without
from sponda.workspace.editing.structure.formats import format_of
from sponda.workspace.editing.structure.prose import headings

_LABELLED = re.compile(r"([\s*-]*([^\W\d][\w ]{0,30}?)\**:\** +)\S.*")
# Each is also the class of the words that call it by name.
_SHAPES = {
    "ip": r"\d{1,3}(?:\.\d{1,3}){3}",
    "email": r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+",
    "url": r"https?://[^\s)>\]\"']*[\w/]",
    "date": r"\d{4}-\d\d-\d\d|\d\d?/\d\d?/\d{4}",
    "clock": r"\d\d?:\d\d",
    "year": r"(?:19|20)\d\d",
    "release": r"\d+\.\d+\.\d+",
}


def field_change(document: Document, words: Words, new: str) -> list[Change]:
    said, form = without(words, "small", "complaint", "where", "mark", "courtesy"), format_of(document.name)
    if not said or has(said, "quoted"):
        return []
    if form == "table":
        return _cell(document, said, new)
    return [] if form else _labelled(document, said, new) or _title(document, said, new) or _shaped(document, said, new)


def _names(words: Words, name: str) -> bool:
    return [forms(piece) for word in words for piece in pieces(word.text)] == list(map(forms, pieces(name)))


def _labelled(document: Document, words: Words, new: str) -> list[Change]:
    labels = {at: match for at, line in enumerate(document.lines, 1) if (match := _LABELLED.fullmatch(line))}
    found = [at for at, match in labels.items() if _names(words, match[2])]
    return rewritten(document, found, lambda _: f"{labels[found[0]][1]}{new}\n", new) if len(found) == 1 else []


def _title(document: Document, words: Words, new: str) -> list[Change]:
    titles = headings(document.lines)
    if len(words) != 1 or not has(words, "title") or not titles or any(document.lines[: titles[0].line - 1]):
        return []
    title = titles[0]
    underline = [line[0] * len(new) for line in document.lines[title.line : title.first - 1]]
    lines = iter([document.lines[title.line - 1].replace(title.title, new), *underline])
    return rewritten(document, range(title.line, title.first), lambda _: f"{next(lines)}\n", new)


def _shaped(document: Document, words: Words, new: str) -> list[Change]:
    """The one thing that has the shape of `new`, on the lines that hold the other words."""
    shape = next((name for name, pattern in _SHAPES.items() if re.fullmatch(pattern, new) and has(words, name)), "")
    if not shape:
        return []
    pattern, others = re.compile(rf"(?<![\w.:/-])(?:{_SHAPES[shape]})(?![\w/-]|[.:]\d)"), without(words, shape)
    numbers = lines_with(document.lines, others) if others else range(1, len(document.lines) + 1)
    found = [(at, old) for at in numbers for old in pattern.findall(document.lines[at - 1])]
    return [Change("replace", document.name, (), at, old, new, new) for at, old in found if len(found) == 1]


def _cell(document: Document, words: Words, new: str) -> list[Change]:
    """The cell under the column that some words name, in the one row that holds the others."""
    header, *rows = document.lines or [""]
    gap = max(",;\t|", key=header.count)
    for start, end in combinations(range(len(words) + 1), 2):
        columns = [at for at, name in enumerate(header.split(gap)) if _names(words[start:end], name)]
        numbers = lines_with(rows, [*words[:start], *words[end:]]) if len(columns) == 1 else []
        if len(numbers) == 1 and gap not in new and '"' not in rows[numbers[0] - 1]:
            cells = rows[numbers[0] - 1].split(gap)
            row = gap.join([*cells[: columns[0]], new, *cells[columns[0] + 1 :]])
            return [Change("lines", document.name, (), numbers[0] + 1, f"{gap.join(cells)}\n", f"{row}\n", new)]
    return []
