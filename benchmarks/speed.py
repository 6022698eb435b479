"""Measures start-up, memory over many turns, and the embedded engine beside llama-bench. Use an idle machine."""

import argparse
import asyncio
import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import datetime
from itertools import chain, cycle, islice
from pathlib import Path

import psutil
from plant import case_file, mock_api

from sponda import Agent, demo
from sponda.models import Message, Model, OnText, Reply, Request, load_model, pull
from sponda.models.cache import cache_dir
from sponda.models.encoder import download_encoder, fetch_encoder
from sponda.models.resources import available_cores

NOW = "2026-02-25T14:00:00"
ASK = ("ask", "--toolkit", "demo", "--json", "--now", NOW)
SETS = ("original", "tuning", "tuning-2", "tuning-3")
READ_NUMBERS, WRITTEN_TOKENS = 70, 64


def cases(name: str) -> list[dict]:
    return [json.loads(line) for line in case_file(name).read_text(encoding="utf-8").splitlines()]


def timed(arguments: Sequence[str], environment: Mapping[str, str]) -> tuple[float, float]:
    """The seconds that a new process takes, by the clock and of CPU."""
    used, before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.perf_counter()
    command = [sys.executable, "-m", "sponda", *arguments]
    ran = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    seconds = time.perf_counter() - before
    if ran.returncode or ("--json" in arguments and json.loads(ran.stdout)["path"] != "direct"):
        sys.exit(f"sponda {' '.join(arguments)} gave no direct answer: {ran.stdout}{ran.stderr}")
    return seconds, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used


def start(options: argparse.Namespace) -> None:
    """Times new processes: with the encoder only downloaded, as `sponda pull` leaves it, and later."""
    ask = (*ASK, cases("original")[0]["turns"][0])
    download_encoder()
    with tempfile.TemporaryDirectory() as folder:
        encoder = fetch_encoder()[0].parent
        shutil.copytree(encoder, Path(folder, "pulled", encoder.relative_to(cache_dir())))
        # An installed package has its bytecode, and a checkout may not. One untimed run writes it.
        environment = {**os.environ, "PYTHONPYCACHEPREFIX": f"{folder}/bytecode", "PYTHONDONTWRITEBYTECODE": ""}
        timed(ask, environment | {"SPONDA_CACHE": f"{folder}/untimed"})
        for name, cache, arguments, runs in (
            ("first ask, downloaded", "empty", ask, 1),
            ("first ask, pulled", "pulled", ask, 1),
            ("ask, direct answer", "pulled", ask, options.runs),
            ("--help", "pulled", ["--help"], options.runs),
        ):
            environment["SPONDA_CACHE"] = f"{folder}/{cache}"
            clock, cpu = zip(*(timed(arguments, environment) for _ in range(runs)), strict=True)
            spread = f"{statistics.median(clock):.2f} s ({min(clock):.2f} to {max(clock):.2f})"
            print(f"{name:24}{spread}, CPU {statistics.median(cpu):.2f} s", flush=True)


class Curt:
    """Stands in for the chat model, so that the memory measured is Sponda's and the encoder's."""

    async def complete(self, request: Request, on_text: OnText | None = None) -> Reply:
        return Reply("I cannot say.")


def turns(options: argparse.Namespace) -> None:
    """Holds one long conversation of the plant's questions, and prints the resident memory at each tenth."""
    messages = dict.fromkeys(chain.from_iterable(case["turns"] for name in SETS for case in cases(name)))
    model, paths = load_model(options.model) if options.model else Curt(), Counter[str]()
    with mock_api(NOW) as url, asyncio.Runner() as runner:
        conversation = Agent(demo.toolkit(url), model, now=datetime.fromisoformat(NOW)).conversation()
        for count, message in enumerate(islice(cycle(messages), options.turns), 1):
            paths[runner.run(conversation.aask(message)).trace.path] += 1
            if count == 1 or count % max(1, options.turns // 10) == 0:
                print(f"turn {count:<6}{psutil.Process().memory_info().rss / 1e6:.1f} MB", flush=True)
    print(f"{min(len(messages), options.turns)} distinct messages; paths: {dict(paths)}")


def counting(first: int, length: int, tokens: int) -> Request:
    """A model that has begun to count goes on. Each `first` gives a prompt that is in no cache."""
    numbers = ", ".join(map(str, range(first, first + length)))
    return Request((Message("system", f"{first}: count."), Message("assistant", f"{numbers},")), max_tokens=tokens)


async def our_speeds(model: Model, run: int) -> tuple[int, float, float]:
    """The tokens read, and tokens a second in reading and writing, as a caller sees them."""
    before = time.perf_counter()
    read = (await model.complete(counting(10 + run, READ_NUMBERS, 1))).usage.prompt_tokens
    reading, moments = read / (time.perf_counter() - before), []
    reply = await model.complete(counting(50 + run, 6, WRITTEN_TOKENS), lambda _: moments.append(time.perf_counter()))
    if not reply.cut_off:
        sys.exit(f"the model stopped counting after {reply.usage.completion_tokens} tokens")
    return read, reading, (reply.usage.completion_tokens - 1) / (moments[-1] - moments[0])


def engine(options: argparse.Namespace) -> None:
    """Runs the embedded engine and llama-bench by turns, on one file and as many threads."""
    if not (program := shutil.which(options.llama_bench)):
        sys.exit(f"{options.llama_bench} is not a program. Name llama-bench with --llama-bench.")
    path, threads = pull(options.model)[0], available_cores()
    model, ours, theirs = load_model(str(path)), [], []
    with asyncio.Runner() as runner:
        runner.run(model.complete(counting(0, 6, 2)))
        for run in range(options.runs):
            read, *speeds = runner.run(our_speeds(model, run))
            flags = ["-m", path, "-t", threads, "-p", read, "-n", WRITTEN_TOKENS, "-r", 1, "-o", "json"]
            ran = subprocess.run([program, *map(str, flags)], capture_output=True, check=True)
            ours.append(speeds)
            theirs.append([test["avg_ts"] for test in json.loads(ran.stdout)])
    print(f"{path}, {threads} threads, median tokens a second of {options.runs} runs")
    for at, name in enumerate((f"reading {read}", f"writing {WRITTEN_TOKENS}")):
        own, other = (statistics.median(speeds[at] for speeds in runs) for runs in (ours, theirs))
        print(f"{name:14}embedded {own:.1f}, llama-bench {other:.1f}: {own / other:.0%}")


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be 1 or more")
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    parts = {part: commands.add_parser(part.__name__, help=part.__doc__) for part in (start, turns, engine)}
    for part, command in parts.items():
        command.set_defaults(part=part)
    parts[start].add_argument("--runs", type=positive, default=7)
    parts[turns].add_argument("--turns", type=positive, default=1000)
    parts[turns].add_argument("--model", help="as for sponda (default: a stand-in that writes one sentence)")
    parts[engine].add_argument("--runs", type=positive, default=3)
    parts[engine].add_argument("--model", help="as for sponda")
    parts[engine].add_argument("--llama-bench", default="llama-bench", metavar="PROGRAM")
    options = parser.parse_args()
    options.part(options)


if __name__ == "__main__":
    main()
