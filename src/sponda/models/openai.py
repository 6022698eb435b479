"""A model on a server with OpenAI's API: llama-server, vLLM, LM Studio and their like."""

import re
from contextlib import aclosing
from dataclasses import replace

from sponda.errors import SpondaError
from sponda.models.capabilities import findings
from sponda.models.openai_format import MISSHAPEN, chat_body, read_stream
from sponda.models.openai_servers import Description, describe
from sponda.models.protocol import Capabilities, Reply, Request
from sponda.models.reasoning import Visible
from sponda.models.served import ServedModel, has_prefill
from sponda.models.transport import Refused, Transport

# Fields that a request can do without, and that a strict server refuses by name.
_OPTIONAL = ("chat_template_kwargs", "stream_options", "seed", "top_logprobs", "logprobs")
# vLLM's words for a field or a grammar that it will not take.
_ABOUT_THE_GRAMMAR = re.compile(r"grammar|structured.?output|guid(ed|ance)|bnf|lark", re.IGNORECASE)


class OpenAIModel(ServedModel):
    """`name` is the server's name for the model, and `label` ours."""

    def __init__(self, name: str, transport: Transport, *, label: str = "", think: bool = False) -> None:
        super().__init__(label or f"openai:{name}", transport, think=think)
        self._model = name
        self._description: Description | None = None
        self._capabilities: Capabilities | None = None
        self._refused: frozenset[str] = frozenset()

    async def identity(self) -> str:
        server = await self._describe()
        return f"{self._name}@{server.version} at {self._transport.origin}{server.base}"

    async def capabilities(self) -> Capabilities:
        if self._capabilities is None:
            server = await self._describe()
            found = await findings(await self.identity(), server.told, self._generate)
            self._unopened, self._prefills_json = found.pop("unopened"), server.kind == "llama.cpp"
            self._capabilities = Capabilities(**found, context=server.context)
        return self._capabilities

    async def _describe(self) -> Description:
        if self._description is None:
            try:
                self._description = await describe(self._transport, self._model)
            except MISSHAPEN:
                raise self._transport.unreadable() from None
        return self._description

    async def _generate(self, request: Request, visible: Visible) -> Reply:
        server = await self._describe()
        body = chat_body(request) | {"model": self._model, "chat_template_kwargs": {"enable_thinking": self._think}}
        # llama.cpp returns the line break after a template's empty reasoning as content, ahead of any grammar.
        visible.padded = server.kind == "llama.cpp" and server.told["thinking"] and not has_prefill(request)
        if server.kind == "vllm" and has_prefill(request):
            body |= {"continue_final_message": True, "add_generation_prompt": False}
        if request.schema is not None and server.thinks_past_schema and not (self._think or has_prefill(request)):
            body["reasoning_format"] = "none"
        if request.grammar and server.kind == "llama.cpp":
            body["grammar"] = request.grammar
        if request.grammar and server.kind == "vllm":
            body["structured_outputs"] = {"grammar": request.grammar}
        while True:
            body = {name: value for name, value in body.items() if name not in self._refused}
            try:
                async with aclosing(self._transport.lines(f"{server.base}/chat/completions", body)) as lines:
                    return replace(await read_stream(lines, self._transport, visible), model=self._name)
            except Refused as error:
                if error.status in (404, 405) and "model" not in error.said:
                    url = self._transport.url
                    raise SpondaError(f"{url} is not an OpenAI-compatible API. Check --model-url.") from None
                named = {name for name in _OPTIONAL if name in body and name.removeprefix("top_") in error.said}
                if error.status in (400, 422) and named:
                    self._refused |= named
                elif "structured_outputs" in body and _may_refuse_grammar(error) and not visible.started:
                    # For this request only, since the next grammar may be one that it takes.
                    del body["structured_outputs"]
                else:
                    raise


def _may_refuse_grammar(error: Refused) -> bool:
    """The wording of a 400 depends on vLLM's version and grammar library. It can also come inside the stream."""
    return error.status in (400, 422) or (error.is_final and bool(_ABOUT_THE_GRAMMAR.search(error.said)))
