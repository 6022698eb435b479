"""The values in a config file, by the path of their keys, and the keys that a question names."""

import configparser
import json
import re
import tomllib
from collections.abc import Iterator
from itertools import islice
from typing import Any

import yaml

from sponda import ToolError
from sponda.lang import LANGUAGES
from sponda.lang.lexicon import words_of
from sponda.lang.likeness import TRANSLATED, distance
from sponda.lang.words import word_class
from sponda.workspace.folder import Folder
from sponda.workspace.reading.documents import glanced_at
from sponda.workspace.reading.vocabulary import words

MAX_MEGABYTES = 1
MAX_KEYS = 5000
MAX_SHOWN = 40

_NAMES = re.compile(r"(?:.*/)?(?:.*\.(json|toml|ya?ml|ini|cfg|conf|local|properties|env)|\.(env)\..*)")
_DEPTH = 12
Path = tuple[str, ...]


def is_config(path: str) -> bool:
    return bool(_NAMES.fullmatch(path.lower()))


def settings_in(folder: Folder, path: str) -> dict[Path, str]:
    """Nothing if the file is no config file, or does not parse."""
    if not (name := _NAMES.fullmatch(path.lower())):
        return {}
    try:
        data = _parsed(name[1] or name[2], glanced_at(folder, path, MAX_MEGABYTES))
    except (ToolError, ValueError, RecursionError, yaml.YAMLError, configparser.Error):
        return {}
    return dict(islice(_leaves((), data), MAX_KEYS)) if isinstance(data, dict) else {}


def _parsed(form: str, text: str) -> Any:
    if form == "json":
        return json.loads(text)
    if form == "toml":
        return tomllib.loads(text)
    if form in ("yaml", "yml"):
        return yaml.load(text, yaml.BaseLoader)
    parser = configparser.RawConfigParser(strict=False, default_section="\0", allow_no_value=True)
    parser.optionxform = lambda key: key.removeprefix("export ")  # type: ignore[method-assign, assignment]
    parser.read_string(f"[\1]\n{text}")
    return dict(parser["\1"]) | {name: dict(parser[name]) for name in parser.sections()[1:]}


def _leaves(path: Path, data: Any) -> Iterator[tuple[Path, str]]:
    if len(path) > _DEPTH or data is None:
        return
    if isinstance(data, list) and not any(isinstance(each, dict | list) for each in data):
        yield path, ", ".join(map(str, data)) or "[]"
    elif isinstance(data, dict | list):
        for key, value in data.items() if isinstance(data, dict) else enumerate(data):
            yield from _leaves((*path, str(key)), value)
    else:
        yield path, json.dumps(data) if isinstance(data, bool) else str(data)


def keys_named(question: str, settings: dict[Path, str], sections: bool) -> list[Path]:
    """The keys that explain every content word, with the fewest words of their own left unsaid."""
    every = [word for word in words_of(question) if word not in word_class("function")]
    needed = {word for word in every if word not in words("frame") and word not in words("setting")}
    own = {word for path in settings for key in path for word in words_of(key)}
    meant = {word: {word} if word in own else _alike(word, own) for word in every}
    said = set[str]().union(*meant.values())
    scores = {}
    for path in settings if needed else ():
        keys = [set(words_of(key)) for key in path]
        held = set[str]().union(*keys)
        if all(meant[word] & held for word in needed):
            last = max(at for at, key in enumerate(keys) if key & said)
            if sections or last == len(keys) - 1:
                scores[path] = (len(keys[last] - said), last < len(keys) - 1, -len(held & said))
    best = min(scores.values(), default=None)
    found = [path for path, score in scores.items() if score == best]
    return found if len(found) <= MAX_SHOWN else []


def _alike(word: str, own: set[str]) -> set[str]:
    costs = ((each, distance(word, each, lang)) for each in own for lang in LANGUAGES)
    return {each for each, cost in costs if cost is not None and cost <= TRANSLATED}
