"""Reads a request as changes to given files. A reading stands only if it explains every clause."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from sponda.workspace.editing.changes import Change, places
from sponda.workspace.editing.document import Document, line_at
from sponda.workspace.editing.requests.figures import figure_change
from sponda.workspace.editing.requests.files import paths_in
from sponda.workspace.editing.requests.inserting import insertion
from sponda.workspace.editing.requests.keys import key_change
from sponda.workspace.editing.requests.lines import line_change
from sponda.workspace.editing.requests.linking import UNNAMED, fit, lines_with
from sponda.workspace.editing.requests.offers import is_figure
from sponda.workspace.editing.requests.outlines import outline_change
from sponda.workspace.editing.requests.replacing import on_line, replacement
from sponda.workspace.editing.requests.rows import table_change
from sponda.workspace.editing.requests.settings import setting
from sponda.workspace.editing.requests.statements import statement_change
from sponda.workspace.editing.requests.words import MAX_WORDS, Words, has, trimmed, verb_of, without
from sponda.workspace.editing.structure.sheet import sheet_of

MAX_JOINTS = 8


def changes_in(documents: Sequence[Document], words: Words, hints: Words = ()) -> list[Change]:
    """A clause that names some of the `documents` is about those. `hints` are the words of the clauses before."""
    documents, words = _among(documents, words) or documents, _reasonless(words)
    if sum(each.has("and") or each.text in (",", ";") for each in words[:MAX_WORDS]) > MAX_JOINTS:
        return [change for each in documents for change in table_change(each, words) or insertion(each, words)]
    whole = [_clause(each, words, hints) for each in documents]
    if all(whole):
        return [change for changes in whole for change in changes]
    if spared := next((at for at, each in enumerate(words) if at > 1 and each.has("spares")), 0):
        changes = changes_in(documents, words[:spared], hints)
        changes = [each for one in documents for each in _sparing(one, changes, words[spared + 1 :])]
        if changes or not words[spared].has("set"):
            return changes
    joints = [at for at, each in enumerate(words) if each.has("and") or (each.has("mark") and each.text in ",;.")]
    sides = ((words[:at], words[at + 1 + has(words[at + 1 : at + 2], "and") :]) for at in joints)
    for left, right in [(left, right) for left, right in sides if trimmed(left) and trimmed(right)][:2]:
        if changes := _joined(documents, left, right, hints):
            return changes
    return _for_each(documents[0], words, hints) if len(documents) == 1 else []


def _for_each(document: Document, words: Words, hints: Words) -> list[Change]:
    """One value for two names, as in "set retries to 2 for lint and test"."""
    at = next((at for at, each in enumerate(words) if each.has("and")), 0)
    other = next((n for n in range(at + 1, len(words)) if not words[n].has("small")), 0)
    if at < 2 or not other or is_figure(words[at - 1]) or verb_of(words[other:]):
        return []
    sheet = sheet_of(document.name, document.text)
    first, second = (
        setting(sheet, each, hints) for each in ([*words[:at], *words[other + 1 :]], [*words[: at - 1], *words[other:]])
    )
    alike = first and second and first[0].said == second[0].said and first != second
    return first + second if alike else []


def _clause(document: Document, words: Words, hints: Words) -> list[Change]:
    """One change, or one change in several places."""
    sheet, (line, rest), verb = sheet_of(document.name, document.text), on_line(words), verb_of(words)
    if line:
        start = sum(len(each) + 1 for each in document.lines[: line - 1])
        sheet = sheet.between(start, document.text.find("\n", start) + 1)
    readers: list[Callable[[], list[Change]]] = [
        lambda: (setting(sheet, rest, hints) or key_change(sheet, rest, hints)) if sheet.entries else [],
        lambda: table_change(document, words) or outline_change(document, words),
        lambda: statement_change(document, words) or line_change(document, words),
        lambda: replacement(document, words),
    ]
    # "Everywhere" also means within other values.
    if has(words, "every") and verb and verb.has("replace"):
        readers.reverse()
    readers.insert(len(readers) - has(words, "instead"), lambda: [] if line else figure_change(document, words))
    found = next(filter(None, (read() for read in readers)), []) if len(words) <= MAX_WORDS else []
    return [replace(each, verb=verb.text if verb else "") for each in found or insertion(document, words)]


def _joined(documents: Sequence[Document], left: Words, right: Words, hints: Words) -> list[Change]:
    if _is_aside(left) or _is_aside(right):
        aside, main = (left, right) if _is_aside(left) else (right, left)
        return changes_in(documents, main, [*hints, *aside])
    ahead, behind = _among(documents, right), _among(documents, left)
    firsts = (changes_in(behind or ahead or documents, each, hints) for each in _completed(left, right))
    if not (first := next(filter(None, firsts), [])):
        return []
    verb = verb_of(left)
    led = [verb, *right] if verb and not verb_of(right) else right
    second = changes_in(ahead or behind or documents, led, [*hints, *left])
    return first + second if second else []


def _among(documents: Sequence[Document], words: Words) -> list[Document]:
    return [each for each in documents if each.name in paths_in(words)]


def _reasonless(words: Words) -> Words:
    """Why a change is wanted says nothing of what it is. A text to be added may hold such words too."""
    verb = verb_of(words)
    at = next((at for at, each in enumerate(words[:-2]) if at > 2 and each.has("reason")), None)
    adds = verb and verb.has("add") and (not verb.has("set") or has(words, "saying", "top", "end", "line"))
    return words if at is None or adds else words[:at]


def _is_aside(words: Words) -> bool:
    """A remark such as "the build keeps failing": it orders nothing, forbids nothing and gives no value."""
    orders = has(words, "negation", "quoted", "true", "false", "done") or verb_of(words)
    wishes = any(each.has("becomes") and not each.has("small") for each in words)
    return has(words, "statement") and not (orders or wishes or any(each.text[:1].isdigit() for each in words))


def _sparing(document: Document, changes: Sequence[Change], words: Words) -> list[Change]:
    """The changes, if the words, as in "but leave the mail alone", name something that is there and that they spare."""
    changes = [each for each in changes if each.path == document.name]
    sheet, named = sheet_of(document.name, document.text), without(words, "unchanged", "true", "false")
    if all(each.key for each in changes):
        spared = [each.key for each in sheet.entries if fit(sheet, each, named) > UNNAMED]
        return changes * (bool(spared) and not any(each.key[: len(key)] == key for each in changes for key in spared))
    kept = lines_with(document.lines, without(named, "line"))
    if kept and [(each.action, each.line) for each in changes] == [("replace", 0)]:
        counts = Counter(line_at(document.text, at) for at in places(document.text, changes[0].old))
        return [replace(changes[0], line=at, count=count) for at, count in counts.items() if at not in kept]
    touched = [line for each in changes for line in each.old.split("\n")]
    by_line = all(each.action == "lines" for each in changes)
    return changes * (by_line and bool(kept) and not lines_with(touched, without(named, "line")))


def _completed(left: Words, right: Words) -> Iterator[Words]:
    """The first clause, and that with the end of the second: "set a and b to 5", "turn a and b off"."""
    shared = [at for at, each in enumerate(right) if at and each.has("to", "place", "false") and not verb_of(right)]
    verb = verb_of(left)
    if shared and verb and verb.has("remove", "add") and not has(left, "to", "place"):
        yield [*left, *right[shared[0] :]]
    yield left
    yield from ([*left, *right[at:]] for at in shared[:2])
