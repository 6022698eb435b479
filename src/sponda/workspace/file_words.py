"""The words by which requests speak of files. They come from every language at once: people mix them."""

import re
from functools import cache
from pathlib import Path
from typing import Any

from sponda.lang import fold
from sponda.workspace.vocabulary import vocabulary


@cache
def table(name: str) -> dict[str, Any]:
    return dict(vocabulary(Path(__file__).with_suffix(".toml"))[name])


@cache
def words(name: str) -> frozenset[str]:
    return frozenset(fold(" ".join(table(name).values())).split())


@cache
def pattern(name: str) -> re.Pattern[str]:
    """To be matched against folded text."""
    either = "|".join(each for patterns in table(name).values() for each in patterns)
    return re.compile(rf"(?<!\w)(?:{either})(?!\w)")


@cache
def types() -> dict[str, tuple[str, ...]]:
    """Each word for a type of file, with its suffixes."""
    return {
        word: tuple(f".{suffix}" for suffix in suffixes.split())
        for suffixes, names in table("types").items()
        for word in names.split()
    }
