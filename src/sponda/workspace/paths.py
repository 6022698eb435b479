"""Which existing files a request means."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from sponda import Call, ToolError, Unsure
from sponda.lang import fold
from sponda.lang.words import spaced, split, stems, word_class
from sponda.workspace.file_words import pattern, types, words
from sponda.workspace.folder import Folder
from sponda.workspace.ignored import ignored_files
from sponda.workspace.mentions import PathName, looks_like_path, mentions
from sponda.workspace.messages import say

MAX_CHOICES = 8
_SHORTEST_MISTYPED = 5


def named_files(folder: Folder, request: str, earlier: Sequence[Call], *, suffixes: Sequence[str] = ()) -> list[str]:
    """At least one file: named, described, used by `earlier`, or the only one with one of `suffixes`."""
    spans = mentions(folder, request)
    folders = [each for each in spans if each.matches and all((folder.root / m).is_dir() for m in each.matches)]
    if names := _meant([each for each in spans if each not in folders], request):
        places = tuple(f"{path}/" for each in folders for path in each.matches)
        return list(dict.fromkeys(resolved(folder, _within(each, places)) for each in names))
    endings = tuple(f".{suffix.lstrip('.').lower()}" for suffix in suffixes) or ("",)
    files = [path for path in folder.files() if path.lower().endswith(endings)]
    before = [path for path in earlier_paths(earlier) if path.lower().endswith(endings) and folder.is_file(path)]
    if not files and not before and suffixes:
        raise ToolError(say("file_none_of_type", suffixes=" ".join(endings)))
    return _described(request, files, before, only=bool(suffixes))


def earlier_paths(earlier: Sequence[Call]) -> list[str]:
    values = (call.arguments.get(name) for call in earlier for name in ("path", "paths", "destination"))
    lists = (value if isinstance(value, list | tuple) else [value] for value in values)
    return list(dict.fromkeys(path for paths in lists for path in paths if isinstance(path, str)))


def resolved(folder: Folder, mention: PathName) -> str:
    """The path that a name stands for, forgiving one slip of the finger."""
    if not mention.matches:
        folder.inside(mention.text)
    typed = fold(mention.text)
    depth = typed.count("/") + 1
    matches = mention.matches or [
        path for path in folder.files() if is_slip(typed, fold("/".join(path.split("/")[-depth:])))
    ]
    hidden = (
        path for path in (() if mention.matches else ignored_files(folder)) if f"/{fold(path)}".endswith(f"/{typed}")
    )
    if not (matches := [*hidden] or matches):
        raise folder.missing(mention.text)
    if len(matches) > 1:
        raise Unsure(say("file_which"), about=mention.text, choices=matches[:MAX_CHOICES])
    return matches[0]


def _meant(names: list[PathName], request: str) -> list[PathName]:
    """Beside a real file, a word such as "Node.js" is a file only if it is listed with it or is of its type."""
    real = [each for each in names if each.matches]
    spelled = [each for each in real if looks_like_path(each.text)] or real

    def goes_with(name: PathName, other: PathName) -> bool:
        between = request[min(name.end, other.end) : max(name.start, other.start)].strip(" \"'`")
        suffix = PurePosixPath(name.text).suffix
        return fold(between) in {"", *words("joiners")} or bool(suffix and other.text.endswith(suffix))

    return [each for each in names if not real or each in spelled or any(goes_with(each, other) for other in spelled)]


def _within(name: PathName, places: tuple[str, ...]) -> PathName:
    inside = tuple(path for path in name.matches if path.startswith(places))
    return PathName(name.text, name.start, name.end, inside or name.matches)


def _described(request: str, files: list[str], before: list[str], *, only: bool) -> list[str]:
    said = {word.text for word in split(request)}
    endings = tuple(suffix for word in said for suffix in types().get(word, ()))
    typed = [path for path in files if path.lower().endswith(endings)]
    if before and said & words("other"):
        kind = PurePosixPath(before[0]).suffix
        return _one([path for path in typed or files if path not in before and (typed or path.endswith(kind))], said)
    best, whole = _best_named(said, typed)
    if not best:
        best, whole = _best_named(said, files)
    fitting = [path for path in before if not typed or path in typed]
    called = (match[match.lastindex or 0] for match in pattern("another_file").finditer(fold(request)))
    if not said & words("pointers") and any(_is_telling(word) or (word in types() and not typed) for word in called):
        fitting = []
    if best and (whole or not (fitting and said & words("pointers"))):
        return _one([path for path in best if path in before] or best, said)
    if fitting or typed or only:
        return fitting or _one(typed or files, said)
    raise Unsure(say("file_which"), choices=files if len(files) <= MAX_CHOICES else ())


def _one(paths: list[str], said: set[str]) -> list[str]:
    if len(paths) == 1 or (len(paths) == 2 and said & words("several")):
        return paths
    raise Unsure(say("file_which"), choices=paths[:MAX_CHOICES])


def _best_named(said: set[str], files: list[str]) -> tuple[list[str], bool]:
    """The files with most words of their name in the request, and whether that is all their words."""
    said = said - word_class("function")
    telling = set(filter(_is_telling, said))
    names = {path: _name_words(path) for path in files}
    vocabulary = set().union(*names.values())
    exact = {stem for word in telling for stem in stems(word)}
    strong = {word for word in vocabulary if stems(word) & exact}
    strong = strong or {word for word in vocabulary if any(is_slip(typed, word) for typed in telling)}
    scores = {
        path: (len(hits), hits == name, len(name & said), -path.count("/") if hits == name else 0)
        for path, name in names.items()
        if any(not word.isdigit() for word in name & strong) and (hits := name & (strong | said))
        if not _other_number(name, said)
    }
    top = max(scores.values(), default=(0, False, 0, 0))
    return [path for path, score in scores.items() if score == top], top[1]


def _is_telling(word: str) -> bool:
    plain = (word_class("function"), words("frame"), words("file"), words("folder"), types())
    return not any(word in each for each in plain)


def _other_number(name: set[str], said: set[str]) -> bool:
    """Chapter 3 is not chapter2.md, though its first 3 lines are."""
    ours, theirs = (set(filter(str.isdigit, each)) for each in (name, said - words("frame")))
    return bool(ours and theirs and not ours & theirs and not said & words("lines"))


def _name_words(path: str) -> set[str]:
    name = path.rpartition("/")[2]
    return set(re.findall(r"[^\W\d_]+|\d+", fold(spaced(name.rpartition(".")[0] or name)))) - word_class("function")


def is_slip(typed: str, name: str) -> bool:
    """One letter wrong, missing, added or swapped. Another number, or another one-letter part, is another name."""
    from rapidfuzz.distance import OSA

    if len(typed) < _SHORTEST_MISTYPED or OSA.distance(typed, name, score_cutoff=1) > 1:
        return False
    marks = re.compile(r"\d+|(?<![a-z])[a-z](?![a-z])")
    return marks.findall(typed) == marks.findall(name)
