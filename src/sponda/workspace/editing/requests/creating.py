"""The filler for a new file: its text is taken from the request, or left to the model."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import PurePosixPath

from sponda import Call, ToolError, Unsure
from sponda.workspace.editing.plans import Planner
from sponda.workspace.editing.requests.changing import fill_change
from sponda.workspace.editing.requests.files import Span, lead, looks_new, spans
from sponda.workspace.editing.requests.sources import copied, readings
from sponda.workspace.editing.requests.words import Word, Words, has, is_value, lexicon, literal, read, trimmed, without
from sponda.workspace.editing.structure.formats import format_of
from sponda.workspace.folder import Folder
from sponda.workspace.mentions import PathName
from sponda.workspace.messages import say

_FRAME = ("create", "file", "article", "blank", "called", "where", "small", "courtesy", "mark", "and", "folder")


def fill_create(folder: Folder, request: str, earlier: Sequence[Call]) -> list[Call]:
    words = read(request)
    if has(trimmed(words)[:1], "negation"):
        raise Unsure(say("edit_ask_file_name"))
    found = spans(folder, words)
    names = _names(folder, words, found)
    if not names or all(folder.is_file(each[2].text) for each in names):
        # A change to a file that is there, which a sibling tool makes.
        with suppress(ToolError):
            if (calls := fill_change(folder, request, earlier))[-1].arguments.keys() & {"text", "changes"}:
                return calls
    if not names:
        raise Unsure(say("edit_ask_file_name"))
    order_end = next((at for at, each in enumerate(words) if each.has("saying")), len(words))
    folders = [each for each in found if each[2].path and (folder.root / each[2].path).is_dir() and each[0] < order_end]
    parent = next((each for each in folders if words[lead(words, each[0])].has("place")), None)
    paths = [PurePosixPath(parent[2].path or "" if parent else "", each[2].text).as_posix() for each in names]
    for start, end, mention in sorted([*names, *filter(None, [parent])], reverse=True, key=lambda each: each[0]):
        first = lead(words, start)
        words[first:end] = [Word(request, words[first].start, words[end - 1].end, mention.text, frozenset({"where"}))]
    for path in paths:
        # Now, so that the model does not write for a name that would be refused.
        Planner(folder).create_file(path, "")
    if (content := copied(folder, words) or _given(words, is_prose=not format_of(paths[0]))) is None:
        return [*readings(folder, words), *(Call("create_file", {"path": path}) for path in paths)]
    return [Call("create_file", {"path": path, "content": content}) for path in paths]


def _names(folder: Folder, words: Words, found: Sequence[Span]) -> list[Span]:
    spelled = [each for each in found if looks_new(each[2]) and not (folder.root / (each[2].path or "?")).is_dir()]
    text = next((at for at, each in enumerate(words) if each.has("saying")), len(words))
    for at in (at + 1 for at, each in enumerate(words[:-1]) if each.has("called")):
        if not any(each[0] == at for each in spelled):
            return [(at, at + 1, PathName(words[at].text, words[at].start, words[at].end))]
        text = max(text, at + 1)
    spelled = [each for each in spelled if each[0] < text] or spelled
    wanted = [each for each in spelled if not has(words[max(each[0] - 1, 0) : each[0]], "source", "content_of")]
    wanted = [each for each in wanted if not folder.is_file(each[2].text)] or wanted
    if not wanted:
        known = {name.lower().removesuffix(".md").lstrip("."): name for name in lexicon()["files"]["known"].split()}
        said = [at for at, each in enumerate(words[:text]) if each.plain in known and not words[at - 1].has("source")]
        return [(at, at + 1, PathName(known[words[at].plain], 0, 0)) for at in said[:1]]
    names = wanted[:1]
    for each in wanted[1:]:
        if all(word.has(*_FRAME) for word in words[names[-1][1] : each[0]]):
            names.append(each)
    return names


def _given(words: Words, *, is_prose: bool) -> str | None:
    """The text, where the request spells it out."""
    marker = next((at for at, each in enumerate(words) if each.has("saying")), None)
    if marker is not None:
        after = words[marker + 1 + has(words[marker + 1 : marker + 2], "saying") :]
        text = after[: next((at for at, each in enumerate(after) if each.has("where")), None)]
        if len(quoted := trimmed(text, end=("small",))) == 1 and quoted[0].has("quoted"):
            return quoted[0].text
        describes = has(text[:1], "indefinite", "article") or has(without(text, "small"), "described")
        return None if not text or (describes and words[marker].has("describing")) else literal(text)
    rest = [each for each in words if not each.has(*_FRAME)]
    title = trimmed(words[words.index(rest[0]) + 1 :]) if is_prose and has(rest[:1], "title") else []
    if is_value(title) and (len(title) == 1 or title[0].text.istitle()) and not has(title, "described"):
        return "# " * any(each.text.endswith(".md") for each in words) + literal(title)
    if not rest:
        return ""
    if len(quoted := without(rest, "text", "line")) == 1 and quoted[0].has("quoted"):
        return quoted[0].text
    order = trimmed(words)
    text = order[1:]
    plain = (
        text and not has(text[:1], "small", "indefinite") and not has(text, "described", "quoted", "where", "source")
    )
    return literal(text) if is_prose and plain and order[0].has("add") else None
