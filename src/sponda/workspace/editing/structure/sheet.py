"""A file seen as keys and values."""

import re
from collections import defaultdict
from copy import copy
from functools import lru_cache

import yaml
from tomlkit.exceptions import TOMLKitError

from sponda.workspace.editing.structure.entry import Entry, Key, unquoted
from sponda.workspace.editing.structure.flat import flat_entries
from sponda.workspace.editing.structure.formats import CODE, CONFIG, format_of, uncommented
from sponda.workspace.editing.structure.trees import python_entries, toml_entries, yaml_entries

MAX_CHARACTERS = 300_000
_PART = re.compile(r"""["']?([A-Za-z][\w.-]*)(?:\[.*\])? ?(?:[=~>]=|=) ?([^\s,;"']+)""")
_TITLES = ("name", "id", "title", "key")


class Sheet:
    """It has no entries if the file has no known structure, does not parse, or is over `MAX_CHARACTERS`."""

    def __init__(self, name: str, text: str) -> None:
        self.name, self.text, self.form = name, text, format_of(name)
        try:
            whole = self._read() if len(text) <= MAX_CHARACTERS and self.form in (*CONFIG, *CODE) else []
        except (ValueError, SyntaxError, RecursionError, MemoryError, yaml.YAMLError, TOMLKitError):
            whole = []
        self._members: dict[Key, list[Entry]] = defaultdict(list)
        self.entries = list(whole)
        for each in whole:
            self._members[each.key[:-1]] += [each] * bool(each.key)
            if each.is_item and each.kind == "value" and (part := _PART.match(text, each.start, each.end)):
                self.entries.append(Entry((*each.key, part[1]), "value", *part.span(1), *part.span(2), part=True))

    def _read(self) -> list[Entry]:
        if self.form in ("json", "yaml"):
            return yaml_entries(uncommented(self.text) if self.form == "json" else self.text)
        if self.form in ("toml", "python"):
            return toml_entries(self.text) if self.form == "toml" else python_entries(self.text)
        return flat_entries(self.text, self.form)

    def between(self, start: int, end: int) -> "Sheet":
        """The sheet with only the entries that start there."""
        narrowed = copy(self)
        narrowed.entries = [each for each in self.entries if start <= each.start < end]
        return narrowed

    def at(self, key: Key) -> list[Entry]:
        return [each for each in self.entries if each.key == key]

    def members(self, key: Key) -> list[Entry]:
        return self._members.get(key, [])

    def raw(self, entry: Entry) -> str:
        return self.text[entry.value_start : entry.end]

    def value(self, entry: Entry) -> str:
        return unquoted(self.raw(entry))

    def names(self, entry: Entry) -> list[str]:
        """The key as a person would say it: a record in a list goes by its name, and a plain item by its text."""
        names = []
        for depth, name in enumerate(entry.key, 1):
            titles = (each for each in self.members(entry.key[:depth]) if each.key[-1] in _TITLES)
            names.append(next(map(self.value, titles), "") if name.isdigit() else name)
        if entry.is_item and entry.kind == "value":
            part = _PART.match(self.raw(entry))
            names[-1] = part[1] if part else self.value(entry)
        # A pair of `name` and `value` is one setting.
        return names[:-1] if names[-1:] == ["value"] and entry.key[-2:][0].isdigit() and names[-2] else names

    def remarks(self, entry: Entry) -> str:
        """The comment beside the entry, and the one on the line above."""
        line = self.text.rfind("\n", 0, entry.start) + 1
        above = self.text[self.text.rfind("\n", 0, max(line - 1, 0)) + 1 : line].strip()
        beside = re.search(r"(?:#|//|; ).*", self.text[entry.end : self.text.find("\n", entry.end)])
        return beside[0] if beside else above if above.startswith(("#", ";", "//")) else ""


sheet_of = lru_cache(maxsize=8)(Sheet)
