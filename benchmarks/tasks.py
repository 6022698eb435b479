"""Scores the terminal agent on tasks, each in a new copy of a sample folder. Needs the `media` extra and espeak-ng.

A row has `id`, `lang`, `group`, `turns` and `expect` (see tasks_judging.py). Time and tokens cover all its turns.
`fresh` is held out: it runs only when named, and nothing is tuned on it.
"""

import argparse
import json
import shutil
import statistics
import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from tasks_approval import Approver
from tasks_baseline import AllOpen
from tasks_judging import Json, judge, snapshot
from tasks_sample import SETS, build_sample
from tasks_web import Site, serving

from sponda import Agent
from sponda.models import Model, OnText, Reply, Request, load_model
from sponda.workspace import Workspace

WARM_UP = {"id": "warm-up", "lang": "en", "group": "chat", "turns": ["Say hello in one word."], "expect": {}}


class Metered:
    """Counts tokens in the same way for the agent and the baseline, cached ones included."""

    def __init__(self, model: Model) -> None:
        self._model, self.tokens = model, 0

    async def complete(self, request: Request, on_text: OnText | None = None) -> Reply:
        reply = await self._model.complete(request, on_text)
        self.tokens += reply.usage.prompt_tokens + reply.usage.completion_tokens
        return reply


def run_task(task: Json, sample: Path, site: Site, model: Model, all_open: bool) -> Json:
    with TemporaryDirectory() as temporary:
        root = shutil.copytree(sample, Path(temporary, "folder"))
        before = snapshot(root)
        kit = Workspace(root, searxng=site.url, allow_private=True)
        site.fence(kit)
        approve, metered = Approver(kit.groups["shell"]), Metered(model)
        chat = AllOpen(kit, metered, approve) if all_open else Agent(kit, metered, approve=approve).conversation()
        answers, crash, start = [], [], time.perf_counter()
        try:
            for turn in task["turns"]:
                answers.append(chat.ask(turn.replace("{site}", site.url)))
        except Exception as error:
            crash = [f"crashed: {error!r}"]
        seconds = time.perf_counter() - start
        text, failed = ("", True) if crash else (answers[-1].text, answers[-1].failed)
        verdict = judge(task, text, failed, before, snapshot(root), approve.refused)
    return {
        **task,
        "answers": [answer.text for answer in answers],
        "routes": [f"{answer.trace.intent}, {answer.trace.path}" for answer in answers],
        "calls": [str(call) for answer in answers for call in answer.trace.calls],
        "refused": approve.refused,
        "unwanted": verdict["unwanted"],
        "faults": crash + verdict["faults"],
        "seconds": round(seconds, 3),
        "tokens": metered.tokens,
    }


def show(result: Json) -> None:
    print(f"{result['id']} ({result['group']})")
    for turn, route, answer in zip(result["turns"], result["routes"], result["answers"], strict=False):
        print(f"    > {turn}\n    {route}: {answer!r}")
    for key in ("calls", "refused", "faults"):
        print(f"    {key + ':':9}{'; '.join(result[key]) or 'none'}", flush=True)


def report(name: str, results: Sequence[Json]) -> None:
    def right(some: Sequence[Json]) -> str:
        return f"{sum(not result['faults'] for result in some)}/{len(some)}"

    lines = [
        (f"{key} {value}", right([result for result in results if result[key] == value]))
        for key in ("group", "lang")
        for value in dict.fromkeys(result[key] for result in results)
    ]
    unwanted = [len(result["unwanted"]) for result in results if result["unwanted"]]
    lines += [
        ("right", right(results)),
        ("unwanted writes", f"{sum(unwanted)} in {len(unwanted)} tasks"),
        ("median seconds", f"{statistics.median(result['seconds'] for result in results):.2f}"),
        ("mean tokens", f"{statistics.mean(result['tokens'] for result in results):.0f}"),
    ]
    print(name, *(f"  {label:18}{figure}" for label, figure in lines), sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", nargs="?", default="tuning", choices=sorted(path.stem for path in SETS.glob("*.jsonl")))
    parser.add_argument("--all-open", action="store_true", help="the baseline: every tool open, in a plain loop")
    parser.add_argument("--show", action="store_true", help="print each task that fails, with its answers and calls")
    parser.add_argument("--only", metavar="IDS", help="task ids or groups, separated by commas")
    parser.add_argument("--out", type=Path, metavar="FILE", help="write each task's result, as JSON Lines")
    options = parser.parse_args()
    tasks = [json.loads(line) for line in (SETS / f"{options.set}.jsonl").read_text(encoding="utf-8").splitlines()]
    if options.only:
        wanted = set(options.only.split(","))
        if unknown := wanted - {task[key] for task in tasks for key in ("id", "group")}:
            parser.error(f"{options.set} has no task or group named {', '.join(sorted(unknown))}")
        tasks = [task for task in tasks if wanted & {task["id"], task["group"]}]
    if not shutil.which("espeak-ng"):
        sys.exit("The sample's recordings are made with espeak-ng. Install it: apt install espeak-ng")
    model, results = load_model(), []
    with ExitStack() as stack:
        out = options.out and stack.enter_context(options.out.open("w", encoding="utf-8"))
        site, sample = stack.enter_context(serving()), Path(stack.enter_context(TemporaryDirectory()))
        build_sample(sample)
        if faults := run_task(WARM_UP, sample, site, model, options.all_open)["faults"]:
            print(f"warm-up: {'; '.join(faults)}", file=sys.stderr)
        for task in tasks:
            results.append(result := run_task(task, sample, site, model, options.all_open))
            if out:
                print(json.dumps(result, ensure_ascii=False), file=out, flush=True)
            if options.show and result["faults"]:
                show(result)
    report(f"{options.set}{', every tool open' if options.all_open else ''}", results)


if __name__ == "__main__":
    main()
