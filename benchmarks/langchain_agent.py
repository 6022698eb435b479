"""A LangChain agent with Sponda's middleware over the demo, speaking the line protocol of `sponda chat --json`.

    python benchmarks/plant.py --command benchmarks/langchain_agent.py

No write is approved.
"""

import argparse
import json
import sys
from datetime import datetime
from typing import Any
from uuid import uuid4

from langchain.agents import create_agent
from langchain_core.callbacks import UsageMetadataCallbackHandler
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from sponda import SpondaError, demo
from sponda.langchain import ChatSponda, SpondaMiddleware

Json = dict[str, Any]


def build(options: argparse.Namespace) -> Any:
    model = ChatSponda(options.model or ("openai:sponda" if options.model_url else None), url=options.model_url)
    middleware = SpondaMiddleware(
        demo.toolkit(options.base_url, options.now), direct=not options.no_direct, now=options.now
    )
    return create_agent(model, middleware=[middleware], checkpointer=InMemorySaver())


def answer(agent: Any, thread: str, text: str) -> Json:
    counts, asked = UsageMetadataCallbackHandler(), {"role": "user", "content": text, "id": str(uuid4())}
    config, failure = {"configurable": {"thread_id": thread}, "callbacks": [counts]}, ""
    try:
        state = agent.invoke({"messages": [asked]}, config)
        while pauses := state.get("__interrupt__"):
            refusals = {each.id: {"decisions": [{"type": "reject"}]} for each in pauses}
            state = agent.invoke(Command(resume=refusals), config)
    except SpondaError as error:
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
    parser.add_argument("--no-direct", action="store_true", help="have the model write every call and answer")
    parser.add_argument("--model", help="as for sponda")
    parser.add_argument("--model-url", metavar="URL", help="an OpenAI-compatible server; name its model as openai:NAME")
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
