"""`sponda tools` and `/tools`."""

import sys
from collections.abc import Container, Iterator

from sponda.cli.config import load_config
from sponda.cli.drawing import console_on, table
from sponda.cli.options import ToolkitFlags
from sponda.cli.printable import one_line
from sponda.cli.records import json_lines
from sponda.cli.setup import build_toolkit
from sponda.tools.tool import Tool
from sponda.tools.toolkit import Toolkit


def show_tools(flags: ToolkitFlags, *, as_json: bool) -> None:
    config = load_config().under(flags)
    if as_json:
        with json_lines() as write:
            write([tool.openai_format() for tool in build_toolkit(flags, config).tools.values()])
    else:
        list_tools(build_toolkit(flags, config), closed=config.close)


def list_tools(toolkit: Toolkit, closed: Container[str]) -> None:
    columns = ["tool", "effect", "description"]
    if toolkit.groups:
        columns, rows = ["group", *columns], list(_by_group(toolkit, closed))
    else:
        rows = [_row(tool) for tool in toolkit.tools.values()]
    if sys.stdout.isatty():
        console_on(sys.stdout).print(table(columns, rows))
    else:
        for row in rows:
            print(*map(one_line, row), sep="\t")


def _by_group(toolkit: Toolkit, closed: Container[str]) -> Iterator[tuple[str, ...]]:
    for group, names in toolkit.groups.items():
        for name in names:
            yield (f"{group} (closed)" if group in closed else group, *_row(toolkit.tools[name]))


def _row(tool: Tool) -> tuple[str, ...]:
    return tool.name, "writes" if tool.settings.writes else "reads", tool.summary
