"""Finding the dates among a client's parameters, which seldom declare a format."""

import re
from copy import copy
from dataclasses import replace

from sponda.schema import Json
from sponda.tools.tool import Tool
from sponda.tools.toolkit import Toolkit

_ISO_DAY = re.compile(r"(?i)yyyy-mm-dd(?![ T]?h)")


def with_dates(toolkit: Toolkit) -> Toolkit:
    dated = copy(toolkit)
    dated.tools = {name: _dated(tool) for name, tool in toolkit.tools.items()}
    return dated


def _dated(tool: Tool) -> Tool:
    properties = {name: each | {"format": "date"} if _is_day(each) else each for name, each in tool.properties.items()}
    tool = replace(tool, parameters=tool.parameters | {"properties": properties})
    # Nothing says whether such a tool looks back or ahead.
    return tool.configured(prefer="nearest") if len(tool.period) == 1 else tool


def _is_day(schema: Json) -> bool:
    return schema.get("type") == "string" and "format" not in schema and bool(_ISO_DAY.search(str(schema)))
