"""Finds the one function or passage that a request is about, for the model to write again."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from sponda import Call, ToolError, Unsure
from sponda.workspace.editing.document import Document
from sponda.workspace.editing.requests.files import paths_in
from sponda.workspace.editing.requests.lines import heading, numbered
from sponda.workspace.editing.requests.linking import lines_with, pieces
from sponda.workspace.editing.requests.project import documents
from sponda.workspace.editing.requests.words import MAX_WORDS, Words, has, trimmed, without
from sponda.workspace.editing.structure.code import definitions, whole_word
from sponda.workspace.editing.structure.formats import CODE, format_of
from sponda.workspace.editing.structure.prose import paragraphs
from sponda.workspace.folder import Folder
from sponda.workspace.messages import say
from sponda.workspace.paths import MAX_CHOICES

# A small model copies about this much without losing any, and within its reply's length.
MAX_CHARACTERS = 2000
_NAME, _CODE_LIKE = re.compile(r"[\w$]+"), re.compile(r"_|[a-z][A-Z]|[a-z]\.[a-z]|\(\)")
_TEST = re.compile(r"(^|/)(tests?/|test_)|[._](test|spec)\.")


@dataclass(frozen=True)
class Place:
    document: Document
    first: int
    last: int
    name: str = ""

    @property
    def text(self) -> str:
        return "\n".join(self.document.lines[self.first - 1 : self.last])

    def shown(self) -> Call:
        return Call("show_file", {"path": self.document.name, "start": self.first, "end": self.last})


def by_model(folder: Folder, words: Words, before: Sequence[str]) -> list[Call]:
    """Empty if the request points at no one passage. `before` are the files of the request before."""
    opening = trimmed(words)[:1]
    if not has(words, "repair") or has(opening, "negation", "correction", "rename") or len(words) > MAX_WORDS:
        return []
    named = [Document.open(folder, path) for path in paths_in(words)]
    if any(format_of(each.name) in CODE for each in named) or not named:
        recent = [Document.open(folder, path) for path in before if not named and format_of(path) in CODE]
        places = (_in_code(folder, words, recent, sole=False) if recent else []) or _in_code(folder, words, named)
    else:
        places = _in_prose(named[0], words) if len(named) == 1 and not format_of(named[0].name) else []
    if not places:
        return []
    place = places[-1]
    if len(place.text) > MAX_CHARACTERS:
        raise ToolError(say("edit_passage_too_long", path=place.document.name, limit=MAX_CHARACTERS))
    where = {"path": place.document.name, "start": place.first, "end": place.last, "request": words[0].source}
    return [*(each.shown() for each in places), Call("rewrite_file", where)]


def _places(document: Document) -> list[Place]:
    found = definitions(document.name, document.text)
    return [Place(document, each.first, each.last, f"{each.owner}.{each.name}".lstrip(".")) for each in found]


def _in_code(folder: Folder, words: Words, named: Sequence[Document], *, sole: bool = True) -> list[Place]:
    """The passage, after any test that it must pass. With `sole`, a file's only function needs no naming."""
    said = [each for each in words if not each.has("where")]
    spelled = {name for each in said for name in _NAME.findall(each.text) if _CODE_LIKE.search(each.text)}
    # Without a file, a plain word names a function only if the request says that it is one.
    plain = {each.text for each in said if not each.idle and not each.has("repair") and (named or has(said, "symbol"))}
    tests = {name for name in spelled if name.startswith("test_")}
    searched = list(documents(folder, lambda name: format_of(name) in CODE)) if tests or not named else []
    test = [place for place in _holding(searched, tests) if _own(place) in tests][:1]
    wanted, called = (spelled | plain) - tests, set(re.findall(r"([\w$]+)\(", test[0].text) if test else ()) - tests
    if files := [each for each in named if not (test and _TEST.search(each.name))]:
        places = [place for each in files for place in _places(each)]
    else:
        places = _holding([each for each in searched if not _TEST.search(each.name)], wanted | called)
    if len(files) == 1 and (line := _line(files[0], words)):
        around = [each for each in places if each.first <= line[0] <= each.last and len(each.text) <= MAX_CHARACTERS]
        return _innermost(around)[:1] or [Place(files[0], line[0], line[-1])]
    found = _innermost([each for each in places if _own(each) in wanted])
    found = [each for each in found if _own(each) in spelled] or found
    found = [each for each in found if set(each.name.split(".")) <= wanted] or found
    if not found and test:
        found = _innermost([each for each in places if _own(each) in called])
        found = [each for each in found if set(pieces(_own(each))) <= set(pieces(test[0].name))] or found
    if not found and files and sole and not test:
        holding = [each for each in places if spelled and all(whole_word(name).search(each.text) for name in spelled)]
        found = _innermost(holding or places * (len(places) == 1 and not spelled))
    if len(found) > 1:
        twins = len({each.name for each in found}) < len(found)
        choices = [each.document.name if twins else each.name for each in found[:MAX_CHOICES]]
        raise Unsure(say("edit_ask_function"), choices=list(dict.fromkeys(choices)))
    return [*test, *found] if found else []


def _holding(files: Sequence[Document], names: set[str]) -> list[Place]:
    return [place for each in files if any(name in each.text for name in names) for place in _places(each)]


def _own(place: Place) -> str:
    return place.name.rpartition(".")[2]


def _innermost(places: Sequence[Place]) -> list[Place]:
    def holds(outer: Place, inner: Place) -> bool:
        return outer.document is inner.document and outer.first < inner.first <= outer.last

    return [each for each in places if not any(holds(each, other) for other in places)]


def _line(document: Document, words: Words) -> list[int]:
    runs = (words[at : at + size] for size in (4, 2) for at in range(len(words) - size + 1))
    return next(filter(None, (numbered(document, run) for run in runs)), [])


def _in_prose(document: Document, words: Words) -> list[Place]:
    if trimmed(words) and trimmed(words)[0].has("add", "remove"):
        return []
    numbers, runs = _line(document, words), paragraphs(document.lines)
    for at in (at for at, each in enumerate(words) if each.has("section") and not numbers):
        nearby = (heading(document, each) for each in (words[max(at - 1, 0) : at], words[at + 1 : at + 2]))
        if section := next(filter(None, nearby), None):
            numbers = [at for at in range(section.first, section.last + 1) if document.lines[at - 1].strip()]
    if not numbers and has(words, "proofread"):
        # "Fix the typo recieve" names its line.
        found = lines_with(document.lines, without(words, "proofread", "repair", "text", "about"))
        numbers = found * (len(found) == 1)
    if not numbers and len(runs) == 1 and has(words, "proofread", "restyle"):
        numbers = list(runs[0])
    return [Place(document, numbers[0], numbers[-1])] if numbers else []
