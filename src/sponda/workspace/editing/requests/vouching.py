"""The last check on a reading: the request's words must point at what is lost, and give what is written.

It looks only at the words and the changes, and not at how they were read. A guess is shown and asked about.
"""

import re
from collections.abc import Sequence
from difflib import unified_diff
from itertools import pairwise
from pathlib import PurePosixPath

from sponda import Unsure
from sponda.workspace.editing.changes import Change, applied, places
from sponda.workspace.editing.document import Document, lines_of
from sponda.workspace.editing.requests.fields import labels
from sponda.workspace.editing.requests.giving import is_given
from sponda.workspace.editing.requests.linking import forms, key_words, pieces
from sponda.workspace.editing.requests.words import Word, Words, has, units, verb_of, without
from sponda.workspace.editing.structure.formats import format_of
from sponda.workspace.editing.structure.grid import Grid, grid_of
from sponda.workspace.editing.structure.prose import ITEM
from sponda.workspace.editing.structure.sheet import Sheet, sheet_of
from sponda.workspace.folder import Folder
from sponda.workspace.messages import say

CONFIRMED = "✓"  # what a yes adds to the request
_SHOWN_LINES, _WIDEST, _TELLING_COLUMNS = 8, 120, 2
_AS_A_KEY = re.compile(r"[A-Z][A-Z\d]{3,}|\w+_\w+")
_DORMANT = re.compile(r"""(?m)^[ \t]*(?:#|;|//)[ \t]*["']?([A-Za-z][\w.-]*)["']?[ \t]*[=:][ \t]*\S+[ \t]*$""")


def vouch(folder: Folder, words: Words, changes: Sequence[Change], *, follows: bool) -> None:
    """Raises `Unsure` for a guess. A request that `follows` another leaves out what that one said."""
    documents = {path: Document.open(folder, path) for path in {each.path for each in changes}}
    if _orders(words, follows=follows) and all(
        is_given(documents[each.path], words, each, follows=follows)
        and (follows or _is_pointed_at(documents[each.path], words, each))
        for each in changes
    ):
        return
    shown = []
    for path, document in sorted(documents.items()):
        after = lines_of(applied(document, [each for each in changes if each.path == path]))
        diff = [each[:_WIDEST] for each in unified_diff(document.lines, after, n=0) if each[0] != "@"][2:]
        shown += [path, *diff] * bool(diff)
    if shown:
        reading = "\n".join([*shown[:_SHOWN_LINES], *["…"] * (len(shown) > _SHOWN_LINES)])
        raise Unsure(say("edit_ask_reading", reading=reading), choices=[CONFIRMED])


def _orders(words: Words, *, follows: bool) -> bool:
    """Without a verb of change, a question or a remark may only be about how things are."""
    verbs = (each for at, each in enumerate(words) if verb_of([each]) and not has(words[at - 1 : at], "article"))
    if any(not each.has("small") for each in verbs) or has(words, "meant", "wants", "called"):
        return True
    if words[-1].text == "?" or has(words[:1], "asks"):
        return has(words, "same") and follows and not has(words[:1], "and")
    wishes = any(each.has("to", "becomes", "done", "instead") and not each.has("small", "mark") for each in words)
    return follows or wishes or has(words, "repair", "clitic") or not has(words, "statement", "complaint")


def _said(words: Words) -> set[str]:
    plain = [piece for each in without(words, "where") for piece in pieces(each.text)]
    return {form for each in (*plain, *map("".join, pairwise(plain))) for form in forms(each)}


def _is_pointed_at(document: Document, words: Words, change: Change) -> bool:
    if change.action in ("set", "remove", "rename_key"):
        return _names_the_key(sheet_of(document.name, document.text), words, change)
    if change.action in ("rename", "rename_in_code"):
        # "Change MODE to slow everywhere" gives a value, and "change total to private" a quality.
        is_word = change.new.isalpha() and change.new.islower() and not has(words, "having")
        return has(words, "rename", "called", "symbol") or not (is_word or change.old.isupper() != change.new.isupper())
    grid = grid_of(document.name, document.lines)
    if change.action == "replace":
        if has(words, "exchange") and not has(words, "quoted") and change.new in map(_bare, document.lines):
            return False
        rows = grid.body.values() if grid and not change.line and not has(words, "every") else ()
        return len({at for row in rows for at, cell in enumerate(row) if places(cell, change.old)}) < 2
    if change.action != "lines" or not change.old:
        return True
    if grid and change.line in grid.body and change.old.count("\n") == 1:
        return _names_the_row(grid, words, change)
    if has(words, "annotate") and not has(words, "particle", "line") and change.old.count("\n") > 1:
        return False  # To comment a function may be to explain it.
    return bool(change.new) or change.old.count("\n") > 1 or _names_the_line(document, words, change)


