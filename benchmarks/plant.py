"""Scores `sponda chat --json` on the demo API, from outside: by its answers and by the API's log of requests.

A row has `id`, `lang`, `kind`, `now`, `turns` and `expect`. The answer to the last turn is judged, and its time and
tokens are counted. `fresh` is held out: it runs only when named, and nothing is tuned on it.
The judge is that of `sponda eval`, given the requests that the API received.
"""

import argparse
import json
import os
import re
import shlex
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import groupby
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, build_opener

from sponda.evaluate import judging
from sponda.evaluate.case import Case
from sponda.tools.tool import Call

Json = dict[str, Any]

SETS = Path(__file__).with_suffix("")
PLANT = ("-m", "sponda.demo.plant")
CHAT = ("-m", "sponda", "chat", "--json")
PUMP = re.compile(r"(?:pompa|pump) ", re.IGNORECASE)


def is_lookup(request: Json) -> bool:
    """A listing that takes no date, as a catalogue needs: always allowed."""
    dated = any(judging.ISO_DATE.match(str(value)) for value in request["args"].values())
    return request["operation"].startswith("list") and not dated


def faults(row: Json, answer: str, requests: Sequence[Json]) -> list[str]:
    case = Case(now=row["now"], turns=row["turns"], expect=row["expect"])
    calls = [Call(request["operation"], request["args"]) for request in requests]
    called = not all(map(is_lookup, requests))
    found = judging.faults(
        case, answer, calls, called=called, now=case.now, is_name=lambda name: bool(PUMP.match(name))
    )
    return ["no answer", *found] if answer.startswith("Error:") else found


def started(*arguments: str) -> "subprocess.Popen[str]":
    command = [sys.executable, *arguments]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")


@contextmanager
def mock_api(now: str, program: Sequence[str] = PLANT) -> Iterator[str]:
    with started(*program, "--port", "0", "--now", now) as server:
        try:
            assert server.stdout
            yield server.stdout.readline().strip() or sys.exit("the API did not start")
        finally:
            server.terminate()


def take_requests(url: str) -> list[Json]:
    with build_opener(ProxyHandler({})).open(f"{url}/_requests") as reply:
        requests: list[Json] = json.load(reply)
    return requests


def run_case(case: Json, chat: "subprocess.Popen[str]", url: str) -> Json:
    assert chat.stdin and chat.stdout
    take_requests(url)
    print("/new", file=chat.stdin, flush=True)
    requests: list[Json] = []
    for message in case["turns"]:
        before = time.perf_counter()
        print(message, file=chat.stdin, flush=True)
        line = chat.stdout.readline() or sys.exit(f"sponda ended during {case['id']}")
        seconds, reply, latest = time.perf_counter() - before, json.loads(line), take_requests(url)
        requests += latest
    return judged(case, reply, seconds, requests, latest)


def judged(case: Json, reply: Json, seconds: float, requests: Sequence[Json], latest: Sequence[Json]) -> Json:
    """`requests` are those of the whole conversation, and `latest` those of its last turn."""
    operations = [call["operation"] for call in case["expect"].get("calls", [])]
    return {
        **{key: case[key] for key in ("id", "kind", "lang", "turns", "expect")},
        **reply,
        "seconds": round(seconds, 3),
        "routed": reply["intent"] in operations if operations else None,
        # Of another program, a figure with a question tacked on is not a question.
        "asked": reply.get("path") in ("ask", "decline") or ("?" in reply["answer"] and all(map(is_lookup, latest))),
        "requests": [request for request in requests if not is_lookup(request)],
        "faults": faults(case, reply["answer"], requests),
    }


