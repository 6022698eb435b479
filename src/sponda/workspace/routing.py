"""The example requests that the router learns from. `python -m sponda.workspace` retrains the shipped weights."""

import re
from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path

from sponda import SpondaError, Toolkit
from sponda.tools.settings import no_such

EXAMPLES = Path(__file__).with_name("examples")
WEIGHTS = EXAMPLES / "weights.npz"
MOST_BYTES = 5_000_000

_OWN_WEIGHT = 5  # a user's example must hold its own among thousands
_TYPES = {
    "image.png": "png jpg jpeg gif webp bmp tif tiff heic avif",
    "audio.wav": "wav mp3 m4a ogg flac opus aac amr wma",
    "script.py": "sh py js ts go rs rb php pl bat ps1",
    "archive.zip": "zip tar gz tgz bz2 xz 7z rar",
    "file.txt": "txt md rst csv tsv json jsonl pdf yaml yml toml ini conf cfg log xml html css sql doc docx odt xls "
    "xlsx pptx env lock java kt c cpp h cs tsx jsx vue ipynb tex bak tmp db sqlite sqlite3 ndjson properties in",
}
_STAND_INS = {suffix: name for name, suffixes in _TYPES.items() for suffix in suffixes.split()}
_URL = re.compile(r"\b(?:https?://|www\.)\S+|(?<![\w./-])(?:[a-z\d-]+\.)+(?:com|org|net|io|dev|rs|it|eu|gov|edu)/\S+")
_FILE = re.compile(r"(?<![\w./~*-])[\w./~*-]*[\w-]\.(\w{1,10})\b")
_NO_ROW = re.compile(r'[\s,;|"]*|"?(?:#|sep=).*')
_ROW = re.compile(r'\s*"?(\w+)"?(?: *([\t,;|])|\s)\s*(\S.*)')
# Not the csv module, which would take the quotes off a typed request that only starts with a quotation.
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')


def mask(text: str) -> str:
    """A file's type tells the intent and its name does not, nor whether it exists."""
    text = _URL.sub("https://site.com", text)
    return _FILE.sub(lambda match: _STAND_INS.get(match[1].lower(), match[0]), text)


def teach(kit: Toolkit, own: Iterable[str | PathLike[str]]) -> None:
    labelled: dict[str, list[str]] = {name: [] for name in ("chat", "proceed", "again", *kit.tools)}
    shipped = sorted(EXAMPLES.glob("*/*.tsv"))
    for path, weight in (*((each, 1) for each in shipped), *((Path(each).expanduser(), _OWN_WEIGHT) for each in own)):
        for line, label, text in _lines(path):
            if label not in labelled:
                raise no_such(f"{path}: line {line}", "label", label, labelled)
            labelled[label] += [text] * weight
    for name in kit.tools:
        kit.configure(name, examples=labelled.pop(name))
    kit.routing.examples, kit.routing.mask, kit.routing.weights = labelled, mask, WEIGHTS


def _lines(path: Path) -> Iterator[tuple[int, str, str]]:
    try:
        if path.stat().st_size > MOST_BYTES:
            raise SpondaError(f"{path} is larger than the limit of {MOST_BYTES // 10**6} MB.")
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except OSError as error:
        raise SpondaError(f"cannot read the examples in {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise SpondaError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    for number, line in enumerate(lines, 1):
        if _NO_ROW.fullmatch(line):
            continue
        label, separator, text = parts.groups("") if (parts := _ROW.fullmatch(line)) else ("", "", "")
        text = text.rstrip(f"{separator}\t ").strip()
        if quoted := _QUOTED.fullmatch(text):
            text = " ".join(quoted[1].replace('""', '"').split())
        if not text or "\t" in text:
            raise SpondaError(f"{path}: line {number} needs a label, a tab and a request, and nothing else.")
        if label.lower() != "label":
            yield number, label.lower(), text
