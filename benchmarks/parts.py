"""What each part is worth: the plant's questions in one process, with one part switched off at a time.

The judge is that of plant.py. `lost` and `won` count the cases that differ from the run with every part on.
Without routing the model is shown every tool, but the router still says whether any is wanted.
A request that the model has already answered gets the same reply, so tokens are reported and times are not.
"""

import argparse
import asyncio
import json
import statistics
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Any
from unittest.mock import patch

from plant import Json, case_file, judged, take_requests

from sponda import Agent, Call, demo
from sponda.cli.records import answer_record, error_record
from sponda.demo.plant import Server
from sponda.evaluate.scores import share
from sponda.guards import GUARDS
from sponda.models import Capabilities, Model, OnText, Reply, Request, load_model
from sponda.models.protocol import capabilities_of
from sponda.results import STEPS
from sponda.routing.binding import Binder, Draft
from sponda.turn.prepare import _route
from sponda.turn.speaking.prompts import open_parameters


@dataclass(frozen=True)
class Off:
    """Names of guards and steps, and stand-ins for the parts that have no switch."""

    names: Sequence[str] = ()
    patches: Mapping[str, object] = field(default_factory=dict)


def every_tool(setup: Any, read: Any) -> Any:
    route = _route(setup, read)
    return replace(route, tools=tuple(setup.toolkit.tools)) if route.tools else route


def blank_drafts(*arguments: Any, drafts: Callable[..., Iterator[Draft]] = Binder.drafts) -> Iterator[Draft]:
    return (replace(draft, call=Call(draft.call.name)) for draft in drafts(*arguments))


def whole_schema(turn: Any, tool: Any) -> Json:
    return open_parameters(replace(turn, course=replace(turn.course, author="client")), tool)


UNROUTED = {
    "sponda.turn.prepare._route": every_tool,
    "sponda.turn.prepare._rivals": lambda *_: [],
    "sponda.turn.prepare._complete": lambda *_: False,
}
UNGROUNDED = {
    f"sponda.turn.finish.{check}": lambda *_, **__: None for check in ("misworded", "unsupported", "claims_action")
}
MODEL_WRITES = {
    "sponda.routing.binding.Binder.drafts": blank_drafts,
    "sponda.turn.speaking.prompts.open_parameters": whole_schema,
    "sponda.turn.speaking.calling.open_parameters": whole_schema,
    "sponda.turn.prepare._complete": lambda turn, _, draft: (
        not turn.setup.toolkit.tools[draft.call.name].settings.writes
    ),
}
PARTS = {
    "routing": Off(patches=UNROUTED),
    **{name: Off([name]) for name in GUARDS},
    "enrichment": Off(["analyse", "humanise"]),
    **{name: Off([name]) for name in ("humanise", "focus", "trim")},
    "grounding": Off(patches=UNGROUNDED),
}


class Reusing:
    """Asks the model once for each distinct request."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self.replies: dict[str, Reply] = {}

    async def capabilities(self) -> Capabilities:
        return await capabilities_of(self._model)

    async def complete(self, request: Request, on_text: OnText | None = None) -> Reply:
        if (key := repr(request)) not in self.replies:
            self.replies[key] = await self._model.complete(request)
        return self.replies[key]


async def run_case(case: Json, agent: Agent, url: str) -> Json:
    conversation, requests = agent.conversation(), []
    for message in case["turns"]:
        try:
            reply = answer_record(await conversation.aask(message))
        except Exception as error:
            reply = error_record(repr(error))
        requests += (latest := take_requests(url))
    return {key: value for key, value in judged(case, reply, 0, requests, latest).items() if key != "seconds"}


async def run_cases(cases: Sequence[Json], model: Model, off: Off, *, direct: bool) -> list[Json]:
    guards, steps = ([name for name in names if name not in off.names] for names in (GUARDS, STEPS))
    with Server(0, None) as plant, ExitStack() as stack:
        threading.Thread(target=plant.serve_forever, daemon=True).start()
        stack.callback(plant.shutdown)
        for target, stand_in in off.patches.items():
            stack.enter_context(patch(target, stand_in))
        url, results = f"http://127.0.0.1:{plant.server_port}", []
        agent = Agent(demo.toolkit(url), model, guards=guards, steps=steps, direct=direct, now=lambda: plant.now)
        for case in cases:
            plant.now = datetime.fromisoformat(case["now"])
            results.append(await run_case(case, agent, url))
        return results


def row(name: str, results: Sequence[Json], whole: Sequence[Json]) -> str:
    pairs = [(not before["faults"], not after["faults"]) for before, after in zip(whole, results, strict=True)]
    cells = (
        name,
        share(after for _, after in pairs),
        share(bool(result["faults"]) and not result["asked"] for result in results),
        pairs.count((True, False)),
        pairs.count((False, True)),
        round(statistics.mean(sum(result["usage"].values()) for result in results)),
        round(statistics.mean(len(result["answer"]) for result in results)),
    )
    return f"| {' | '.join(map(str, cells))} |"


async def compare(cases: Sequence[Json], options: argparse.Namespace) -> None:
    model, whole = Reusing(load_model(options.model)), []
    direct = not (options.no_direct or options.model_writes)
    print(
        "| Off | Right | Wrong without asking | Lost | Won | Tokens | Answer's characters |",
        "| --- " * 7 + "|",
        sep="\n",
    )
    with ExitStack() as stack:
        out = options.out and stack.enter_context(options.out.open("w", encoding="utf-8"))
        for name, off in {"nothing": Off(), **{name: PARTS[name] for name in options.off or PARTS}}.items():
            patches = {**(MODEL_WRITES if options.model_writes else {}), **off.patches}
            results = await run_cases(cases, model, replace(off, patches=patches), direct=direct)
            print(row(name, results, whole := whole or results), flush=True)
            for result in results if out else ():
                print(json.dumps({"off": name, **result}, ensure_ascii=False), file=out, flush=True)
    print(f"Ranges are 95% Wilson intervals. The model answered {len(model.replies)} distinct requests.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", type=case_file, help="names or JSON Lines files (default: original)")
    parser.add_argument("--model", help="as for sponda")
    parser.add_argument("--no-direct", action="store_true", help="have the model write every call and the answer")
    parser.add_argument("--model-writes", action="store_true", help="as --no-direct, and it writes dates and codes too")
    parser.add_argument("--off", action="append", choices=PARTS, help="switch off only this part; can be repeated")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="run every Nth case only")
    parser.add_argument("--out", type=Path, metavar="FILE", help="write each case's answer, requests and faults")
    options = parser.parse_args()
    if options.every < 1:
        parser.error("--every must be 1 or more")
    paths = options.sets or [case_file("original")]
    lines = [line for path in paths for line in path.read_text(encoding="utf-8").splitlines()]
    if not lines:
        parser.error("the sets hold no cases")
    asyncio.run(compare(list(map(json.loads, lines[:: options.every])), options))


if __name__ == "__main__":
    main()
