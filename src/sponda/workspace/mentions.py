"""Where a request spells out the name of a file or a folder."""

import os
import re
from collections import defaultdict
from dataclasses import dataclass

from sponda import ToolError
from sponda.lang import fold
from sponda.lang.words import word_class
from sponda.workspace.file_words import words
from sponda.workspace.folder import Folder

MAX_WORDS_IN_NAME = 8
MAX_WORDS = 400

QUOTED = re.compile(r""""([^"\n]+)"|`([^`\n]+)`|“([^”\n]+)”|«([^»\n]+)»|(?<!\w)['‘]([^\n]+?)['’](?!\w)""")
_TOKEN = re.compile(r"""[^\s"'`“”‘’«»,;:?!()<>]+""")
_PATH_LIKE = re.compile(r".*\w\w\.[a-z]\w{0,9}|.*\w\.[a-z]\w{1,9}|\.[a-z][\w.-]*|\.\.|~|(?=.*[a-z.]).*/.*", re.I)
_URL = re.compile(r"\b\w+://\S+")


@dataclass(frozen=True)
class PathName:
    """`text` is `request[start:end]`, without quotes. `matches` are the files and folders that have this name."""

    text: str
    start: int
    end: int
    matches: tuple[str, ...] = ()

    @property
    def path(self) -> str | None:
        """The existing relative path, if just one has this name: as typed, in another case, or in a subfolder."""
        return self.matches[0] if len(self.matches) == 1 else None


def mentions(folder: Folder, request: str) -> list[PathName]:
    """In order, the spans that name something in the folder, or that look like a path."""
    index: dict[str, list[str]] = defaultdict(list)
    for name in folder.names():
        index[fold(name.rstrip("/").rpartition("/")[2])].append(name.rstrip("/"))

    def mention(start: int, end: int) -> PathName:
        return PathName(request[start:end], start, end, _matches(folder, index, request[start:end]))

    quoted = (mention(*match.span(match.lastindex or 0)) for match in QUOTED.finditer(request))
    found = [each for each in quoted if each.matches or (looks_like_path(each.text) and not _URL.search(each.text))]
    taken = [(each.start, each.end) for each in found] + [match.span() for match in _URL.finditer(request)]
    tokens = [_span(match) for match in _TOKEN.finditer(request)][:MAX_WORDS]
    for length in range(MAX_WORDS_IN_NAME, 0, -1):
        for (start, _), (_, end) in zip(tokens, tokens[length - 1 :], strict=False):
            if start < end and not any(start < to and since < end for since, to in taken):
                each = mention(start, end)
                if (each.matches and not _is_ordinary(each.text)) or (length == 1 and looks_like_path(each.text)):
                    found.append(each)
                    taken.append((start, end))
    return sorted(found, key=lambda each: each.start)


def looks_like_path(text: str) -> bool:
    return len(text) < 1000 and bool(_PATH_LIKE.fullmatch(text))


def _span(token: re.Match[str]) -> tuple[int, int]:
    """Without the full stop that ends a sentence."""
    text = token[0] if token[0].endswith("/..") or token[0] == ".." else token[0].rstrip(".")
    return token.start(), token.start() + len(text)


def _is_ordinary(text: str) -> bool:
    return any(fold(text) in each for each in (word_class("function"), words("frame"), words("file"), words("folder")))


def _matches(folder: Folder, index: dict[str, list[str]], text: str) -> tuple[str, ...]:
    if os.path.lexists(typed := os.path.join(folder.root, os.path.expanduser(text))):  # noqa: PTH111, PTH118
        try:
            folder.inside(text)
        except ToolError:
            return ()
        return (os.path.relpath(typed, folder.root),)
    name = fold(text).removeprefix("./").rstrip("/")
    namesakes = index.get(name.rpartition("/")[2], ())
    whole = [path for path in namesakes if fold(path) == name]
    return tuple(whole or (path for path in namesakes if fold(path).endswith(f"/{name}")))
