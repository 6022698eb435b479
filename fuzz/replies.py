"""Fuzzes reply repair. The command is in docs/architecture.md."""

import json
import sys
from pathlib import Path

import atheris
from jsonschema import Draft202012Validator

with atheris.instrument_imports(include=["sponda.models.repair", "sponda.schema"]):
    from sponda.models.repair import repair_reply

RECORDED = Path(__file__).parents[1] / "tests/models/repair/model-output.jsonl"
ROWS = [json.loads(line) for line in RECORDED.read_text(encoding="utf-8").splitlines()]
SCRAPS = [
    *"{}[]()\"'`,:=\\\n #*-",
    *("<think>", "</think>", "<tool_call>", "</tool_call>", "<function=", "<parameter=", "[TOOL_CALLS]", "```", "/*"),
    *("null", "None", "NaN", "1e999", "-Infinity", "9" * 5000, "1j", "b''", "...", "\\ud800", "\\x", "\0", "[" * 40),
]


def damaged(text: str, data: atheris.FuzzedDataProvider) -> str:
    """Random bytes seldom spell a call, so the input is a list of edits to a recorded reply."""
    while data.remaining_bytes() and len(text) < 20_000:
        start, kind = data.ConsumeIntInRange(0, len(text)), data.ConsumeIntInRange(0, 3)
        end = start + data.ConsumeIntInRange(0, 12)
        if kind == 0:
            new = data.ConsumeUnicode(data.ConsumeIntInRange(0, 6))
        else:
            new = text[data.ConsumeIntInRange(0, start) : end] if kind == 1 else data.PickValueInList(SCRAPS)
        text = text[:start] + new + text[end:]
    return text


def check(raw: bytes) -> None:
    data = atheris.FuzzedDataProvider(raw)
    row, cut_off = data.PickValueInList(ROWS), data.ConsumeBool()
    if calls := row["message"].get("tool_calls"):
        name, arguments = calls[0]["function"]["name"], calls[0]["function"].get("arguments")
        text = damaged(arguments if isinstance(arguments, str) else json.dumps(arguments), data)
        message = {"tool_calls": [{"function": {"name": name, "arguments": text}}]}
    else:
        text = damaged(str(row["message"].get("content") or ""), data)
        message = {"content": text}
    schemas = {tool["function"]["name"]: tool["function"].get("parameters", {}) for tool in row["tools"]}
    try:
        repaired = repair_reply(message, row["tools"], cut_off=cut_off, results=[text[len(text) // 2 :]])
        assert len(repaired.levels) == len(repaired.calls)
        assert not (cut_off and calls and repaired.calls)
        for call in repaired.calls:
            Draft202012Validator(schemas[call.name]).validate(json.loads(json.dumps(call.arguments, allow_nan=False)))
    except Exception:
        print(f"tools of {row['id']}, message={message!a}, cut_off={cut_off}")
        raise


if __name__ == "__main__":
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
