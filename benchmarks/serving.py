"""Measures `sponda serve --toolkit demo` from outside.

questions: the plant's questions through the official `openai` client, judged as plant.py judges the CLI.
load: many clients at once ask direct questions, first in wordings that are all new, then in routine ones.
replicas: conversations of several turns through nginx, while one of two replicas is killed.
"""

import argparse
import json
import statistics
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import groupby
from pathlib import Path

import openai
import plant
import psutil
from plant import Json, case_file, mock_api, take_requests
from serving_load import Outcome, routine_cases, run, scripts
from serving_running import NGINX, conversation, nginx, replica

WARM_UP = ["Which systems are there?"]


def read_cases(path: Path) -> list[Json]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def ask_case(case: Json, client: openai.OpenAI, api: str) -> Json:
    take_requests(api)
    messages: list[Json] = []
    requests: list[Json] = []
    for text in case["turns"]:
        messages.append({"role": "user", "content": text})
        before = time.perf_counter()
        try:
            reply = client.chat.completions.create(model="sponda", messages=messages)
            answer, trace, tokens = reply.choices[0].message.content, reply.sponda["trace"], reply.usage.total_tokens
        except openai.APIStatusError as error:
            answer, trace, tokens = f"Error: {error.message}", {"intent": "", "path": "error"}, 0
        seconds, latest = time.perf_counter() - before, take_requests(api)
        messages.append({"role": "assistant", "content": answer})
        requests += latest
    record = {"answer": answer, "intent": trace["intent"], "path": trace["path"], "usage": {"tokens": tokens}}
    return plant.judged(case, record, seconds, requests, latest)


def ask_cases(cases: Sequence[Json], flags: Sequence[str], peaks: list[int]) -> Iterator[Json]:
    for now, group in groupby(sorted(cases, key=lambda case: case["now"]), key=lambda case: case["now"]):
        with (
            mock_api(now) as api,
            replica(api, now, flags) as server,
            openai.OpenAI(base_url=f"{server.url}/v1", api_key="unused", max_retries=0) as client,
        ):
            for case in group:
                yield ask_case(case, client, api)
                peaks.append(psutil.Process(server.process.pid).memory_info().rss)


def questions(options: argparse.Namespace, flags: Sequence[str]) -> bool:
    for path in options.sets or map(case_file, ("original", "tuning")):
        results, peaks = [], []
        for result in ask_cases(read_cases(path)[:: options.every], flags, peaks):
            results.append(result)
            if options.show and result["faults"]:
                plant.show(result)
        plant.report(path.stem, results, max(peaks))
    return True


def report(name: str, outcome: Outcome, *more: tuple[str, str]) -> bool:
    seconds = sorted(outcome.seconds) or [0]
    lines = [
        (
            "answers",
            f"{len(outcome.seconds)} in {outcome.wall:.1f} s, {len(outcome.seconds) / outcome.wall:.1f} a second",
        ),
        ("conversations wrong, lost", f"{len(outcome.wrong)}, {len(outcome.lost)}"),
        ("seconds an answer", f"median {statistics.median(seconds):.2f}, longest {seconds[-1]:.2f}"),
        *more,
    ]
    print(name, *(f"  {label:34}{figure}" for label, figure in lines), sep="\n", flush=True)
    for fault in (*outcome.wrong, *outcome.lost)[:10]:
        print(f"    {fault}")
    return not (outcome.wrong or outcome.lost)


def load(options: argparse.Namespace, flags: Sequence[str]) -> bool:
    written = [case for case in read_cases(case_file("tuning")) if len(case["turns"]) == 1][:: options.every]
    now, passed = written[0]["now"], True
    with mock_api(now) as api:
        for name, cases in (("new wordings", written), ("routine wordings", routine_cases(now, 1000 // options.every))):
            plays = scripts(cases, api, now)
            with ExitStack() as stack:
                servers = [stack.enter_context(replica(api, now, flags)) for _ in range(1 + options.two)]
                url = stack.enter_context(nginx(*(each.url for each in servers))) if options.two else servers[0].url
                for server in servers:
                    list(conversation(server.url, WARM_UP))
                before = sum(each.cpu_seconds() for each in servers)
                outcome = run(url, plays, options.clients)
                cpu = (sum(each.cpu_seconds() for each in servers) - before) / len(plays)
            title = f"{name}: {len(plays)} direct questions of {len(cases)}, {options.clients} clients"
            passed &= report(title, outcome, ("the server's CPU time an answer", f"{1000 * cpu:.1f} ms"))
    return passed


def replicas(options: argparse.Namespace, flags: Sequence[str]) -> bool:
    written = [case for case in read_cases(case_file("tuning")) if len(case["turns"]) > 1]
    now = written[0]["now"]
    with mock_api(now) as api, replica(api, now, flags) as doomed, replica(api, now, flags) as other:
        plays = scripts([*routine_cases(now, 120, turns=4), *written][:: options.every], api, now)
        for server in (doomed, other):
            list(conversation(server.url, WARM_UP))
        at, before, worked = sum(len(each.turns) for each in plays) // 3, doomed.cpu_seconds(), []

        def kill(replies: int) -> None:
            if replies == at:
                worked.append(doomed.cpu_seconds() - before)
                doomed.process.kill()

        with nginx(doomed.url, other.url) as url:
            outcome = run(url, plays, options.clients, kill)
    killed = f"after {at} answers and {worked[0]:.1f} s of its CPU time" if worked else "never"
    return report(f"{len(plays)} conversations, {options.clients} clients", outcome, ("one replica killed", killed))


def main() -> None:
    parts = {each.__name__: each for each in (questions, load, replicas)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", choices=parts)
    parser.add_argument("sets", nargs="*", type=case_file, help="for questions: as for plant.py")
    parser.add_argument("--model", help="as for sponda")
    parser.add_argument("--model-url", metavar="URL", help="as for sponda")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="run every Nth case only")
    parser.add_argument("--clients", type=int, default=50, metavar="N")
    parser.add_argument("--two", action="store_true", help="for load: two replicas behind nginx")
    parser.add_argument("--show", action="store_true", help="for questions: print each case that fails")
    options = parser.parse_args()
    if not (1 <= options.every <= 100 and options.clients >= 1):
        parser.error("--every must be from 1 to 100, and --clients 1 or more")
    if (options.two or options.part == "replicas") and not NGINX:
        parser.error("this needs nginx. Install it.")
    given = {"--model": options.model, "--model-url": options.model_url}
    flags = [each for pair in given.items() if pair[1] for each in pair]
    sys.exit(not parts[options.part](options, flags))


if __name__ == "__main__":
    main()
