"""Any Sponda back end as a LangChain chat model."""

import asyncio
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from dataclasses import replace
from os import PathLike, fspath
from typing import Any

from langchain_core.exceptions import ContextOverflowError
from langchain_core.language_models import BaseChatModel, LanguageModelInput
from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage, message_chunk_to_message
from langchain_core.messages.tool import tool_call_chunk
from langchain_core.output_parsers.openai_tools import parse_tool_call
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk, ChatResult
from langchain_core.runnables import Runnable
from langchain_core.utils.function_calling import convert_to_openai_tool
from pydantic import Field

from sponda.blocking import wait_for
from sponda.langchain.messages import from_langchain, new_id, usage_metadata
from sponda.langchain.prompting import Tools, as_text, forced, prompted
from sponda.models import ContextOverflow, Model, OnText, Reply, Request, load_model
from sponda.models.protocol import capabilities_of
from sponda.tools.settings import no_such

BROKEN = "broken_calls"  # in `additional_kwargs`: the native calls that cannot be read, as they were written


class Overflow(ContextOverflow, ContextOverflowError):
    """Known to Sponda's handlers and to LangChain's."""


class ChatSponda(BaseChatModel):
    """`model` is a spec as for `--model`, or a Sponda model. By default it is the embedded one."""

    backend: Any = Field(exclude=True, repr=False)
    max_tokens: int = Field(default=512, gt=0)
    temperature: float = Field(default=0, ge=0)

    def __init__(
        self,
        model: Model | str | PathLike[str] | None = None,
        *,
        url: str | None = None,
        offline: bool = False,
        **settings: Any,
    ) -> None:
        if model is None or isinstance(model, str | PathLike):
            model = load_model(model if model is None else fspath(model), offline=offline, url=url)
        settings.setdefault("backend", model)
        super().__init__(**settings)

    @property
    def _llm_type(self) -> str:
        return "sponda"

    def bind_tools(
        self, tools: Sequence[Any], *, tool_choice: str | bool | Mapping[str, Any] | None = None, **settings: Any
    ) -> Runnable[LanguageModelInput, AIMessage]:
        offered = [convert_to_openai_tool(each) for each in tools]
        choice = tool_choice["function"]["name"] if isinstance(tool_choice, Mapping) else tool_choice or "auto"
        if choice not in ("auto", "none", "any", "required", True):
            named = {each["function"]["name"]: each for each in offered}
            if choice not in named:
                raise no_such("tool_choice", "tool", str(choice), named)
            offered = [named[choice]]
        return self.bind(tools=[] if choice == "none" else offered, must_call=choice != "auto", **settings)

    async def _reply(
        self,
        messages: Sequence[BaseMessage],
        on_text: OnText | None,
        stop: Sequence[str] | None,
        *,
        tools: Tools = (),
        must_call: bool = False,
        response_format: Mapping[str, Any] | None = None,
        **settings: Any,
    ) -> Reply:
        request = Request(
            from_langchain(messages),
            max_tokens=settings.get("max_tokens") or self.max_tokens,
            temperature=settings.get("temperature", self.temperature),
            stop=tuple(stop or ()),
        )
        model: Model = self.backend
        native = (await capabilities_of(model)).tools
        try:
            if tools and must_call:
                return await forced(model, request, tools)
            if tools and native:
                return await model.complete(replace(request, tools=tuple(tools)), on_text)
            if tools:
                # Not streamed: only the whole reply shows which of its text is a call.
                reply = await prompted(model, request, tools)
                if reply.calls or not _schema(response_format):
                    return reply
            shown = request.messages if native else tuple(as_text(request.messages))
            answer = await model.complete(replace(request, messages=shown, schema=_schema(response_format)), on_text)
        except ContextOverflow as error:
            raise Overflow(str(error)) from None
        return replace(answer, usage=reply.usage + answer.usage) if tools else answer

    async def _agenerate(
        self, messages: list[BaseMessage], stop: list[str] | None = None, run_manager: Any = None, **settings: Any
    ) -> ChatResult:
        reply = await self._reply(messages, None, stop, **settings)
        return ChatResult(generations=[ChatGeneration(message=_whole(reply))])

    def _generate(
        self, messages: list[BaseMessage], stop: list[str] | None = None, run_manager: Any = None, **settings: Any
    ) -> ChatResult:
        return wait_for(self._agenerate(messages, stop, **settings))

    async def _astream(
        self, messages: list[BaseMessage], stop: list[str] | None = None, run_manager: Any = None, **settings: Any
    ) -> AsyncIterator[ChatGenerationChunk]:
        pieces: asyncio.Queue[str | None] = asyncio.Queue()
        replying = asyncio.create_task(self._reply(messages, pieces.put_nowait, stop, **settings))
        replying.add_done_callback(lambda _: pieces.put_nowait(None))
        sent = 0
        try:
            while (piece := await pieces.get()) is not None:
                sent += len(piece)
                yield ChatGenerationChunk(message=AIMessageChunk(content=piece))
            yield ChatGenerationChunk(message=_last_chunk(replying.result(), sent))
        finally:
            replying.cancel()

    def _stream(
        self, messages: list[BaseMessage], stop: list[str] | None = None, run_manager: Any = None, **settings: Any
    ) -> Iterator[ChatGenerationChunk]:
        # Once dropped, the generator is closed by its event loop, which stops the generation.
        chunks = self._astream(messages, stop, **settings)

        async def following() -> ChatGenerationChunk | None:
            return await anext(chunks, None)

        while chunk := wait_for(following()):
            yield chunk


def _schema(response_format: Mapping[str, Any] | None) -> Mapping[str, Any] | None:
    """The JSON Schema in OpenAI's `response_format`."""
    if not response_format or response_format.get("type") == "text":
        return None
    return response_format.get("json_schema", {}).get("schema") or {"type": "object"}


def _last_chunk(reply: Reply, sent: int) -> AIMessageChunk:
    """The text that was not yet sent, and all else that is known of a reply."""
    calls: list[Any] = []
    broken: list[Any] = []
    for index, call in enumerate(reply.calls):
        name, arguments = call["function"]["name"], call["function"]["arguments"]
        # LangChain would close the brackets of a call that was cut short, and run it.
        whole = _parses(call) and not (reply.cut_off and index == len(reply.calls) - 1)
        (calls if whole else broken).append(tool_call_chunk(name=name, args=arguments, id=new_id(), index=index))
    finish = "length" if reply.cut_off else "tool_calls" if reply.calls else "stop"
    return AIMessageChunk(
        content=reply.text[sent:],
        tool_call_chunks=calls,
        additional_kwargs={BROKEN: broken} if broken else {},
        usage_metadata=usage_metadata(reply.usage),
        response_metadata={"model_name": reply.model, "finish_reason": finish},
        chunk_position="last",
    )


def _parses(call: Mapping[str, Any]) -> bool:
    try:
        parsed = parse_tool_call(dict(call), return_id=False)
    except ValueError:
        return False
    return parsed is not None and isinstance(parsed["args"], dict)


def _whole(reply: Reply) -> BaseMessage:
    return message_chunk_to_message(_last_chunk(reply, 0))
