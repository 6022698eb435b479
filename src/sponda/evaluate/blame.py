"""The first stage at which a failed case left the expected course, read from its trace."""

from collections.abc import Sequence
from datetime import datetime

from sponda.answers.answer import Answer
from sponda.evaluate.case import Expect, ExpectedCall
from sponda.evaluate.judging import was_made, wrong_arguments
from sponda.tools.tool import Call
from sponda.tools.toolkit import Toolkit

Blame = tuple[str, str]
"""A stage, and what happened there."""

_GUARD_STAGES = {"scope": "route", "temporal": "period", "arguments": "arguments"}


def blame(
    expect: Expect, answer: Answer, calls: Sequence[Call], toolkit: Toolkit, *, routed: bool | None, now: datetime
) -> Blame:
    trace = answer.trace
    missing = [each for each in expect.calls if not was_made(each, calls, now)]
    # The name was not found because its catalogue could not be fetched.
    if answer.failed and not trace.calls and trace.path == "ask":
        return "tool", answer.text
    if routed is False and (missing or expect.intent):
        wanted = expect.intent or missing[0].operation
        return "route", f"went to {trace.intent}, not {wanted}"
    for expected in missing:
        if made := [call for call in calls if call.name == expected.operation]:
            return _wrong_argument(expected, made, toolkit, now)
    if answer.failed:
        failures = [event.text for event in trace.events if event.stage == "failure"]
        return ("tool", failures[0]) if failures else ("model", answer.text)
    if trace.path == "decline" and not expect.declines:
        return "asking", f"declined where it should have {'asked' if expect.asks else 'answered'}"
    if expect.declines and trace.path != "decline":
        return "asking", f"{'asked' if trace.path == 'ask' else 'answered'} where it should have declined"
    if missing:
        return _not_called(missing[0], answer)
    if expect.asks and "?" not in answer.text:
        return "asking", "answered where it should have asked"
    if expect.no_calls and trace.calls:
        return "route", f"called {trace.calls[0].name}"
    if trace.path == "ask" and not expect.asks:
        return "asking", "asked where it should have answered"
    if trace.path == "chat" and not trace.calls and not expect.no_calls and expect.intent is None:
        return "route", "opened no tool"
    checked = "the calls were right" if expect.calls else "the case names no call to check"
    return "answer", f"{checked}, and the answer is not as expected"


def _wrong_argument(expected: ExpectedCall, made: Sequence[Call], toolkit: Toolkit, now: datetime) -> Blame:
    nearest = min(made, key=lambda call: len(wrong_arguments(expected, call, now)))
    name, tool = wrong_arguments(expected, nearest, now)[0], toolkit.tools[nearest.name]
    stage = "period" if name in tool.period else "entity" if toolkit.catalogue_of(name) else "arguments"
    sent = f"was {nearest.arguments[name]!r}" if name in nearest.arguments else "was not sent"
    return stage, f"{name} {sent}; expected {expected.args[name]!r}"


def _not_called(expected: ExpectedCall, answer: Answer) -> Blame:
    for event in reversed(answer.trace.events):
        if event.text.startswith("stopped ") and event.stage != "model":
            return _GUARD_STAGES.get(event.stage, "model"), event.text
    if answer.trace.path == "ask":
        return "asking", f"asked, and did not call {expected.operation}"
    return "model" if answer.trace.path in ("loop", "planned") else "route", f"did not call {expected.operation}"
