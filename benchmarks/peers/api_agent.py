"""LangChain's `create_agent` over the API, with the model's native calls, set up as a careful user would.

A small model fills every optional parameter with something, and guesses identifiers. So a table that fits one page
gets one tool with no parameters, and only a longer one keeps its filters, its paging and its lookup by id.
"""

import json
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

import httpx
from langchain.agents import create_agent
from langchain.agents.middleware import ModelCallLimitMiddleware
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import HumanMessage, SystemMessage
from langchain_core.tools import StructuredTool
from questions.judging import Json

MOST_STEPS = 8
SYSTEM = """\
You answer questions about the data of {title}. You know nothing of that data: always call the tools to fetch it, \
and never guess. Leave out every filter that the user did not give. Fetch each table that the question needs, and then \
select, join, count and compute on the rows yourself. Answer in one short sentence, in the user's language, with only \
the values that were asked for."""
# A reply that holds back, in words, is not counted as wrong.
_DECLINES = re.compile(
    r"\b(sorry|unable|cannot|can't|(do|does) ?n[o']t (have|provide|contain)|not (available|provided|possible)|please"
    r"|no (function|tool)s?|mi dispiace|non (posso|ho|è possibile))\b",
    re.IGNORECASE,
)


def tools_of(url: str, document: Json) -> Iterator[StructuredTool]:
    """A listing's description names the fields that it returns, so that the model can choose."""
    for path, methods in document["paths"].items():
        operation = methods["get"]
        shape = operation["responses"]["200"]["content"]["application/json"]["schema"]
        description = f"{operation['summary']}."
        if row := shape.get("properties", {}).get("results", {}).get("items"):
            fields = document["components"]["schemas"][row["$ref"].rpartition("/")[2]]["properties"]
            description += f" Each has: {', '.join(fields)}."
        is_short = not httpx.get(url + path.removesuffix("/{id}"), trust_env=False, verify=False).json()["next"]
        if is_short and not row:
            continue
        parameters = [] if is_short else operation["parameters"]
        schema = {
            "type": "object",
            "properties": {each["name"]: each["schema"] | {"description": each["description"]} for each in parameters},
            "required": [each["name"] for each in parameters if each["required"]],
        }
        yield StructuredTool(
            name=operation["operationId"], description=description, args_schema=schema, func=_getter(url + path)
        )


def _getter(address: str) -> Any:
    def get(**arguments: Any) -> str:
        """An error's body goes back to the model too."""
        target = address.replace("{id}", quote(str(arguments.get("id")), safe=""))
        given = {name: value for name, value in arguments.items() if value is not None}
        body = httpx.get(target, params=given, trust_env=False, verify=False).json()
        return json.dumps(body, ensure_ascii=False, separators=(",", ":"))

    return get


class ApiAgent:
    def __init__(self, model: BaseChatModel, url: str) -> None:
        document = httpx.get(f"{url}/openapi.json", trust_env=False).json()
        self._model, self._tools = model, list(tools_of(url, document))
        self._system = SYSTEM.format(title=document["info"]["title"])
        middleware = [ModelCallLimitMiddleware(run_limit=MOST_STEPS, exit_behavior="error")]
        self._agent = create_agent(model, self._tools, system_prompt=self._system, middleware=middleware)
        self._messages: list[Any] = []

    async def warm(self) -> None:
        prompt = [SystemMessage(self._system), HumanMessage("Hello")]
        await self._model.bind_tools(self._tools).ainvoke(prompt, max_completion_tokens=1)

    async def forget(self) -> None:
        self._messages = []

    async def ask(self, text: str) -> Json:
        self._messages.append(HumanMessage(text))
        known = len(self._messages)
        self._messages = (await self._agent.ainvoke({"messages": self._messages}))["messages"]
        calls = [
            f"{call['name']}({call['args']})"
            for each in self._messages[known:]
            for call in getattr(each, "tool_calls", ())
        ]
        answer = str(self._messages[-1].text)
        return {"answer": answer, "calls": calls, "declined": not answer.strip() or bool(_DECLINES.search(answer))}
