"""Running cases through an agent that approves no write."""

from collections.abc import Collection
from datetime import datetime
from typing import Any

from sponda.agent import Agent
from sponda.answers.answer import Answer
from sponda.catalogues.store import CatalogueStore
from sponda.errors import SpondaError
from sponda.evaluate.blame import blame
from sponda.evaluate.case import Case, Expect
from sponda.evaluate.figures import NUMBERED
from sponda.evaluate.judging import faults
from sponda.evaluate.outcome import Outcome
from sponda.lang import fold
from sponda.models import Model
from sponda.tools.tool import Call
from sponda.tools.toolkit import Toolkit


class Examiner:
    """Takes one case at a time, each in a conversation of its own. `settings` are the agent's."""

    def __init__(self, toolkit: Toolkit, model: Model, *, closed: Collection[str] = (), **settings: Any) -> None:
        self._toolkit, self._closed = toolkit, set(closed)
        self._now = datetime.now()
        self._refused: list[Call] = []
        self._names: set[str] | None = None
        self._agent = Agent(toolkit, model, approve=self._refuse, now=lambda: self._now, **settings)

    async def run(self, case: Case, now: datetime) -> Outcome:
        """`now` is the clock of a case that has none."""
        self._now = case.now or now
        names = await self._ready()
        conversation = self._agent.conversation()
        conversation.closed, self._refused = set(self._closed), []
        calls: list[Call] = []
        try:
            for text in case.turns:
                answer = await conversation.aask(text)
                calls += answer.trace.calls
        except Exception as error:
            cause = str(error) if isinstance(error, SpondaError) else f"{type(error).__name__}: {error}"
            routed = False if self._intents(case.expect) else None
            return Outcome(case=case, routed=routed, faults=("no answer",), stage="error", cause=cause)
        # A refused write is judged as the call that it would have been.
        return self._judged(case, answer, [*calls, *self._refused], names)

    def _refuse(self, call: Call) -> bool:
        self._refused.append(call)
        return False

    async def _ready(self) -> set[str]:
        """The numbered names in the catalogues. The router is trained here, so that no case is timed with that."""
        if self._names is None:
            store = CatalogueStore(self._toolkit)
            await store.update()
            entries = (entry for each in store.catalogues.values() for entry in each.entries.values())
            self._names = {fold(name) for entry in entries for name in NUMBERED.findall(entry.name)}
            await self._agent.aroute("hello")
        return self._names

    def _judged(self, case: Case, answer: Answer, calls: list[Call], names: set[str]) -> Outcome:
        trace, expect, intents = answer.trace, case.expect, self._intents(case.expect)
        said = {fold(name) for text in case.turns for name in NUMBERED.findall(text)}
        # A look-up that leads to a question or a decline is part of it.
        asked = trace.path in ("ask", "decline") or ("?" in answer.text and not trace.calls and not answer.sections)
        asked = asked and not answer.failed
        complete = list(map(self._with_defaults, calls))
        found = faults(
            case,
            answer.text,
            complete,
            called=bool(trace.calls) and not (asked and not answer.sections),
            now=self._now,
            is_name=lambda name: fold(name) in names or fold(name) in said,
        )
        if expect.declines and trace.path != "decline":
            found.append("did not decline")
        # A decline may quote the expected figure by chance, as in a field's name.
        if trace.path == "decline" and expect.numbers and not expect.declines:
            found.append("declined")
        routed = trace.intent in intents if intents else None
        if expect.intent and not routed:
            found.insert(0, f"wrong intent: {trace.intent}")
        if answer.failed:
            found.insert(0, "a tool or the model failed")
        stage, cause = (
            blame(expect, answer, complete, self._toolkit, routed=routed, now=self._now) if found else ("", "")
        )
        return Outcome(
            case=case,
            answer=answer.text,
            intent=trace.intent,
            path=trace.path,
            calls=tuple({"name": call.name, "arguments": dict(call.arguments)} for call in calls),
            routed=routed,
            asked=asked,
            faults=tuple(found),
            stage=stage,
            cause=cause,
            seconds=round(trace.seconds, 3),
            prompt_tokens=trace.usage.prompt_tokens,
            completion_tokens=trace.usage.completion_tokens,
            model=trace.model,
        )

    def _intents(self, expect: Expect) -> set[str]:
        """In a toolkit with groups, a tool's intent is its group."""
        named = {expect.intent} if expect.intent else {call.operation for call in expect.calls}
        return named | {group for group, tools in self._toolkit.groups.items() if named.intersection(tools)}

    def _with_defaults(self, call: Call) -> Call:
        properties = self._toolkit.tools[call.name].properties
        defaults = {name: each["default"] for name, each in properties.items() if each.get("default") is not None}
        return Call(call.name, defaults | call.arguments)
