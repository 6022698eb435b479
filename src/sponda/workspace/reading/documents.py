"""The text of a file, as a person reads it."""

import io
import logging
import re
import time
import zipfile
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from sponda import ToolError
from sponda.tools.file.text import decoded
from sponda.workspace.folder import MAX_MEGABYTES, Folder, digest, unreadable
from sponda.workspace.messages import say

PROSE = (".md", ".rst", ".txt", ".pdf", ".docx", ".html")
MAX_PDF_SECONDS = 20
MAX_UNPACKED_MEGABYTES = 200

_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_MARKS = {f"{_WORD}tab": "\t", f"{_WORD}br": "\n", f"{_WORD}cr": "\n", f"{_WORD}noBreakHyphen": "-"}


def document(folder: Folder, path: str) -> str:
    """The text, which an edit of the file may then count on."""
    text = glanced_at(folder, path)
    folder.seen[folder.inside(path)] = digest(folder.content(path))
    return text


def glanced_at(folder: Folder, path: str, most_megabytes: int = MAX_MEGABYTES) -> str:
    if path.lower().endswith(".pdf"):
        return _pdf_text(path, folder.content(path))
    if path.lower().endswith(".docx"):
        return _word_text(path, folder.file(path))
    return text_of(path, folder.file(path), most_megabytes)


def text_of(path: str, file: Path, most_megabytes: int) -> str:
    """With plain line ends."""
    if file.stat().st_size > most_megabytes * 1_000_000:
        raise ToolError(say("file_huge", path=path, limit=most_megabytes))
    try:
        return decoded(file.read_bytes()).replace("\r\n", "\n").replace("\r", "\n")
    except OSError as error:
        raise unreadable(path, error) from None
    except ValueError:
        raise ToolError(say("file_binary", path=path)) from None


def each_line(text: str) -> Iterator[str]:
    """With its end, and with no copy of the whole."""
    return (match[0] for match in _LINE.finditer(text))


def refuse_swollen(path: str, file: Path) -> None:
    """A small archive may unpack to more than memory holds."""
    try:
        with zipfile.ZipFile(file) as archive:
            size = sum(each.file_size for each in archive.infolist() if each.filename.endswith(".xml"))
    except (zipfile.BadZipFile, OSError):
        raise ToolError(say("read_damaged", path=path)) from None
    if size > MAX_UNPACKED_MEGABYTES * 1_000_000:
        raise ToolError(say("read_swollen", path=path, limit=MAX_UNPACKED_MEGABYTES))


def _word_text(path: str, file: Path) -> str:
    """A line for each paragraph and each row of a table."""
    refuse_swollen(path, file)
    try:
        with zipfile.ZipFile(file) as archive:
            content = archive.read("word/document.xml").decode("utf-8-sig")
        if "<!DOCTYPE" in content:  # Word writes none, and only one can declare an entity.
            raise ValueError
        return "\n".join(_blocks(ElementTree.fromstring(content)))
    except Exception:  # A damaged file can make either library raise anything.
        raise ToolError(say("read_damaged", path=path)) from None


def _blocks(element: ElementTree.Element) -> Iterator[str]:
    if element.tag == f"{_WORD}p":
        parts = (part for run in element.iter(f"{_WORD}r") for part in run)
        yield "".join(part.text or "" if part.tag == f"{_WORD}t" else _MARKS.get(part.tag, "") for part in parts)
    elif element.tag == f"{_WORD}tr":
        yield " | ".join(" ".join(_blocks(cell)) for cell in element.iterfind(f"{_WORD}tc"))
    else:
        yield from (line for child in element for line in _blocks(child))


def _pdf_text(path: str, content: bytes) -> str:
    import pypdf

    # With no handler, its remarks on each flaw that it repairs would land in the chat.
    if not (logger := logging.getLogger("pypdf")).handlers:
        logger.addHandler(logging.NullHandler())
    deadline = time.monotonic() + MAX_PDF_SECONDS
    try:
        pages = pypdf.PdfReader(io.BytesIO(content)).pages
        count, texts = len(pages), [page.extract_text() for page in pages if time.monotonic() < deadline]
    except (pypdf.errors.FileNotDecryptedError, pypdf.errors.DependencyError):
        raise ToolError(say("read_pdf_locked", path=path)) from None
    except Exception:  # A damaged file can make the parser raise anything.
        raise ToolError(say("read_pdf_damaged", path=path)) from None
    if len(texts) < count:
        raise ToolError(say("read_pdf_long", path=path, pages=count))
    if not any(map(str.strip, texts)):
        raise ToolError(say("read_pdf_scan", path=path))
    return "\n".join(texts)
