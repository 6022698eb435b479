"""The relay inside a LangChain agent. Every decision is the relay's, and all state is in the messages."""

import asyncio
import threading
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import nullcontext
from functools import partial
from itertools import takewhile
from os import PathLike
from typing import Any, NamedTuple

from cachetools import LRUCache
from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse, ToolCallRequest
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolMessage
from langchain_core.tools import BaseTool
from langgraph.errors import GraphBubbleUp

from sponda.blocking import wait_for
from sponda.errors import SpondaError, ToolError
from sponda.guards import GUARDS, Guard
from sponda.lang.approval import say_of_each
from sponda.langchain import approval, calling, handled
from sponda.langchain.chat import ChatSponda
from sponda.langchain.messages import call_of, from_langchain
from sponda.langchain.replying import Replying, about, structured
from sponda.langchain.results import replayed, result_message
from sponda.langchain.tools import ToolkitTool, toolkit_for
from sponda.models import Message, Model, OnText, Reply, Request
from sponda.period import Now, clock
from sponda.relay import Relay, Terms
from sponda.relay.transcript import Transcript
from sponda.results import STEPS, Step
from sponda.tools.threads import in_daemon_thread
from sponda.tools.toolkit import Toolkit
from sponda.turn.budget import BUDGET, Budget, Meter
from sponda.turn.write_log import Unlogged, WriteLog

_KEPT_RELAYS = 16


class _Indexed(NamedTuple):
    relay: Relay
    toolkit: Toolkit
    tools: Sequence[BaseTool]  # kept, so that no other tool gets their ids


class _NoVote:
    """The gate's model where the agent's is not one of Sponda's. It has no identity, so the gate never asks it."""

    async def complete(self, request: Request, on_text: OnText | None = None) -> Reply:
        raise SpondaError("The agent's model can be asked only within a move.")


