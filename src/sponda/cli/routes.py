"""`sponda route`."""

import asyncio
from contextlib import nullcontext
from typing import TYPE_CHECKING

from sponda.cli.config import load_config
from sponda.cli.lines import checked, read_lines
from sponda.cli.options import AgentFlags
from sponda.cli.printable import one_line
from sponda.cli.problems import describe, report
from sponda.cli.records import Record, json_lines
from sponda.cli.setup import build_agent, build_toolkit
from sponda.cli.status import StatusLine

if TYPE_CHECKING:
    from sponda.agent import Agent

RANKED = 10
NO_ROUTE: Record = {"intent": "", "confidence": 0.0, "gate": False, "tools": [], "ranking": []}


def show_routes(flags: AgentFlags, text: str | None, *, as_json: bool) -> None:
    """The route of `text`, or of each line of stdin. There, a bad line gets an empty route and the next is read."""
    with json_lines() if as_json else nullcontext(None) as write, asyncio.Runner() as runner:
        agent, show = _agent(flags), write or _print_route
        if text is not None:
            show(runner.run(_route(agent, text)))
            return
        for line in read_lines():
            try:
                record = runner.run(_route(agent, line))
            except Exception as error:
                report(describe(error))
                record = NO_ROUTE
            show(record)


def train_router(flags: AgentFlags) -> None:
    with StatusLine(wanted=True).running():
        # The router is trained, or taken from the cache, when it meets its first message.
        asyncio.run(_agent(flags).aroute("hello"))
    print("The router is up to date.")


def _agent(flags: AgentFlags) -> "Agent":
    config = load_config().under(flags)
    return build_agent(build_toolkit(flags, config), flags, config)


async def _route(agent: "Agent", text: str) -> Record:
    route = await agent.aroute(checked(text))
    return {
        "intent": route.intent,
        "confidence": round(float(route.confidence), 4),
        "gate": bool(route.gate),
        "tools": list(route.tools),
        "ranking": list(route.ranking[:RANKED]),
    }


def _print_route(record: Record) -> None:
    gate = ", gate consulted" if record["gate"] else ""
    opened, ranking = (", ".join(record[key]) or "none" for key in ("tools", "ranking"))
    print(
        one_line(
            f"{record['intent'] or 'no route'} ({record['confidence']:.0%}{gate}); opens {opened}; ranking {ranking}"
        )
    )
