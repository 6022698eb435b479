"""Runs Sponda beside a LangChain agent and a text-to-SQL agent: the same model, engine, questions and judge.

    python benchmarks/peers results --sample 60

The questions are the project's own, unless `--questions` names a folder such as questions/build.py writes.
The contestants take each question in turn, so one is busy at a time; use an idle machine. Stop it at any time: the same
command goes on from there, and a larger `--sample` adds to it. The folder gets every answer, and report.md.
"""

import argparse
import asyncio
import hashlib
import json
import os
import signal
import sys
from contextlib import aclosing, suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

from peers import store
from peers.contestants import run_database
from peers.engine import chat_model, start_engine
from peers.report import LABELS, finished, table
from peers.sampling import balanced
from questions.build import build

from sponda import SpondaError
from sponda.models import pull
from sponda.models.resources import available_cores


async def run(options: argparse.Namespace) -> None:
    if not (source := options.questions):
        build(source := options.folder / "questions")
    cases = [json.loads(line) for line in (source / "cases.jsonl").read_bytes().splitlines()]
    cases = [case for case in cases if not options.database or case["database"] in options.database]
    if not cases:
        sys.exit(f"{source} has no question about {', '.join(options.database or ['anything'])}.")
    weights = pull(options.model)[0]
    settings = {
        "model": options.model or "The default model",
        "weights": str(weights),
        "checksum": hashlib.sha256(json.dumps(cases).encode()).hexdigest()[:16],
        "limit": options.limit,
        "cores": available_cores(),
    }
    versions = {name: version(name) for name in ("sponda", "xllamacpp", "langchain")}
    done = {(row["id"], row["contestant"]) for row in store.resume(options.folder, settings, versions)}
    chosen = balanced(cases)[: options.sample]
    left = [(case, name) for case in chosen for name in dict.fromkeys(options.only) if (case["id"], name) not in done]
    engine = cache(lambda: start_engine(weights))
    for name in dict.fromkeys(case["database"] for case, _ in left):
        database, turns = (
            source / "databases" / f"{name}.sqlite",
            [each for each in left if each[0]["database"] == name],
        )
        async with aclosing(
            run_database(database, turns, weights, lambda: chat_model(engine()), options.limit)
        ) as rows:
            async for row in rows:
                store.append(options.folder, row)
                print("{id}  {contestant:10} {seconds:7.2f} s  {verdict}".format(**row), file=sys.stderr, flush=True)


def write_report(folder: Path) -> None:
    settings, rows = store.read(folder)
    results = finished(rows) or sys.exit(f"no question in {folder} has been put to every contestant yet.")
    (folder / "report.md").write_text(report := table(settings, results), encoding="utf-8")
    print(report, end="")


def main() -> None:
    parser = argparse.ArgumentParser("peers", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="where the results are kept")
    parser.add_argument("--questions", type=Path, metavar="FOLDER", help="with cases.jsonl and databases/")
    parser.add_argument("--database", nargs="+", metavar="NAME", help="only these databases")
    parser.add_argument("--sample", type=int, metavar="N", help="only N questions, spread over levels and languages")
    parser.add_argument("--model", help="as for sponda; not one on a server")
    parser.add_argument("--only", nargs="+", choices=LABELS, default=list(LABELS), help="these contestants")
    parser.add_argument("--limit", type=float, default=120, metavar="SECONDS", help="for a message (default: 120)")
    parser.add_argument("--report", action="store_true", help="run nothing, and report on what the folder holds")
    options = parser.parse_args()
    if options.limit <= 0 or (options.sample is not None and options.sample < 1):
        parser.error("--limit and --sample must be above 0")
    if (options.model or "").startswith(("ollama:", "openai:")):
        parser.error("--model must be one that the embedded engine runs")
    if not options.report:
        # So that `kill` and `timeout` also stop the contestants and give the report.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        os.environ["no_proxy"] = f"127.0.0.1,{os.environ.get('no_proxy', '')}"
        try:
            with suppress(KeyboardInterrupt):
                asyncio.run(run(options))
        except (SpondaError, OSError) as error:
            sys.exit(str(error))
    write_report(options.folder)
