"""The files of the project that are searched when a request names none."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress

from sponda import ToolError
from sponda.workspace.editing.document import Document
from sponda.workspace.editing.requests.files import known_files
from sponda.workspace.folder import MAX_NAMES, Folder
from sponda.workspace.messages import say

MAX_FILE_BYTES = 1_000_000
MAX_MEGABYTES = 100
# What a program wrote, or what tells of the past.
_LEFT_ALONE = re.compile(
    r"(?i)(^|/)(node_modules|\.?venv|__pycache__|[^/]*\.egg-info)/|(^|/)(changes|changelog|history|news)(\.(md|rst|txt))?$"
    r"|[.-]lock(\.json|\.yaml)?$|\.min\.\w+$|\.(log|map|bak|orig|csv|tsv|jsonl)$"
)


def documents(folder: Folder, wanted: Callable[[str], object] = bool) -> Iterator[Document]:
    if len(folder.names()) >= MAX_NAMES:
        raise ToolError(say("edit_project_too_large", names=MAX_NAMES, megabytes=MAX_MEGABYTES))
    room = MAX_MEGABYTES * 10**6
    for name in (name for name in known_files(folder) if wanted(name) and not _LEFT_ALONE.search(name)):
        document, path = None, folder.root / name
        with suppress(OSError, ToolError):
            if not path.is_symlink() and (size := path.stat().st_size) <= MAX_FILE_BYTES:
                room -= size
                document = Document.open(folder, name)
        if room < 0:
            raise ToolError(say("edit_project_too_large", names=MAX_NAMES, megabytes=MAX_MEGABYTES))
        if document:
            yield document
