"""Reads a request as a new name for a function, a class or a variable, in some files or in the whole project."""

import keyword
import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from sponda import ToolError, Unsure
from sponda.workspace.editing.changes import Change
from sponda.workspace.editing.document import Document, normalised
from sponda.workspace.editing.requests.files import paths_in
from sponda.workspace.editing.requests.project import documents
from sponda.workspace.editing.requests.words import Words, has, verb_of
from sponda.workspace.editing.structure.code import definitions, uses, whole_word
from sponda.workspace.editing.structure.sheet import sheet_of
from sponda.workspace.folder import Folder
from sponda.workspace.messages import say
from sponda.workspace.paths import MAX_CHOICES

# No one writes such a name by chance, so it is the symbol in comments, strings and documents too.
_DISTINCTIVE = re.compile(r"_|[a-z][A-Z]|[A-Z]{2}[a-z]")
_FRAME = ("symbol", "project", "every", "rename", "becomes", "and", "text", "folder", "file", "place")


def renaming(folder: Folder, words: Words) -> list[Change]:
    verb, outright, paths = verb_of(words), has(words, "rename"), paths_in(words)
    if not outright and not (verb and verb.has("replace") and not verb.has("assign")):
        return []
    if not (names := _names(words)) or has(words, "negation") or not (outright or paths or has(words, "project")):
        return []
    old, new, scope = names
    widened = has(words, "project") and has(words, "and")
    files = list(documents(folder)) if not paths or widened else [Document.open(folder, path) for path in paths]
    if scope and (folder.root / scope).is_dir():
        files = [each for each in files if PurePosixPath(each.name).is_relative_to(scope)]
    elif scope:
        return _within(files, scope, old, new)
    # "Change MODE to fast" gives a constant its value.
    keys = (entry.key for each in files if old in each.text for entry in sheet_of(each.name, each.text).entries)
    if not (outright or has(words, "project", "every")) and any(key[-1:] == (old,) for key in keys):
        return []
    is_module = any(PurePosixPath(path).stem == old for path in folder.files())
    return [] if is_module and not _homes(files, old) else renamed(files, old, new)


def _names(words: Words) -> tuple[str, str, str] | None:
    """The old name, the new one, and the folder or function that the words keep it to."""
    verb = verb_of(words)
    said = {at for at, each in enumerate(words) if each is not verb and not each.idle and not each.has(*_FRAME)}
    for at in (at for at, each in enumerate(words) if each.has("becomes", "rename") and 1 < at < len(words) - 1):
        # A symbol may be called `count` or `name`, which are words of the request too.
        old, new = min((each for each in said if each < at), default=at - 1), at + 1
        if len(before := [each for each in said if each < at]) == 2 and has(words[:old], "place"):
            old = max(before)
        rest = sorted(said - {old, new})
        first, second = (words[each].text.removesuffix("()") for each in (old, new))
        placed = all(has(words[max(each - 3, 0) : each], "place") for each in rest)
        if first.isidentifier() and second.isidentifier() and len(rest) < 2 and placed and not words[new].has("small"):
            return first, second, words[rest[0]].text.removesuffix("()") if rest else ""
    return None


def _homes(files: Sequence[Document], name: str) -> list[Document]:
    holders = (each for each in files if name in each.text)
    return [each for each in holders if any(d.name == name and not d.owner for d in definitions(each.name, each.text))]


def _within(files: Sequence[Document], function: str, old: str, new: str) -> list[Change]:
    holders = (each for each in files if function in each.text)
    found = [(each, d) for each in holders for d in definitions(each.name, each.text) if d.name == function]
    if len(found) != 1:
        return []
    document, definition = found[0]
    body = normalised("\n".join(document.lines[definition.first - 1 : definition.last]))
    if keyword.iskeyword(new) or uses(document.name, body, new):
        raise ToolError(say("edit_name_taken", name=new, path=document.name))
    text = body
    for at in reversed(uses(document.name, body, old)):
        # Neither an attribute nor another function's keyword is the local name.
        is_keyword = body[at + len(old) :].startswith("=") and "\n" in body[:at]
        text = text if body[at - 1] == "." or is_keyword else text[:at] + new + text[at + len(old) :]
    return [Change("lines", document.name, line=definition.first, old=body, new=text)] * (text != body)


def _is_shared(document: Document, starts: Sequence[int], name: str, homes: Sequence[Document]) -> bool:
    """Whether the file uses something else of that name: `json.dumps`, or a list's `index`."""
    own = {"self", "cls", "this", "exports", *(PurePosixPath(each.name).stem for each in homes)}
    owners = (re.search(r"(\w*)\.$", document.text[max(at - 50, 0) : at]) for at in starts)
    others = {match[1] for match in owners if match} - own
    imported = (re.search(rf"\bimport {each}\b|\b{each} = require", document.text) for each in others if each)
    return bool(others) and (
        bool(homes) or any(imported) or any(hasattr(each, name) for each in (str, list, dict, set))
    )


def renamed(files: Sequence[Document], old: str, new: str) -> list[Change]:
    """Empty if no code uses `old`."""
    used = {each: uses(each.name, each.text, old) for each in files if old in each.text}
    if not any(used.values()):
        return []
    for each in (each for each in used if used[each] and (keyword.iskeyword(new) or uses(each.name, each.text, new))):
        raise ToolError(say("edit_name_taken", name=new, path=each.name))
    if _DISTINCTIVE.search(old):
        counts = {each.name: len(whole_word(old).findall(each.text)) for each in used}
        return [Change("rename", name, old=old, new=new, said=new, count=n) for name, n in counts.items() if n]
    if len(homes := _homes(files, old)) > 1:
        raise Unsure(say("edit_ask_home", name=old), choices=[each.name for each in homes[:MAX_CHOICES]])
    for each in (each for each in used if _is_shared(each, used[each], old, homes)):
        raise ToolError(say("edit_name_shared", name=old, path=each.name))
    return [Change("rename_in_code", d.name, old=old, new=new, said=new, count=len(at)) for d, at in used.items() if at]
