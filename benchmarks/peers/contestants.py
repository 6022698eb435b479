"""Puts one database's questions to each contestant in turn, under a time limit, and judges the last answer."""

import asyncio
import sqlite3
import tempfile
import threading
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, closing
from pathlib import Path
from typing import Any

import openai
from langchain.agents.middleware.model_call_limit import ModelCallLimitExceededError
from langchain_core.callbacks import get_usage_metadata_callback
from langchain_core.language_models import BaseChatModel
from peers.api_agent import ApiAgent
from peers.sponda_agent import SpondaAgent
from peers.sql_agent import SqlAgent
from questions.judging import Json, faults, rivals, verdict
from questions.server import Api


async def converse(agent: Any, turns: Sequence[str], limit: float) -> Json:
    """The last reply, with its time and tokens. A message that gets no answer ends the conversation."""
    await agent.forget()
    for text in turns:
        before = time.perf_counter()
        with get_usage_metadata_callback() as counts:
            try:
                reply = await asyncio.wait_for(agent.ask(text), limit)
            except (TimeoutError, ModelCallLimitExceededError, openai.APIStatusError) as error:
                reply = {"answer": "", "declined": True, "failure": type(error).__name__}
        tokens = sum((reply.get("usage") or {}).values()) + sum(
            each["total_tokens"] for each in counts.usage_metadata.values()
        )
        reply |= {"seconds": round(time.perf_counter() - before, 3), "tokens": tokens}
        if "failure" in reply:
            await agent.warm()
            break
    return reply


async def run_database(
    database: Path, turns: Sequence[tuple[Json, str]], weights: Path, model: Callable[[], BaseChatModel], limit: float
) -> AsyncIterator[Json]:
    """Exploring, loading the model, and reading the prompt that all questions share are left out of the times."""
    async with AsyncExitStack() as stack:
        api, folder = stack.enter_context(Api(database, 0)), Path(stack.enter_context(tempfile.TemporaryDirectory()))
        threading.Thread(target=api.serve_forever, daemon=True).start()
        stack.callback(api.shutdown)
        db, sponda = stack.enter_context(closing(sqlite3.connect(database))), SpondaAgent(weights, api.url, folder)
        stack.push_async_callback(sponda.close)
        makers = {
            "sponda": lambda: sponda,
            "langchain": lambda: ApiAgent(model(), api.url),
            "sql": lambda: SqlAgent(model(), database),
        }
        agents: dict[str, Any] = {}
        for case, name in turns:
            if name not in agents:
                agents[name] = makers[name]()
                await agents[name].warm()
            reply = await converse(agents[name], case["turns"], limit)
            problems = faults(case, reply["answer"], rivals(db, case))
            kept = {
                key: reply[key] for key in ("answer", "path", "calls", "failure", "seconds", "tokens") if key in reply
            }
            yield {"id": case["id"], "contestant": name, "verdict": verdict(problems, reply), "faults": problems} | kept
