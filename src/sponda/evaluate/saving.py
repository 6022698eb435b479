"""A turn of a conversation as a case, which expects what the turn did."""

from collections.abc import Sequence
from datetime import datetime

from sponda.answers.answer import Answer
from sponda.evaluate.case import Case, Expect, ExpectedCall
from sponda.evaluate.figures import NUMBER, masked, readings, without_month_days
from sponda.evaluate.judging import faults
from sponda.lang.voice import Voice


def case_of(turns: Sequence[str], answer: Answer, now: datetime) -> Case:
    """`turns` are the user's messages, of which `answer` answers the last."""
    trace = answer.trace
    expect = Expect(
        intent=trace.intent,
        calls=tuple(ExpectedCall(operation=call.name, args=call.arguments) for call in trace.calls),
        asks=trace.path == "ask" and "?" in answer.text,
        declines=trace.path == "decline",
        no_calls=not (trace.calls or answer.sections or answer.failed),
    )
    plain = Case(lang=answer.lang, now=now, turns=tuple(turns), expect=expect)
    with_numbers = plain.model_copy(update={"expect": expect.model_copy(update={"numbers": _numbers(answer)})})
    # The rows of a list hold more figures than a case may leave unnamed.
    crowded = faults(with_numbers, answer.text, trace.calls, called=False, now=now, is_name=lambda name: False)
    return plain if crowded else with_numbers


def _numbers(answer: Answer) -> tuple[float, ...]:
    """The figures of each headline, after the part that repeats the question. A capital marks a name."""
    found = " ; ".join(section.headline.partition(": ")[2] for section in answer.sections)
    undated = without_month_days(masked(found, lambda name: False))
    tokens = NUMBER.findall(masked(undated, lambda name: name[0].isupper()))
    plain = (token.replace(Voice(answer.lang).messages["decimal"], ".") for token in tokens if readings(token))
    numbers = (float(each) if "." in each else int(each) for each in plain if "," not in each and each.count(".") < 2)
    return tuple(dict.fromkeys(numbers))
