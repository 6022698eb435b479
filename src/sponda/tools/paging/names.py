"""What APIs call the parts of their paging, as `lang/*/paging.toml` lists it."""

import re
from collections.abc import Iterable
from functools import cache

from sponda.lang import LANGUAGES, fold, load


def squeezed(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", fold(name))


@cache
def names(role: str) -> frozenset[str]:
    return frozenset(squeezed(name) for lang in LANGUAGES for name in load(lang, "paging")[role].split())


def named(role: str, paths: Iterable[str]) -> list[str]:
    """The dotted paths whose last step, or last two, are a name for `role`."""
    endings = ((path, path.split(".")) for path in paths)
    return [path for path, steps in endings if {squeezed("".join(steps[-n:])) for n in (1, 2)} & names(role)]


def mentions(role: str, text: str) -> bool:
    """Whether a description has one of the role's names, as a word or as a few in a row."""
    words = re.findall(r"[a-z0-9]+", fold(text))
    return any("".join(words[at : at + n]) in names(role) for at in range(len(words)) for n in (1, 2, 3))


def counting(rows: str, paths: Iterable[str]) -> list[str]:
    """The paths that are named as a count of the list `rows`: `books_count`, `totalBooks`, `book_count`."""
    name = squeezed(rows.rpartition(".")[2])
    stems = {name, name[:-1]} - {""}
    wanted = {each for stem in stems for word in names("counting") for each in (stem + word, word + stem)}
    return [path for path in paths if squeezed(path.rpartition(".")[2]) in wanted]
