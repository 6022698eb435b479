"""The backend that runs a toolkit's tools itself. It keeps nothing of a conversation between requests."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from sponda.agent import Agent
from sponda.answers.answer import Answer, Event, Trace
from sponda.lang import LANGUAGES
from sponda.lang.words import language_of, split
from sponda.models.protocol import Model, OnText
from sponda.schema import Json
from sponda.server.approval import Approvals, fingerprint, split_token
from sponda.server.approval_words import say, verdict
from sponda.server.assistant_agent import ServedAgent
from sponda.server.assistant_extra import extra_of
from sponda.server.assistant_history import Exchange, exchanges
from sponda.server.protocol import ApiError, ChatRequest, Completion
from sponda.tools.tool import Call
from sponda.tools.toolkit import Toolkit
from sponda.turn.prepare import MOST_CHARACTERS

_EXAMPLES = 6  # in each language


class Assistant:
    """`settings` are those of `Agent`. Replicas that allow writes need `approvals` with the same folder."""

    def __init__(
        self,
        toolkit: Toolkit,
        model: Model,
        *,
        name: str = "Sponda",
        writes: bool = False,
        approvals: Approvals | None = None,
        **settings: Any,
    ) -> None:
        self._toolkit, self._agent = toolkit, ServedAgent(Agent(toolkit, model, **settings), writes=writes)
        self._writes, self._approvals = writes, approvals or Approvals()
        self._about = {"name": name, "examples": _examples(toolkit), "writes": writes}
        self._writing: set[asyncio.Task[Answer]] = set()

    def about(self) -> Json:
        return self._about

    async def warm(self) -> None:
        """Load the catalogues and the encoder and train the router, which the first question would wait for."""
        await self._agent.warm()

    async def reply(self, request: ChatRequest, on_text: OnText | None = None) -> Completion:
        *before, (text, _) = _checked(request)
        if before and split_token(before[-1][1])[1] and (confirms := verdict(text)) is not None:
            return _completion(await self._settle(before, confirms))
        answer, proposed = await self._agent.answer(before, text, on_text)
        if proposed:
            signed = await asyncio.to_thread(self._approvals.signed, answer.text, proposed, answer.lang)
            answer = replace(answer, text=signed)
        return _completion(answer, proposed)

    async def _settle(self, before: Sequence[Exchange], confirms: bool) -> Answer:
        *earlier, (text, asking) = before
        approval = await asyncio.to_thread(self._approvals.read, asking)
        if not approval or approval.call.name not in self._toolkit.tools or not 0 < len(text) <= MOST_CHARACTERS:
            return _not_run(_language(split_token(asking)[0][:MOST_CHARACTERS]), "invalid")
        if not confirms:
            return _not_run(approval.lang, "declined", approval.call)
        if not self._writes or self._approvals.expired(approval):
            return _not_run(approval.lang, "expired" if self._writes else "off", approval.call)
        if not await asyncio.to_thread(self._approvals.spend, approval):
            return _not_run(approval.lang, "spent", approval.call)
        changed = False

        def approve(call: Call) -> bool:
            nonlocal changed
            changed = fingerprint(call.preview) != approval.preview
            return not changed

        # The token is spent, so the write goes on to its end even if the client leaves.
        writing = asyncio.create_task(self._agent.carry_out(earlier, text, approval.call, approve))
        self._writing.add(writing)
        writing.add_done_callback(self._writing.discard)
        answer = await asyncio.shield(writing)
        return _not_run(approval.lang, "changed", approval.call) if changed else answer


def _checked(request: ChatRequest) -> list[Exchange]:
    found = exchanges(request.messages)
    if request.terms.schema is not None:
        raise ApiError("the assistant answers in text. Leave this out, or use `text`.", param="response_format")
    if not found or found[-1][1] or not found[-1][0]:
        raise ApiError("the last message must be a user's, and hold text.", param="messages")
    if (length := len(found[-1][0])) > MOST_CHARACTERS:
        raise ApiError(f"the last one has {length} characters, and the limit is {MOST_CHARACTERS}.", param="messages")
    return found


def _completion(answer: Answer, proposed: Call | None = None) -> Completion:
    return Completion(answer.text, usage=answer.trace.usage, extra=extra_of(answer, proposed))


def _not_run(lang: str, why: str, call: Call | None = None) -> Answer:
    trace = Trace(call.name if call else "chat", "direct", events=(Event("approval", why),))
    return Answer(say(lang, why, call), trace, lang)


def _language(text: str, default: str = LANGUAGES[0]) -> str:
    return language_of((word.text for word in split(text)), default)


def _examples(toolkit: Toolkit) -> list[str]:
    """Each reading tool's first example before any second one, in each language. Ambiguous ones are skipped."""
    reads = (tool.settings.examples for tool in toolkit.tools.values() if not tool.settings.writes)
    by_language: dict[str, list[list[str]]] = {lang: [] for lang in LANGUAGES}
    for examples in reads:
        languages = [(text, {_language(text, each) for each in LANGUAGES}) for text in examples[:50]]
        for lang, lists in by_language.items():
            lists.append([text for text, own in languages if own == {lang}])
    ranked = ([text for rank in zip_longest(*lists) for text in rank if text] for lists in by_language.values())
    return [text for texts in ranked for text in texts[:_EXAMPLES]]