class SpondaMiddleware(AgentMiddleware[Any, Any, Any]):
    """`toolkit` adds its tools to the agent's, and its settings to those of the same name. The rest is as in Agent."""

    def __init__(
        self,
        toolkit: Toolkit | Iterable[Any] = (),
        *,
        guards: Iterable[str | Guard] = GUARDS,
        steps: Iterable[str | Step] = STEPS,
        direct: bool = True,
        now: Now = None,
        offline: bool = False,
        budget: Budget = BUDGET,
        write_log: str | PathLike[str] | None = None,
    ) -> None:
        self._toolkit = toolkit if isinstance(toolkit, Toolkit) else Toolkit(toolkit)
        self.tools = [ToolkitTool.of(each) for each in self._toolkit.tools.values()]
        self._relay = partial(
            Relay, guards=tuple(guards), steps=tuple(steps), direct=direct, now=now, offline=offline, budget=budget
        )
        self._clock, self._budget, self._write_log = clock(now), budget, WriteLog(write_log)
        self._voter: Model = _NoVote()
        self._indexed: LRUCache[tuple[int, ...], _Indexed] = LRUCache(_KEPT_RELAYS)
        self._lock = threading.Lock()

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> ModelResponse[Any]:
        return wait_for(self.awrap_model_call(request, _awaitable(handler)))

    def wrap_tool_call(self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Any]) -> Any:
        return wait_for(self.awrap_tool_call(request, _awaitable(handler)))

    async def awrap_model_call(self, request: ModelRequest[Any], handler: handled.Handler) -> ModelResponse[Any]:
        if not (tools := [each for each in request.tools if isinstance(each, BaseTool)]):
            return await handler(request)
        if isinstance(request.model, ChatSponda):
            self._voter = request.model.backend
        (relay, toolkit, _), replying = await asyncio.to_thread(self._index, tools), Replying()
        messages = _for_relay([*filter(None, [request.system_message]), *request.messages])
        model = handled.HandledModel(request, handler)
        terms, spent = _terms(request.tool_choice), _spent(request.messages)
        move = await relay.move(messages, terms, replying.stream, model=model, spent=spent)
        message = replying.message(move, [each.name for each in tools])
        if move.calls:
            await asyncio.to_thread(approval.propose, message, move.calls, toolkit, Transcript.of(messages).voice)
        if request.response_format is None or move.calls:
            return ModelResponse([message])
        return await structured(request, handler, message)

    def after_model(self, state: Any, runtime: Any) -> dict[str, Any] | None:
        decided = approval.decide(state["messages"], self._toolkit)
        return {"messages": [decided]} if decided else None

    async def aafter_model(self, state: Any, runtime: Any) -> dict[str, Any] | None:
        return await asyncio.to_thread(self.after_model, state, runtime)

    async def awrap_tool_call(self, request: ToolCallRequest, handler: calling.Handler) -> Any:
        wanted, call = request.tool_call, call_of(request.tool_call)
        *earlier, caller = _up_to(request.state["messages"], wanted["id"])
        known = {each.name: each for each in (*request.runtime.tools, *filter(None, [request.tool]))}
        if about(caller).get("passed", {}).get(wanted["id"]) != str(call) or call.name not in known:
            return result_message(wanted, None, f"{call} did not run: it has not passed Sponda's guards.", None)
        tools = [known[name] for name in about(caller)["tools"] if name in known]
        relay, toolkit, _ = await asyncio.to_thread(self._index, tools)
        messages, tool, attached = _for_relay(earlier), toolkit.tools[call.name], None
        meter, lang = Meter(self._budget, _spent([caller])), Transcript.of(messages).voice.lang
        try:
            if tool.settings.writes and (refusal := approval.refusal(caller, wanted["id"], call, lang)):
                await self._write_log.refused([call])
                raise ToolError(refusal)
            async with meter.running(tool), self._write_log.sending(call) if tool.settings.writes else nullcontext():
                outcome, response = await calling.run(tool, request, handler, self._clock())
            if not isinstance(response, ToolMessage):
                return response
            attached = response.artifact
        except GraphBubbleUp:
            raise
        except Unlogged as error:
            outcome = ToolError(say_of_each(lang, "unlogged", [call], cause=error))
        except Exception as error:
            outcome = error
        content, artifact = await relay.digest(messages, call, outcome)
        return result_message(wanted, outcome, content, artifact, attached, meter.spent)

    def _index(self, tools: Sequence[BaseTool]) -> _Indexed:
        with self._lock:
            key = tuple(map(id, (self._voter, *tools)))
            if key not in self._indexed:
                toolkit = toolkit_for(self._toolkit, tools)
                self._indexed[key] = _Indexed(self._relay(toolkit, self._voter), toolkit, tools)
            return self._indexed[key]


def _awaitable(handler: Callable[[Any], Any]) -> Callable[[Any], Awaitable[Any]]:
    return lambda request: in_daemon_thread(partial(handler, request))


def _for_relay(messages: Sequence[BaseMessage]) -> tuple[Message, ...]:
    return from_langchain([each for each in messages if "restates" not in about(each)], replayed)


def _up_to(messages: Sequence[BaseMessage], call_id: str | None) -> Sequence[BaseMessage]:
    """The messages as far as the one that made this call."""
    for at, message in reversed(list(enumerate(messages))):
        if isinstance(message, AIMessage) and any(call["id"] == call_id for call in message.tool_calls):
            return messages[: at + 1]
    return [AIMessage("")]


def _terms(choice: Any) -> Terms:
    if isinstance(choice, dict):
        return Terms(tool=choice.get("function", choice).get("name"))
    if choice in ("any", "required", True):
        return Terms("required")
    if choice == "none":
        return Terms("none")
    return Terms(tool=choice if choice and choice != "auto" else None)


def _spent(messages: Sequence[BaseMessage]) -> float:
    """The seconds that the turn has taken. Calls run side by side, so the slowest counts."""
    of_turn = takewhile(lambda each: not isinstance(each, HumanMessage), reversed(messages))
    return max((float(about(each).get("spent", 0)) for each in of_turn), default=0)
