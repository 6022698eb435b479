"""Fillers for the tools that take whole files and folders: make a folder, move, copy and delete."""

import os
from collections.abc import Sequence
from itertools import count
from pathlib import PurePosixPath

from sponda import Call, ToolError, Unsure
from sponda.workspace.editing.selection import groups, scope, select, sparing
from sponda.workspace.editing.targets import by_stem, cut, exact, introduced, named, near
from sponda.workspace.editing.wording import Phrase, listed, pattern
from sponda.workspace.folder import Folder
from sponda.workspace.mentions import looks_like_path
from sponda.workspace.messages import say

_MOST_WORDS_IN_NAME = 4


def fill_folder(folder: Folder, request: str, earlier: Sequence[Call]) -> list[Call]:
    phrase, parent = Phrase.of(request).trimmed(), ""
    if place := scope(folder, phrase, "<towards>"):
        phrase, parent = cut(phrase, place, "<towards>").trimmed(), exact(folder, place)
    elif opening := phrase.parts(r"<towards> <before_name>(?P<parent>[^\s,]+),? (?P<rest>.+)"):
        phrase, parent = opening["rest"], opening["parent"].literal
    if purpose := phrase.find(r"<purpose> .+?(?=,? <called> |$)"):
        if not phrase[: purpose.start()].trimmed().parts(".*<folder> .+|.*/.*") and not phrase.find("<called>"):
            words = phrase[purpose.start() :]
            last = words.literal.split()[-1]
            raise Unsure(say("edit_ask_folder_name"), words.text, [last])
        phrase = phrase.without(*purpose.span()).trimmed()
    forms = (r".*\b<called> ", r".*?\b<folder>:? (?:<new> )?", r".*?\b<make> <article>")
    parts = next(filter(None, (phrase.parts(f"{form}(?P<names>.+?)(?: <folder>)?") for form in forms)), None)
    if not parts or parts["names"].parts("<article><folder>(?: <new>)?|<new>"):
        raise Unsure(say("edit_ask_folder_name"))
    names = parts["names"]
    if nested := names.parts(r"(?P<names>.+) <towards> <before_name>(?P<parent>\S+)"):
        names, parent = nested["names"], nested["parent"].literal
    edges = [0, *(at for gap in pattern(",? <and> |, ?").finditer(names.plain) for at in gap.span()), len(names)]
    each = [names[start:end].literal for start, end in zip(edges[::2], edges[1::2], strict=True)]
    if any(len(name.split()) > _MOST_WORDS_IN_NAME for name in each) and not names.quoted:
        raise Unsure(say("edit_ask_folder_name"), names.text)
    return [Call("create_folder", {"paths": [PurePosixPath(parent, name).as_posix() for name in each]})]


def fill_delete(folder: Folder, request: str, earlier: Sequence[Call]) -> list[Call]:
    return [Call("delete_file", {"paths": select(folder, Phrase.of(request), earlier)})]


def fill_move(folder: Folder, request: str, earlier: Sequence[Call]) -> list[Call]:
    paths, destination = _route(folder, Phrase.of(request).trimmed(), earlier, "move_file")
    if destination is None:
        raise Unsure(say("edit_ask_destination"))
    return [Call("move_file", {"paths": paths, "destination": destination})]


def fill_copy(folder: Folder, request: str, earlier: Sequence[Call]) -> list[Call]:
    phrase = Phrase.of(request).trimmed()
    paths, destination = _route(folder, phrase, earlier, "copy_file")
    backup = bool(phrase.find("<backup>"))
    pairs = [(paths, destination)] if destination else [([path], _spare(folder, path, backup)) for path in paths]
    return [Call("copy_file", {"paths": sources, "destination": place}) for sources, place in pairs]


def _spare(folder: Folder, path: str, backup: bool) -> str:
    """A free name beside the original."""
    source, word = PurePosixPath(path), listed("copy_suffix")[0][0]
    numbers = (str(number) if number > 1 else "" for number in count(1))
    names = (f"{path}.bak{n}" if backup else str(source.with_stem(f"{source.stem}-{word}{n}")) for n in numbers)
    return next(name for name in names if not os.path.lexists(folder.root / name))


