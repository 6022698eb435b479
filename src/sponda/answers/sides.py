"""What a question asks of several results together: which is highest, their total, or the gap between them."""

from collections.abc import Sequence
from datetime import timedelta
from functools import reduce
from operator import add
from typing import Any

from sponda.answers.direct import subjects
from sponda.language.cues import cue_spans
from sponda.language.spans import tokens_of
from sponda.results.artifact import Digest, Fact

_ADDING_UP = ("count", "total", "starts", "stops", "time_on", "time_off")


def comparable(digests: Sequence[Digest]) -> list[Fact]:
    """The figure of each result. None unless each has just one, of the same kind and unit, and is whole."""
    facts = [
        digest.facts[0] for digest in digests if len(digest.facts) == 1 and digest.exact and not digest.artifact.partial
    ]
    figures = all(isinstance(each.value, int | float | timedelta) for each in facts)
    alike = len({(each.name, each.unit) for each in facts}) == 1
    return facts if figures and alike and len(facts) == len(digests) > 1 else []


def across(digests: Sequence[Digest]) -> list[str]:
    if not (facts := comparable(digests)):
        return []
    question, values = digests[0].question, [each.value for each in facts]
    voice, unit = question.voice, facts[0].unit
    tokens, free = (
        tokens_of(question.source or question.text),
        {word.start for word in set(question.words) - question.spent},
    )
    spans = [span for span in cue_spans(tokens, voice.lang) if span.cost < 0.4 and tokens[span.start].start in free]
    cues, after_cues = {(span.kind, span.value) for span in spans}, [each.text for each in tokens if each.start in free]
    lines = []

    def said(value: Any) -> str:
        return f"{voice.value(value)} {unit}".strip()

    if ("function", "total") in cues and facts[0].name in _ADDING_UP:
        lines.append(voice.tell("all_sides", value=said(reduce(add, values))))
    if cues & {("difference", None), ("compare", None)} and len(values) == 2:
        lines.append(voice.tell("gap", value=said(abs(values[0] - values[1]))))
    for key, pick, sign, function in (("highest_side", max, ">", "maximum"), ("lowest_side", min, "<", "minimum")):
        if cues & {("most", sign == ">"), ("cmp", sign), ("function", function)} and not any(
            map(str.isdigit, after_cues)
        ):
            best = (
                ", ".join(subjects(digest))
                for digest, value in zip(digests, values, strict=True)
                if value == pick(values)
            )
            lines.append(voice.tell(key, sides="; ".join(best)))
    return lines
