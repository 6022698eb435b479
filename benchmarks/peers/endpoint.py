"""The bare model behind OpenAI's chat API, with tools offered and read as SmolLM2's model card does it.

Nothing is repaired or retried: a call that is not valid JSON comes back as text. Replies are not streamed.
It prints its URL. `GET /_usage` gives the tokens spent since the last such request.
"""

import argparse
import asyncio
import json
import re
import socket
import sys
from contextlib import suppress
from dataclasses import asdict
from typing import Any
from uuid import uuid4

import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request as Incoming
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from sponda import SpondaError
from sponda.models import Message, Model, Reply, Request, Usage, embedded, load_model
from sponda.models.default import FALLBACK

Json = dict[str, Any]

CONTEXT_TOKENS = 8192
# Room for more than one long prompt: forge rewrites the tools when it retries.
PROMPT_CACHE_MIB = 2048
# Word for word from the card of HuggingFaceTB/SmolLM2-1.7B-Instruct (Apache 2.0), since the model was trained on it.
OFFER = """\
You are an expert in composing functions. You are given a question and a set of possible functions.\x20
Based on the question, you will need to make one or more function/tool calls to achieve the purpose.\x20
If none of the functions can be used, point it out and refuse to answer.\x20
If the given question lacks the parameters required by the function, also point it out.

You have access to the following tools:
<tools>{{ tools }}</tools>

The output MUST strictly adhere to the following format, and NO other text MUST be included.
The example format is as follows. Please make sure the parameter type is correct. \
If no function call is needed, please make the tool calls an empty list '[]'.
<tool_call>[
{"name": "func_name1", "arguments": {"argument1": "value1", "argument2": "value2"}},
... (more tool calls as required)
]</tool_call>"""
CALLS = re.compile(r"<tool_call>(.*?)</tool_call>", re.DOTALL)
# For `tool_choice: none`. The tools stay in the prompt, so that its cache holds.
WORDS = {"type": "object", "properties": {"answer": {"type": "string"}}, "required": ["answer"]}


def as_turn(message: Json) -> Message:
    """The model's chat template knows neither calls nor results."""
    content = message.get("content") or ""
    text = content if isinstance(content, str) else "".join(part["text"] for part in content)
    if message["role"] == "tool":
        return Message("user", f"<tool_response>{text}</tool_response>")
    if functions := [call["function"] for call in message.get("tool_calls") or ()]:
        calls = [{"name": each["name"], "arguments": json.loads(each["arguments"])} for each in functions]
        text += f"<tool_call>{json.dumps(calls, ensure_ascii=False)}</tool_call>"
    return Message(message["role"], text)


def type_first(schema: Json) -> Json:
    """The order of the card's examples. After a leading `properties`, the model copies that key into its arguments."""
    return dict(sorted(schema.items(), key=lambda pair: pair[0] != "type"))


def as_request(body: Json) -> Request:
    turns = [as_turn(message) for message in body["messages"]]
    if tools := body.get("tools"):
        tools = json.loads(json.dumps(tools), object_hook=type_first)
        offer = OFFER.replace("{{ tools }}", json.dumps(tools, ensure_ascii=False))
        system = "\n\n".join([offer, *(turn.content for turn in turns if turn.role == "system")])
        turns = [Message("system", system), *(turn for turn in turns if turn.role != "system")]
    return Request(
        tuple(turns),
        schema=WORDS if body.get("tool_choice") == "none" else None,
        max_tokens=body.get("max_completion_tokens") or body.get("max_tokens") or 512,
        temperature=body.get("temperature") or 0,
        # With a stop given, an empty reply is not an error.
        stop=("<|im_end|>",),
    )


def as_message(text: str, *, words: bool = False) -> Json:
    message: Json = {"role": "assistant", "content": text}
    with suppress(ValueError, KeyError, TypeError):
        if words:
            return message | {"content": json.loads(text)["answer"]}
        found = CALLS.search(text)
        written = json.loads(found[1] if found else text)
        if isinstance(written, list):
            functions = [{"name": each["name"], "arguments": json.dumps(each.get("arguments", {}))} for each in written]
            calls = [{"id": uuid4().hex, "type": "function", "function": each} for each in functions]
            message["content"] = CALLS.sub("", text).strip() if found else ""
            message |= {"tool_calls": calls} if calls else {}
    return message


def as_completion(reply: Reply, request: Request) -> Json:
    message = as_message(reply.text, words=request.schema is not None)
    finish = "tool_calls" if "tool_calls" in message else "length" if reply.cut_off else "stop"
    usage = asdict(reply.usage)
    return {
        "id": uuid4().hex,
        "object": "chat.completion",
        "model": "local",
        "choices": [{"index": 0, "message": message, "finish_reason": finish}],
        "usage": usage | {"total_tokens": sum(usage.values())},
    }


def application(model: Model) -> Starlette:
    spent: list[Usage] = []

    async def complete(incoming: Incoming) -> Response:
        try:
            request = as_request(await incoming.json())
        except (ValueError, KeyError, TypeError) as error:
            return JSONResponse({"error": {"message": f"not a chat request: {error!r}"}}, 400)
        # A client that was stopped at the time limit must not leave the model busy.
        writing, leaving = asyncio.create_task(model.complete(request)), asyncio.ensure_future(incoming.receive())
        await asyncio.wait([writing, leaving], return_when=asyncio.FIRST_COMPLETED)
        leaving.cancel()
        if writing.cancel():
            return Response(status_code=499)
        try:
            reply = writing.result()
        except SpondaError as error:
            return JSONResponse({"error": {"message": str(error)}}, 400)
        spent.append(reply.usage)
        return JSONResponse(as_completion(reply, request))

    async def usage(_: Incoming) -> Response:
        total = sum(spent, Usage())
        spent.clear()
        return JSONResponse(asdict(total))

    return Starlette(routes=[Route("/v1/chat/completions", complete, methods=["POST"]), Route("/_usage", usage)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", default=f"hf:{FALLBACK.repo}", help="as for sponda (default: %(default)s)")
    parser.add_argument("--port", type=int, default=0)
    options = parser.parse_args()
    # The engine's other settings stay those that Sponda runs with.
    embedded.CONTEXT_TOKENS, embedded.PROMPT_CACHE_MIB = CONTEXT_TOKENS, PROMPT_CACHE_MIB
    try:
        model = load_model(options.model)
        asyncio.run(model.complete(Request((Message("user", "Hello"),), max_tokens=1)))
    except SpondaError as error:
        sys.exit(str(error))
    with socket.create_server(("127.0.0.1", options.port)) as listening:
        print(f"http://127.0.0.1:{listening.getsockname()[1]}/v1", flush=True)
        uvicorn.Server(uvicorn.Config(application(model), log_level="warning")).run([listening])


if __name__ == "__main__":
    main()
