"""Reading text, TOML and JSON as editors save them, and replacing a file whole."""

import json
import re
import shutil
import tomllib
from pathlib import Path
from typing import Any

from sponda.errors import SpondaError
from sponda.schema import Json

MOST_MEGABYTES = 50
MOST_DEPTH = 64

_TOML_LINE = re.compile(r"at line (\d+)")
_JSON_SLIPS = "Look there for a comment, a code fence, a spare comma or a wrong quote."
_TOML_SLIPS = {
    "^```": "Remove the code fence.",
    "[“”‘’]": 'Use straight quotes (").',
    "[\u00a0\u200b\ufeff]": "Retype its spaces: one is a special character.",
    r'"[A-Za-z.]+:?\\': "Write a path with / or between single quotes.",
    r"=\s*(True|False|TRUE|FALSE)\b": "Write true and false in lower case.",
    r"=\s*(?!true|false)\d*[^\W\d]": "Put text between quotes.",
}


def beside(folder: Path, name: str) -> Path:
    return folder / (Path(name).expanduser() if name.startswith(("~/", "~\\")) else name)


def encoding_of(content: bytes) -> str:
    """The Unicode form that `content` is in, or else Windows-1252. A statistical guess would garble short files."""
    encoding = json.detect_encoding(content)
    try:
        content.decode(encoding)
    except UnicodeDecodeError:
        return "cp1252"
    return encoding


def decoded(content: bytes) -> str:
    """The text without its byte order mark, with its own line ends. Raises `ValueError` if it is not text."""
    text = content.decode(encoding_of(content))
    if "\0" in text:
        raise ValueError("not text")
    return text


def read_text(path: Path, most_megabytes: float = MOST_MEGABYTES) -> str:
    """Every file that a user writes for Sponda becomes text here: UTF-8 or UTF-16, with any kind of line end."""
    most_bytes = round(most_megabytes * 1_000_000)
    try:
        with path.open("rb") as file:
            content = file.read(most_bytes + 1)
        if len(content) > most_bytes:
            raise SpondaError(f"{path}: too large: over {most_megabytes} MB. Remove what is not needed.")
        text = decoded(content)
    except OSError as error:
        raise SpondaError(f"{path}: cannot be read ({error.strerror}). Check the path.") from None
    except ValueError:
        raise _not_text(path) from None
    if encoding_of(content) == "cp1252":
        raise _not_text(path)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _not_text(path: Path) -> SpondaError:
    form = '"CSV UTF-8"' if path.suffix.lower() in (".csv", ".tsv") else "UTF-8"
    return SpondaError(f"{path}: not UTF-8 text. Save it as {form}.")


def replace_file(path: Path, text: str, *, newline: str | None = None) -> None:
    """The file keeps its permissions, and what it held unless all of `text` is written."""
    draft = path.resolve().with_name(f".{path.name}.part")
    try:
        draft.write_text(text, encoding="utf-8", errors="replace", newline=newline)
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path.resolve())
    finally:
        draft.unlink(missing_ok=True)


def read_toml(path: Path, most_megabytes: float = MOST_MEGABYTES) -> Json:
    text = read_text(path, most_megabytes)
    try:
        content: Json = shallow(tomllib.loads(text), str(path))
    except RecursionError:
        raise _too_deep(str(path)) from None
    except ValueError as error:
        # The line is not quoted, since it might hold a password.
        found = _TOML_LINE.search(str(error))
        line = text.split("\n")[int(found[1]) - 1 if found else -1]
        fix = next((fix for slip, fix in _TOML_SLIPS.items() if re.search(slip, line)), "")
        raise SpondaError(f"{path}: not valid TOML: {error}. {fix}".strip()) from None
    return content


def read_json_values(path: Path) -> list[Any]:
    """The JSON values in a file: one, or one a line."""
    text, decoder, values, end = read_text(path), json.JSONDecoder(), [], 0
    visible = re.compile(r"[^\s\ufeff]")
    try:
        while start := visible.search(text, end):
            value, end = decoder.raw_decode(text, start.start())
            values.append(shallow(value, str(path)))
    except RecursionError:
        raise _too_deep(str(path)) from None
    except ValueError as error:
        raise SpondaError(f"{path}: not valid JSON: {error}. {_JSON_SLIPS}") from None
    return values


def shallow(value: Any, place: str) -> Any:
    """`value`, unless it nests too deeply for the code that walks it."""
    level = [value]
    for _ in range(MOST_DEPTH):
        nested = (each.values() if isinstance(each, dict) else each for each in level if isinstance(each, dict | list))
        if not (level := [inner for each in nested for inner in each]):
            return value
    raise _too_deep(place)


def _too_deep(place: str) -> SpondaError:
    return SpondaError(f"{place}: nested more than {MOST_DEPTH} levels deep. Flatten it.")
