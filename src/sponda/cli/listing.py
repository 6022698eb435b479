"""`sponda tools`."""

import sys

from sponda.cli.drawing import console_on, table
from sponda.cli.printable import one_line
from sponda.cli.records import json_lines
from sponda.cli.setup import Setup


def show_tools(setup: Setup, *, as_json: bool) -> None:
    if as_json:
        with json_lines() as write:
            write([tool.openai_format() for tool in setup.toolkit().tools.values()])
        return
    rows = [
        (tool.name, "writes" if tool.settings.writes else "reads", tool.summary)
        for tool in setup.toolkit().tools.values()
    ]
    if sys.stdout.isatty():
        console_on(sys.stdout).print(table(("tool", "effect", "description"), rows))
    else:
        for row in rows:
            print(*map(one_line, row), sep="\t")
