"""The protocol's handlers, and the three ways in which a client can have a write confirmed."""

import asyncio
from concurrent.futures import Future
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from mcp_types.version import MODERN_PROTOCOL_VERSIONS
from pydantic import ValidationError

from sponda.errors import SpondaError
from sponda.mcp.offer import INSTRUCTIONS, Ask, Change, Confirm, offered, said
from sponda.mcp.results import Result, failure, tool_result
from sponda.tools.redaction import redacted

if TYPE_CHECKING:
    from sponda.mcp.conversations import Conversations, Pending

Context = ServerRequestContext[Any]
_FIELD = "confirm"


def create_server(loaded: "Future[Conversations]") -> Server[Any]:
    """Only the requests about tools wait for `loaded`."""

    async def list_tools(context: Context, params: types.PaginatedRequestParams | None) -> types.ListToolsResult:
        conversations = await asyncio.wrap_future(loaded)
        return types.ListToolsResult(tools=offered(conversations.toolkit, conversations.tools))

    async def call_tool(
        context: Context, params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        conversations = await asyncio.wrap_future(loaded)
        if params.name not in conversations.tools:
            raise MCPError(types.INVALID_PARAMS, said("no_tool", known=", ".join(conversations.tools)))
        try:
            result = await _call(conversations, context, params)
        except SpondaError as error:
            return failure(redacted(str(error)))
        except Exception as error:
            return failure(redacted(f"Unexpected {type(error).__name__}: {error}"))
        return tool_result(result) if isinstance(result, Result) else result

    handlers: dict[str, Any] = {"on_list_tools": list_tools, "on_call_tool": call_tool}
    return Server("sponda", version=version("sponda"), instructions=INSTRUCTIONS, **handlers)


async def _call(
    conversations: "Conversations", context: Context, params: types.CallToolRequestParams
) -> Result | types.InputRequiredResult:
    kind: type[Ask | Change | Confirm] = Ask if params.name == "ask" else Change if params.name == "change" else Confirm
    try:
        given = kind.model_validate(params.arguments or {})
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, each['loc']))[:80]}: {each['msg']}." for each in error.errors()[:5])
        raise SpondaError(" ".join(faults)) from None
    if isinstance(given, Ask):
        return await conversations.ask(given.conversation, given.question, given.max_rows)
    if isinstance(given, Confirm):
        return await conversations.settle(conversations.relayed(given.conversation, given.preview), confirms=True)
    if params.request_state is not None:
        reply = (params.input_responses or {}).get(_FIELD)
        return await conversations.settle(conversations.elicited(params.request_state), confirms=_confirms(reply))
    return await _change(conversations, context, given)


async def _change(
    conversations: "Conversations", context: Context, given: Change
) -> Result | types.InputRequiredResult:
    elicits = _elicits(context)
    if not (elicits or "confirm" in conversations.tools):
        raise SpondaError(said("cannot_confirm"))
    pending = await conversations.propose(given.conversation, given.order, relayed=not elicits)
    if isinstance(pending, Result):
        return pending
    if not elicits:
        return pending.result
    form = _form(pending)
    if context.protocol_version in MODERN_PROTOCOL_VERSIONS:
        requests: types.InputRequests = {_FIELD: types.ElicitRequest(params=form)}
        return types.InputRequiredResult(input_requests=requests, request_state=pending.ticket)
    try:
        reply = await context.session.elicit_form(form.message, form.requested_schema, context.request_id)
    except asyncio.CancelledError:
        conversations.settle(pending, confirms=False)
        raise
    except (MCPError, ValidationError):
        return await conversations.settle(pending, confirms=False)
    return await conversations.settle(pending, confirms=_confirms(reply))


def _elicits(context: Context) -> bool:
    """A client that names no mode has forms."""
    modes = capabilities.elicitation if (capabilities := context.session.client_capabilities) else None
    return modes is not None and (modes.form is not None or modes.url is None)


def _form(pending: "Pending") -> types.ElicitRequestFormParams:
    """It has a box to tick, since a client may accept an empty form without showing it."""
    box = {"type": "boolean", "title": pending.yes, "default": False}
    schema = {"type": "object", "properties": {_FIELD: box}, "required": [_FIELD]}
    return types.ElicitRequestFormParams(message=pending.result.answer, requested_schema=schema)


def _confirms(reply: object) -> bool:
    return (
        isinstance(reply, types.ElicitResult) and reply.action == "accept" and (reply.content or {}).get(_FIELD) is True
    )
