"""A text file, and its text after a change, in the form that the file already has."""

import difflib
import os
import re
from dataclasses import dataclass
from pathlib import Path

from sponda import ToolError
from sponda.workspace.editing import disk
from sponda.workspace.folder import Folder
from sponda.workspace.messages import say

BOM = "\ufeff"
_BREAK = r"(?:\r\n|\n|\r(?!\n))"
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_LISTED_LINES = 8
# Matching lines takes quadratic time, so a longer stretch is compared line against line.
_MATCHED_LINES = 2000


def lines_of(text: str) -> list[str]:
    """With their endings. Unlike `splitlines`, it counts as an editor does."""
    return _LINE.findall(text)


@dataclass(frozen=True)
class Document:
    path: Path
    name: str
    bom: str
    text: str

    @classmethod
    def open(cls, folder: Folder, name: str) -> "Document":
        """Leaves `folder.seen` alone: the user and the model have not seen this reading."""
        path = folder.file(name)
        with disk.reported(name):
            if path.stat().st_size > disk.MAX_TEXT_BYTES:
                raise ToolError(say("edit_too_large", path=name, limit=disk.MAX_TEXT_BYTES // 10**6))
            data = path.read_bytes()
        try:
            text = data.decode()
        except UnicodeDecodeError:
            raise ToolError(say("edit_not_text", path=name)) from None
        if "\0" in text or text.startswith("%PDF-"):
            raise ToolError(say("edit_not_text", path=name))
        if not os.access(path, os.W_OK) or not path.stat().st_mode & 0o222:
            raise ToolError(say("edit_read_only", path=name))
        return cls(path, folder.relative(path), BOM * text.startswith(BOM), text.removeprefix(BOM))

    def places(self, passage: str, line: int = 0) -> list[tuple[int, int]]:
        """Where `passage` stands as whole words; failing that, where it stands at all."""
        pattern = _BREAK.join(map(re.escape, re.split(_BREAK, passage)))
        whole = r"(?<!\w)" * passage[:1].isalnum() + pattern + r"(?!\w)" * passage[-1:].isalnum()
        lines = lines_of(self.text) if line else [self.text]
        start, end = (sum(map(len, lines[:count])) for count in (max(line - 1, 0), line or 1))
        matches = (re.compile(each).finditer(self.text, start) for each in (whole, pattern))
        found = ([match.span() for match in each if match.start() < end] for each in matches)
        return next(filter(None, found), []) if passage else []

    def replaced(self, old: str, new: str, every: bool, line: int) -> tuple[str, int]:
        """The new text, and how many places changed."""
        places = self.places(old, line)
        if not places:
            key = "edit_absent_from_line" if line else "edit_absent"
            raise ToolError(say(key, path=self.name, passage=old.strip(), line=line))
        if len(places) > 1 and not every:
            numbers = dict.fromkeys(len(lines_of(self.text[: start + 1])) for start, _ in places[:_LISTED_LINES])
            listed = ", ".join(map(str, numbers)) + ", …" * (len(places) > _LISTED_LINES)
            raise ToolError(say("edit_repeated", path=self.name, passage=old.strip(), count=len(places), lines=listed))
        edges = [0, *(edge for place in places for edge in place), len(self.text)]
        kept = (self.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
        return self._ended(self._broken(new).join(kept)), len(places)

    def rewritten(self, content: str) -> str:
        return self._ended(self._broken(content.removeprefix(BOM)))

    def appended(self, text: str) -> str:
        gap = "\n" if self.text and not self.text.endswith(("\n", "\r")) else ""
        return self._ended(self.text + self._broken(gap + text))

    def _broken(self, text: str) -> str:
        """With the line ending that the file uses most."""
        both = self.text.count("\r\n")
        counts = {"\n": self.text.count("\n") - both, "\r\n": both, "\r": self.text.count("\r") - both}
        return re.sub(_BREAK, max(counts, key=counts.__getitem__), text)

    def _ended(self, text: str) -> str:
        if self.text and not self.text.endswith(("\n", "\r")):
            return text.removesuffix("\n").removesuffix("\r")
        return text if not text or text.endswith(("\n", "\r")) else text + self._broken("\n")


def diff(name: str, before: str | None, after: str) -> str:
    """A unified diff. `before` is None for a new file."""
    old, new = ([line.rstrip("\r\n") for line in lines_of(text)] for text in (before or "", after))
    header = ["--- /dev/null" if before is None else f"--- a/{name}", f"+++ b/{name}"]
    if len(old) == len(new) > _MATCHED_LINES:
        changed = ((number, a, b) for number, (a, b) in enumerate(zip(old, new, strict=True), 1) if a != b)
        return "\n".join([*header, *(f"@@ -{number} +{number} @@\n-{a}\n+{b}" for number, a, b in changed)])
    return "\n".join([*header, *list(difflib.unified_diff(old, new, lineterm=""))[2:]])
