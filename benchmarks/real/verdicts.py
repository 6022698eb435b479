"""Judges a reply as right, asked or wrong.

A case's `expect` holds `numbers` and `words`, or `declines`, or a write's `tool` and `arguments`.
"""

from real.server import Json
from sponda.evaluate.figures import figures
from sponda.evaluate.judging import SPARE_NUMBERS, mentions, same_number

VERDICTS = ("right", "asked", "wrong")
MOST_LINES = 12  # A whole listing holds every right word.


def verdict(case: Json, reply: Json) -> str:
    expect, answer = case["expect"], reply["answer"]
    asked = reply.get("path") in ("ask", "decline") or answer.rstrip().endswith("?")
    if expect.get("declines"):
        return "right" if asked else "wrong"
    if "tool" in expect:
        made = [call["arguments"] for call in reply.get("calls", []) if call["name"] == expect["tool"]]
        return "right" if made == [expect["arguments"]] else "asked" if asked and not made else "wrong"
    return "right" if _states(answer, expect) else "asked" if asked else "wrong"


def _states(answer: str, expect: Json) -> bool:
    said, wanted = figures(answer, lambda name: False), expect.get("numbers", [])
    return (
        all(any(same_number(reading, number) for figure in said for reading in figure) for number in wanted)
        and (not wanted or len(said) <= len(wanted) + SPARE_NUMBERS)
        and all(any(mentions(answer, word) for word in group) for group in expect.get("words", []))
        and len(answer.splitlines()) <= MOST_LINES
    )
