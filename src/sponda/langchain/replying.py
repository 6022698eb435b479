"""A move as the agent's next message."""

from collections.abc import Sequence
from typing import Any
from uuid import uuid4

from langchain.agents.middleware import ModelRequest, ModelResponse
from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage, HumanMessage, ToolMessage
from langgraph.config import get_config
from langgraph.graph.message import push_message

from sponda.errors import SpondaError
from sponda.langchain.handled import Handler, unstreamed
from sponda.langchain.messages import call_of, tool_call, usage_metadata
from sponda.relay import Move

_FORMAT = "Give that answer in the required format. Copy its figures exactly, and add none."
_FORMAT_TRIES = 3


class Replying:
    """One message. It reaches the stream of messages whole, unless the model writes it piece by piece."""

    def __init__(self) -> None:
        self._id, self._sent = f"sponda-{uuid4()}", ""

    def stream(self, piece: str) -> None:
        self._sent += piece
        push_message(AIMessageChunk(content=piece, id=self._id), state_key=None)

    def message(self, move: Move, offered: Sequence[str]) -> AIMessage:
        """Its metadata holds what a later step needs, so that no state is kept outside the messages."""
        calls, trace, usage = [tool_call(call) for call in move.calls], move.trace, usage_metadata(move.usage)
        about: dict[str, Any] = {"intent": trace.intent, "path": trace.path}
        about["events"] = [{"stage": each.stage, "text": each.text} for each in trace.events]
        if calls:
            about["tools"], about["spent"] = list(offered), move.spent
            about["passed"] = {each["id"]: str(call_of(each)) for each in calls if each["name"] in offered}
        shared: dict[str, Any] = {"id": self._id, "usage_metadata": usage, "response_metadata": {"sponda": about}}
        if self._sent:
            # LangGraph will not send a message whose id it has already sent.
            rest = move.text.removeprefix(self._sent) if move.text.startswith(self._sent) else f"\n\n{move.text}"
            push_message(AIMessageChunk(content=rest, chunk_position="last", **shared), state_key=None)
        name = get_config().get("metadata", {}).get("lc_agent_name")
        return AIMessage(move.text, tool_calls=calls, name=name, **shared)


async def structured(request: ModelRequest[Any], handler: Handler, answer: AIMessage) -> ModelResponse[Any]:
    """The answer, then the model's restating of it in the agent's `response_format`."""
    asked = [*request.messages, AIMessage(answer.content), HumanMessage(_FORMAT)]
    written: list[Any] = []
    for _ in range(_FORMAT_TRIES):
        response = await unstreamed(handler, request.override(messages=[*asked, *written], tools=[], tool_choice=None))
        for message in response.result:
            message.response_metadata["sponda"] = {"restates": answer.id}
        written += response.result
        if response.structured_response is not None:
            return ModelResponse([answer, *response.result], response.structured_response)
        if not isinstance(written[-1], ToolMessage):
            written = []
    raise SpondaError(f"The model did not fit its answer to response_format in {_FORMAT_TRIES} tries: {answer.text}")


def about(message: BaseMessage) -> dict[str, Any]:
    return dict(message.response_metadata.get("sponda", {}))
