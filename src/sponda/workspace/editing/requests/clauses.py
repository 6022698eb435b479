"""Reads a request as changes to given files. A reading stands only if it explains every clause."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from sponda.workspace.editing.changes import Change
from sponda.workspace.editing.document import Document
from sponda.workspace.editing.requests.inserting import insertion
from sponda.workspace.editing.requests.keys import key_change
from sponda.workspace.editing.requests.lines import line_change
from sponda.workspace.editing.requests.replacing import on_line, replacement
from sponda.workspace.editing.requests.settings import setting
from sponda.workspace.editing.requests.words import MAX_WORDS, Words, has, trimmed, verb_of, without
from sponda.workspace.editing.structure.sheet import sheet_of

MAX_JOINTS = 8


def clause(document: Document, words: Words, hints: Words = ()) -> list[Change]:
    """One change, or one change in several places."""
    sheet, (line, rest), verb = sheet_of(document.name, document.text), on_line(words), verb_of(words)
    if line:
        start = sum(len(each) + 1 for each in document.lines[: line - 1])
        sheet = sheet.between(start, document.text.find("\n", start) + 1)
    readers: list[Callable[[], list[Change]]] = [
        lambda: setting(sheet, rest, hints) or key_change(sheet, rest, hints) if sheet.entries else [],
        lambda: line_change(document, words),
        lambda: replacement(document, words),
    ]
    if has(words, "every") and verb and verb.has("replace"):
        readers.reverse()
    found = next(filter(None, (read() for read in readers)), []) if len(words) <= MAX_WORDS else []
    return [replace(each, verb=verb.text if verb else "") for each in found or insertion(document, words)]


def changes_in(documents: Sequence[Document], words: Words, hints: Words = ()) -> list[Change]:
    """A clause that names some of the `documents` is about those. Any other is about those of the one beside it."""
    named = [each for each in documents if any(word.has("where") and word.text == each.name for word in words)]
    documents, words = named or documents, _reasonless(words)
    joints = [at for at, each in enumerate(words) if each.has("and") or (each.has("mark") and each.text in ",;.")]
    whole = [clause(each, words, hints) for each in documents]
    if all(whole):
        return [change for changes in whole for change in changes]
    for at in joints[:2] if len(joints) <= MAX_JOINTS else ():
        left, right = _kept(words[:at]), _kept(words[at + 1 :])
        if not trimmed(left, "and") or not trimmed(right, "and"):
            continue
        if _is_aside(left) or _is_aside(right):
            aside, main = (left, right) if _is_aside(left) else (right, left)
            if found := changes_in(documents, main, [*hints, *aside]):
                return found
            continue
        ahead = [each for each in documents if any(word.has("where") and word.text == each.name for word in right)]
        behind = [each for each in documents if any(word.has("where") and word.text == each.name for word in left)]
        firsts = (changes_in(behind or ahead[:1] * (len(documents) == 1) or documents, each, hints) for each in _completed(left, right))
        if (first := next(filter(None, firsts), [])) and (
            second := changes_in(ahead or behind or documents, _led(left, right), [*hints, *left])
        ):
            return first + second
    return []


def _kept(words: Words) -> Words:
    return [each for at, each in enumerate(words) if at or not each.has("and")]


def _reasonless(words: Words) -> Words:
    """Why a change is wanted says nothing of what it is. A text to be added may hold such words too."""
    verb = verb_of(words)
    at = next((at for at, each in enumerate(words) if at > 2 and each.has("reason")), None)
    return words if at is None or (verb and verb.has("add") and not verb.has("set")) else words[:at]


def _is_aside(words: Words) -> bool:
    """A remark such as "the build keeps failing": it orders nothing, forbids nothing and gives no value."""
    orders = has(words, "negation", "quoted", "true", "false", "done") or verb_of(words)
    wishes = any(each.has("becomes") and not each.has("small") for each in words)
    return has(words, "statement") and not (orders or wishes or any(each.text[:1].isdigit() for each in words))


def _completed(left: Words, right: Words) -> Iterator[Words]:
    """The first clause, then that with the end of the second: "set a and b to 5", "turn a and b off"."""
    shared = [] if verb_of(right) else [at for at, each in enumerate(right) if at and each.has("to", "place", "false")]
    shared = [at for at in shared if not right[at].has("where")]
    verb = verb_of(left)
    if shared and verb and verb.has("remove", "add") and not has(without(left, "where"), "to", "place"):
        yield [*left, *right[shared[0] :]]
    yield left
    yield from ([*left, *right[at:]] for at in shared[:2])


def _led(left: Words, right: Words) -> Words:
    """The second clause, with the first one's verb if it has none."""
    verb = verb_of(left)
    return right if not verb or verb_of(right) else [verb, *right]
