"""Starts a real product with seeded data, runs `sponda explore` on it, and scores questions with the unedited toolkit.

The questions are model-written and model-labelled; code computed each expected value from the seeded data.
`fresh` and `gitea-fresh` are held out: nothing is tuned on them. Exits with 1 if exploring changed the data.
"""

import argparse
import importlib
import json
import shlex
import signal
import sys
import tempfile
from pathlib import Path

# Python puts this folder on the path, where a product's module would hide the library of the same name.
sys.path.pop(0)
sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from real import scoring
from real.server import NOW, Server

HERE = Path(__file__).parent
PRODUCTS = ("alertmanager", "bugsink", "gitea", "mailpit", "prefect", "fresh")


def wait(server: Server, folder: Path) -> None:
    exports = {"DOC": server.document, "BASE": server.base_url, "NOW": NOW, "TZ": "UTC", **server.credential}
    script = folder / "env.sh"
    script.touch(0o600)
    script.write_text("".join(f"export {name}={shlex.quote(value)}\n" for name, value in exports.items()))
    print(f"Ready: . {script}", flush=True)
    try:
        signal.pause()
    finally:
        script.unlink(missing_ok=True)


def score(server: Server, folder: Path, options: argparse.Namespace) -> bool:
    """Whether exploring left the data as it was."""
    cases = [json.loads(line) for line in options.cases.read_text(encoding="utf-8").splitlines()]
    # A new folder, since `explore` would update an earlier toolkit.
    run = Path(tempfile.mkdtemp(prefix="run-", dir=folder))
    seconds, changed = scoring.explore(server, run / "api.toml", options.command)
    outcome = f"CHANGED {', '.join(changed)}" if changed else "the data is unchanged"
    print(f"{options.cases.stem}: explored in {seconds:.0f} s, and {outcome}", flush=True)
    results = []
    with (run / "results.jsonl").open("w", encoding="utf-8") as out:
        for result in scoring.ask(server, run / "api.toml", cases, options.command):
            results.append(result)
            print(json.dumps(result, ensure_ascii=False), file=out, flush=True)
            if options.show and result["verdict"] != "right":
                scoring.show(result)
    scoring.report(results)
    if options.folder:
        print(f"  the toolkit and the replies are in {run}")
    return not changed


def parsed() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python benchmarks/real", description=__doc__)
    parser.add_argument("name", choices=PRODUCTS)
    parser.add_argument("--cases", metavar="SET", help="a set such as `tuning`, or a file (default: NAME.jsonl)")
    parser.add_argument("--folder", type=Path, metavar="DIR", help="install here, and keep the toolkit and replies")
    parser.add_argument("--show", action="store_true", help="print each case that is not right")
    parser.add_argument("--serve", action="store_true", help="only start the server, write DIR/env.sh and wait")
    parser.add_argument("--quick", action="store_true", help="with gitea --serve: seed fewer rows")
    parser.add_argument("--command", type=shlex.split, default=scoring.SPONDA, help="a stand-in for `sponda`")
    options = parser.parse_args()
    if options.quick and not (options.serve and options.name == "gitea"):
        parser.error("--quick goes with `gitea --serve` only: the questions are about the whole data")
    sets = {path.stem: path for path in sorted(HERE.glob(f"{options.name}*.jsonl"))}
    wanted = options.cases or options.name
    options.cases = sets.get(wanted) or sets.get(f"{options.name}-{wanted}") or Path(wanted)
    if not options.serve and not options.cases.is_file():
        parser.error(f"{wanted} is not a file, nor one of {', '.join(sets)}")
    return options


def main() -> None:
    options = parsed()
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, lambda number, _: sys.exit(128 + number))  # Unwinds, which stops the server.
    serve = importlib.import_module(f"real.{options.name}").serve
    with tempfile.TemporaryDirectory() as spare:
        Path(spare).chmod(0o755)  # A product may run as another user.
        folder = (options.folder or Path(spare)).resolve()
        with serve(folder, **({"quick": True} if options.quick else {})) as server:
            if options.serve:
                wait(server, folder)
            elif not score(server, folder, options):
                sys.exit(1)


if __name__ == "__main__":
    main()
