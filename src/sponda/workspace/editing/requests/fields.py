"""Reads words as a field that they describe and do not quote: a title or a labelled value."""

import re

from sponda.workspace.editing.changes import Change
from sponda.workspace.editing.document import Document
from sponda.workspace.editing.requests.lines import rewritten
from sponda.workspace.editing.requests.linking import spells
from sponda.workspace.editing.requests.words import Words, has, without
from sponda.workspace.editing.structure.formats import format_of
from sponda.workspace.editing.structure.prose import headings

_LABELLED = re.compile(r"([\s*-]*([^\W\d][\w ]{0,30}?)\**:\** +)\S.*")
_PAGE_TITLE = re.compile(r"<title>([^<>]+)</title>")


def field_change(document: Document, words: Words, new: str) -> list[Change]:
    said = without(words, "small", "complaint", "where", "mark", "courtesy")
    if not said or has(said, "quoted") or format_of(document.name):
        return []
    return _labelled(document, said, new) or _title(document, said, new)


def labels(document: Document) -> dict[int, re.Match[str]]:
    """The lines such as "Owner: Ada". The second group is the label."""
    return {at: match for at, line in enumerate(document.lines, 1) if (match := _LABELLED.fullmatch(line))}


def _labelled(document: Document, words: Words, new: str) -> list[Change]:
    bare = without(words, "noun")
    found = {
        at: match[1] for at, match in labels(document).items() if spells(words, match[2]) or spells(bare, match[2])
    }
    # "The budget to 600" leaves the "euro" of "500 euro".
    if new.isdigit() and any(
        re.search(r"\d.*[^\d\s.,]|[€$£]", document.lines[at - 1][len(found[at]) :]) for at in found
    ):
        return []
    return rewritten(document, list(found), lambda _: f"{min(found.values())}{new}\n", new) if len(found) == 1 else []


def _title(document: Document, words: Words, new: str) -> list[Change]:
    if all(each.has("page") for each in words[:-1]) and has(words[-1:], "page_title"):
        for page in _PAGE_TITLE.finditer(document.text):
            return [Change("replace", document.name, old=page[0], new=f"<title>{new}</title>")]
    titles = headings(document.lines)
    if len(words) != 1 or not has(words, "title") or not titles or any(document.lines[: titles[0].line - 1]):
        return []
    title = titles[0]
    underline = [line[0] * len(new) for line in document.lines[title.line : title.first - 1]]
    lines = iter([document.lines[title.line - 1].replace(title.title, new), *underline])
    return rewritten(document, range(title.line, title.first), lambda _: f"{next(lines)}\n", new)
