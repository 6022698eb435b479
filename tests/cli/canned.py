"""An agent with fixed answers, chosen by the message. Run as a script, this is `sponda` on that agent."""

import asyncio
import subprocess
import sys
from datetime import datetime, timedelta
from types import SimpleNamespace

from sponda.answers.answer import Answer, Event, Section, Trace
from sponda.errors import SpondaError, ToolError
from sponda.models import Message, Usage
from sponda.tools.tool import Call
from sponda.tools.toolkit import Toolkit

WRITE = Call("close_valve", {"valve": "V\u200b1"})
EDIT = Call("replace", {"path": "a.txt"}, "--- a.txt\n+++ a.txt\n@@ -1 +1 @@\n-old\n+new\x1b[2J\n")
COMMAND = Call("run", {"command": "ls"}, "ls **/*.py \\\n-l\r")
MARKDOWN = "Use **grep** on `a.txt`:\n\n- first\n- second"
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
        self.approve = settings.get("approve")

    def conversation(self, history=()):
        return Conversation(self.approve, history)

    async def aroute(self, text):
        refuse_bad_message(text)
        Agent.routed = text
        ranking = tuple(f"tool_{n}" for n in range(12))
        return SimpleNamespace(intent="tool_0", confidence=0.9, gate=False, tools=ranking[:1], ranking=ranking)


class Conversation:
    def __init__(self, approve, history):
        self.approve, self.turns, self.history, self.closed = approve, len(history) // 2, tuple(history), set()

    async def aask(self, text, on_text=None, *, group=None, attached=""):
        made = await self.reply(text, on_text, group, attached)
        self.history += (Message("user", text), Message("assistant", made.text))
        return made

    async def reply(self, text, on_text, group, attached):
        refuse_bad_message(text)
        self.turns += 1
        stream = on_text or (lambda piece: None)
        match text:
            case "crash":
                raise KeyError("oops")
            case "fail":
                return answer("The service cannot be reached.", failed=True)
            case "write" | "edit" | "command":
                call = {"write": WRITE, "edit": EDIT, "command": COMMAND}[text]
                return answer("Done." if await self.approve(call) else "Refused.")
            case "editable":
                verdict = await self.approve(Call("run", {"command": "ls"}, editable="command"))
                return answer(f"Verdict: {verdict}.")
            case "order" | "chiudi tutte le valvole":
                among = tuple(Call("close_valve", {"valve": at}, f"Close valve {at}") for at in range(22))
                verdicts = [await self.approve(Call(each.name, each.arguments, each.preview, among)) for each in among]
                return answer(f"Approved {sum(verdicts)}.")
            case "which groups":
                return answer(f"forced {group}, closed {sorted(self.closed)}")
            case "attached":
                return answer(f"Attached: {attached!r}")
            case "ciao":
                return answer("Ciao.", lang="it")
            case "explanation":
                stream(MARKDOWN[:8])
                return answer(MARKDOWN, path="chat")
            case "file":
                return answer(MARKDOWN)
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


def answer(text, path="direct", lang="en", **rest):
    calls, events = (Call("get_orders", {"day": "2026-02-24"}),), (Event("period", "[red]yesterday"),)
    return Answer(text, Trace("get_orders", path, calls, Usage(30, 4), 0.5, "tiny.gguf", events), lang, **rest)


def get_orders(day: str) -> list[str]:
    """The orders of a day."""
    return []


def cancel_order(number: int) -> None:
    """Cancel an order."""


class Workspace(Toolkit):
    def __init__(self, root, **settings):
        super().__init__([get_orders])
        Workspace.given = {"root": root, **settings}
        self.add(cancel_order, writes=True)
        self.group("read", [get_orders])
        self.group("edit", [cancel_order])
        self.edits = [{"en": "Restored.", "it": "Ripristinato."}]

    def undo(self):
        if not self.edits:
            raise ToolError({"en": "Nothing to undo.", "it": "Niente da annullare."})
        return self.edits.pop()


TOOLS = [get_orders]

if __name__ == "__main__":
    from sponda.cli import main

    sys.modules["sponda.agent"] = SimpleNamespace(Agent=Agent)
    sys.modules["sponda.workspace"] = SimpleNamespace(Workspace=Workspace)
    main()
