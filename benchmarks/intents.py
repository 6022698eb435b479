"""Scores the terminal agent's router, through `Agent.aroute`.

A row has `text` and `label`: an intent, or `act_local` for any group that works on this machine. Rows with a `source`
are also reported by it. `fresh` is held out: it runs only when named, and nothing is tuned on it.
"""

import argparse
import asyncio
import json
import statistics
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from sponda import Agent
from sponda.workspace import Workspace

SETS = Path(__file__).with_suffix("")


def share(hits: list[bool]) -> str:
    return f"{sum(hits)}/{len(hits)} ({sum(hits) / len(hits):.1%})"


async def score(agent: Agent, path: Path, *, show: bool) -> None:
    figures: dict[str, list[bool]] = defaultdict(list)
    seconds = []
    for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        before = time.perf_counter()
        route = await agent.aroute(row["text"])
        seconds += [] if route.gate else [time.perf_counter() - before]
        label = row["label"]
        right = route.intent == label or (label == "act_local" and route.intent not in ("chat", "web"))
        fault = "chats that open a tool" if label == "chat" else "orders that open none"
        figures["right intent"].append(right)
        figures["reach the gate"].append(route.gate)
        for name in (fault, *([f"{fault}: {row['source']}"] if "source" in row else [])):
            figures[name].append(bool(route.tools) == (label == "chat"))
        if show and not right:
            print(f"{label} as {route.intent} ({route.confidence:.0%}): {row['text']}")
    print(path.stem, *(f"  {name:50}{share(hits)}" for name, hits in sorted(figures.items())), sep="\n")
    print(f"  {'median time without the gate':50}{statistics.median(seconds) * 1000:.0f} ms")


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=["cases", "tuning"], help="names or JSON Lines files")
    parser.add_argument("--model", help="the gate's model, as for sponda")
    parser.add_argument("--show", action="store_true", help="print each request that is misrouted")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as empty:
        agent = Agent(Workspace(empty), options.model)
        await agent.aroute("hello")
        for name in options.sets:
            await score(agent, Path(name) if Path(name).is_file() else SETS / f"{name}.jsonl", show=options.show)


if __name__ == "__main__":
    asyncio.run(main())
