"""The agent's own model as a Sponda model. It is reached through the handler, so that inner middleware runs."""

import json
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any
from uuid import UUID

from langchain.agents.middleware import ModelRequest, ModelResponse
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.exceptions import ContextOverflowError
from langchain_core.messages import AIMessage, SystemMessage
from langchain_core.runnables.config import ensure_config, merge_configs, var_child_runnable_config
from langgraph.constants import TAG_NOSTREAM

from sponda.langchain.chat import BROKEN, ChatSponda
from sponda.langchain.messages import to_langchain
from sponda.models import Capabilities, ContextOverflow, OnText, Reply, Request, Usage
from sponda.models.protocol import capabilities_of
from sponda.models.served import with_schema_in_prompt

Handler = Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]]


class HandledModel:
    def __init__(self, request: ModelRequest[Any], handler: Handler) -> None:
        self._request, self._handler = request, handler

    async def capabilities(self) -> Capabilities:
        if isinstance(model := self._request.model, ChatSponda):
            return replace(await capabilities_of(model.backend), logprobs=False)
        return Capabilities(tools=True, schema=False)

    async def complete(self, request: Request, on_text: OnText | None = None) -> Reply:
        settings = dict(self._request.model_settings)
        # Each provider has its own names for these, so any other model keeps the settings that its owner gave it.
        if isinstance(self._request.model, ChatSponda):
            settings |= {"max_tokens": request.max_tokens, "stop": list(request.stop)}
            if request.schema is not None:
                named = {"name": "reply", "schema": request.schema}
                settings["response_format"] = {"type": "json_schema", "json_schema": named}
        elif request.schema is not None:
            request = with_schema_in_prompt(request)
        messages = list(to_langchain(request.messages))
        system = messages[0] if messages and isinstance(messages[0], SystemMessage) else None
        asked = self._request.override(
            system_message=system,
            messages=[*messages[bool(system) :]],
            tools=[dict(each) for each in request.tools],
            tool_choice=None,
            response_format=None,
            model_settings=settings,
        )
        try:
            response = await unstreamed(self._handler, asked, on_text)
        except ContextOverflowError as error:
            raise ContextOverflow(str(error)) from error
        return _reply(next((each for each in response.result if isinstance(each, AIMessage)), AIMessage("")))


async def unstreamed(handler: Handler, request: ModelRequest[Any], on_text: OnText | None = None) -> ModelResponse[Any]:
    """The model's tokens go to `on_text`, and not to the user's stream of messages."""
    quiet = merge_configs(ensure_config(), {"tags": [TAG_NOSTREAM], "callbacks": [_Tokens(on_text)]})
    before = var_child_runnable_config.set(quiet)
    try:
        return await handler(request)
    finally:
        var_child_runnable_config.reset(before)


class _Tokens(BaseCallbackHandler):
    """Follows one run of the model: not a retry, nor a call that a middleware makes for itself."""

    run_inline = True

    def __init__(self, on_text: OnText | None) -> None:
        self._on_text = on_text
        self._run: UUID | None = None

    def on_chat_model_start(self, *_: Any, run_id: UUID, metadata: Any = None, **__: Any) -> None:
        if self._run is None and "lc_source" not in (metadata or {}):
            self._run = run_id

    def on_llm_new_token(self, *_: Any, run_id: UUID, chunk: Any = None, **__: Any) -> None:
        if self._on_text and run_id == self._run and chunk and chunk.text:
            self._on_text(chunk.text)


def _reply(message: AIMessage) -> Reply:
    about, counts = message.response_metadata, message.usage_metadata
    written: list[tuple[Any, Any]] = [(each["name"], json.dumps(each["args"])) for each in message.tool_calls]
    broken = (*message.invalid_tool_calls, *message.additional_kwargs.get(BROKEN, ()))
    written += [(each["name"], each["args"]) for each in broken]
    ends = {about.get(key) for key in ("finish_reason", "done_reason", "stop_reason")}
    return Reply(
        str(message.text),
        Usage(counts["input_tokens"], counts["output_tokens"]) if counts else Usage(),
        cut_off=bool(ends & {"length", "max_tokens", "MAX_TOKENS"}),
        model=about.get("model_name", ""),
        calls=tuple({"type": "function", "function": {"name": name, "arguments": text}} for name, text in written),
    )
