"""Checks each write of a file's text, and says what it would do. Nothing here changes a file."""

from sponda import ToolError
from sponda.workspace.editing.document import Document, diff, lines_of
from sponda.workspace.editing.file_plans import FilePlanner
from sponda.workspace.editing.journal import Plan
from sponda.workspace.folder import Folder
from sponda.workspace.messages import say

# Text under one of these names would be a file that its program cannot open.
_NOT_TEXT = {".pdf", ".doc", ".docx", ".xls", ".xlsx", ".pptx", ".odt", ".ods", ".png", ".jpg", ".jpeg", ".zip"}


def _with_diff(message: dict[str, str], changes: str) -> dict[str, str]:
    return {lang: f"{text}\n{changes}" for lang, text in message.items()}


def _encoded(name: str, text: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError:
        raise ToolError(say("edit_bad_text", path=name)) from None


class Planner:
    """Its public methods are named after the tools, and take the same arguments."""

    def __init__(self, folder: Folder) -> None:
        self._folder, self._name = folder, folder.relative

    def create_file(self, path: str, content: str) -> Plan:
        target = FilePlanner(self._folder).new_place(path)
        name = self._name(target)
        if target.suffix.lower() in _NOT_TEXT:
            raise ToolError(say("edit_only_text", path=name))
        text = content if not content or content.endswith("\n") else f"{content}\n"
        data = _encoded(name, text)
        preview = _with_diff(say("edit_will_create", path=name), diff(name, None, text))
        return Plan(
            preview if text else say("edit_will_create_empty", path=name),
            say("edit_created" if text else "edit_created_empty", path=name, count=len(lines_of(text))),
            lambda edit: edit.create(target, data),
            (target,),
        )

    def replace_text(self, path: str, old: str, new: str, every: bool = False, line: int = 0) -> Plan:
        document = Document.open(self._folder, path)
        text, count = document.replaced(old, new, every, line)
        key = ("edit_replaced" if new else "edit_removed") + "_many" * (count > 1)
        return self._change(document, text, say(key, path=document.name, count=count))

    def rewrite_file(self, path: str, content: str) -> Plan:
        document = Document.open(self._folder, path)
        if not content.strip():
            raise ToolError(say("edit_no_text", path=document.name))
        return self._change(document, document.rewritten(content), say("edit_rewrote", path=document.name))

    def append_text(self, path: str, text: str) -> Plan:
        document = Document.open(self._folder, path)
        if not text:
            raise ToolError(say("edit_no_text", path=document.name))
        done = say("edit_appended", path=document.name, count=len(lines_of(text)))
        return self._change(document, document.appended(text), done)

    def _change(self, document: Document, text: str, done: dict[str, str]) -> Plan:
        if text == document.text:
            raise ToolError(say("edit_no_change", path=document.name))
        data = _encoded(document.name, document.bom + text)
        preview = _with_diff(say("edit_will_change", path=document.name), diff(document.name, document.text, text))
        return Plan(preview, done, lambda edit: edit.overwrite(document.path, data), (document.path,))
