"""The filler of every tool that changes a file's text: code first, then the model on one passage, then a question."""

from collections.abc import Sequence
from itertools import pairwise

from sponda import Call, Unsure
from sponda.workspace.editing.changes import Change, as_argument
from sponda.workspace.editing.document import Document
from sponda.workspace.editing.requests.clauses import changes_in
from sponda.workspace.editing.requests.files import located, loosely_located, paths_in, pointed
from sponda.workspace.editing.requests.follow_ups import earlier_changes, followed
from sponda.workspace.editing.requests.inserting import is_addition
from sponda.workspace.editing.requests.lines import heading
from sponda.workspace.editing.requests.passages import by_model
from sponda.workspace.editing.requests.restating import restated
from sponda.workspace.editing.requests.searching import anywhere
from sponda.workspace.editing.requests.sources import copied, readings
from sponda.workspace.editing.requests.symbols import renaming
from sponda.workspace.editing.requests.vouching import CONFIRMED, vouch
from sponda.workspace.editing.requests.words import Words, has, read, verb_of
from sponda.workspace.editing.structure.code import definitions
from sponda.workspace.editing.structure.formats import CODE, format_of
from sponda.workspace.folder import Folder
from sponda.workspace.messages import say
from sponda.workspace.paths import earlier_paths


def fill_change(folder: Folder, request: str, earlier: Sequence[Call]) -> list[Call]:
    request, confirmed = request.removesuffix(f" {CONFIRMED}"), request.endswith(f" {CONFIRMED}")
    words = located(folder, read(request))
    loose = words if paths_in(words) else loosely_located(folder, words)
    before = earlier_changes(folder, earlier)
    recent = list(dict.fromkeys([*(each.path for each in before), *_recent(folder, earlier)]))
    if text := copied(folder, loose):
        return [Call("append_text", {"path": paths_in(loose)[0], "text": text})]
    changes = followed(folder, words, before) or (followed(folder, loose, before) if loose != words else [])
    follows = bool(changes)
    changes = changes or _read(folder, _order(words), _order(loose), recent)
    if not changes and (again := restated(loose)):
        plain = _order(located(folder, read(again)))
        changes = _read(folder, plain, plain if paths_in(plain) else loosely_located(folder, plain), recent)
    if changes:
        if not confirmed:
            vouch(folder, loose, changes, follows=follows)
        return [_call(folder, changes)]
    if calls := _drafted(folder, loose, recent) or by_model(folder, loose, recent):
        return calls
    paths = paths_in(loose) or [each.path for each in before]
    raise Unsure(say("edit_ask_change", path=paths[0]) if paths else say("edit_ask_file"))


def _recent(folder: Folder, earlier: Sequence[Call]) -> list[str]:
    """The files of the request before, where they are now."""
    paths = earlier_paths(earlier)
    moved = [f"{place.rstrip('/')}/{path.rpartition('/')[2]}" for place in paths for path in paths if place != path]
    return [path for path in (*paths, *moved) if folder.is_file(path)]


def _order(words: Words) -> Words:
    """Without the opening of "actually, set it to 5"."""
    at = next(
        (
            at
            for at, each in enumerate(words)
            if not each.has("correction", "mark", "greeting", "only") or each.has("set")
        ),
        0,
    )
    return words[at:] if verb_of(words[at:]) or has(words[:1], "greeting") else words


def _read(folder: Folder, words: Words, loose: Words, recent: Sequence[str]) -> list[Change]:
    if changes := renaming(folder, words):
        return changes
    if paths := paths_in(loose):
        changes = changes_in([Document.open(folder, path) for path in paths], loose)
        if not changes and has(loose, "and") and (more := paths_in(both := loosely_located(folder, loose))) != paths:
            changes = changes_in([Document.open(folder, path) for path in more], both)
        if changes or paths_in(words):
            return changes
    if len(recent) == 1:
        here = pointed(words, recent[0])
        changes = changes_in([Document.open(folder, recent[0])], here)
        # "Add hi to the diary" is about some other file.
        if changes and (paths_in(here) or changes[0].key or changes[0].old or not has(words[2:], "place")):
            return changes
    return anywhere(folder, words)


def _call(folder: Folder, changes: Sequence[Change]) -> Call:
    first, *others = dict.fromkeys(changes)
    at_end = first.action == "lines" and first.line > len(Document.open(folder, first.path).lines)
    if at_end and not others and not format_of(first.path):
        return Call("append_text", {"path": first.path, "text": first.new.removesuffix("\n")})
    return Call("replace_text", {"path": first.path, "changes": as_argument([first, *others])})


def _drafted(folder: Folder, words: Words, recent: Sequence[str]) -> list[Call]:
    """Text that the request only describes, for the end of a file."""
    words = words if paths_in(words) or len(recent) != 1 else pointed(words, recent[0])
    paths = paths_in(words)
    if len(paths) != 1 or not is_addition(words) or not has(words, "indefinite", "described", "content_of"):
        return []
    document = Document.open(folder, paths[0])
    # "A deadline to the invoice task" does not go at the end.
    is_placed = any(a.has("under") and b.has("definite") for a, b in pairwise(words))
    if (is_placed or has(words, "condition")) and format_of(document.name) not in CODE:
        return []
    if (form := format_of(document.name)) in CODE:
        # "A function that…" is new, where "a check to parse()" changes one that is there.
        names = {each.name for each in definitions(document.name, document.text)}
        if not has(words[:4], "callable") or any(each.text in names for each in words):
            return []
    elif form or any(each.has("place") and heading(document, words[at + 1 : at + 2]) for at, each in enumerate(words)):
        return []
    return [*readings(folder, words), Call("append_text", {"path": document.name})]
