"""The TOML files of words that lie beside the modules that use them."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any


@cache
def vocabulary(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8"))
