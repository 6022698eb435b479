"""The values in a config file, by the path of their keys, and the keys that a question names."""

import re
from itertools import islice

from sponda import ToolError
from sponda.lang import LANGUAGES
from sponda.lang.lexicon import is_plural, words_of
from sponda.lang.likeness import TRANSLATED, distance
from sponda.lang.words import word_class
from sponda.workspace.editing.structure.formats import CONFIG, format_of
from sponda.workspace.editing.structure.sheet import sheet_of
from sponda.workspace.file_words import words
from sponda.workspace.folder import Folder
from sponda.workspace.reading.documents import glanced_at

MAX_MEGABYTES = 1
MAX_KEYS = 5000
MAX_SHOWN = 40

_VERSION = re.compile(r"[\^~=<> v]*\d+\.\d")
Path = tuple[str, ...]


def is_config(path: str) -> bool:
    return format_of(path) in CONFIG


def settings_in(folder: Folder, path: str) -> dict[Path, str]:
    """Of a source file, its constants. Nothing if the file has no known structure, or does not parse."""
    try:
        sheet = sheet_of(path, glanced_at(folder, path, MAX_MEGABYTES) if format_of(path) else "")
    except ToolError:
        return {}
    found = {}
    for entry in islice((each for each in sheet.entries if each.key and not each.is_item), MAX_KEYS):
        members = sheet.members(entry.key)
        key = tuple(filter(None, sheet.names(entry))) if not entry.part else (*entry.key[:-2], entry.key[-1])
        key = key if key not in found else entry.key
        if entry.kind == "value" and (is_config(path) or key[0].isupper()):
            # A package is shown with how it is pinned.
            pinned = entry.part or sheet.form == "requirements"
            found[key] = sheet.text[entry.name_end : entry.end].removeprefix("==") if pinned else sheet.value(entry)
        elif entry.kind == "list" and all(each.kind == "value" for each in members):
            found[key] = ", ".join(map(sheet.value, members)) or "[]"
    return found


def keys_named(question: str, settings: dict[Path, str], sections: bool) -> list[Path]:
    """The keys that explain every content word, with the fewest words of their own left unsaid."""
    every = [word for word in words_of(question) if word not in word_class("function")]
    needed = {word for word in every if word not in words("content_frame") and word not in words("setting")}
    own = {word for path in settings for key in path for word in words_of(key)}
    meant = {word: {word} if word in own else _alike(word, own) for word in every}
    said = set[str]().union(*meant.values())
    scores = {}
    for path in settings if needed else ():
        keys = [set(words_of(key)) for key in path]
        held = set[str]().union(*keys)
        unsaid = {word for word in needed if not meant[word] & held}
        if not unsaid or (unsaid < needed and unsaid <= words("version") and _VERSION.match(settings[path])):
            last = max(at for at, key in enumerate(keys) if key & said)
            # Unless the file was meant, "the server" is no section, though "the scripts" are.
            if sections or last == len(keys) - 1 or (len(needed) == 1 and is_plural(path[last], LANGUAGES[0])):
                scores[path] = (len(keys[last] - said), last < len(keys) - 1, -len(held & said))
    best = min(scores.values(), default=None)
    found = [path for path, score in scores.items() if score == best]
    return found if len(found) <= MAX_SHOWN else []


def _alike(word: str, own: set[str]) -> set[str]:
    costs = ((each, distance(word, each, lang)) for each in own for lang in LANGUAGES)
    return {each for each, cost in costs if cost is not None and cost <= TRANSLATED}
