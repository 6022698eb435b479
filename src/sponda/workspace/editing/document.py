"""A text file, and its bytes after a change, in the form that the file already has."""

import codecs
import difflib
import os
import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from rapidfuzz.distance import Indel

from sponda import ToolError
from sponda.tools.file.text import decoded, encoding_of
from sponda.workspace.editing import disk
from sponda.workspace.editing.structure.formats import format_of
from sponda.workspace.folder import Folder
from sponda.workspace.messages import say

_BREAK = re.compile(r"\r\n?|\n")
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
# Matching lines takes quadratic time, so a longer stretch is compared line against line.
_MATCHED_LINES = 2000


def lines_of(text: str) -> list[str]:
    """Without their ends. Unlike `splitlines`, it counts as an editor does."""
    return text.removesuffix("\n").split("\n") if text else []


def line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def normalised(text: str) -> str:
    """Every line, the last too, ends in a line feed."""
    text = _BREAK.sub("\n", text)
    return text if not text or text.endswith("\n") else f"{text}\n"


@dataclass(frozen=True)
class Document:
    """`saved` has the file's own line ends. Changes are made to `text`, which is `normalised`."""

    path: Path
    name: str
    saved: str
    mark: bytes = b""
    encoding: str = "utf-8"

    @classmethod
    def open(cls, folder: Folder, name: str) -> "Document":
        """Leaves `folder.seen` alone: the user and the model have not seen this reading."""
        path = folder.file(name)
        with disk.reported(name):
            if path.stat().st_size > disk.MAX_TEXT_BYTES:
                raise ToolError(say("edit_too_large", path=name, limit=disk.MAX_TEXT_BYTES // 10**6))
            data = path.read_bytes()
        mark = next(filter(data.startswith, _MARKS), b"")
        try:
            document = cls(path, folder.relative(path), decoded(data), mark, _MARKS.get(mark) or encoding_of(data))
            intact = mark + document.saved.encode(document.encoding) == data
        except ValueError:
            intact = False
        # Without its mark, UTF-16 cannot be told from binary data.
        if not intact or (b"\0" in data and not mark) or re.search(r"\A%PDF-|[\x01-\x06]", document.saved):
            raise ToolError(say("edit_not_text", path=name))
        return document

    @cached_property
    def text(self) -> str:
        return normalised(self.saved)

    @cached_property
    def lines(self) -> list[str]:
        return lines_of(self.text)

    def encoded(self, text: str) -> bytes:
        """The file's bytes if it held `text`. A line that stays keeps its own end."""
        if self.path.exists() and not (os.access(self.path, os.W_OK) and self.path.stat().st_mode & 0o222):
            raise ToolError(say("edit_read_only", path=self.name))
        own, lines = _BREAK.findall(self.saved), lines_of(text)
        counts = Counter(own)
        ends = [max(counts, key=counts.__getitem__, default="\n")] * len(lines)
        if len(counts) > 1 and len(lines) == len(self.lines):
            ends[: len(own)] = own
        elif len(counts) > 1:
            for block in Indel.opcodes(self.lines[: len(own)], lines).as_matching_blocks():
                ends[block.b : block.b + block.size] = own[block.a : block.a + block.size]
        if ends and self.saved and not self.saved.endswith(("\n", "\r")):
            ends[-1] = ""
        try:
            return self.mark + "".join(map(str.__add__, lines, ends)).encode(self.encoding)
        except UnicodeEncodeError:
            raise ToolError(say("edit_bad_text", path=self.name, encoding=self.encoding)) from None


def diff(name: str, before: str | None, after: str) -> str:
    """A unified diff. `before` is None for a new file."""
    old, new = lines_of(before or ""), lines_of(after)
    header = ["--- /dev/null" if before is None else f"--- a/{name}", f"+++ b/{name}"]
    if len(old) == len(new) > _MATCHED_LINES:
        changed = ((number, a, b) for number, (a, b) in enumerate(zip(old, new, strict=True), 1) if a != b)
        return "\n".join([*header, *(f"@@ -{number} +{number} @@\n-{a}\n+{b}" for number, a, b in changed)])
    around = 0 if format_of(name) == "env" else 3  # The lines beside a change may hold secrets.
    return "\n".join([*header, *list(difflib.unified_diff(old, new, n=around, lineterm=""))[2:]])
