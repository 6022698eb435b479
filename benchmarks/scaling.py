"""How time and memory grow with ten times the tools, catalogue entries, rows of a series and linked records.

Each size runs in a process of its own with an empty cache of vectors, and makes an agent and asks two questions.
What the same process takes for the smallest input is subtracted.
"""

import argparse
import json
import resource
import subprocess
import sys
import time
from datetime import datetime, timedelta
from random import Random

from sponda import Agent, Toolkit
from sponda.models import ScriptedModel
from sponda.tools.tool import Tool

SIZES = {"tools": 3000, "entries": 50_000, "rows": 100_000, "records": 500_000}
BY_ID = {"type": "object", "properties": {"item_id": {"type": "string"}}, "required": ["item_id"]}
OF_SERIES = ("Highest temperature of meter 1 yesterday", "What was the mean temperature of meter 1 yesterday?")
OF_RECORDS = ("Which depot has the most lost parcels?", "What is the mean weight of the parcels that are not held?")
NOW = datetime(2026, 3, 2, 12)
RANDOM = Random()  # unseeded, so that no run finds the vectors of another in the cache


def word() -> str:
    return "".join(RANDOM.choice("bcdfglmnprstvz") + RANDOM.choice("aeiou") for _ in range(4))


async def nothing(arguments: object) -> list[object]:
    return []


def toolkit(tools: int = 1, entries: int = 1, rows: int = 2) -> Toolkit:
    def get_temperatures(meter: str, start: datetime, end: datetime) -> list[dict[str, str]]:
        """Temperature readings of a meter over a period."""
        step = timedelta(days=1) / rows
        return [{"at": (start + at * step).isoformat(), "degrees": f"{20 + at % 7}.5"} for at in range(rows)]

    kit = Toolkit([get_temperatures])
    for _ in range(tools - 1):
        kit.add(Tool(f"get_{word()}_{word()}", f"List the {word()} of a {word()}.", BY_ID, nothing))
    kit.catalogue("meter", [{"code": f"M-{at}", "name": f"Meter {at} {word()}"} for at in range(1, entries + 1)])
    return kit


def listings(records: int) -> Toolkit:
    def list_parcels() -> list[dict[str, object]]:
        """List the parcels."""
        states = ("sent", "lost", "held")
        return [
            {
                "id": at,
                "depot_id": at % 50,
                "status": states[at % 3],
                "weight": 20 + at % 7,
                "date": f"2026-02-1{at % 9}",
            }
            for at in range(records)
        ]

    def list_depots() -> list[dict[str, object]]:
        """List the depots."""
        return [{"id": at, "name": word()} for at in range(50)]

    return Toolkit([list_parcels, list_depots])


def measure(what: str, size: int) -> None:
    Agent(toolkit(), ScriptedModel(), now=NOW).route("Hello")
    started = time.process_time()
    kit, questions = (listings(size), OF_RECORDS) if what == "records" else (toolkit(**{what: size}), OF_SERIES)
    chat = Agent(kit, ScriptedModel(), now=NOW).conversation()
    chat.ask(questions[0])
    first = time.process_time()
    answer = chat.ask(questions[1])
    assert "mean 2" in answer.text, answer.text
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(json.dumps([first - started, time.process_time() - first, peak]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--one", nargs=2, help=argparse.SUPPRESS)
    if one := parser.parse_args().one:
        return measure(one[0], int(one[1]))
    for what, most in SIZES.items():
        runs = ([sys.executable, __file__, "--one", what, str(size)] for size in (2, most // 10, most))
        base, small, large = (json.loads(subprocess.check_output(command)) for command in runs)
        print(f"{what}: {most // 10} and {most}")
        for label, *figures in zip(
            ("first answer, CPU s", "next answer, CPU s", "memory, MB"), base, small, large, strict=True
        ):
            print(f"  {label:22}{figures[1] - figures[0]:9.2f}{figures[2] - figures[0]:9.2f}", flush=True)
    return None


if __name__ == "__main__":
    main()
