"""Holds the model's new wording of a passage to the old one. What is wrong with it is told to the model in English."""

import ast
import builtins
import re
import textwrap
from collections import Counter

from rapidfuzz.distance import Indel

from sponda.errors import BadDraft
from sponda.workspace.editing.document import Document, lines_of, normalised
from sponda.workspace.editing.requests.words import Words, has, read
from sponda.workspace.editing.structure.code import definitions, indent_of
from sponda.workspace.editing.structure.formats import CODE, fault, format_of, python_tree
from sponda.workspace.messages import say

_FENCED = re.compile(r"(?s)```[\w+-]*\n(.*?)```")
_REMARKS = re.compile(r'(?s:""".*?"""|/\*.*?\*/)|(?<!\S)(?:#|//) .*')
_SPARE_CHARACTERS = 300
_LEAST_ALIKE, _PROOFREAD_ALIKE = 0.5, 0.9


def redrafted(document: Document, first: int, last: int, reply: str, request: str) -> str:
    """The file's text with `reply` in place of its lines `first` to `last`."""
    name, words, is_code = document.name, read(request), format_of(document.name) in CODE
    old = normalised("\n".join(document.lines[first - 1 : last]))
    new = _as_code(name, old, normalised(reply)) if is_code else normalised(reply.strip("\n"))
    text = "".join(f"{line}\n" for line in (*document.lines[: first - 1], *lines_of(new), *document.lines[last:]))
    # Python that did not parse before was given to the model to mend. Another format may only be a dialect.
    if (cause := fault(name, text)) and (format_of(name) == "python" or not fault(name, document.text)):
        raise BadDraft(say("edit_draft_broken", path=name, cause=cause))
    if text.split() == document.text.split() and (text == document.text or not is_code):
        raise BadDraft(say("edit_draft_same", path=name))
    too_short = len(new) < len(old) / 2 and not has(words, "shrinks")
    if too_short or len(new) > 2 * len(old) + _SPARE_CHARACTERS * (is_code or not has(words, "proofread")):
        raise BadDraft(say("edit_draft_size", path=name))
    if lost := _lost_from_code(document, text, old, new, words) if is_code else _lost_from_prose(old, new, words):
        raise BadDraft(say("edit_draft_lost", path=name, lost=lost))
    if format_of(name) == "python" and not fault(name, document.text):
        for unknown in sorted(_unbound(text) - _unbound(document.text)):
            raise BadDraft(say("edit_draft_unknown", path=name, name=unknown))
    return text


def _as_code(name: str, old: str, reply: str) -> str:
    """Only the definition that was asked for, indented as it was: a model may add a test or an explanation."""
    blocks = [textwrap.dedent(each) for each in _FENCED.findall(reply) or [reply]]
    own = next((each for each in definitions(name, textwrap.dedent(old)) if each.first == 1), None)
    found = [(block, each) for block in blocks for each in definitions(name, block) if own and each.name == own.name]
    new = "\n".join(lines_of(found[-1][0])[found[-1][1].first - 1 : found[-1][1].last]) if found else blocks[0]
    return normalised(textwrap.indent(new.strip("\n"), indent_of(old)))


def _lost_from_code(document: Document, text: str, old: str, new: str, words: Words) -> str:
    free = has(words, "interface")
    before, after = (
        Counter((each.name, each.signature * (not free)) for each in definitions(document.name, version))
        for version in (document.text, text)
    )
    if not fault(document.name, document.text) and (changed := (before - after) + (after - before)):
        return f"{next(iter(changed))[0]}(…)"
    remarks = [] if has(words, "remarks") else _REMARKS.findall(old)
    if gone := [each for each in remarks if " ".join(each.split()) not in " ".join(new.split())]:
        return str(gone[0].split("\n")[0])
    return "" if has(words, "shrinks") or _kept(old, new) >= _LEAST_ALIKE else old.split("\n")[-2].strip()


def _lost_from_prose(old: str, new: str, words: Words) -> str:
    """Figures and addresses stay, unless the request speaks of figures."""
    facts = re.compile(r"\w+://\S+|\S+@\S+|\d+")
    free = has(words, "shrinks") or any(each.text.isdigit() for each in words)
    if not free and (gone := set(facts.findall(old)) - set(facts.findall(new))):
        return str(min(gone))
    alike = Indel.normalized_similarity(old, new) >= _PROOFREAD_ALIKE and old.count("\n") == new.count("\n")
    return old.split("\n")[0] if has(words, "proofread") and not alike else ""


def _kept(old: str, new: str) -> float:
    ours, theirs = (re.findall(r"\w+|\S", each) for each in (old, new))
    return Indel.similarity(ours, theirs) / 2 / len(ours) if ours else 1


def _unbound(text: str) -> set[str]:
    """The names that a module reads and never gives a value."""
    nodes = list(ast.walk(python_tree(text)))
    read_names = {each.id for each in nodes if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Load)}
    bound = {each.id for each in nodes if isinstance(each, ast.Name) and not isinstance(each.ctx, ast.Load)}
    bound |= {str(getattr(each, field, "")).split(".")[0] for each in nodes for field in ("name", "asname")}
    return read_names - bound - {each.arg for each in nodes if isinstance(each, ast.arg)} - set(dir(builtins))
