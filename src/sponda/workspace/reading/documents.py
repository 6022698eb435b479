"""The text of a file, as a person reads it."""

import io
import logging
import time

from sponda import ToolError
from sponda.workspace.folder import Folder
from sponda.workspace.messages import say

MAX_PDF_SECONDS = 20


def document(folder: Folder, path: str) -> str:
    if is_pdf(path):
        return pdf_text(path, folder.content(path))
    return folder.text(path).removeprefix("\ufeff")


def lines_of(text: str) -> list[str]:
    """Numbered as an editor does: `splitlines` would also break at a form feed."""
    return [line.removesuffix("\n") for line in io.StringIO(text, newline=None)]


def is_pdf(path: str) -> bool:
    return path.lower().endswith(".pdf")


def pdf_text(path: str, content: bytes) -> str:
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
