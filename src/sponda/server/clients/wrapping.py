"""The user's own words, out of what a client puts around them: retrieved documents, files, rules for running code."""

import re
from dataclasses import replace
from typing import NamedTuple

from sponda.lang import LANGUAGES, load
from sponda.models.protocol import Message
from sponda.server.clients.markdown import as_plain

_DOCUMENTS = ("context", "attached_files")
_QUESTION = "user_query"
_CODE_RULES = re.compile(r"\n#{1,6} Code Interpreter\n")


class Unwrapped(NamedTuple):
    question: str
    had_documents: bool


def unwrapped(text: str) -> Unwrapped:
    """The question is what follows the last block, so no words of a document are ever taken for the user's."""
    question, had_documents = text, False
    for tag in _DOCUMENTS:
        before, closing, after = question.rpartition(f"</{tag}>\n")
        if closing and after.strip() and f"\n<{tag}>" in f"\n{before}":
            question, had_documents = after.strip(), True
    if had_documents and f"</{_QUESTION}>" in question:
        question = question.partition(f"<{_QUESTION}>")[2].partition(f"</{_QUESTION}>")[0].strip()
    if (rules := _CODE_RULES.search(question)) and "<code_interpreter" in question[rules.end() :]:
        question = question[: rules.start()].strip()
    return Unwrapped(question, had_documents)


def documents_note(lang: str) -> str:
    """Ends an answer, which its user might otherwise take for one from the documents."""
    return f"\n\n{load(lang, 'housekeeping')['messages']['documents']}"


def as_said(message: Message, *, marked: bool) -> Message:
    """As the user or the assistant wrote it. `marked` says that the answers went out as Markdown."""
    text = message.content
    if message.role == "user":
        text = unwrapped(text).question
    elif message.role == "assistant":
        for lang in LANGUAGES:
            text = text.removesuffix(documents_note(lang))
        text = as_plain(text) if marked else text
    return replace(message, content=text)
