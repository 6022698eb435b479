"""How often the right tool is among the first five that Sponda ranks, of many tools with no examples.

TOOLS is a list in OpenAI format. A row of REQUESTS has `text` and `tool`.
"""

import argparse
import json
import statistics
import subprocess
import sys
import time
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tools", type=Path)
    parser.add_argument("requests", type=Path)
    options = parser.parse_args()
    rows = [json.loads(line) for line in options.requests.read_text(encoding="utf-8").splitlines()]
    command = [sys.executable, "-m", "sponda", "route", "--json", "--tools", options.tools]
    places, seconds = [], []
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as router:
        for row in rows:
            before = time.perf_counter()
            print(" ".join(row["text"].split()), file=router.stdin, flush=True)
            ranking = json.loads(router.stdout.readline())["ranking"]
            seconds.append(time.perf_counter() - before)
            places.append(ranking.index(row["tool"]) if row["tool"] in ranking else len(rows))
    for name, part in (("all", places), ("even rows", places[::2]), ("odd rows", places[1::2])):
        shares = (f"first {n}: {statistics.mean(place < n for place in part):.1%}" for n in (1, 5, 10))
        print(f"{name} ({len(part)}): {', '.join(shares)}")
    print(f"median {1000 * statistics.median(seconds[1:]):.0f} ms; the first request took {seconds[0]:.1f} s")


if __name__ == "__main__":
    main()
