"""A toolkit's tools as LangChain's, and an agent's tools as a toolkit."""

import json
from collections.abc import Callable, Iterable
from copy import copy
from dataclasses import replace
from functools import wraps
from typing import Any

from langchain_core.messages.tool import ToolOutputMixin
from langchain_core.tools import BaseTool

from sponda.blocking import wait_for
from sponda.tools.partial import Partial
from sponda.tools.passage import Passage
from sponda.tools.plain import plain
from sponda.tools.tool import Tool, tool
from sponda.tools.toolkit import Toolkit


class ToolkitTool(BaseTool):
    """A result that JSON cannot carry travels as the message's artifact."""

    source: Any

    @staticmethod
    def of(source: Tool) -> "ToolkitTool":
        return ToolkitTool(
            name=source.name,
            description=source.description,
            args_schema=source.parameters,
            response_format="content_and_artifact",
            source=source,
        )

    def _run(self, /, **arguments: Any) -> tuple[str, Any]:
        return wait_for(self._arun(**arguments))

    async def _arun(self, /, **arguments: Any) -> tuple[str, Any]:
        result = await self.source.run(arguments)
        if isinstance(result, Passage):
            return result.text, result
        return (as_content(result.data), result) if isinstance(result, Partial) else (as_content(result), None)


def as_content(result: Any) -> str:
    data = plain(result)
    return data if isinstance(data, str) else json.dumps(data, ensure_ascii=False, default=str)


def returning_json(source: BaseTool) -> BaseTool:
    """A copy of `source`, because LangChain would write a date, a model or a data frame as its `repr`."""

    def content(result: Any) -> Any:
        parts = result if isinstance(result, list) else [result]
        return result if any(isinstance(each, ToolOutputMixin) for each in parts) else as_content(result)

    def waiting(function: Callable[..., Any]) -> Callable[..., Any]:
        async def run(*given: Any, **named: Any) -> Any:
            return content(await function(*given, **named))

        return wraps(function)(run)

    changes: dict[str, Any] = {}
    if function := getattr(source, "func", None):
        changes["func"] = wraps(function)(lambda *given, **named: content(function(*given, **named)))
    if coroutine := getattr(source, "coroutine", None):
        changes["coroutine"] = waiting(coroutine)
    return source.model_copy(update=changes) if changes and source.response_format == "content" else source


def toolkit_for(declared: Toolkit, offered: Iterable[BaseTool]) -> Toolkit:
    """The tools on offer, under what `declared` says of their names. A tool that lists names for them stays too."""
    toolkit = copy(declared)
    toolkit.tools = {each.name: _under(declared, each) for each in offered}
    sources = [source for source, _ in declared.catalogues.values() if isinstance(source, str)]
    suppliers = [
        name for each in toolkit.tools.values() for names in each.settings.suppliers.values() for name in names
    ]
    for name in (*sources, *suppliers):
        if name in declared.tools:
            toolkit.tools.setdefault(name, declared.tools[name])
    groups = {group: tuple(name for name in names if name in toolkit.tools) for group, names in declared.groups.items()}
    toolkit.groups = {group: names for group, names in groups.items() if names}
    return toolkit


def _under(declared: Toolkit, offered: BaseTool) -> Tool:
    if isinstance(offered, ToolkitTool):
        return tool(offered.source)
    made = tool(offered)
    if known := declared.tools.get(made.name):
        # A catalogue is loaded outside the graph, where nothing could be injected into the agent's tool.
        return replace(made, settings=known.settings, run=known.run).configured()
    return made