def _bare(line: str) -> str:
    return ITEM.sub("", line, count=1).strip()


def _names_the_key(sheet: Sheet, words: Words, change: Change) -> bool:
    """The last word of a name says what it is: "the retries" are not `retry_delay`, and `PORT` is not `SMTP_PORT`."""
    entry, said = next(iter(sheet.at(change.key)), None), _said(words)
    if entry is None:
        return True
    names = sheet.names(entry)
    own, old = pieces(names[-1]), sheet.value(entry)
    if change.action == "remove" and entry.kind != "value":
        # Neither "kill the server", "the db limit" nor "the old backups" is a section.
        known = _said([Word.of(each) for each in names])
        inner = any(each.has("measure") and not known.intersection(pieces(each.text)) for each in words)
        return has(words, "where", "noun") and not inner and (has(words, "noun") or not has(words, "complaint"))
    if change.action == "rename_key" and sheet.at((*change.key, "name")) and not has(words, "noun"):
        return False  # "Rename the app" may be about its `name`.
    if entry.is_item or not own or "".join(own) in said or said.issuperset(own):
        return True
    for word in without(words, "where"):
        is_spelled = _AS_A_KEY.fullmatch(word.text) or word.source[word.end :].lstrip().startswith("=")
        if is_spelled and word.text != change.said and set(pieces(word.text)) < set(own):
            return False
    if change.action == "set" and any(each.text == old for each in words):
        # The old value points at its key only where the words say that it is the old one.
        verb = verb_of(words)
        return has(words, "from", "instead", "wants", "statement") or not (verb and verb.has("assign"))
    # "The timeout" is not surely `read_timeout` beside a line `# timeout: 30`.
    if any(said.issuperset(pieces(each)) and set(pieces(each)) < set(own) for each in _DORMANT.findall(sheet.text)):
        return False
    if sheet.form == "requirements" or forms("dependencies") & set(pieces(" ".join(change.key[-2:-1]))):
        return False
    spare = key_words("switches").union(key_words("opposites"), key_words("measures"), *units().values())
    telling = [each for each in own if (each not in spare or change.action != "set") and not each.isdigit()]
    # With none of its words, a key was found by its section or by the shape of its value.
    if not telling or not any(form in piece for piece in own for form in said if form[2:]):
        return change.action == "set" or not telling
    heads = forms(telling[-1].rstrip("0123456789"))
    return any(head.endswith(form) for head in heads for form in said if form[1:])


def _names_the_row(grid: Grid, words: Words, change: Change) -> bool:
    cells, said = grid.body[change.line], _said(words)
    if change.new:
        # "Change the name Ann to Anna" does not give up the rest of "Ann Lee".
        lost = [set(pieces(each)) for each in cells if each not in change.new]
        kept = said.difference(*(forms(each) for each in pieces(change.said)))
        return not any(each & kept and each - said and not any(map(str.isdigit, each)) for each in lost)
    if has(words, "line", "record", "every", "about") or said & set(pieces(PurePosixPath(change.path).stem)):
        return True
    # "Remove the age 41" may be about a cell.
    return any(said.intersection(pieces(each)) for each in cells[:_TELLING_COLUMNS])


def _names_the_line(document: Document, words: Words, change: Change) -> bool:
    """Whether the line is to go, and not only a part of it."""
    own, said = set(pieces(_bare(change.old))), _said(words)
    if any(each.has("portion") and each.plain not in own for each in words) and not has(words, "line"):
        return False
    if has(words, "line") or own <= said:
        return True
    if label := labels(document).get(change.line):
        return bool(said.intersection(pieces(label[2]))) or bool(ITEM.match(change.old))
    if change.old.rstrip().endswith((",", ":", "!", "?")) and not format_of(change.path) and not ITEM.match(change.old):
        return False
    telling = [each for each in words if not each.has("where") and own.intersection(pieces(each.text))]
    if not telling or has(words, "item", "about", "remarks"):
        return True
    # "Remove almond" may leave the milk.
    is_half = bool(re.fullmatch(r"[^\W\d]+ [^\W\d]+", _bare(change.old))) and telling[0].text.islower()
    return not is_half and not all(each.has("quoted") for each in telling)
