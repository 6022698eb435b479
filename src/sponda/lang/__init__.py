"""Languages as data: each folder beside this file is one language, and adding one touches no code."""

import tomllib
import unicodedata
from functools import cache
from pathlib import Path
from typing import Any

from sponda.errors import SpondaError

FOLDER = Path(__file__).parent
LANGUAGES = tuple(sorted(path.parent.name for path in FOLDER.glob("*/time.toml")))


@cache
def load(lang: str, part: str) -> dict[str, Any]:
    """The contents of `<lang>/<part>.toml`."""
    if lang not in LANGUAGES:
        raise SpondaError(f"Unknown language {lang!r}. Use one of: {', '.join(LANGUAGES)}.")
    return tomllib.loads((FOLDER / lang / f"{part}.toml").read_text(encoding="utf-8"))


@cache
def _fold_character(character: str) -> str:
    return "'" if character in "’‘`´" else unicodedata.normalize("NFD", character.lower())[0]


def fold(text: str) -> str:
    """Lower case with no accents, a character for a character, so that positions carry over to `text`."""
    return text.lower() if text.isascii() and "`" not in text else "".join(map(_fold_character, text))
