"""What the back ends share: a request made fit for its server, and silent failures made loud."""

import json
import re
from abc import ABC, abstractmethod
from dataclasses import replace

from sponda.errors import SpondaError
from sponda.models.openai_format import ContextOverflow
from sponda.models.protocol import Capabilities, Message, OnText, Reply, Request
from sponda.models.reasoning import Visible
from sponda.models.transport import Refused, Transport

THINKING_TOKENS = 2048
_SMALLEST_CUT = 512  # no server cuts a prompt to fewer tokens
_OVERFLOW = re.compile(
    r"maximum (context|model) length|context holds|context.{0,12}overflow|n_keep.{0,20}n_ctx|prompt is too long"
    r"|(exceed|greater than|longer than).{0,40}context|context (size|length|window).{0,12}exceeded",
    re.IGNORECASE,
)
_MALFORMED_CALL = re.compile(
    r"pars\w+ (tool|input)|tool.{0,20}pars|not match the expected|XML syntax|JSON|invalid char"
)


class ServedModel(ABC):
    """A model behind HTTP. Belongs to no one thread or event loop."""

    def __init__(self, name: str, transport: Transport, *, think: bool = False) -> None:
        self._name, self._transport, self._think = name, transport, think
        self._thinks, self._unopened = think, False  # both are also learned from its replies
        self._prefills_json = False

    @abstractmethod
    async def capabilities(self) -> Capabilities: ...

    @abstractmethod
    async def _generate(self, request: Request, visible: Visible) -> Reply:
        """Send `request` as it is, and pass the content through `visible`."""

    async def complete(self, request: Request, on_text: OnText | None = None) -> Reply:
        able = await self.capabilities()
        request = self._fitted(request, able)
        # Every word takes a token at least, which shows up the servers that cut a prompt and say nothing.
        words = sum(len(message.content.split()) for message in request.messages)
        if able.context and words > able.context:
            raise ContextOverflow(
                f"the prompt has {words} tokens or more, and the model's context holds {able.context}"
            )
        try:
            reply = await self._answer(request, on_text)
        except Refused as error:
            if error.is_final and _OVERFLOW.search(error.said):
                raise ContextOverflow(error.said) from None
            if request.tools and error.status in (200, 500) and _MALFORMED_CALL.search(error.said):
                return Reply("", model=self._name)
            if request.grammar and re.search("Failed to initialize samplers|parse grammar", error.said):
                raise SpondaError("the grammar is not valid GBNF with a `root` rule") from None
            if "Failed to initialize samplers" in error.said:
                raise SpondaError(
                    "the schema gives no usable grammar, or the prefill is not the start of JSON that fits it"
                ) from None
            raise
        if _SMALLEST_CUT <= (read := reply.usage.prompt_tokens) < words:
            raise ContextOverflow(f"the prompt has {words} tokens or more, and the server cut it to {read}")
        # Ollama lets white space follow the JSON, up to the token limit.
        if reply.cut_off and request.schema is not None and _is_whole_json(reply.text):
            reply = replace(reply, cut_off=False)
        may_be_empty = reply.cut_off or request.tools or request.stop or has_prefill(request)
        if not (reply.text.strip() or reply.calls or may_be_empty):
            raise SpondaError(f"{self._name} gave an empty reply. Try again, or check the model's chat template.")
        return reply

    async def _answer(self, request: Request, on_text: OnText | None) -> Reply:
        """Where thinking cannot be switched off, it gets tokens of its own."""
        if self._unopened and request.stop:
            # The server would also stop inside the reasoning, which would then pass for a whole reply.
            reply = await self._answer(replace(request, stop=()), None)
            text = re.split("|".join(map(re.escape, request.stop)), reply.text, maxsplit=1)[0]
            return unstreamed(replace(reply, text=text, cut_off=reply.cut_off and text == reply.text), on_text)
        allowed = self._thinks
        free = self._unopened and request.schema is None and not request.grammar
        visible = Visible(on_text, unopened=self._unopened, free=free)
        reply = await self._generate(
            replace(request, max_tokens=request.max_tokens + allowed * THINKING_TOKENS), visible
        )
        self._thinks |= visible.thought and reply.cut_off
        self._unopened |= visible.unopened
        if self._thinks and not allowed and not (reply.text or reply.calls):
            return in_place_of(reply, await self._answer(request, on_text))
        return reply

    def _fitted(self, request: Request, able: Capabilities) -> Request:
        if request.grammar and (request.tools or request.schema is not None):
            raise SpondaError("a request with a grammar can have no schema and no tools")
        if request.tools and not able.tools:
            raise SpondaError(f"{self._name} has no native tool calls on this server. Send a schema instead of tools.")
        if not able.vision and any(message.images for message in request.messages):
            raise SpondaError(f"{self._name} cannot see images. Name a model that can, with --vision-model.")
        # Given an empty prefill, llama.cpp leaves out the reply's header, and the model writes "assistant" itself.
        if request.messages[-1:] == (Message("assistant", ""),):
            request = replace(request, messages=request.messages[:-1])
        if request.schema is not None and (not able.schema or (has_prefill(request) and not self._prefills_json)):
            request = with_schema_in_prompt(request)
        return replace(request, logprobs=request.logprobs and able.logprobs and not request.tools)


def unstreamed(reply: Reply, on_text: OnText | None) -> Reply:
    """Passes on, at once, a text that could not be streamed."""
    if on_text and reply.text:
        on_text(reply.text)
    return reply


def in_place_of(wasted: Reply, again: Reply) -> Reply:
    return replace(again, usage=replace(wasted.usage, prompt_tokens=0) + again.usage)


def _is_whole_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return not text[-1].isdigit()


def has_prefill(request: Request) -> bool:
    return bool(request.messages) and request.messages[-1].role == "assistant"


def with_schema_in_prompt(request: Request) -> Request:
    schema = json.dumps(request.schema, default=dict, ensure_ascii=False)
    rule = f"Reply with JSON that fits this JSON Schema, and nothing else:\n{schema}"
    rest = request.messages
    # Many templates take only one system message.
    if rest and rest[0].role == "system":
        rule, rest = f"{rest[0].content}\n\n{rule}", rest[1:]
    return replace(request, messages=(Message("system", rule), *rest), schema=None)
