"""Whether a follow-up picks from the rows of the last answer, so that all that selected those still holds."""

import re

from sponda.lang import fold
from sponda.lang.words import content_words, phrase, stems
from sponda.language.utterance import Utterance
from sponda.results.artifact import Filter
from sponda.routing.demand import Demand
from sponda.tools.tool import Tool


def restricts(message: Utterance) -> bool:
    """ "Only…", or "which of those…"."""
    return _says(message, "only") or _says(message, "among")


def picks_rows(message: Utterance) -> bool:
    """Whether it also points to them, as "just kidding" does not."""
    return _says(message, "among") or (_says(message, "only") and _says(message, "ones"))


def narrows(message: Utterance, before: Demand, tool: Tool) -> bool:
    """`tool` is where routing would send it. "Just the thresholds" and "and the open ones?" turn to something else."""
    things = _things(tool) & _things(before.tool)
    if picks_rows(message) or (things and _says(message, "only")):
        return True
    # "How many are still open?" has no subject but the last rows.
    has_a_subject = message.named or any(stems(word.text) & things for word in message.words)
    turns = message.has("corrections") or (message.opens_as_follow_up and tool is not before.tool)
    return bool(things) and not (has_a_subject or turns or (message.present and tool is not before.tool))


def lists_alike(one: Tool, other: Tool) -> bool:
    return bool(one.settings.noun and _things(one) & _things(other))


def lost(before: Demand, tool: Tool) -> tuple[Filter, ...]:
    """The values that `tool` does not have, or by which it means something else."""

    def meaning(one: Tool, value: Filter) -> object:
        return one.settings.codes.get(value.field, {}).get(value.value)

    return tuple(
        each
        for each in before.filters
        if each.value not in tool.terms(each.field) or meaning(tool, each) != meaning(before.tool, each)
    )


def _says(message: Utterance, name: str) -> bool:
    return bool(re.search(rf"\b(?:{phrase('narrowing', name)})\b", fold(message.text)))


def _things(tool: Tool) -> set[str]:
    """The stems of the words for what it lists."""
    names = [name for pair in tool.settings.noun.values() for name in pair]
    words = [word for name in names for word in content_words(name)] or tool.subject[-1:]
    return {stem for word in words for stem in stems(word)}
