"""Running one call through the handler, with the time-out, retry and splitting that its tool sets."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from datetime import datetime
from typing import Any

from langchain.agents.middleware import ToolCallRequest
from langchain_core.messages import ToolMessage

from sponda.guards import failure
from sponda.guards.temporal import pieces
from sponda.langchain.messages import call_of, tool_call
from sponda.langchain.results import outcome_in
from sponda.langchain.tools import returning_json
from sponda.results.rows import merged
from sponda.schema import Json
from sponda.tools.tool import Call, Tool

Handler = Callable[[ToolCallRequest], Awaitable[Any]]


async def run(tool: Tool, request: ToolCallRequest, handler: Handler, now: datetime) -> tuple[Any, Any]:
    """The outcome, and the handler's last response. A response that is a `Command` has no outcome."""
    request = request.override(tool=returning_json(request.tool)) if request.tool else request

    async def handled(arguments: Json) -> Any:
        piece = tool_call(Call(tool.name, arguments), request.tool_call["id"] or "")
        return await handler(request.override(tool_call=piece))

    parts = []
    for piece in pieces(call_of(request.tool_call), tool, now):
        response = await failure.run(replace(tool, run=handled), piece)
        if not isinstance(response, ToolMessage):
            return None, response
        if isinstance(outcome := outcome_in(response), Exception):
            raise outcome
        parts.append(outcome)
    return parts[0] if len(parts) == 1 else merged(parts), response
