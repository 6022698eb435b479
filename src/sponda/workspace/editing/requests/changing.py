"""The filler of every tool that changes a file's text: code first, then the model on one passage, then a question."""

from collections.abc import Sequence
from contextlib import suppress

from sponda import Call, ToolError, Unsure
from sponda.lang import fold
from sponda.workspace.editing.changes import Change, as_argument
from sponda.workspace.editing.document import Document
from sponda.workspace.editing.requests.clauses import changes_in
from sponda.workspace.editing.requests.files import exact, is_file, located, loosely_located, paths_in, spans
from sponda.workspace.editing.requests.follow_ups import corrects, earlier_changes, followed
from sponda.workspace.editing.requests.inserting import is_addition
from sponda.workspace.editing.requests.linking import forms, pieces
from sponda.workspace.editing.requests.passages import by_model
from sponda.workspace.editing.requests.project import documents
from sponda.workspace.editing.requests.sources import copied, readings
from sponda.workspace.editing.requests.symbols import renaming
from sponda.workspace.editing.requests.words import Words, has, read, trimmed, verb_of
from sponda.workspace.editing.structure.code import definitions
from sponda.workspace.editing.structure.formats import CODE, CONFIG, format_of
from sponda.workspace.folder import Folder
from sponda.workspace.messages import say
from sponda.workspace.paths import MAX_CHOICES, earlier_paths

MAX_SEARCHED = 200  # files that hold a word of the request


def fill_change(folder: Folder, request: str, earlier: Sequence[Call]) -> list[Call]:
    words = located(folder, read(request))
    if not trimmed(words) and not paths_in(words):
        raise Unsure(say("edit_ask_which"))
    before = earlier_changes(folder, earlier)
    recent = list(dict.fromkeys([*(each.path for each in before), *_recent(folder, earlier)]))
    loose = words if paths_in(words) else loosely_located(folder, words)
    if text := copied(folder, loose):
        return [Call("append_text", {"path": paths_in(loose)[0], "text": text})]
    leans = corrects(words) or has(words, "same") or not verb_of(words) or has(words[:2], "correction")
    changes = followed(folder, words, before) if leans and not (verb_of(words) and _stands(words)) else []
    changes = changes or (followed(folder, loose, before) if leans and loose != words and not verb_of(words) else [])
    if not changes and not (before and corrects(words) and not verb_of(words)):
        order = trimmed(words, "correction", "and") if corrects(words) and not verb_of(words) else []
        changes = _read(folder, [*order, *(each for each in words if each.has("where") and each not in order)] or words if order else words, loose, recent)
    if changes:
        return [_call(folder, changes)]
    if calls := _drafted(folder, loose, recent) or by_model(folder, loose, recent) or by_model(folder, words, recent):
        return calls
    if paths := paths_in(loose):
        raise Unsure(say("edit_ask_change", path=paths[0]))
    raise Unsure(say("edit_ask_which" if not before else "edit_ask_change", path=recent[0] if recent else ""))


def _stands(words: Words) -> bool:
    """Whether a request with a verb is whole in itself, as "make it 80" is not."""
    return len(trimmed(words, "set", "correction", "small", "to")) > 1 or not has(words, "set")


def _recent(folder: Folder, earlier: Sequence[Call]) -> list[str]:
    """The files of the request before, where they are now."""
    paths = earlier_paths(earlier)
    moved = [f"{place.rstrip('/')}/{path.rpartition('/')[2]}" for place in paths for path in paths if place != path]
    return [path for path in (*paths, *moved) if is_file(folder, path)]


def _read(folder: Folder, words: Words, loose: Words, recent: Sequence[str]) -> list[Change]:
    if changes := renaming(folder, words):
        return changes
    if paths := paths_in(loose):
        changes = changes_in([Document.open(folder, path) for path in paths], loose)
        if changes or paths_in(words):
            return changes
    if len(recent) == 1 and not paths:
        pointer = [at for at in range(1, len(words)) if words[at - 1].has("place") and words[at].has("file", "described") and words[at].has("small", "file")]
        here = [each.only("where") if at in pointer[-1:] or at + 1 in pointer[-1:] else each for at, each in enumerate(words)]
        changes = changes_in([Document.open(folder, recent[0])], here)
        # "Add hi to the diary" is about some other file.
        if changes and (pointer or not (is_addition(words) and has(words[2:], "place")) or changes[0].key):
            return changes
    return _anywhere(folder, words)


def _anywhere(folder: Folder, words: Words) -> list[Change]:
    """The change in the one file where it makes sense. Only a key, a box or a quoted text singles a file out."""
    said = {form for each in words if not each.idle and each is not verb_of(words) for piece in pieces(each.text) for form in forms(piece)}
    holding = [each for each in documents(folder) if said and any(map(fold(each.text).__contains__, said))]
    groups = ([each for each in holding if (format_of(each.name) in CONFIG) == first] for first in (True, False))
    for group in (each for each in groups if len(each) <= MAX_SEARCHED):
        found: dict[str, list[Change] | Unsure] = {}
        for document in group:
            with suppress(ToolError):
                try:
                    changes = changes_in([document], words)
                except Unsure as question:
                    found[document.name] = question
                    continue
                if changes and all(_singles_out(document, each, words) for each in changes):
                    found[document.name] = changes
        results = list(found.values())
        if len(found) > 1 and has(words, "project") and has(words, "every", "project") and all(isinstance(each, list) for each in results):
            return [change for each in results if isinstance(each, list) for change in each]
        if len(found) > 1:
            raise Unsure(say("edit_ask_which"), choices=list(found)[:MAX_CHOICES])
        for result in results:
            if isinstance(result, Unsure):
                raise result
            return result
    return []


def _singles_out(document: Document, change: Change, words: Words) -> bool:
    if change.action == "lines":
        return "[" in change.old and "[" in change.new or (bool(change.new and change.old) and format_of(document.name) in CONFIG)
    if change.action == "add":
        return len(change.key) > 1
    return change.action != "replace" or has(words, "quoted", "project", "text")


def _call(folder: Folder, changes: Sequence[Change]) -> Call:
    first = changes[0]
    if len(changes) == 1 and first.action == "lines" and not first.old and first.verb != "-":
        if first.line > len(Document.open(folder, first.path).lines):
            return Call("append_text", {"path": first.path, "text": first.new.removesuffix("\n")})
    return Call("replace_text", {"path": first.path, "changes": as_argument(dict.fromkeys(changes))})


def _drafted(folder: Folder, words: Words, recent: Sequence[str]) -> list[Call]:
    """Text that the request only describes, for the end of a file."""
    paths = paths_in(words) or recent
    if len(paths) != 1 or not is_addition(words) or not has(words, "indefinite", "described", "content_of"):
        return []
    document = Document.open(folder, paths[0])
    if format_of(document.name) in CODE:
        names = {each.name for each in definitions(document.name, document.text)}
        new = next((each for each in words if each.has("symbol", "described", "remarks")), None)
        if not new or not new.has("symbol") or not new.has("described") or any(each.text in names for each in words):
            return []
    elif format_of(document.name) or (not paths_in(words) and not has(words[-2:], "described", "file")):
        return []
    return [*readings(folder, words), Call("append_text", {"path": document.name})]
