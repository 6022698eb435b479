"""The other files from which a request takes its text."""

from pathlib import PurePosixPath

from sponda import Call
from sponda.workspace.editing.document import Document
from sponda.workspace.editing.requests.files import exact, lead, looks_new, paths_in, spans
from sponda.workspace.editing.requests.words import Words, has, verb_of
from sponda.workspace.file_words import types
from sponda.workspace.folder import Folder


def copied(folder: Folder, words: Words) -> str:
    """The text of "append a.txt to b.txt". In "add a.txt to .gitignore", the name is the text."""
    verb, targets = verb_of(words), paths_in(words)
    others = [each for each in spans(folder, words) if each[2].path and not words[each[0]].has("where")]
    if len(others) != 1 or len(targets) != 1 or not verb or not verb.has("add", "create"):
        return ""
    start, end, mention = others[0]
    rest = [each for each in (*words[:start], *words[end:]) if each is not verb]
    alike = PurePosixPath(mention.text).suffix == PurePosixPath(targets[0]).suffix != "" and not words[start].has(
        "quoted"
    )
    if not all(each.idle or each.has("end", "content_of", "file") for each in rest) or has(rest, "line", "saying"):
        return ""
    wanted = (alike or has(rest, "content_of")) and folder.is_file(mention.path or "")
    return Document.open(folder, mention.path or "").text if wanted else ""


def readings(folder: Folder, words: Words) -> list[Call]:
    """Calls that read those files. One that the text is to come from must exist, or the model would make it up."""
    readers = dict.fromkeys(types()["image"], "read_image") | dict.fromkeys(types()["audio"], "transcribe")
    found = [each for each in spans(folder, words) if looks_new(each[2]) and not words[each[0]].has("where")]
    needed = [
        m for at, _, m in found if m.matches or has(words[max(lead(words, at) - 1, 0) : at], "source", "content_of")
    ]
    paths = [exact(folder, mention) for mention in needed]
    files = {path: readers.get(PurePosixPath(path).suffix.lower()) for path in paths if folder.is_file(path)}
    return [Call(tool, {"path": p}) if tool else Call("read_file", {"paths": [p]}) for p, tool in files.items()]
