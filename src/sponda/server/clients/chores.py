"""The reply to a client's housekeeping. It calls no tool, touches no approval, and seldom needs the model."""

import json
import re
from dataclasses import replace
from typing import Any

from sponda.lang import LANGUAGES, fold, load
from sponda.lang.words import content_words, language_of, split
from sponda.models.protocol import OnText
from sponda.schema import Json
from sponda.server.assistant.approval import split_token
from sponda.server.clients.housekeeping import Task, kind_of_key
from sponda.server.clients.transcript import pattern
from sponda.server.clients.wrapping import as_said
from sponda.server.protocol import Backend, ChatRequest, Completion

_TITLE_CHARACTERS = 60
_FOLLOW_UPS = 3
_MODEL_TOKENS = 256
_READ = 1000  # characters of a question


class Chore:
    """`about` describes the assistant. `bare` is the model with no tools, for a text that code cannot write."""

    def __init__(self, task: Task, about: Json, bare: Backend) -> None:
        self._task, self._about, self._bare = task, about, bare
        self._said = [as_said(each, marked=True) for each in task.said]
        self._asked = [each.content for each in self._said if each.role == "user" and each.content.strip()]
        self._lang = LANGUAGES[0]
        for text in self._asked[-5:]:
            self._lang = _language(text, self._lang)

    async def reply(self, request: ChatRequest, on_text: OnText | None = None) -> Completion:
        task = self._task
        shape = task.shape or ({task.kind: ""} if task.kind and request.terms.schema is not None else {})
        values = {key: self._value(kind_of_key(key), example) for key, example in shape.items()}
        if values and None not in values.values():
            return Completion(json.dumps(values, ensure_ascii=False))
        if task.kind and not shape:
            value = self._value(task.kind, "")
            return Completion("\n".join(value) if isinstance(value, list) else value)
        terms = replace(request.terms, max_tokens=min(request.terms.max_tokens or _MODEL_TOKENS, _MODEL_TOKENS))
        return await self._bare.reply(replace(request, terms=terms), on_text)

    def _value(self, kind: str, example: Any) -> Any:
        match kind:
            case "title":
                return self._title()
            case "tags":
                return [self._about["name"]]
            case "follow_ups":
                return self._follow_ups()
            case "summary":
                return "\n".join(self._asked)
            case "prompt":
                return "".join(self._asked[-1:])
            case "language":
                return self._lang
            case "emoji":
                return "🙂"
            case "completion":
                return ""
        # Searches, calls and memories: the assistant would use none of them.
        return [] if isinstance(example, list) else None

    def _title(self) -> str:
        """The first question, past any greeting."""
        questions = [text for text in self._asked if len(text.split()) > 2] or self._asked
        if not questions:
            return str(load(self._lang, "housekeeping")["messages"]["untitled"])
        stated = re.search(rf"\b(\d\d)[ -]{pattern('characters')}", fold(self._task.instructions))
        width = max(10, min(int(stated[1]) if stated else _TITLE_CHARACTERS, _TITLE_CHARACTERS))
        title = " ".join(questions[0].strip().partition("\n")[0].split()).rstrip("?.! ") or questions[0].strip()
        return title if len(title) <= width else title[:width].rsplit(" ", 1)[0][: width - 1] + "…"

    def _follow_ups(self) -> list[str]:
        """Examples not asked yet, the nearest first. None beside a request for approval, which a click would cancel."""
        if any(split_token(each.content)[1] for each in self._said[-1:]):
            return []
        asked = [set(content_words(text[:_READ])) for text in self._asked[-20:]]
        words = {
            text: set(content_words(text))
            for text in self._about["examples"]
            if _language(text, self._lang) == self._lang
        }
        new = [text for text, own in words.items() if own not in asked]
        return sorted(new, key=lambda text: -len(words[text] & asked[-1]) if asked else 0)[:_FOLLOW_UPS]


def _language(text: str, default: str) -> str:
    return language_of((word.text for word in split(text[:_READ])), default)
