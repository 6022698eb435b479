"""Whether a request gives a change's new value, and does not only describe it, step towards it or run on past it."""

from itertools import pairwise

from sponda.workspace.editing.changes import Change
from sponda.workspace.editing.document import Document
from sponda.workspace.editing.requests import values
from sponda.workspace.editing.requests.figures import shape_of
from sponda.workspace.editing.requests.linking import key_words, lines_with
from sponda.workspace.editing.requests.words import Words, has, literal, number, verb_of, without
from sponda.workspace.editing.structure.entry import unquoted
from sponda.workspace.editing.structure.sheet import sheet_of

_MARKS = ("to", "use", "becomes", "meant", "called")


def is_given(document: Document, words: Words, change: Change, *, follows: bool) -> bool:
    runs = (
        (at, end)
        for at in reversed(range(len(words)))
        if change.said.startswith(words[at].text)
        for end in range(at + 1, len(words) + 1)
        if words[end - 1].end - words[at].start <= len(change.said) + 2 and literal(words[at:end]) == change.said
    )
    at, end = next(runs, (0, 0))
    before, value, after = without(words[:at], "where"), words[at:end], without(words[end:], "where")
    if not value or has(value, "quoted"):
        return True  # Code worked it out, or the quotes vouch for it.
    is_word = change.said.isalpha() and change.said.islower() and change.said not in key_words("choices")
    if is_word and follows and not has(before, *_MARKS, "same", "add") and not has(value, "true", "false"):
        return False  # "Actually, skip".
    if not change.old and change.action != "set":
        return _is_new_text(document, before, value, after)
    if change.action == "replace" and not _takes_its_place(before, value, change, is_word=is_word):
        return False
    if has(value, "manner") or (value[1:] and _runs_on(value)):
        return False
    if value[0].text[:1].isdigit() and not _is_the_figure(before, after, change):
        return False
    return change.action != "set" or _suits(document, before, value, after, change)


def _takes_its_place(before: Words, value: Words, change: Change, *, is_word: bool) -> bool:
    """ "Dear to formal" and "Smith to my name" describe the text, and "My shop" is more than "shop"."""
    if any(a.text.istitle() and a.has("small") and b.text == change.old for a, b in pairwise(before[1:])):
        return False
    if shape_of(change.new) and shape_of(change.old.rpartition(" ")[2]) and change.old.partition(" ")[0].isalpha():
        return bool(shape_of(change.old))  # "Python 3.10 should be 3.12" keeps its first word.
    is_owned = bool(value[1:]) and value[0].has("definite") and value[0].text.islower() and " " not in change.old
    return not (is_owned or (is_word and change.old.istitle() and not has(before[-1:], "having")))


def _is_new_text(document: Document, before: Words, value: Words, after: Words) -> bool:
    """Neither "add numbering", "write the date" nor "put eggs first" gives a line."""
    if has(before[-1:], "definite") and has(value[-1:], "text", "date", "clock", "email") and literal(value).islower():
        return False
    if value[0].text.isdigit() and has(value[1:2], "place") and lines_with(document.lines, value[2:]):
        return False  # A sum.
    if has(after, "top", "end") and has(before, "assign") and lines_with(document.lines, value):
        return False
    if has(value[-1:], "first", "last") and lines_with(document.lines, value[:-1]):
        return False
    return not (has(value[-1:], "manner") and (not value[1:] or value[-2].has("place")))


def _runs_on(value: Words) -> bool:
    """After a name come words of another clause: "Big Shop and restart the server"."""
    is_name = value[0].text[:1].isupper() and value[1].text[:1].isupper()
    return is_name and (has(value[-1:], "vague") or (has(value[1:], "and") and value[-1].text.islower()))


def _is_the_figure(before: Words, after: Words, change: Change) -> bool:
    """A figure may be a step, "2 more", the old value, "from 8", or the one complained of."""
    is_led = has(before[-1:], *_MARKS) and not has(before[-1:], "from")
    if has(before[-1:], "from", "by") and not is_led:
        return False
    clause = after[: next((at for at, each in enumerate(after) if each.has("mark", "and", "reason")), len(after))]
    if has(after[:1], "relative") or (not is_led and has(clause, "relative", "complaint")):
        return False
    opening = max((at + 1 for at, each in enumerate(before) if each.has("and") or each.text in ",;."), default=0)
    verb, old, new = verb_of(before[opening:]), number(unquoted(change.old)), number(unquoted(change.new))
    if not verb or not verb.has("more", "less") or shape_of(change.said) == "release":
        return True
    # A version such as 3.10 comes after 3.9.
    return is_led and (old is None or new is None or "." in change.new or (new >= old) == verb.has("more"))


def _suits(document: Document, before: Words, value: Words, after: Words, change: Change) -> bool:
    """Whether the value is of the key's kind, and was offered as one, as in "make the host configurable" it is not."""
    old, said = unquoted(change.old), change.said
    if (shape_of(old) in ("email", "url", "date") or old.startswith("/")) and said.isalpha():
        return False
    if "_" in said and any(each.key[-1:] == (said,) for each in sheet_of(document.name, document.text).entries):
        return False
    if has(before[-1:], "definite") and has(before[-2:-1], "to") and not without(after, "mark", "courtesy"):
        return False  # "To the lowest".
    if has(before[-1:], "definite", *_MARKS) or has(before[-2:-1], "meant") or has(after[:1], "instead"):
        return True
    if said.isdigit():
        return not old.isalpha()
    is_known = said in key_words("choices") or values.truth(said) is not None
    return is_known or not (said.isalpha() and said.islower()) or has(before, "use") or has(value, "special")
