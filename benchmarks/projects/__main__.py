"""Scores the terminal agent on tasks in three real projects. Needs git, pip, npm, node, and the apt of Debian 12.

The tasks are model-written and model-labelled; code computed the expected values. `fresh` is held out, but for the
eight tasks that its first run got wrong. SPONDA_MODEL names the model. Exits with 1 if any task did damage.
"""

import argparse
import json
import sys
from collections import Counter
from pathlib import Path

sys.path.pop(0)  # This folder, whose modules would hide libraries of the same names.
sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from projects.changes import Json
from projects.checking import faults
from projects.judging import VERDICTS
from projects.running import run
from sponda.models import load_model

HERE = Path(__file__).parent


def read(file: Path) -> list[Json]:
    """A last line that a kill cut short is left out."""
    return [json.loads(line) for line in file.read_bytes().split(b"\n")[:-1]]


def line(result: Json) -> str:
    return json.dumps(result, ensure_ascii=False) + "\n"


def show(result: Json) -> None:
    for turn, answer in zip(result["turns"], result["answers"], strict=False):
        print(f"    > {turn}\n    {answer[:600]!r}")
    print(f"    changed: {result['changed']}\n    expected: {line(result['expect'])}", end="", flush=True)


def report(results: list[Json]) -> None:
    groups = {
        value: [result for result in results if result[key] == value]
        for key in ("kind", "project", "lang")
        for value in sorted({result[key] for result in results})
    }
    for name, some in (groups | {"all": results}).items():
        count = Counter(result["verdict"] for result in some)
        print(f"{name:14}{len(some):4} tasks:", ", ".join(f"{each} {count[each]}" for each in VERDICTS))


def parsed() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python benchmarks/projects", description=__doc__)
    parser.add_argument("set", choices=sorted(path.stem for path in HERE.glob("*.jsonl")))
    parser.add_argument("--every", type=int, default=1, metavar="N", help="run every Nth task")
    parser.add_argument("--out", type=Path, metavar="FILE", help="keep the results here, and skip the tasks it holds")
    parser.add_argument("--show", action="store_true", help="print each task that is not right")
    parser.add_argument("--check", action="store_true", help="only check each task's judge, with no agent")
    options = parser.parse_args()
    if options.every < 1:
        parser.error("--every must be 1 or more")
    return options


def main() -> None:
    options = parsed()
    cases = read(HERE / f"{options.set}.jsonl")[:: options.every]
    if options.check:
        sys.exit("\n".join(fault for case in cases for fault in faults(case)) or 0)
    done = {result["id"]: result for result in read(options.out)} if options.out and options.out.exists() else {}
    model = None
    for case in cases:
        if case["id"] not in done:
            model = model or load_model()
            done[case["id"]] = run(case, model)
            if options.out:
                options.out.write_text("".join(map(line, done.values())), "utf-8")
        print(case["id"], done[case["id"]]["verdict"], flush=True)
        if options.show and done[case["id"]]["verdict"] != "right":
            show(done[case["id"]])
    report(results := [done[case["id"]] for case in cases])
    sys.exit(any(result["verdict"] == "damaged" for result in results))


if __name__ == "__main__":
    main()
