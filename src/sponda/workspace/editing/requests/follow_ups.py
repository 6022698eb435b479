"""Reads "no, I meant 9091" or "same for the cache" against the changes of the request before."""

from collections.abc import Sequence
from dataclasses import replace

from sponda import Call
from sponda.workspace.editing.changes import Change, from_argument, places
from sponda.workspace.editing.document import Document, normalised
from sponda.workspace.editing.requests import values
from sponda.workspace.editing.requests.clauses import changes_in
from sponda.workspace.editing.requests.files import is_file, paths_in
from sponda.workspace.editing.requests.linking import names_a_key
from sponda.workspace.editing.requests.settings import set_to, setting
from sponda.workspace.editing.requests.symbols import renamed
from sponda.workspace.editing.requests.words import Word, Words, has, is_value, literal, quantity, read, trimmed, verb_of, without
from sponda.workspace.editing.structure.prose import ITEM
from sponda.workspace.editing.structure.sheet import sheet_of
from sponda.workspace.folder import Folder

_REVERSED = "-"  # the verb of a change that takes another back, which no follow-up builds on


def earlier_changes(folder: Folder, earlier: Sequence[Call]) -> list[Change]:
    changes = []
    for call in (call for call in earlier if is_file(folder, str(call.arguments.get("path")))):
        if call.name == "append_text" and (text := call.arguments.get("text")):
            document, new = Document.open(folder, call.arguments["path"]), normalised(text)
            line, said = len(document.lines) - new.count("\n") + 1, ITEM.sub("", text.strip(), count=1)
            changes.append(Change("lines", document.name, line=line, new=new, said=said, verb="add"))
        changes += from_argument(call.arguments.get("changes", []))
    return [each for each in changes if each.verb != _REVERSED]


def corrects(words: Words) -> bool:
    return has(trimmed(words, "and")[:1] or words, "correction") or has(words[:1], "correction")


def followed(folder: Folder, words: Words, before: Sequence[Change]) -> list[Change]:
    """Empty if the words do not lean on `before`."""
    correcting, paths = corrects(words) or has(words[-2:], "correction"), paths_in(words)
    rest = trimmed(without(words, "where"), "correction", "same", "and", end=("same", "correction"))
    if not before or len({(each.action, each.said) for each in before}) > 1 and rest and not has(rest, "instead"):
        return []
    if (at := next((at for at, each in enumerate(rest) if at and each.has("instead")), 0)) and correcting:
        # "9091, not 9090" and "the database, not the server"
        meant = [each for each in before if each.said == literal(trimmed(rest[at + 1 :]))]
        before, rest = meant or before * (len(before) == 1), trimmed(rest[:at])
    if not before:
        return []
    bare = trimmed(rest, "small", "to", "set", "same")
    if paths and not bare:
        again = [_elsewhere(Document.open(folder, path), each) for path in paths for each in _once(before)]
        changes = [change for each in again for change in each] if all(again) else []
        return _instead(folder, before, changes) if correcting else changes
    document, last = Document.open(folder, paths[0] if paths else before[-1].path), before[-1]
    is_key = len(bare) == 1 and names_a_key(sheet_of(document.name, document.text), bare[0])
    if is_value(bare) and not is_key and not paths and (correcting or not has(words, "same")):
        if (correcting or last.key) and (changes := _revalued(folder, before, bare)):
            return changes
    if last.action == "set":
        changes = _other_key(document, rest, last) * (correcting or not verb_of(rest))
    else:
        changes = changes_in([document], [*read(last.verb), *bare]) if last.verb and not verb_of(rest) else []
    return _instead(folder, before, changes) if correcting else changes


def _once(changes: Sequence[Change]) -> list[Change]:
    return list({(each.key, each.old * (not each.key), each.said): each for each in changes}.values())


def _word(text: str, *classes: str) -> Word:
    return Word(text, 0, len(text), text, frozenset(classes))


def _elsewhere(document: Document, change: Change) -> list[Change]:
    sheet, to = sheet_of(document.name, document.text), [_word("", "to", "becomes"), _word(change.said)]
    if change.action == "set" or (change.action == "add" and sheet.at(change.key)):
        return setting(sheet, [*map(_word, change.key), *to], ()) or setting(sheet, [_word(change.key[-1]), *to], ()) * (len(change.key) == 1 or not sheet.members(change.key[:1]) and all(len(each.key) < 2 for each in sheet.entries))
    if change.action in ("rename", "rename_in_code"):
        return renamed([document], change.old, change.new)
    if change.action == "replace":
        return [replace(change, path=document.name, line=0, count=len(places(document.text, change.old)))]
    if change.key:
        return [replace(change, path=document.name)] * (not change.key[-1].isdigit())
    said = change.said if not change.old else ITEM.sub("", change.old.strip(), count=1) * (not change.said)
    return changes_in([document], [*read(change.verb), _word(said, "quoted")]) if said else []


def _revalued(folder: Folder, before: Sequence[Change], words: Words) -> list[Change]:
    said, changes = literal(words), []
    documents = [Document.open(folder, each.path) for each in before]
    if before[0].action in ("rename", "rename_in_code"):
        return renamed(documents, before[0].new, said) if said.isidentifier() else []
    for document, change in zip(documents, before, strict=True):
        sheet = sheet_of(document.name, document.text)
        if change.action in ("set", "add"):
            entries = sheet.at(change.key)
            # A bare number keeps the unit that was said with the one before.
            unit = change.said.partition(" ")[2] if quantity(change.said) and values.is_number(said) else ""
            value = f"{said} {unit}".strip()
            if len(entries) != 1 or (len(words) > 1 and " " not in change.said):
                return []
            if (new := values.written(sheet, entries[0], value, quoted=has(words, "quoted"))) is None:
                return []
            changes.append(replace(set_to(sheet, entries[0], new, value), old=change.old or change.new))
        elif change.action == "replace" and change.new:
            changes.append(replace(change, old=change.new, new=said, said=said))
        elif change.action == "lines" and change.said:
            head, _, tail = change.new.rpartition(change.said)
            changes.append(replace(change, old=change.new, new=head + said + tail, said=said))
    return changes


def _other_key(document: Document, words: Words, last: Change) -> list[Change]:
    """The same key in another section, or another key, with the same value unless the words give one."""
    sheet, leaf = sheet_of(document.name, document.text), _word(last.key[-1])
    hints, to = list(map(_word, last.key[:-1])), [_word("", "to"), _word(last.said)]
    tries = [[*words, leaf, *to], [*words, *to]] if not any(each.text[:1].isdigit() for each in words) else []
    tries = [*tries, words, [leaf, *words]] if verb_of(words) is None else [words, *tries]
    if last.said in ("true", "false"):
        tries.append([_word("", "enable" if last.said == "true" else "disable"), *words])
    return next(filter(None, (setting(sheet, each, hints) for each in tries)), [])


def _instead(folder: Folder, before: Sequence[Change], changes: list[Change]) -> list[Change]:
    """`changes`, with those of `before` taken back. Empty if one of them cannot be."""
    reverses = []
    for each in before if changes else ():
        if any(each.key and (each.path, each.key) == (other.path, other.key) for other in changes):
            continue
        text = Document.open(folder, each.path).text
        if each.action == "set" or (each.action == "replace" and each.new):
            reverses.append(replace(each, old=each.new, new=each.old))
        elif each.action == "lines" and len(before) == 1 and (each.new or each.old not in text):
            reverses.append(replace(each, old=each.new, new=each.old))
        else:
            return []
    return [*(replace(each, verb=_REVERSED) for each in reverses), *changes]
