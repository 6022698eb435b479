"""Has Sponda explore a running server and answer questions about it, and prints how it did."""

import json
import os
import statistics
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from real.server import NOW, Json, Server
from real.verdicts import VERDICTS, verdict

SPONDA = (sys.executable, "-m", "sponda")


def explore(server: Server, toolkit: Path, sponda: Sequence[str] = SPONDA) -> tuple[float, list[str]]:
    """The seconds that it took, and the kinds of record that it changed."""
    where = ["--openapi", server.document, "--base-url", server.base_url, "--out", str(toolkit), "--now", NOW]
    before, start = server.records(), time.perf_counter()
    subprocess.run([*sponda, "explore", *where], env=_environment(server), stdout=sys.stderr, check=True)
    seconds, after = time.perf_counter() - start, server.records()
    return seconds, [kind for kind in before | after if before.get(kind) != after.get(kind)]


def ask(server: Server, toolkit: Path, cases: Sequence[Json], sponda: Sequence[str] = SPONDA) -> Iterator[Json]:
    """Each case with the reply to its last turn, that turn's seconds and the verdict."""
    writes = ["--yes"] if any("tool" in case["expect"] for case in cases) else []
    command = [*sponda, "chat", "--json", "--toolkit", str(toolkit), "--now", NOW, *writes]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, env=_environment(server), stdin=pipe, stdout=pipe, encoding="utf-8") as chat:
        assert chat.stdout
        for case in cases:
            print("/new", file=chat.stdin, flush=True)
            for message in case["turns"]:
                start = time.perf_counter()
                print(message, file=chat.stdin, flush=True)
                reply = json.loads(chat.stdout.readline() or sys.exit(f"sponda ended during {case['id']}"))
            yield reply | case | {"seconds": round(time.perf_counter() - start, 3), "verdict": verdict(case, reply)}


def show(result: Json) -> None:
    print(f"{result['id']} ({result['kind']}, {result['verdict']}): {' >> '.join(result['turns'])}")
    print(f"    {result.get('path')}: {result['answer']!r}")
    print(f"    expected: {json.dumps(result['expect'], ensure_ascii=False)}", flush=True)


def report(results: Sequence[Json]) -> None:
    for lang in (*sorted({result["lang"] for result in results}), "all"):
        count = Counter(result["verdict"] for result in results if lang in (result["lang"], "all"))
        print(f"  {lang:4}{count.total():3} cases:", ", ".join(f"{name} {count[name]}" for name in VERDICTS))
    # The first question pays for loading the model.
    if warm := [result["seconds"] for result in results[1:]]:
        print(f"  warm, median {statistics.median(warm):.2f} s")


def _environment(server: Server) -> dict[str, str]:
    others = {name: value for name, value in os.environ.items() if not name.startswith("SPONDA_API_")}
    return {**others, **server.credential, "TZ": "UTC"}
