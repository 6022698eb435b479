"""An agent with fixed answers, chosen by the message. Run as a script, this is `sponda` on that agent."""

import asyncio
import subprocess
import sys
from datetime import datetime, timedelta
from types import SimpleNamespace

from sponda.answers.answer import Answer, Event, Section, Trace
from sponda.errors import SpondaError
from sponda.models import Usage
from sponda.tools.tool import Call

WRITE = Call("close_valve", {"valve": "V\u200b1"})
HOSTILE = "[bold]a[/bold] :smile: \x1b[2J"
TABLE = Section(
    "Orders: 2.\n- plain rows",
    "Orders: 2.",
    columns=("[i]name", "weight"),
    rows=(("Alfa", "8 kg"), (HOSTILE, "12 kg")),
    notes=("Rows shown: 2 of 9.",),
)
SERIES = Section(
    "Mean 11.5.", "Mean 11.5.", series=tuple((datetime(2026, 2, 24) + timedelta(hours=n), n) for n in range(24))
)


class Agent:
    def __init__(self, toolkit, model, **settings):
        Agent.given = {"model": model, **settings}
        self.approve = settings["approve"]

    def conversation(self):
        return Conversation(self.approve)

    async def aroute(self, text):
        refuse_bad_message(text)
        ranking = tuple(f"tool_{n}" for n in range(12))
        return SimpleNamespace(intent="tool_0", confidence=0.9, gate=False, tools=ranking[:1], ranking=ranking)


class Conversation:
    def __init__(self, approve):
        self.approve, self.turns = approve, 0

    async def aask(self, text, on_text=None):
        refuse_bad_message(text)
        self.turns += 1
        stream = on_text or (lambda piece: None)
        match text:
            case "crash":
                raise KeyError("oops")
            case "fail":
                return answer("The service cannot be reached.", failed=True)
            case "write":
                return answer("Done." if await self.approve(WRITE) else "Refused.")
            case "stream":
                stream("A pump ")
                stream("moves")
                return answer("A pump moves water.")
            case "stream forever":
                stream("Once upon")
                await asyncio.Event().wait()
            case "wait":
                await asyncio.Event().wait()
            case "sections":
                return answer(f"Before.\n{TABLE.text}\n{SERIES.text}\nAfter.", sections=(TABLE, SERIES))
            case "hostile":
                return answer(HOSTILE)
            case "noisy":
                print("from a tool")
                subprocess.run([sys.executable, "-c", "print('from a child')"], check=True)
        return answer(f"Turn {self.turns}: {text}")


def refuse_bad_message(text):
    if not text.strip():
        raise SpondaError("the message is empty.")
    if len(text) > 100:
        raise SpondaError("the message is too long.")


def answer(text, **rest):
    calls, events = (Call("get_orders", {"day": "2026-02-24"}),), (Event("period", "[red]yesterday"),)
    return Answer(text, Trace("get_orders", "direct", calls, Usage(30, 4), 0.5, "tiny.gguf", events), "en", **rest)


def get_orders(day: str) -> list[str]:
    """The orders of a day."""
    return []


TOOLS = [get_orders]

if __name__ == "__main__":
    from sponda.cli import main

    sys.modules["sponda.agent"] = SimpleNamespace(Agent=Agent)
    main([*sys.argv[1:], "--toolkit", "__main__:TOOLS"])
