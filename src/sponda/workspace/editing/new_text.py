"""Fillers for a new file and for lines added to one: the text is taken from the request, or left to the model."""

import os
from collections.abc import Sequence
from pathlib import PurePosixPath

from sponda import Call, Unsure
from sponda.lang import fold
from sponda.workspace.editing.document import BOM, Document
from sponda.workspace.editing.plans import Planner
from sponda.workspace.editing.selection import chains, scope
from sponda.workspace.editing.targets import cut, exact, introduced, named, text_file
from sponda.workspace.editing.wording import Phrase, listed
from sponda.workspace.file_words import types
from sponda.workspace.folder import Folder
from sponda.workspace.mentions import looks_like_path
from sponda.workspace.messages import say
from sponda.workspace.paths import Mention

_LITERAL = r"<saying>:?\s|<containing>:\s|:\s|:(?=§)|\n"
_TEXT_STARTS = rf"{_LITERAL}|<containing> "
_PROSE = (".txt", ".md", ".log")


def fill_append(folder: Folder, request: str, earlier: Sequence[Call]) -> list[Call]:
    phrase = Phrase.of(request)
    path, rest = text_file(folder, phrase, earlier, "<onto>", _end_of_order(phrase))
    Document.open(folder, path)
    text = _given(folder, rest, bare=True)
    # "append a.txt to b.txt" means its content, where "add a.txt to .gitignore" means its name.
    suffix = PurePosixPath(path).suffix
    if text and suffix and text.endswith(suffix) and rest.find("^<write> [^§:]+$") and _is_file(folder, text):
        text = _content(folder, text)
    if text is None:
        return [*_readings(folder, rest), Call("append_text", {"path": path})]
    return [Call("append_text", {"path": path, "text": text})]


def fill_create(folder: Folder, request: str, earlier: Sequence[Call]) -> list[Call]:
    phrase = Phrase.of(request)
    names = _new_names(folder, phrase[: _end_of_order(phrase)]) or _new_names(folder, phrase)
    if not names:
        raise Unsure(say("edit_ask_file_name"))
    whole = Mention("", names[0].start, names[-1].end)
    rest = cut(phrase, whole, "<onto>")
    place = scope(folder, rest[: _end_of_order(rest)], "(?:<towards>|<to>)")
    parent = exact(folder, place) if place else ""
    rest = cut(rest, place, "(?:<towards>|<to>)") if place else rest
    paths = [PurePosixPath(parent, name.text).as_posix() for name in names]
    bare = PurePosixPath(paths[0]).suffix in _PROSE and not rest.find("<write> <item_article>")
    content = _given(folder, rest, bare=bare)
    empty = phrase.blanked([(whole.start, whole.end)]).find("<empty>(?= <file>| ¤|,? <called>)|(?:<file>|¤) <empty>")
    if content is None and (empty or rest.trimmed().parts(r"(?:(?:<make>|<article><file>|<new>) ?)*")):
        content = ""
    for path in paths:
        # Now, so that the model does not write for a name that would be refused.
        Planner(folder).create_file(path, "")
    if content is None:
        return [*_readings(folder, rest), *(Call("create_file", {"path": path}) for path in paths)]
    return [Call("create_file", {"path": path, "content": content}) for path in paths]


def _end_of_order(phrase: Phrase) -> int | None:
    return match.start() if (match := phrase.find(_TEXT_STARTS)) else None


def _new_names(folder: Folder, phrase: Phrase) -> list[Mention]:
    found = [each for each in named(folder, phrase) if not (each.path and (folder.root / each.path).is_dir())]
    spelled = [each for each in found if looks_like_path(each.text) and not each.text.endswith("/")]
    called = phrase.find(r"<called> (?P<name>§+|[^\s,:]*[^\s,:.?!])")
    if called and not any(each.start == called.start("name") for each in spelled):
        return [Mention(phrase[slice(*called.span("name"))].literal, *called.span("name"))]

    def rank(chain: list[Mention]) -> tuple[bool, ...]:
        first = chain[0]
        marks = (introduced(phrase, first, words) for words in ("<called>", "(?:<onto>|<make>)"))
        return bool(next(marks)), not _is_file(folder, first.text), bool(next(marks))

    if wanted := [chain for chain in chains(phrase, spelled) if not introduced(phrase, chain[0], "<source>")]:
        return max(reversed(wanted), key=rank)
    if spelled and spelled[-1].end == len(phrase) and not spelled[-1].matches:
        return spelled[-1:]
    for name in listed("well_known")[0]:
        match = phrase.find(fold(PurePosixPath(name).stem).lstrip("."))
        if match and not introduced(phrase, Mention(name, *match.span()), "<source>"):
            return [Mention(name, *match.span())]
    return []


def _given(folder: Folder, rest: Phrase, *, bare: bool) -> str | None:
    """The text to write, where the request spells it out. `bare` takes it even with no quotes or word before it."""
    marker = rest.find(_TEXT_STARTS)
    if marker and rest[marker.start() :].find(f"^(?:{_LITERAL})"):
        before, text = rest[: marker.start()].trimmed(), rest[marker.end() :]
        # In "add TODO: call Sam", the colon is part of the text.
        if not (marker[0].startswith(":") and before.parts(r"<write> (?!<noun>|<described>|<definite>|<at_end>)\w+")):
            quoted = text.trimmed()
            return (quoted if quoted.quoted else text).literal or None
    order = rest.dropping("<at_end>").trimmed()
    if (copied := order.parts(r".*<content_of> (?P<name>\S+)")) and _is_file(folder, copied["name"].literal):
        return _content(folder, copied["name"].literal)
    if said := order.parts(r"(?:.*\b(?:<write>|<with>|<containing>) )?(?:<article><noun> )?(?P<text>§+)(?: <in_it>)?"):
        return said["text"].literal if said["text"].quoted else None
    parts = order.parts(r".*?\b<containing> (?P<text>.+?)(?: <in_it>)?") or (
        order.parts(r"<write> (?:<definite> <noun> |<item_article>)?(?P<text>.+)") if bare else None
    )
    if not parts or parts["text"].find(r"^<indefinite>(?: |(?<='))|<described>|§"):
        return None
    return parts["text"].literal


def _is_file(folder: Folder, path: str) -> bool:
    return os.path.isfile(folder.root / path)  # noqa: PTH113 (it never raises)


def _content(folder: Folder, path: str) -> str:
    return folder.text(path).removeprefix(BOM)


def _readings(folder: Folder, rest: Phrase) -> list[Call]:
    """Calls that read the other files that the request names."""
    readers = dict.fromkeys(types()["image"], "read_image") | dict.fromkeys(types()["audio"], "transcribe")
    spelled = (each for each in named(folder, rest) if looks_like_path(each.text))
    paths = [exact(folder, each) for each in spelled if each.matches or introduced(rest, each, "<needed_source>")]
    files = {path: readers.get(PurePosixPath(path).suffix.lower()) for path in paths if _is_file(folder, path)}
    return [Call(tool, {"path": p}) if tool else Call("read_file", {"paths": [p]}) for p, tool in files.items()]
