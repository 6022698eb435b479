"""Reads a clause as taking an import, a call or a comment out of source code."""

import re

from sponda.workspace.editing.changes import Change
from sponda.workspace.editing.document import Document
from sponda.workspace.editing.requests.lines import described, rewritten
from sponda.workspace.editing.requests.words import Words, has, verb_of, without
from sponda.workspace.editing.structure.code import definitions, whole_word
from sponda.workspace.editing.structure.formats import CODE, comment_mark, format_of

_IMPORT = re.compile(r"((?:from (?!__)[\w.]+ )?import )([\w., ]+)")


def statement_change(document: Document, words: Words) -> list[Change]:
    verb, form = verb_of(words), format_of(document.name)
    if not verb or not verb.has("remove") or form not in CODE:
        return []
    rest = [each for each in words if each is not verb]
    said = without(rest, "small", "where", "mark", "courtesy", "particle", "every", "item", "line", "leftover")
    if has(said, "import") and form == "python":
        return _imports(document, without(said, "import", "unused", "and"), unused=has(said, "unused"))
    if has(said, "remarks"):
        mark = comment_mark(document.name, document.text)
        named = [each.only() if each.text.isupper() else each for each in without(rest, "remarks", "where")]
        found = described(document, named, lambda line: line.lstrip().startswith(mark))
        return rewritten(document, found, lambda _: "")
    lines = range(1, len(document.lines) + 1)
    for each in definitions(document.name, document.text):
        if len(said) > 1 and any(word.text == each.name for word in said[1:]):
            said, lines = (
                [word for word in without(said, "symbol") if word.text != each.name],
                range(each.first, each.last + 1),
            )
    if len(said) != 1:
        return []
    name = said[0].text.removesuffix("()")
    call = re.compile(rf"\s*(?:{re.escape(name)}|{re.escape(name.removesuffix('s'))})\([^;]*\);?\s*")
    found = [at for at in lines if call.fullmatch(document.lines[at - 1])]
    # With one word for them all, "the debug prints" might take a print that is wanted.
    several = (has(rest, "lines", "every") or name.endswith("s")) and not has(rest, "leftover")
    if has(rest, "leftover") and len(found) > 1:
        found = [at for at in found if "debug" in document.lines[at - 1].lower()]
        several = True
    return rewritten(document, found, lambda _: "") if len(found) == 1 or several else []


def _imports(document: Document, names: Words, *, unused: bool) -> list[Change]:
    """A package's `__init__.py` imports for others to use."""
    wanted, changes = {each.text for each in names}, []
    if not wanted and (not unused or document.name.endswith("__init__.py")):
        return []
    missing = set(wanted)
    for at, line in enumerate(document.lines, 1):
        if not (match := _IMPORT.fullmatch(line)):
            continue
        parts = [each.strip() for each in match[2].split(",") if each.strip()]
        idle = [x for x in parts if len(whole_word(x.split()[-1].split(".")[0]).findall(document.text)) == 1]
        gone = [x for x in (idle if unused else parts) if not wanted or wanted.intersection(x.split())]
        missing -= {word for each in gone for word in each.split()}
        kept = ", ".join(each for each in parts if each not in gone)
        if gone:
            changes.append(Change("lines", document.name, (), at, f"{line}\n", f"{match[1]}{kept}\n" if kept else ""))
    return [] if missing else changes
