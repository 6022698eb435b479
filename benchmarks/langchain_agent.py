"""A LangChain agent over the demo's tools, speaking the line protocol of `sponda chat --json`.

    python benchmarks/plant.py --command "benchmarks/langchain_agent.py --middleware"

Without `--middleware` it is the baseline, set up as a careful user would: the clock and every system and device code
are in its system prompt, each parameter has the API's own description, a tool's error goes back to the model, and its
steps are bounded. No write is approved.
With `--openai` the model is LangChain's own client, and none of Sponda's reply repair applies.
The line `/warm` has the model read the prompt that all questions share.
"""

import argparse
import json
import sys
from datetime import datetime
from typing import Any
from uuid import uuid4

import openai
from langchain.agents import create_agent
from langchain.agents.middleware import ModelCallLimitMiddleware, wrap_model_call, wrap_tool_call
from langchain_core.callbacks import UsageMetadataCallbackHandler
from langchain_core.messages import ToolMessage
from langchain_core.tools import StructuredTool
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from sponda import SpondaError, Toolkit, demo
from sponda.blocking import wait_for
from sponda.demo.plant.routes import PARAMS
from sponda.langchain import ChatSponda, SpondaMiddleware
from sponda.results.rows import tabulate
from sponda.tools.tool import Tool

Json = dict[str, Any]

MOST_STEPS = 6
MOST_TOKENS = 300
WARM = "/warm"
SYSTEM = """\
You answer questions about a water utility's plants, from the tools' results. Answer briefly, in the user's language.
Now it is {now:%A %Y-%m-%dT%H:%M}. Write dates and times in ISO format.
The systems and their devices, each with the code that the tools take:
{codes}"""


def system_prompt(toolkit: Toolkit, now: datetime) -> str:
    def rows(name: str, **arguments: str) -> Any:
        return tabulate(wait_for(toolkit.tools[name].run(arguments)))[1]

    lines = []
    for system in rows("list_systems"):
        devices = rows("list_devices", sistema=system["codice_sistema"])
        listed = ", ".join(f"{each['nome']}={each['codice_dispositivo']}" for each in devices)
        lines.append(f"{system['nome']}={system['codice_sistema']}: {listed}")
    return SYSTEM.format(now=now, codes="\n".join(lines))


def plain_tool(tool: Tool) -> StructuredTool:
    def run(**arguments: Any) -> Any:
        if tool.settings.writes:
            raise PermissionError("the user did not approve this")
        return wait_for(tool.run(arguments))

    fields = tool.parameters["properties"].items()
    described = {name: {**schema, "description": PARAMS[name]["description"]} for name, schema in fields}
    parameters = {**tool.parameters, "properties": described}
    return StructuredTool(name=tool.name, description=tool.description, args_schema=parameters, func=run)


@wrap_tool_call
def errors_to_model(request: Any, handler: Any) -> Any:
    try:
        return handler(request)
    except Exception as error:
        body = getattr(getattr(error, "response", None), "text", "")
        return ToolMessage(f"Error: {body or error}", tool_call_id=request.tool_call["id"], status="error")


@wrap_model_call
def insist(request: Any, handler: Any) -> Any:
    """A model that only says that it needs no call is asked again, for words."""
    response = handler(request)
    reply = response.result[-1]
    return response if reply.tool_calls or reply.text.strip() else handler(request.override(tool_choice="none"))


@wrap_model_call
def warm(request: Any, handler: Any) -> Any:
    warming = request.messages[-1].content == WARM
    return handler(request.override(model_settings={"max_tokens": 1}) if warming else request)


def chat_model(options: argparse.Namespace) -> Any:
    if options.openai:
        settings = {"temperature": 0, "max_tokens": MOST_TOKENS, "max_retries": 0}
        return ChatOpenAI(model="local", base_url=options.openai, api_key="unused", **settings)
    spec = options.model or ("openai:sponda" if options.model_url else None)
    return ChatSponda(spec, url=options.model_url, max_tokens=MOST_TOKENS)


def build(options: argparse.Namespace) -> Any:
    toolkit, model = demo.toolkit(options.base_url, options.now), chat_model(options)
    if options.middleware:
        middleware = SpondaMiddleware(toolkit, direct=not options.no_direct, now=options.now)
        return create_agent(model, middleware=[middleware], checkpointer=InMemorySaver())
    bound = ModelCallLimitMiddleware(run_limit=MOST_STEPS, exit_behavior="end")
    return create_agent(
        model,
        [plain_tool(tool) for tool in toolkit.tools.values()],
        system_prompt=system_prompt(toolkit, options.now),
        middleware=[errors_to_model, bound, warm, *([insist] if options.insist else [])],
        checkpointer=InMemorySaver(),
    )


def answer(agent: Any, thread: str, text: str) -> Json:
    counts, asked = UsageMetadataCallbackHandler(), {"role": "user", "content": text, "id": str(uuid4())}
    config, failure = {"configurable": {"thread_id": thread}, "callbacks": [counts]}, ""
    try:
        state = agent.invoke({"messages": [asked]}, config)
        while pauses := state.get("__interrupt__"):
            refusals = {each.id: {"decisions": [{"type": "reject"}]} for each in pauses}
            state = agent.invoke(Command(resume=refusals), config)
    except (SpondaError, openai.APIError) as error:
        failure = f"Error: {error}"
    messages = agent.get_state(config).values["messages"]
    new = messages[[each.id for each in messages].index(asked["id"]) :]
    calls = [
        {"name": call["name"], "arguments": call["args"]} for each in new for call in getattr(each, "tool_calls", ())
    ]
    trace, used = new[-1].response_metadata.get("sponda", {}), counts.usage_metadata.values()
    return {
        "answer": failure or str(new[-1].text),
        "intent": trace.get("intent") or (calls[-1]["name"] if calls else "chat"),
        "path": "error" if failure else trace.get("path", "loop"),
        "calls": calls,
        "usage": {
            "prompt_tokens": sum(each["input_tokens"] for each in used),
            "completion_tokens": sum(each["output_tokens"] for each in used),
        },
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--middleware", action="store_true", help="use SpondaMiddleware")
    parser.add_argument("--no-direct", action="store_true", help="with it, have the model write every call and answer")
    parser.add_argument("--model", help="as for sponda")
    parser.add_argument("--model-url", metavar="URL", help="an OpenAI-compatible server; name its model as openai:NAME")
    parser.add_argument("--openai", metavar="URL", help="such a server, through LangChain's ChatOpenAI")
    parser.add_argument("--insist", action="store_true", help="after an empty reply, ask again with tool_choice none")
    parser.add_argument("--base-url", metavar="URL", help="the demo API (default: a mock in this process)")
    parser.add_argument("--now", type=datetime.fromisoformat, default=datetime.now().replace(microsecond=0))
    parser.add_argument("--toolkit", choices=["demo"], help="accepted for plant.py's sake")
    agent, thread = build(parser.parse_args()), str(uuid4())
    sys.stdin.reconfigure(encoding="utf-8")
    for line in filter(None, map(str.strip, sys.stdin)):
        if line == "/new":
            agent.checkpointer.delete_thread(thread)
        else:
            print(json.dumps(answer(agent, thread, line)), flush=True)


if __name__ == "__main__":
    main()
