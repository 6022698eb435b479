"""Scores `repair_reply` on the sets in `benchmarks/replies/`, or on the JSON Lines files given.

A row has an assistant `message`, `tools` (in OpenAI format, or names from `replies/tools.json`) and `expect`, which is
one of: `calls` (these, in order, and no refusal), `text` (an answer, with no call and no refusal) or `blocked` (a
refusal and no call). `expect.hidden` is reasoning that must not reach the text. Rows with `context` need a
conversation and are skipped. A wrong call is one that is returned but not expected, or more often than expected.
The rows are model-written and model-labelled. Tune on `tuning` only: `fresh` is held out.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

import sponda

SETS = Path(__file__).with_suffix("")


def score(path: Path, *, show: bool) -> str:
    """One line of figures for the file at `path`."""
    known = {tool["function"]["name"]: tool for tool in json.loads((SETS / "tools.json").read_bytes())}
    rows = [json.loads(line) for line in path.read_bytes().splitlines() if line.strip()]
    rows = [row for row in rows if "context" not in row]
    if not rows:
        return f"{path.name}: no rows to score"
    right = wrong_calls = 0
    for row in rows:
        tools = [known[tool] if isinstance(tool, str) else tool for tool in row["tools"]]
        reply = sponda.repair_reply(row["message"], tools)
        found = [describe(call.name, call.arguments) for call in reply.calls]
        expected = [describe(**call) for call in row["expect"].get("calls", [])]
        wrong = (Counter(found) - Counter(expected)).total()
        wrong_calls += wrong
        if found == expected and judge(row["expect"], reply.text or "", refused=bool(reply.refusals)):
            right += 1
        elif show:
            print(f"  {'wrong call' if wrong else 'missed'}: {row['id']}: {row['message']}")
            print(f"    expected {row['expect']}")
            print(f"    got calls {found}, text {reply.text!r}, refusals {reply.refusals}")
    return f"{path.name}: {len(rows)} rows, right {right} ({right / len(rows):.1%}), wrong calls {wrong_calls}"


def judge(expect: dict, text: str, *, refused: bool) -> bool:
    """Whether the text and the refusals are as expected."""
    if "hidden" in expect and expect["hidden"] in text:
        return False
    if expect.get("text") and not text.strip():
        return False
    return refused == expect.get("blocked", False)


def describe(name: str, arguments: dict) -> str:
    """A call in a form that compares as JSON does: 2.0 equals 2, but true does not equal 1."""
    plain = json.loads(json.dumps(arguments), parse_float=lambda s: int(n) if (n := float(s)).is_integer() else n)
    return f"{name} {json.dumps(plain, sort_keys=True, ensure_ascii=False)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=["tuning"], help="names of sets or files (default: tuning)")
    parser.add_argument("--show", action="store_true", help="print each row that is not right")
    options = parser.parse_args()
    named = {path.stem: path for path in SETS.glob("*.jsonl")}
    for name in options.sets:
        path = named.get(name, Path(name))
        if not path.is_file():
            parser.error(f"{name}: no such set or file. The sets are {', '.join(sorted(named))}.")
        print(score(path, show=options.show))


if __name__ == "__main__":
    main()
