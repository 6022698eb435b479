"""Finds the file for a request that names none: the one in which its change makes sense."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from sponda import ToolError, Unsure
from sponda.lang import fold
from sponda.workspace.editing.changes import Change
from sponda.workspace.editing.document import Document
from sponda.workspace.editing.requests.clauses import changes_in
from sponda.workspace.editing.requests.keys import WhichSection
from sponda.workspace.editing.requests.linking import forms, pieces, spells
from sponda.workspace.editing.requests.project import documents
from sponda.workspace.editing.requests.words import Words, has, verb_of
from sponda.workspace.editing.structure.code import definitions
from sponda.workspace.editing.structure.formats import CONFIG, format_of
from sponda.workspace.folder import Folder
from sponda.workspace.messages import say
from sponda.workspace.paths import MAX_CHOICES

MAX_SEARCHED_CHARACTERS = 2_000_000  # of the files that hold a word of the request, which are parsed


def anywhere(folder: Folder, words: Words) -> list[Change]:
    """Config files come before code and prose."""
    verb = verb_of(words)
    telling = (each for each in words if each is not verb and not each.has("small", "to", "mark", "courtesy"))
    said = {form for each in telling for piece in pieces(each.text) if not piece.isdigit() for form in forms(piece)}
    holding = [each for each in documents(folder) if any(map(fold(each.text).__contains__, said))] if said else []
    for configs in (True, False):
        group = [each for each in holding if (format_of(each.name) in CONFIG) == configs]
        if sum(len(each.text) for each in group) > MAX_SEARCHED_CHARACTERS:
            return []
        found, questions = _readings(group, words)
        everywhere = has(words, "every") and has(words, "project") and not questions
        if everywhere and configs:
            found |= _readings([each for each in holding if each not in group], words)[0]
        if len(found) + len(questions) > 1 and not everywhere:
            raise Unsure(say("edit_ask_file"), choices=[*found, *questions][:MAX_CHOICES])
        if questions:
            raise next(iter(questions.values()))
        if found:
            return [change for changes in found.values() for change in changes]
    return []


def _readings(files: Sequence[Document], words: Words) -> tuple[dict[str, list[Change]], dict[str, Unsure]]:
    found, questions = {}, {}
    for document in files:
        try:
            changes = changes_in([document], words) or _by_its_name(document, words)
        except WhichSection:
            continue
        except Unsure as question:
            questions[document.name] = question
        except ToolError:
            continue
        else:
            if changes and (_defines(document, words) or all(_singles_out(each, words) for each in changes)):
                found[document.name] = changes
    return found, questions


def _by_its_name(document: Document, words: Words) -> list[Change]:
    """In "make staging use 2 workers", one word is the file's."""
    stem = PurePosixPath(document.name).stem
    rest = [each for each in words if not spells([each], stem) or each.has("quoted")]
    return changes_in([document], rest) if len(rest) == len(words) - 1 and format_of(document.name) in CONFIG else []


def _defines(document: Document, words: Words) -> bool:
    """Whether the words name a function of the file, and say that it is one or spell it as one."""
    names = {each.name for each in definitions(document.name, document.text)}
    said = ((words[at - 1 : at], each.text.removesuffix("()")) for at, each in enumerate(words))
    return any(
        name in names and (has(words, "symbol") or has(lead, "place") or pieces(name)[1:]) for lead, name in said
    )


def _singles_out(change: Change, words: Words) -> bool:
    """Any file can take a new line or lose its last, so only a key, a box or a quoted text tells which is meant."""
    if change.action == "lines" and format_of(change.path) in CONFIG and has(words, "instead", "from"):
        return bool(change.old and change.said)
    if change.action == "lines":
        is_box = bool(change.old and change.new and not change.said)
        return is_box and not has(words, "sort", "first", "last", "line", "import", "column")
    if change.action == "add":
        return len(change.key) > 1 and has(words, "place")
    return change.action != "replace" or has(words, "quoted", "project", "text")
