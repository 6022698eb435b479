"""Reads a request as a new name for a function, a class or a variable, in some files or in the whole project."""

import keyword
import re
from collections.abc import Sequence

from sponda import ToolError, Unsure
from sponda.workspace.editing.changes import Change
from sponda.workspace.editing.document import Document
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


def renaming(folder: Folder, words: Words) -> list[Change]:
    verb = verb_of(words)
    outright = any(each.has("rename") for each in words)
    frame = ("symbol", "project", "every", "rename", "becomes", "and", "text")
    names = [each for each in words if each is not verb and not each.idle and not each.has(*frame)]
    # A symbol may be called `count` or `name`, which are words of the request too.
    for at, word in enumerate(words if len(names) < 2 else ()):
        beside = [each for each in (*words[at - 1 : at], *words[at + 1 : at + 2]) if not each.has("small", "where")]
        if word.has("becomes") and at > 1 and len(pair := {*names, *beside} - {verb}) == 2:
            names = sorted(filter(None, pair), key=lambda each: each.start)
    if len(names) != 2 or not (outright or (verb and verb.has("replace") and not verb.has("assign"))):
        return []
    old, new = (each.text.removesuffix("()") for each in names)
    between = [each for each in words if names[0].start < each.start < names[1].start]
    if not (old.isidentifier() and new.isidentifier() and has(between, "becomes", "rename")):
        return []
    paths = paths_in(words)
    if not outright and not (paths or has(words, "project")):
        return []
    everywhere = not paths or any(each.has("project") and each not in names for each in words) and has(words, "and")
    files = list(documents(folder)) if everywhere else [Document.open(folder, path) for path in paths]
    if not outright and any(each.key[-1:] == (old,) for d in files if old in d.text for each in sheet_of(d.name, d.text).entries):
        return [] if not has(words, "project", "every") else renamed(files, old, new)
    return renamed(files, old, new)


def renamed(files: Sequence[Document], old: str, new: str) -> list[Change]:
    """Empty if no code uses `old`."""
    used = {each: uses(each.name, each.text, old) for each in files if old in each.text}
    if not any(used.values()):
        return []
    homes = [each.name for each in used if any(d.name == old and not d.owner for d in definitions(each.name, each.text))]
    distinctive = bool(_DISTINCTIVE.search(old))
    if len(homes) > 1 and not distinctive:
        raise Unsure(say("edit_ask_home", name=old), choices=homes[:MAX_CHOICES])
    for each in (each for each in used if used[each] and (keyword.iskeyword(new) or uses(each.name, each.text, new))):
        raise ToolError(say("edit_name_taken", name=new, path=each.name))
    if distinctive:
        counts = {each.name: len(whole_word(old).findall(each.text)) for each in used}
        return [Change("rename", name, old=old, new=new, said=new, count=n) for name, n in counts.items() if n]
    return [Change("rename_in_code", d.name, old=old, new=new, said=new, count=len(at)) for d, at in used.items() if at]
