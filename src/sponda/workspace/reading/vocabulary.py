"""The words by which requests ask about what files hold. They come from every language at once: people mix them."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from sponda.lang import fold


@cache
def table(name: str) -> dict[str, Any]:
    return dict(_tables()[name])


@cache
def words(name: str) -> frozenset[str]:
    return frozenset(fold(" ".join(table(name).values())).split())


@cache
def pattern(name: str) -> re.Pattern[str]:
    """To be matched against folded text."""
    return re.compile(rf"(?<!\w)(?:{'|'.join(each for patterns in table(name).values() for each in patterns)})(?!\w)")


@cache
def _tables() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
