"""What a request to search inside files looks for, and where."""

import re
from collections.abc import Sequence
from typing import Any

from sponda import Call
from sponda.lang import fold
from sponda.lang.words import word_class
from sponda.workspace.file_words import pattern, types, words
from sponda.workspace.folder import Folder
from sponda.workspace.mentions import QUOTED, looks_like_path
from sponda.workspace.paths import mentions, resolved
from sponda.workspace.reading import places

MAX_WORDS = 4

_TOKEN = re.compile(r"[^\s·,;?'’]+(?<![.:!])")
_CODE_LIKE = re.compile(r"\w[_./:@]\w|[a-z][A-Z]|[A-Z]{3}|[A-Za-z]-?\d|\d[A-Za-z]|\(\)|^[#$@<]")


def search_arguments(folder: Folder, request: str, earlier: Sequence[Call]) -> list[dict[str, Any]]:
    """The arguments of each call. They lack `text` where only the model can tell it."""
    quoted = list(QUOTED.finditer(request))
    texts = {match.span(match.lastindex or 0): match[match.lastindex or 0] for match in quoted}
    paths, spans = _named_places(folder, request, list(texts))
    rest = places.blanked(fold(request), [*spans, *(match.span() for match in quoted)])
    loose = _loose_places(rest)
    said = [rest[start:end] for start, end in loose]
    paths = paths or [path for word in said if (path := places.loose_folder(folder, word))][:1]
    suffixes = [] if paths else _present(folder, places.suffixes_in(" ".join(said)))
    rest = places.blanked(rest, loose)
    sought = [text for span, text in texts.items() if span not in spans] or _unquoted(request, rest)
    if not _left(rest):
        sought = sought or [call.arguments["text"] for call in earlier if call.name == "search_files"][:1]
    wanted = [{"text": text} for text in sought] or [{}]
    return [text | places.scoped(path, suffixes) for text in wanted for path in paths or ["."]]


def _named_places(
    folder: Folder, request: str, quoted: list[tuple[int, int]]
) -> tuple[list[str], list[tuple[int, int]]]:
    """A name is where to look only in a place's position: "which files mention setup.py" looks for it."""
    folded, paths = fold(request), []
    spans: list[tuple[int, int]] = []
    for each in mentions(folder, request):
        span, before = (each.start, each.end), folded[: each.start].rstrip(" \"'`") + " "
        if any(start <= each.start and each.end <= end and span != (start, end) for start, end in quoted):
            continue
        placed = pattern("before_place").search(before) and (each.matches or not each.text.startswith("."))
        listed = spans and folded[spans[-1][1] : each.start].strip() in word_class("conjunctions")
        others = _left(places.blanked(folded, [span]))
        beside = each.matches and span not in quoted and others and looks_like_path(each.text)
        if placed or listed or beside or (each.matches and span in _loose_places(folded)):
            paths.append(resolved(folder, each))
            spans.append(span)
    return paths, spans


def _loose_places(rest: str) -> list[tuple[int, int]]:
    """The words that describe where to look, such as "the logs" or "which recipes"."""
    return [match.span(match.lastindex or 0) for match in pattern("loose_place").finditer(rest)]


def _present(folder: Folder, suffixes: list[str]) -> list[str]:
    """With no file of that type, "the logs" must mean something else."""
    return suffixes if suffixes and any(name.lower().endswith(tuple(suffixes)) for name in folder.files()) else []


def _left(rest: str) -> list[re.Match[str]]:
    return [
        token for token in _TOKEN.finditer(rest) if not (places.is_frame(token[0]) or token[0] in words("searching"))
    ]


def _unquoted(request: str, rest: str) -> list[str]:
    """What follows "search for", or the one code or proper name, or the few words that are left."""
    left = _left(rest)
    if not left:
        return []
    start, end = left[0].start(), left[-1].end()
    if pattern("before_text").search(rest[:start]):
        phrase = list(_TOKEN.finditer(re.split("[·,;?]", rest[start:])[0]))
        while phrase and start + phrase[-1].start() >= end and _is_filling(phrase[-1][0]):
            phrase.pop()
        if phrase and len(phrase) <= MAX_WORDS and start + phrase[-1].end() >= end:
            return [request[start : start + phrase[-1].end()]]
    typed = [request[slice(*token.span())] for token in left]
    if len(typed) == 1:
        return typed
    if any(text.lower().endswith(suffixes) for text in typed for suffixes in types().values()):
        return []
    marked = [] if request.isupper() else [text for text in typed if _CODE_LIKE.search(text)]
    marked = marked or [text for text, token in zip(typed, left, strict=True) if text.istitle() and token.start()]
    if len(marked) == 1:
        return marked
    return [request[start:end]] if start and rest[start:end].split() == [each[0] for each in left[:2]] else []


def _is_filling(word: str) -> bool:
    return any(word in each for each in (word_class("function"), words("trailing"), words("file"), words("folder")))
