"""Reads "no, I meant 9091" or "same for the cache" against the changes of the request before."""

from collections.abc import Sequence
from dataclasses import replace

from sponda import Call
from sponda.workspace.editing.changes import Change, from_argument, places
from sponda.workspace.editing.document import Document, normalised
from sponda.workspace.editing.requests import values
from sponda.workspace.editing.requests.clauses import changes_in
from sponda.workspace.editing.requests.figures import shape_of, shapes
from sponda.workspace.editing.requests.files import paths_in
from sponda.workspace.editing.requests.linking import names_a_key
from sponda.workspace.editing.requests.offers import is_figure
from sponda.workspace.editing.requests.settings import set_to, setting
from sponda.workspace.editing.requests.symbols import renamed
from sponda.workspace.editing.requests.words import (
    Word,
    Words,
    has,
    is_value,
    literal,
    quantity,
    read,
    trimmed,
    verb_of,
    without,
)
from sponda.workspace.editing.structure.prose import ITEM
from sponda.workspace.editing.structure.sheet import sheet_of
from sponda.workspace.folder import Folder

_REVERSED = "-"  # the verb of a change that takes another back, on which no follow-up builds
_TO = Word.of("", "to")


def earlier_changes(folder: Folder, earlier: Sequence[Call]) -> list[Change]:
    changes = []
    for call in (call for call in earlier if folder.is_file(str(call.arguments.get("path")))):
        if call.name == "append_text" and (text := call.arguments.get("text")):
            document, new = Document.open(folder, call.arguments["path"]), normalised(text)
            line, said = len(document.lines) - new.count("\n") + 1, ITEM.sub("", text.strip(), count=1)
            changes.append(Change("lines", document.name, line=line, new=new, said=said, verb="add"))
        changes += from_argument(call.arguments.get("changes", []))
    return [each for each in changes if each.verb != _REVERSED]


def followed(folder: Folder, words: Words, before: Sequence[Change]) -> list[Change]:
    """Empty if the words do not lean on `before`."""
    if not before:
        return []
    correcting, paths = has([*words[:1], *words[-1:]], "correction"), paths_in(words)
    rest = trimmed(without(words, "where"), "correction", "same", "and", end=("same", "correction"))
    if correcting and (at := next((at for at, each in enumerate(rest) if at and each.has("instead")), 0)):
        # "9091, not 9090" says which of several changes is meant.
        meant = [each for each in before if each.said == literal(trimmed(rest[at + 1 :]))]
        before, rest = meant or before, trimmed(rest[:at])
    bare = trimmed(rest, "small", "to", "set", "same", "rename", "called", end=("same",))
    if paths and not bare:
        again = [_elsewhere(Document.open(folder, path), each) for path in paths for each in _once(before)]
        changes = [change for each in again for change in each] if all(again) else []
    elif not bare or len({(each.action, each.said) for each in before}) > 1:
        return []
    else:
        document, last = Document.open(folder, paths[0] if paths else before[-1].path), before[-1]
        if not paths and _is_new_value(document, words, bare, correcting) and (new := _revalued(folder, before, bare)):
            return new
        if last.action == "set":
            changes = _other_key(document, rest, last) if correcting or not verb_of(rest) else []
            # An order with a key and a value of its own does not say that the one before was wrong.
            correcting &= not verb_of(rest) or all(each.said == last.said for each in changes)
        elif last.verb and (correcting or has(words, "same")) and not (verb_of(rest) and last.said):
            changes = changes_in([document], [*read(last.verb), *trimmed(rest, "place", "runs_on")])
        else:
            changes = []
    return _instead(folder, before, changes) if correcting else changes


def _is_new_value(document: Document, words: Words, bare: Words, correcting: bool) -> bool:
    """A remark such as "no, forget it" or "perfect" must not be written into the file."""
    if len(bare) > 1 and not shape_of(literal(bare)):
        return is_value(bare) and has(words, "meant") and not has(bare, "remark", "file") and not verb_of(bare)
    if is_figure(bare[0]) or len(bare) > 1:
        return correcting or not has(words, "same")
    is_key = names_a_key(sheet_of(document.name, document.text), bare[0])
    return correcting and is_value(bare) and not (is_key or bare[0].idle or has(words, "remark", "file", "complaint"))


