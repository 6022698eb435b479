"""Changing one entry of a toolkit file, and nothing else in it."""

import tomllib
from pathlib import Path

import tomlkit

from sponda.errors import SpondaError
from sponda.schema import Json
from sponda.tools.file.places import blamed_on, table
from sponda.tools.file.text import read_text, read_toml, replace_file


def save_entry(path: Path, section: str, key: str, value: str) -> None:
    """The file is read afresh, since its owner may have edited it since it was loaded."""
    content, text = read_toml(path), read_text(path)
    with blamed_on(str(path)):
        wanted = content | {section: table(section, content.get(section, {})) | {key: value}}
        document = tomlkit.parse(text if text.endswith("\n") else f"{text}\n")
        document.setdefault(section, tomlkit.table())[key] = value
        if _parsed(edited := tomlkit.dumps(document)) != wanted:
            raise SpondaError(f"the entry cannot be added without harm to the file. Add it to [{section}] by hand.")
    try:
        replace_file(path, edited, newline="\r\n" if b"\r\n" in path.read_bytes() else "\n")
    except OSError as error:
        raise SpondaError(f"{path}: cannot be written ({error.strerror}). Check the folder and the disk.") from None


def _parsed(text: str) -> Json | None:
    """As the loader would read it: tomlkit writes some escapes that tomllib refuses."""
    try:
        return tomllib.loads(text)
    except ValueError:
        return None
