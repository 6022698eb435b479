"""The backend that runs a toolkit's tools itself. It keeps nothing of a conversation between requests."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from sponda.agent import Agent
from sponda.answers.answer import Answer, Event, Trace
from sponda.lang import LANGUAGES
from sponda.lang.approval import say
from sponda.lang.words import language_of, split
from sponda.models.protocol import Model, OnText
from sponda.schema import Json
from sponda.server.assistant import edits
from sponda.server.assistant.agent import Served, ServedAgent, not_run
from sponda.server.assistant.approval import LIFE_SECONDS, Approvals, split_token
from sponda.server.assistant.approval_words import verdict
from sponda.server.assistant.extra import extra_of
from sponda.server.assistant.history import MOST_EXCHANGES, Exchange, exchanges
from sponda.server.protocol import ApiError, ChatRequest, Completion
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
        self._writing: set[asyncio.Task[Served]] = set()

    def about(self) -> Json:
        return self._about

    async def warm(self) -> None:
        """Load the catalogues and the encoder and train the router, which the first question would wait for."""
        await self._agent.warm()

    async def reply(self, request: ChatRequest, on_text: OnText | None = None) -> Completion:
        *before, (text, _) = _checked(request)
        if before and split_token(before[-1][1])[1] and (confirms := verdict(text)) is not None:
            await self._cancel(before[:-1])
            return await _completion(await self._settle(before, confirms))
        await self._cancel(before)
        if text.startswith(edits.MARK):
            return await _completion(await edits.edited(self._agent.runner, before, text))
        served = await self._agent.answer(before, text, on_text)
        if served.proposal:
            signed = await asyncio.to_thread(self._approvals.signed, served.answer.text, served.proposal)
            served = replace(served, answer=replace(served.answer, text=signed))
        return await _completion(served)

    async def _cancel(self, passed: Sequence[Exchange]) -> None:
        """A question that the conversation has moved past can no longer be confirmed."""
        for asking in (reply for _, reply in passed[-MOST_EXCHANGES:] if split_token(reply)[1]):
            approval = await asyncio.to_thread(self._approvals.read, asking)
            live = approval and not self._approvals.expired(approval)
            if approval and live and not await asyncio.to_thread(self._approvals.spend, approval, "cancelled"):
                await self._agent.write_log.refused(approval.calls)

    async def _settle(self, before: Sequence[Exchange], confirms: bool) -> Served:
        *earlier, (text, asking) = before
        approval = await asyncio.to_thread(self._approvals.read, asking)
        if not approval:
            return _invalid(asking, "invalid" if confirms else "not_cancelled")
        known = all(call.name in self._toolkit.tools for call in approval.calls)
        if confirms and not (known and 0 < len(text) <= MOST_CHARACTERS):
            return _invalid(asking, "invalid")
        expired = self._approvals.expired(approval)
        why = "refused" if not confirms else "off" if not self._writes else "expired" if expired else ""
        # Spent whatever the reply is. Only the record can tell whether an earlier yes, whose answer was lost, has run.
        if used := await asyncio.to_thread(self._approvals.spend, approval, "cancelled" if why else "confirmed"):
            return not_run(approval, "spent" if used == "confirmed" else why or "cancelled")
        if why:
            await self._agent.write_log.refused(approval.calls)
            return not_run(approval, why)
        # The token is spent, so the writes go on to their end even if the client leaves.
        writing = asyncio.create_task(self._agent.carry_out(earlier, text, approval))
        self._writing.add(writing)
        writing.add_done_callback(self._writing.discard)
        return await asyncio.shield(writing)


def _checked(request: ChatRequest) -> list[Exchange]:
    found = exchanges(request.messages)
    if request.terms.schema is not None:
        raise ApiError("the assistant answers in text. Leave this out, or use `text`.", param="response_format")
    if not found or found[-1][1] or not found[-1][0]:
        raise ApiError("the last message must be a user's, and hold text.", param="messages")
    if (length := len(found[-1][0])) > MOST_CHARACTERS:
        raise ApiError(f"the last one has {length} characters, and the limit is {MOST_CHARACTERS}.", param="messages")
    return found


async def _completion(served: Served) -> Completion:
    extra = await asyncio.to_thread(extra_of, served)
    return Completion(served.answer.text, usage=served.answer.trace.usage, extra=extra)


def _invalid(asking: str, why: str) -> Served:
    lang = _language(split_token(asking)[0][:MOST_CHARACTERS])
    trace = Trace("chat", "direct", events=(Event("approval", "invalid"),))
    return Served(Answer(say(lang, why, minutes=LIFE_SECONDS // 60), trace, lang))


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