def _once(changes: Sequence[Change]) -> list[Change]:
    return list({(each.key, each.old * (not each.key), each.said): each for each in changes}.values())


def _elsewhere(document: Document, change: Change) -> list[Change]:
    sheet = sheet_of(document.name, document.text)
    if change.action == "set" or (change.action == "add" and sheet.at(change.key)):
        # A file without sections has the key by its last name alone.
        key = change.key if any(len(each.key) > 1 for each in sheet.entries) else change.key[-1:]
        return setting(sheet, [*map(Word.of, key), _TO, Word.of(change.said)], ())
    if change.action in ("rename", "rename_in_code"):
        return renamed([document], change.old, change.new)
    if change.action == "replace":
        return [replace(change, path=document.name, line=0, count=len(places(document.text, change.old)))]
    if change.key:
        return [] if change.key[-1].isdigit() else [replace(change, path=document.name)]
    said = change.said if not change.old else ITEM.sub("", change.old.strip(), count=1) * (not change.said)
    return changes_in([document], [*read(change.verb), Word.of(said, "quoted")]) if said else []


def _revalued(folder: Folder, before: Sequence[Change], words: Words) -> list[Change]:
    said, changes = literal(words), []
    documents = [Document.open(folder, each.path) for each in before]
    if before[0].action in ("rename", "rename_in_code"):
        return renamed(documents, before[0].new, said) if said.isidentifier() else []
    for document, change in zip(documents, before, strict=True):
        sheet = sheet_of(document.name, document.text)
        if change.action in ("set", "add"):
            # A bare number keeps the unit that was said with the one before.
            unit = change.said.partition(" ")[2] if quantity(change.said) and values.is_number(said) else ""
            entries, value = sheet.at(change.key), f"{said} {unit}".strip()
            if len(entries) != 1 or (len(words) > 1 and " " not in change.said):
                return []
            if (new := values.written(sheet, entries[0], value, quoted=has(words, "quoted"))) is None:
                return []
            changes.append(replace(set_to(sheet, entries[0], new, value), old=change.old or change.new))
        elif change.action == "replace" and change.new:
            changes.append(replace(change, old=change.new, new=said, said=said))
        elif change.action == "lines" and change.said and change.said in change.new:
            head, _, tail = change.new.rpartition(change.said)
            # "11 March" corrects the date in what was written, and not all of it.
            alike = [each for each in shapes().finditer(change.said) if each.lastgroup == shape_of(said)]
            if shape_of(said) and len(alike) != 1 and " " in change.said:
                return []
            text = change.said[: alike[0].start()] + said + change.said[alike[0].end() :] if alike else said
            changes.append(replace(change, old=change.new, new=head + text + tail, said=text))
    return changes


def _other_key(document: Document, words: Words, last: Change) -> list[Change]:
    """The same key in another section, or another key, with the same value unless the words give one."""
    sheet, leaf, to = sheet_of(document.name, document.text), Word.of(last.key[-1]), [_TO, Word.of(last.said)]
    tries = [words, [leaf, *words]] if any(map(is_figure, words)) else [[leaf, *words, *to], [*words, *to], words]
    if last.said in ("true", "false"):
        tries.append([Word.of("", "enable" if last.said == "true" else "disable"), *words])
    return next(filter(None, (setting(sheet, each, list(map(Word.of, last.key[:-1]))) for each in tries)), [])


def _instead(folder: Folder, before: Sequence[Change], changes: list[Change]) -> list[Change]:
    """`changes`, with those of `before` taken back. Empty if one of them cannot be."""
    reverses = []
    for each in before if changes else ():
        if any(each.key and (each.path, each.key) == (other.path, other.key) for other in changes):
            continue
        if each.action == "set" or (each.action == "replace" and each.new):
            reverses.append(each)
        elif each.action == "lines" and len(before) == 1:
            reverses += [each] * bool(each.new or each.old not in Document.open(folder, each.path).text)
        else:
            return []
    return [*(replace(each, old=each.new, new=each.old, verb=_REVERSED) for each in reverses), *changes]