def _route(folder: Folder, phrase: Phrase, earlier: Sequence[Call], tool: str) -> tuple[list[str], str | None]:
    if up := phrase.find("<up>"):
        paths = select(folder, phrase[: up.start()], earlier)
        return paths, os.path.normpath(f"{paths[0]}/../..") + "/"
    head, tail = _halves(folder, phrase)
    paths = select(folder, head, earlier)
    if tail is None:
        # "Same for b.txt" goes to the same folder.
        places = (call.arguments.get("destination", "") for call in earlier if call.name == tool)
        return paths, next((each for each in places if each.endswith("/") and phrase.find("<same>")), None)
    several = groups(folder, head) or len(paths) > 1 or (folder.root / paths[0]).is_dir()
    if several and (exception := tail.find(" <except> ")):
        kept = tail[exception.end() :]
        if named(folder, kept) or groups(folder, kept):
            paths = sparing(folder, head, paths, kept)
    marks = phrase.blanked((each.start, each.end) for each in named(folder, phrase))
    destination = _destination(folder, tail, paths, marks)
    place = PurePosixPath(destination)
    waiting = [path for path in paths if place != PurePosixPath(path) and place not in PurePosixPath(path).parents]
    return (waiting or paths) if groups(folder, head) else paths, destination


def _halves(folder: Folder, phrase: Phrase) -> tuple[Phrase, Phrase | None]:
    """What is to go, and where to."""
    names = named(folder, phrase)
    marks = phrase.blanked((each.start, each.end) for each in names if looks_like_path(each.text))
    pointer = phrase.find(r"(?:\w+ )?<pointer>")
    ends = [each.end for each in (*groups(folder, phrase), *(names or by_stem(folder, phrase)))]
    start = min([*ends, *([pointer.end()] if pointer else [])], default=0)
    for begin in (start, 0):
        weak = list(pattern("<towards>(?: |(?<='))").finditer(marks.plain, begin))
        split = marks.find("<to> ", begin) or (weak[-1] if weak else None)
        # Before the first name, a preposition counts only if no source is named: "move the photo to archive".
        if split and (begin == start or (names and introduced(phrase, names[0], "(?:<to>|<inside>)"))):
            tail = phrase[split.end() :]
            # In "give a.txt a better name, b.txt", the name that is spelled out wins.
            spelled = [each for each in named(folder, tail) if looks_like_path(each.text) and not each.matches]
            later = spelled and tail[: spelled[0].start].ending(", ")
            return phrase[: split.start()], tail[spelled[0].start if later else 0 :]
    last = phrase[names[-1].start :] if len(names) > 1 else phrase[start + 1 :]
    head = phrase[: len(phrase) - len(last)]
    if ends and last.parts(r"(?!<folder>|<file>|<backup>|up)(?:§+|\S+)") and not head.ending("(?:<and>|<in>) "):
        return head, last
    return phrase, None


def _destination(folder: Folder, tail: Phrase, paths: list[str], request: Phrase) -> str:
    parts = tail.parts(r"<before_name>(?P<name>.+?)(?: <folder>)?(?:(?:,| <and> | <purpose> | <except> ).*)?")
    words = (tail.parts(".*: (?P<name>.+)") or parts or {"name": tail})["name"].trimmed()
    name, source = words.literal, PurePosixPath(paths[0])
    if words.parts("<top>") and not (folder.root / name).is_dir():
        return "./"
    if not name or words.parts("<folder>") or len(name.split()) > _MOST_WORDS_IN_NAME:
        raise Unsure(say("edit_ask_destination"), tail.text)
    folder.inside(name)
    into = name.endswith("/") or len(paths) > 1 or bool(tail.find("<folder>"))
    if not into and request.find("<rename>"):
        return _renamed(folder, source, name, request)
    known = next((each for each in named(folder, words) if each.text == name and each.matches), None)
    if known and all((folder.root / each).is_dir() for each in known.matches):
        return f"{exact(folder, known)}/"
    if not into and (PurePosixPath(name).suffix or name.startswith(".") or not source.suffix):
        return name if "/" in name or str(source) in request.text else str(source.parent / name)
    folders = [each for each in folder.names() if each.endswith("/")]
    if not name.endswith("/") and not tail.find("<new>") and (choices := near(name, folders)):
        raise Unsure(say("edit_ask_near", path=name), name, [*choices, f"{name}/"])
    return f"{name.rstrip('/')}/"


def _renamed(folder: Folder, source: PurePosixPath, name: str, request: Phrase) -> str:
    if request.find("<extension>") and name.lstrip(".").isalnum():
        name = f"{source.stem}.{name.lstrip('.')}"
    elif "." not in name and (folder.root / source).is_file() and name not in listed("well_known")[0]:
        name += source.suffix
    path = name if "/" in name else str(source.parent / name)
    if os.path.isdir(folder.root / path):  # noqa: PTH112 (it never raises)
        raise ToolError(say("edit_exists", path=path))
    return path
