"""Runs `sponda explore` on a mock API, then scores that API's questions with the unedited toolkit.

Name a folder of `apis`, or `plant:SET`. `plant:fresh` and half of `unseen` are held out: nothing is tuned on them.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from plant import PLANT, case_file, mock_api, report, run_cases, show, take_requests

APIS = Path(__file__).with_name("apis")


def score(name: str, folder: Path, flags: list[str], *, shown: bool) -> None:
    api, _, questions = name.partition(":")
    program = PLANT if api == "plant" else (str(APIS / api / "server.py"),)
    path = case_file(questions or "original") if api == "plant" else APIS / api / "cases.jsonl"
    cases = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    toolkit, now = str(folder / f"{api}.toml"), cases[0]["now"]
    with mock_api(now, program) as url:
        before = time.perf_counter()
        command = ["sponda", "explore", "--openapi", f"{url}/openapi.json", "--out", toolkit, "--now", now]
        subprocess.run([sys.executable, "-m", *command], check=True, stdout=subprocess.DEVNULL)
        print(f"{name}: explored in {time.perf_counter() - before:.0f} s and {len(take_requests(url))} requests")
    peaks: list[int] = []
    results = list(run_cases(cases, ["--toolkit", toolkit, *flags], peaks, program))
    for result in (each for each in results if shown and each["faults"]):
        show(result)
    report(name, results, max(peaks))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="+")
    parser.add_argument("--model", help="as for sponda")
    parser.add_argument("--show", action="store_true", help="print each case that fails")
    options = parser.parse_args()
    for name in options.names:
        with tempfile.TemporaryDirectory() as folder:
            score(name, Path(folder), ["--model", options.model] if options.model else [], shown=options.show)


if __name__ == "__main__":
    main()
