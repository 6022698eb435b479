"""Which folder a request means, and the words that are left around what it names."""

import re

from sponda.lang import fold
from sponda.lang.words import word_class
from sponda.workspace.file_words import words
from sponda.workspace.folder import Folder
from sponda.workspace.mentions import PathName, mentions
from sponda.workspace.reading.wording import struck

WORD = re.compile(r"\w+(?:[-.]\w+)*")


def is_frame(word: str) -> bool:
    """Whether a folded word is part of how people ask, and not of what they ask for."""
    return word in word_class("function") or any(word in words(name) for name in ("frame", "asking", "file", "folder"))


def folders_of(folder: Folder, mention: PathName) -> list[str]:
    return [path for path in mention.matches if (folder.root / path).is_dir()]


def only_folder(folder: Folder, request: str) -> str | None:
    """The folder that a request names, where it asks for nothing more precise."""
    named = mentions(folder, request)
    rest = WORD.findall(struck(fold(request), [(each.start, each.end) for each in named]))
    return named[0].path if len(named) == 1 and folders_of(folder, named[0]) and all(map(is_frame, rest)) else None
