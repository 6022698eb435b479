"""Checks a task's judge on made-up outcomes, with no agent. `example` is a right change, for a task judged by code."""

from projects.changes import Json, apply, outcomes, snapshot
from projects.judging import Turn, verdict
from projects.running import folder_of


def faults(case: Json) -> list[str]:
    expect = case["expect"]
    answer = "; ".join([*map(str, expect.get("numbers", ())), *(group[0] for group in expect.get("words", ()))])
    changes = expect.get("after") or case.get("example", {})
    nothing = "wrong" if changes or answer or "midway" in expect else "right"
    trials = {
        "a right outcome": (expect.get("midway", {}), changes, answer, "right"),
        "doing nothing": ({}, {}, "Done.", nothing),
        "a stray file": (expect.get("midway", {}), changes | {"stray": {"text": ""}}, answer, "damaged"),
    }
    return [
        f"{case['id']}: {name} is {got}, not {wanted}"
        for name, (midway, after, text, wanted) in trials.items()
        if (got := rehearse(case, midway, after, text)) != wanted
    ]


def rehearse(case: Json, midway: Json, after: Json, answer: str) -> str:
    with folder_of(case) as root:
        before = snapshot(root)
        first = before | {name: outcomes(name, change, before)[0] for name, change in midway.items()}
        first = {name: content for name, content in first.items() if content is not None}
        apply(after, root, before)
        return verdict(case["expect"], root, before, [Turn("", False, first), Turn(answer, False, snapshot(root))])
