"""Many clients at once. Each reply must be, to the letter, the one that its conversation gets alone from `Agent`."""

import http.client
import random
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from plant import Json, faults, take_requests
from serving_running import conversation

from sponda import Agent, SpondaError, demo
from sponda.demo.plant.site import DEVICES, PLANT
from sponda.models import Reply, Request

_OF_A_PUMP = (
    "How many times did {name} start on {day}?",
    "Quante volte è partita la {name} il {day}?",
    "How long did {name} run on {day}?",
    "Per quante ore ha funzionato la {name} il {day}?",
)
_OF_A_SYSTEM = {
    "get_consumption": ("How much energy did {name} use on {day}?", "Quanta energia ha consumato {name} il {day}?"),
    "get_anomaly_history": ("Which anomalies began at {name} on {day}?", "Quante anomalie ha avuto {name} il {day}?"),
    "get_event_log": ("Show the event log of {name} for {day}", "Mostra il registro eventi di {name} del {day}"),
}


@dataclass(frozen=True)
class Script:
    turns: Sequence[str]
    replies: Sequence[str]


@dataclass
class Outcome:
    """`seconds` has one entry for each reply. `wrong` and `lost` have one for each conversation that went so."""

    wall: float = 0
    seconds: list[float] = field(default_factory=list)
    wrong: list[str] = field(default_factory=list)
    lost: list[str] = field(default_factory=list)


class NoModel:
    asked = 0

    async def complete(self, request: Request, on_text: object = None) -> Reply:
        self.asked += 1
        raise SpondaError("not a direct question")


def routine_cases(now: str, count: int, turns: int = 1) -> list[Json]:
    """Ten wordings, over every pump and system and 60 days. No two are alike. Later turns move to another day."""
    pumps = [(each.name, code) for code, each in DEVICES.items() if each.kind == "PMP" and each.name[-1].isdigit()]
    asked = [(text, name, "get_history", code) for text in _OF_A_PUMP for name, code in pumps]
    asked += [
        (text, row[0], operation, "") for operation, texts in _OF_A_SYSTEM.items() for text in texts
        for row in PLANT.values()
    ]  # fmt: skip
    every = [(*each, back) for each in asked for back in range(1, 61)]
    cases = []
    for text, name, operation, code, back in random.Random(0).sample(every, count):
        days = [datetime.fromisoformat(now).date() - timedelta(days=back + turn) for turn in range(turns)]
        follow_up = "and on {}?" if text.startswith(("How", "Which", "Show")) else "e il {}?"
        arguments = {"inizio": f"{days[-1]}T00:00:00"} | ({"codice_dispositivo": code} if code else {})
        said = [text.format(name=name, day=days[0]), *map(follow_up.format, days[1:])]
        cases.append({"now": now, "turns": said, "expect": {"calls": [{"operation": operation, "args": arguments}]}})
    return cases


def scripts(cases: Iterable[Json], api: str, now: str) -> list[Script]:
    """The cases that `Agent` gets right with no model, as the plant benchmark judges them, with its replies."""
    agent = Agent(demo.toolkit(api), model := NoModel(), now=datetime.fromisoformat(now))
    found = []
    for case in cases:
        asked, chat = model.asked, agent.conversation()
        answers = [chat.ask(text) for text in case["turns"]]
        wrong = faults(case, answers[-1].text, take_requests(api))
        if model.asked == asked and answers[-1].trace.path == "direct" and not wrong:
            found.append(Script(case["turns"], [answer.text for answer in answers]))
    return found


def run(url: str, plays: Sequence[Script], clients: int, on_reply: Callable[[int], None] = lambda _: None) -> Outcome:
    """`on_reply` is told how many replies have come."""
    outcome, lock = Outcome(), threading.Lock()

    def play(script: Script) -> None:
        before = time.perf_counter()
        try:
            for text, expected, got in zip(script.turns, script.replies, conversation(url, script.turns), strict=True):
                with lock:
                    outcome.seconds.append(time.perf_counter() - before)
                    on_reply(len(outcome.seconds))
                before = time.perf_counter()
                if got != expected:
                    outcome.wrong.append(f"{text!r}: {got!r} in place of {expected!r}")
                    return
        except (OSError, http.client.HTTPException) as error:
            outcome.lost.append(f"{script.turns[0]!r}: {error!r}")

    started = time.perf_counter()
    with ThreadPoolExecutor(clients) as pool:
        list(pool.map(play, plays))
    outcome.wall = time.perf_counter() - started
    return outcome
