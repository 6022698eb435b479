"""Runs Sponda beside its peers: the same model, engine, questions and scorer (that of plant.py).

    micromamba create -y -p ../forge -c conda-forge python=3.12 pip && ../forge/bin/pip install forge-guardrails
    python benchmarks/peers results --forge ../forge/bin/python --sample 40

The contestants take each question in turn, so one is busy at a time, but each keeps its own copy of the model in
memory; `--only` runs fewer at once. Stop it at any time: the same command goes on from there, and a larger `--sample`
adds to it. The folder gets report.md and chart.svg, which cover the questions that all its contestants have finished.
"""

import argparse
import hashlib
import json
import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from importlib.metadata import version
from itertools import groupby
from pathlib import Path

from peers import store
from peers.chart import chart
from peers.contestants import CONTESTANTS, Running, Setting
from peers.report import caption, figures, table
from peers.sampling import balanced
from plant import Json, case_file, mock_api

from sponda.models.default import FALLBACK
from sponda.models.engine import available_cores

FORGE_VERSION = "from importlib.metadata import version; print(version('forge-guardrails'))"


def forge_version(python: str) -> str:
    try:
        return subprocess.run([python, "-c", FORGE_VERSION], capture_output=True, text=True, check=True).stdout.strip()
    except (OSError, subprocess.CalledProcessError):
        sys.exit(f"{python} has no forge-guardrails. Give --forge a Python that has, or leave it out with --only.")


def run(options: argparse.Namespace) -> None:
    questions = options.set.read_bytes()
    settings = {
        "model": options.model,
        "set": options.set.stem,
        "checksum": hashlib.sha256(questions).hexdigest()[:16],
        "limit": options.limit,
        "cores": available_cores(),
    }
    versions = {name: version(name) for name in ("sponda", "xllamacpp", "langchain")}
    versions |= {"forge-guardrails": forge_version(options.forge)} if "forge" in options.only else {}
    done = {(row["id"], row["contestant"]) for row in store.resume(options.folder, settings, versions)}
    cases = balanced([json.loads(line) for line in questions.splitlines()])[: options.sample]
    left = [(case, name) for case in cases for name in dict.fromkeys(options.only) if (case["id"], name) not in done]
    for now, turns in groupby(left, key=lambda turn: turn[0]["now"]):
        run_at(now, list(turns), options)


def run_at(now: str, turns: Sequence[tuple[Json, str]], options: argparse.Namespace) -> None:
    """A contestant's clock is fixed when it starts."""
    with ExitStack() as stack:
        api = stack.enter_context(mock_api(now))
        setting = Setting(options.model, options.forge, api, now, options.limit, options.folder)
        running = {name: Running(name, setting, stack) for name in options.only}
        for case, name in turns:
            row = running[name].run(case)
            store.append(options.folder, row)
            verdict = "; ".join(row["faults"]) or "right"
            print(f"{case['id']}  {name:10} {row['seconds']:7.2f} s  {verdict:.90}", file=sys.stderr, flush=True)


def write_report(folder: Path) -> None:
    settings, rows = store.read(folder)
    results = figures(rows) or sys.exit(f"no question in {folder} has been put to every contestant yet.")
    (folder / "report.md").write_text(report := table(settings, results), encoding="utf-8")
    (folder / "chart.svg").write_text(chart(caption(settings, results), results), encoding="utf-8")
    print(report, end="")


def main() -> None:
    parser = argparse.ArgumentParser("peers", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="where the results are kept")
    parser.add_argument("--set", type=case_file, default="original", help="as for plant.py (default: original)")
    parser.add_argument("--sample", type=int, metavar="N", help="only N questions, spread over kinds and languages")
    parser.add_argument("--model", default=f"hf:{FALLBACK.repo}", help="as for sponda (default: %(default)s)")
    parser.add_argument("--forge", default=sys.executable, metavar="PYTHON", help="a Python with forge-guardrails")
    parser.add_argument("--only", nargs="+", choices=CONTESTANTS, default=list(CONTESTANTS), help="these contestants")
    parser.add_argument("--limit", type=float, default=300, metavar="SECONDS", help="for a message (default: 300)")
    parser.add_argument("--report", action="store_true", help="run nothing, and report on what the folder holds")
    options = parser.parse_args()
    if options.limit <= 0 or (options.sample is not None and options.sample < 1):
        parser.error("--limit and --sample must be above 0")
    if not options.report:
        # So that `kill` and `timeout` also stop the contestants and give the report.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        os.environ["no_proxy"] = f"127.0.0.1,{os.environ.get('no_proxy', '')}"
        with suppress(KeyboardInterrupt):
            run(options)
    write_report(options.folder)
