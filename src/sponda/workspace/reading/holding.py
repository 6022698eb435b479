"""Which file a question is about, going by what the files say."""

import re
from collections.abc import Sequence
from contextlib import suppress

from sponda import ToolError, Unsure
from sponda.lang import fold
from sponda.workspace.folder import Folder
from sponda.workspace.messages import say
from sponda.workspace.paths import MAX_CHOICES
from sponda.workspace.reading.documents import glanced_at
from sponda.workspace.reading.sheets import form_of

MAX_FILES, MAX_BYTES = 1000, 10_000_000


def holding(folder: Folder, said: Sequence[str]) -> list[str]:
    """The file that has all the words in one line, or nothing. It asks if several do."""
    wanted = [re.compile(rf"(?<![a-z]){re.escape(word)}(?![a-z]{{3}})") for word in said]
    found, room = [], MAX_BYTES
    for path in (each for each in folder.files()[:MAX_FILES] if wanted and not form_of(each)):
        with suppress(ToolError, OSError):
            if (size := folder.file(path).stat().st_size) <= room:
                room, text = room - size, fold(glanced_at(folder, path, 1))
                if any(all(each.search(line) for each in wanted) for line in text.split("\n") if said[0] in line):
                    found.append(path)
    if 1 < len(found) <= MAX_CHOICES:
        raise Unsure(say("file_which"), choices=found)
    return found * (len(found) == 1)
