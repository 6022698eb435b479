"""Which folder a request means, and the words that are left around what it names."""

import re
from collections.abc import Iterable

from sponda import Unsure
from sponda.lang import fold
from sponda.lang.words import stems, word_class
from sponda.workspace.file_words import types, words
from sponda.workspace.folder import Folder
from sponda.workspace.messages import say
from sponda.workspace.paths import MAX_CHOICES, Mention, is_slip, mentions

WORD = re.compile(r"\w+(?:[-.]\w+)*")


def blanked(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """`text` with a mark that is neither a word nor a space over each span, so that positions carry over."""
    for start, end in spans:
        text = text[:start] + "·" * (end - start) + text[end:]
    return text


def is_frame(word: str) -> bool:
    """Whether a folded word is part of how people ask, and not of what they ask for."""
    return word in word_class("function") or any(word in words(name) for name in ("frame", "asking", "file", "folder"))


def folders_of(folder: Folder, mention: Mention) -> list[str]:
    return [path for path in mention.matches if (folder.root / path).is_dir()]


def only_folder(folder: Folder, request: str) -> str | None:
    """The folder that a request names, where it asks for nothing more precise."""
    named = mentions(folder, request)
    rest = WORD.findall(blanked(fold(request), [(each.start, each.end) for each in named]))
    return named[0].path if len(named) == 1 and folders_of(folder, named[0]) and all(map(is_frame, rest)) else None


def one_folder(paths: list[str], about: str) -> str:
    if len(paths) > 1:
        raise Unsure(say("read_which_folder"), about=about, choices=paths[:MAX_CHOICES])
    return paths[0]


def loose_folder(folder: Folder, word: str) -> str | None:
    """The folder called by this word in another inflection, or with a slip."""
    typed = fold(word)
    names = {path[:-1]: fold(path[:-1].rpartition("/")[2]) for path in folder.names() if path.endswith("/")}
    found = [path for path, name in names.items() if stems(name) & stems(typed) or is_slip(typed, name)]
    return one_folder(found, word) if found else None


def suffixes_in(text: str) -> list[str]:
    """The suffixes that folded text spells out (".bak") or means ("python")."""
    spelled = re.findall(r"(?<![\w.*/])\.[a-z]\w*(?:\.\w+)?", text)
    kinds = [types()[word] for word in re.findall(r"(?<![\w.])\w+", text) if word in types()]
    # "png images" are fewer than images.
    narrowest = (kind for kind in kinds if not any(set(other) < set(kind) for other in kinds))
    return list(dict.fromkeys(spelled or (suffix for kind in narrowest for suffix in kind)))


def scope(path: str, suffixes: Iterable[str]) -> str:
    return " ".join([path if path != "." else "./", *(f"*{suffix}" for suffix in suffixes)])


def scoped(path: str, suffixes: list[str]) -> dict[str, object]:
    """The arguments that narrow a search, without those that do not."""
    return ({"path": path} if path != "." else {}) | ({"suffixes": suffixes} if suffixes else {})
