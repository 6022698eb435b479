"""Answers that need neither a tool nor a model."""

from datetime import datetime

from sponda.lang import LANGUAGES
from sponda.lang.voice import Voice
from sponda.lang.words import content_words, language_of, split
from sponda.tools.tool import Tool
from sponda.tools.toolkit import Toolkit

_MOST_EXAMPLES = 15


def talk(kind: str, toolkit: Toolkit, voice: Voice, now: datetime) -> str | None:
    """None where the model should answer. With no tools at all, nothing is off topic."""
    if kind == "clock":
        return voice.say("clock", day=voice.day(now, "long_day"), time=f"{now:%H:%M}")
    if kind == "help" and toolkit.tools:
        examples = [f"- {_example(tool, voice)}" for tool in list(toolkit.tools.values())[:_MOST_EXAMPLES]]
        return "\n".join([voice.say("help"), *examples])
    if kind == "action" or (kind == "offtopic" and toolkit.tools):
        return voice.say("decline")
    return None


def _example(tool: Tool, voice: Voice) -> str:
    examples = (text for text in tool.settings.examples if content_words(text))
    return next(
        (
            text
            for text in examples
            if all(language_of((word.text for word in split(text)), each) == voice.lang for each in LANGUAGES)
        ),
        tool.summary,
    )
