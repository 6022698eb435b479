"""`file_facts`: whether a file exists, and its size, length and date."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from sponda import Call, Passage, ToolError, Toolkit
from sponda.workspace.editing.document import lines_of
from sponda.workspace.folder import Folder, unreadable
from sponda.workspace.messages import joined, say, say_around
from sponda.workspace.paths import named_files
from sponda.workspace.reading.documents import document
from sponda.workspace.reading.places import only_folder
from sponda.workspace.selecting.telling import exact_size


def add(kit: Toolkit, folder: Folder) -> None:
    def file_facts(path: str) -> Passage:
        """Tell whether a file exists, its size, its lines and words, and when it was last changed."""
        try:
            status = folder.inside(path).stat()
        except (FileNotFoundError, NotADirectoryError):
            raise folder.missing(path) from None
        except OSError as error:
            raise unreadable(path, error) from None
        if not folder.inside(path).is_file():
            folder.file(path)  # It says what else this is.
        size = exact_size(status.st_size)
        changed = f"{datetime.fromtimestamp(status.st_mtime):%F %R}"
        parts = [say_around("read_facts", "size", size, path=path, changed=changed)]
        with suppress(ToolError):  # What is not text still has a size and a date.
            text = document(folder, path)
            lines = lines_of(text)
            words = sum(len(line.split()) for line in lines)
            parts.append(say("read_facts_text", lines=len(lines), words=words, characters=len(text)))
        return Passage(joined(parts, " "))

    kit.add(file_facts, label=say("read_label_facts"))

    @kit.filler(file_facts)
    def fill(request: str, earlier: Sequence[Call]) -> list[Call]:
        if only_folder(folder, request):
            return list(kit.fillers["find_files"](request, earlier))
        return [Call("file_facts", {"path": path}) for path in named_files(folder, request, earlier)]
