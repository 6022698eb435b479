"""Tells routing which messages are about this folder, so that the model never answers them from imagination."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import PurePosixPath

from sponda import ToolError, Toolkit
from sponda.lang import fold
from sponda.workspace.folder import Folder
from sponda.workspace.mentions import looks_like_path, mentions
from sponda.workspace.reading import about_a_setting, about_a_table, locates, may_be_about_a_table, takes_stock
from sponda.workspace.routing import mask
from sponda.workspace.shell.spelling import pattern

MOST_BYTES, MOST_BYTES_EACH = 20_000_000, 500_000  # that are read to learn whether a name is defined here

_SYMBOL = re.compile(
    r"(?<![\w./-])(?!__)(?:\w*[A-Za-z\d]_\w+|_\w+|[A-Za-z][a-z\d]+[A-Z]\w*|\w+(?=\(\)))(?![\w/-]|\.\w)"
)
_KEYWORDS = "def|class|function|const|let|var|fn|func|type|struct|enum|interface"
_DEFINES = r"(?m)^[ \t]*(?:(?:export|default|async|pub|public|static) )*(?:(?:{1}) +(?:{0})\b|(?:{0}) *[=:])"
_OUTWARD, _RIVALS = ("run_command", "search_web", "fetch_page"), 3
_UNSURE = ("chat", "read_file", "replace_text")  # each of which may leave a request to the model
_READERS = {"image.png": ("describe_image",), "audio.wav": ("listen",), "archive.zip": ("file_facts",)}


def add(kit: Toolkit, folder: Folder) -> None:
    def names(text: str) -> list[str]:
        """A plain word that happens to be a folder's name, such as "tests", names nothing."""
        spelt = (each for each in mentions(folder, text) if looks_like_path(each.text) or not each.text.islower())
        general = (each for each in spelt if not pattern(r"\b{any_one} $").search(fold(text[: each.start])))
        return [path for each in general for path in each.matches]

    def reading(text: str) -> tuple[Sequence[str], str] | None:
        if _is_general(text):
            return None
        if named := names(text):
            return _READERS.get(mask(PurePosixPath(named[0]).name), ("read_file",)), text
        if home := next(_defining(folder, _symbols(text)), None):
            return (("search_files",), text) if locates(text) else (("read_file", "search_files"), f"{text} ({home})")
        if about_a_table(folder, text) or about_a_setting(folder, text) or takes_stock(text):
            return ("read_file",), text
        if not pattern(r"\b{this_folder}(?!\w)").search(fold(text)):
            return None
        readme = next((each for each in folder.files() if fold(each).partition(".")[0] == "readme"), None)
        return (("read_file",), f"{text} ({readme})") if readme else (("list_files",), text)

    def claims(text: str, ranking: Sequence[str], orders: bool) -> str:
        """The classifier cannot know that "replicas" is a key here, or "supplier" a column."""
        if ranking[0] not in (*_OUTWARD, *_UNSURE) or _is_general(text):
            return ""
        if orders and ("replace_text" in ranking[:_RIVALS] or _SYMBOL.search(text)):
            with suppress(ToolError):
                last = kit.fillers["replace_text"](text, ())[-1].arguments
                if "changes" in last or ("text" in last and ranking[0] == "replace_text"):
                    return "replace_text"
        may_ask = (
            ranking[0] in ("replace_text", "search_web")
            or tuple(ranking[:2]) == ("read_file", "replace_text")
            or (ranking[0] in _OUTWARD and not orders)
        )
        return "read_file" if may_ask and about_a_table(folder, text) else ""

    def computes(text: str, tool: str, sure: bool) -> str:
        if tool not in ("", "search_web") or _is_general(text):
            return ""
        return "read_file" if may_be_about_a_table(folder, text, by_a_word=sure) else ""

    kit.routing.names, kit.routing.reading, kit.routing.claims = names, reading, claims
    kit.routing.computes = computes


def _is_general(text: str) -> bool:
    return bool(pattern(r"\b{in_general}\b").search(fold(text)))


def _symbols(text: str) -> list[str]:
    called = pattern(r"(\w+) {symbol_after}\b|\b{symbol_before} (\w+)").finditer(fold(text))
    return [*_SYMBOL.findall(text), *(text[slice(*each.span(each.lastindex or 0))] for each in called)]


def _defining(folder: Folder, symbols: Sequence[str]) -> Iterator[str]:
    """The files that define one of the symbols. To mention one is not enough: any readme mentions JavaScript."""
    defines, room = re.compile(_DEFINES.format("|".join(map(re.escape, symbols)), _KEYWORDS).encode()), MOST_BYTES
    for path in folder.files() if symbols else ():
        with suppress(ToolError, OSError):
            if (size := folder.file(path).stat().st_size) <= min(room, MOST_BYTES_EACH):
                room, content = room - size, folder.content(path)
                if any(each.encode() in content for each in symbols) and defines.search(content):
                    yield path