def run_cases(
    cases: Sequence[Json],
    flags: Sequence[str],
    peaks: list[int],
    program: Sequence[str] = PLANT,
    command: Sequence[str] = CHAT,
) -> Iterator[Json]:
    """Each case's result. There is one chat for each clock, and its peak memory in bytes is added to `peaks`."""
    for now, group in groupby(sorted(cases, key=lambda case: case["now"]), key=lambda case: case["now"]):
        with (
            mock_api(now, program) as url,
            started(*command, "--base-url", url, "--now", now, *flags) as chat,
        ):
            yield from (run_case(case, chat, url) for case in group)
            assert chat.stdin
            chat.stdin.close()
            peaks.append(os.wait4(chat.pid, 0)[2].ru_maxrss * (1 if sys.platform == "darwin" else 1024))


def share(outcomes: Sequence[bool]) -> str:
    return f"{sum(outcomes)}/{len(outcomes)} ({statistics.mean(outcomes):.1%})" if outcomes else "no cases"


def report(name: str, results: Sequence[Json], peak: int) -> None:
    groups = defaultdict(list)
    for result in results:
        for key in ("kind", "lang"):
            groups[key, result[key]].append(not result["faults"])
    seconds = [result["seconds"] for result in results]
    lines = [
        *((f"{key} {value}", share(passed)) for (key, value), passed in sorted(groups.items())),
        ("right", share([not result["faults"] for result in results])),
        ("wrong without asking", share([bool(result["faults"]) and not result["asked"] for result in results])),
        ("right tool routed", share([result["routed"] for result in results if result["routed"] is not None])),
        ("seconds", f"median {statistics.median(seconds):.3f}, mean {statistics.mean(seconds):.3f}"),
        ("tokens", f"mean {statistics.mean(sum(result['usage'].values()) for result in results):.0f}"),
        ("peak memory", f"{peak / 1e9:.2f} GB"),
    ]
    print(name, *(f"  {label:34}{figure}" for label, figure in lines), sep="\n", flush=True)


def show(result: Json) -> None:
    print(f"{result['id']} ({result['kind']}): {' >> '.join(result['turns'])}")
    print(f"    {result['path']}, {result['intent']}: {result['answer']!r}")
    print(f"    sent:     {json.dumps(result['requests'], ensure_ascii=False)}")
    print(f"    expected: {json.dumps(result['expect'], ensure_ascii=False)}")
    print(f"    faults:   {'; '.join(result['faults']) or 'only the route'}", flush=True)


def case_file(name: str) -> Path:
    for path in (SETS / f"{name}.jsonl", Path(name)):
        if path.is_file():
            return path
    known = ", ".join(sorted(path.stem for path in SETS.glob("*.jsonl")))
    raise argparse.ArgumentTypeError(f"{name} is not a file, nor one of {known}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", type=case_file, help="names or JSON Lines files (default: original tuning)")
    parser.add_argument("--no-direct", action="store_true", help="have the model write every call and the answer")
    parser.add_argument("--model", help="as for sponda")
    parser.add_argument("--model-url", metavar="URL", help="as for sponda")
    parser.add_argument("--command", type=shlex.split, default=CHAT, help="Python's arguments for another chat program")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="run every Nth case only")
    parser.add_argument("--out", type=Path, metavar="FILE", help="write each case's answer, requests and faults")
    parser.add_argument("--show", action="store_true", help="print each case that fails or is misrouted")
    options = parser.parse_args()
    if options.every < 1:
        parser.error("--every must be 1 or more")
    flags = [*(["--no-direct"] if options.no_direct else []), *(["--model", options.model] if options.model else [])]
    flags += ["--toolkit", "demo"]
    flags += ["--model-url", options.model_url] if options.model_url else []
    with ExitStack() as stack:
        out = options.out and stack.enter_context(options.out.open("w", encoding="utf-8"))
        for path in options.sets or map(case_file, ("original", "tuning")):
            cases = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()][:: options.every]
            results: list[Json] = []
            peaks: list[int] = []
            for result in run_cases(cases or sys.exit(f"{path} holds no cases"), flags, peaks, command=options.command):
                results.append(result)
                if out:
                    print(json.dumps(result, ensure_ascii=False), file=out, flush=True)
                if options.show and (result["faults"] or result["routed"] is False):
                    show(result)
            report(path.stem, results, max(peaks))


if __name__ == "__main__":
    main()
