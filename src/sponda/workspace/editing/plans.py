"""Checks each write of a file's text, and says what it would do. Nothing here changes a file."""

from collections.abc import Mapping, Sequence
from typing import Any

from sponda import ToolError
from sponda.errors import BadDraft
from sponda.workspace.editing.changes import Change, applied, from_argument, places
from sponda.workspace.editing.document import Document, diff, lines_of, normalised
from sponda.workspace.editing.drafts import redrafted
from sponda.workspace.editing.file_plans import FilePlanner
from sponda.workspace.editing.journal import Edit, Plan
from sponda.workspace.editing.structure.code import definitions
from sponda.workspace.editing.structure.formats import fault, format_of
from sponda.workspace.folder import Folder
from sponda.workspace.messages import joined, say

# Text under one of these names would be a file that its program cannot open.
_NOT_TEXT = {".pdf", ".doc", ".docx", ".xls", ".xlsx", ".pptx", ".odt", ".ods", ".png", ".jpg", ".jpeg", ".zip"}
# A new file in another format may be in a dialect that its parser here does not know.
_STRICT = ("json", "jsonl", "yaml", "toml", "python", "javascript", "xml")


def _with_diff(message: dict[str, str], changes: str) -> dict[str, str]:
    return {lang: f"{text}\n{changes}" for lang, text in message.items()}


def _told(change: Change) -> dict[str, str]:
    action: str = change.action.removesuffix("_in_code")
    count = change.count
    if action == "lines":
        action = "lines" if change.old and change.new else "lines_added" if change.new else "lines_removed"
        count = len(lines_of(change.new or change.old))
    elif action == "replace":
        key = ("edit_replaced" if change.new else "edit_removed") + "_many" * (count > 1)
        return say(key, path=change.path, count=count)
    values = {"key": ".".join(change.key), "old": change.old, "new": change.new, "line": change.line}
    return say(f"edit_did_{action}", path=change.path, count=count, **values)


class Planner:
    """Its public methods are named after the tools, and take the same arguments."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder

    def create_file(self, path: str, content: str) -> Plan:
        target = FilePlanner(self._folder).new_place(path)
        name, text = self._folder.relative(target), normalised(content)
        if target.suffix.lower() in _NOT_TEXT:
            raise ToolError(say("edit_only_text", path=name))
        if text and format_of(name) in _STRICT and (cause := fault(name, text)):
            raise BadDraft(say("edit_would_break", path=name, cause=cause))
        data = Document(target, name, content if "\r\n" in content and content.endswith("\n") else "").encoded(text)
        preview = _with_diff(say("edit_will_create", path=name), diff(name, None, text))
        return Plan(
            preview if text else say("edit_will_create_empty", path=name),
            say("edit_created" if text else "edit_created_empty", path=name, count=len(lines_of(text))),
            lambda edit: edit.create(target, data),
            (target,),
        )

    def replace_text(
        self,
        path: str,
        old: str = "",
        new: str = "",
        every: bool = False,
        line: int = 0,
        changes: Sequence[dict[str, Any]] | None = None,
    ) -> Plan:
        if not (typed := from_argument(changes or [])):
            document = Document.open(self._folder, path)
            old, new = (each.replace("\r\n", "\n") for each in (old, new))
            count = len(places(document.text, old, line)) if every else 1
            typed = [Change("replace", document.name, line=line, old=old, new=new, count=count)]
        documents = {name: Document.open(self._folder, name) for name in dict.fromkeys(each.path for each in typed)}
        texts = {each: applied(each, [one for one in typed if one.path == name]) for name, each in documents.items()}
        return self._change(texts, joined(map(_told, typed)))

    def rewrite_file(self, path: str, content: str, start: int = 0, end: int = 0, request: str = "") -> Plan:
        document = Document.open(self._folder, path)
        name, count = document.name, len(document.lines)
        if not content.strip():
            raise ToolError(say("edit_no_text", path=name))
        if not start:
            whole = Change("lines", name, line=1, old=document.text, new=normalised(content.removeprefix("\ufeff")))
            return self._change({document: applied(document, [whole])}, say("edit_rewrote", path=name))
        if not 1 <= start <= end <= count:
            raise ToolError(say("edit_no_line", path=name, line=end, count=count))
        text = redrafted(document, start, end, content, request)
        return self._change({document: text}, say("edit_rewrote_lines", path=name, first=start, last=end))

    def append_text(self, path: str, text: str) -> Plan:
        document = Document.open(self._folder, path)
        name, added = document.name, normalised(text)
        if not text:
            raise ToolError(say("edit_no_text", path=name))
        defined = {each.name for each in definitions(name, added) if not each.owner}
        for twin in (each for each in definitions(name, document.text) if each.name in defined and not each.owner):
            raise BadDraft(say("edit_name_taken", name=twin.name, path=name))
        gap = "\n" * (1 + (format_of(name) == "python")) if defined and document.text else ""
        if (cause := fault(name, document.text + gap + added)) and not fault(name, document.text):
            raise BadDraft(say("edit_would_break", path=name, cause=cause))
        done = say("edit_appended", path=name, count=len(lines_of(added)))
        return self._change({document: document.text + gap + added}, done)

    def _change(self, texts: Mapping[Document, str], done: dict[str, str]) -> Plan:
        changed = {document: text for document, text in texts.items() if text != document.text}
        if not changed:
            raise ToolError(say("edit_no_change", path=next(iter(texts)).name))
        data = {document.path: document.encoded(text) for document, text in changed.items()}

        def apply(edit: Edit) -> None:
            for path, content in data.items():
                edit.overwrite(path, content)

        previews = (
            _with_diff(say("edit_will_change", path=each.name), diff(each.name, each.text, text))
            for each, text in changed.items()
        )
        return Plan(joined(previews), done, apply, tuple(data))
