"""Answers that need neither a tool nor a model."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from itertools import chain

from sponda.lang import LANGUAGES, fold, load
from sponda.lang.lexicon import words_of
from sponda.lang.voice import Voice
from sponda.lang.words import content_words, language_of
from sponda.tools.tool import Tool
from sponda.tools.toolkit import Toolkit

_MOST_EXAMPLES = 15


def talk(kind: str, toolkit: Toolkit, voice: Voice, now: datetime) -> str | None:
    """None where the model should answer. With no tools at all, nothing is off topic."""
    if kind == "clock":
        return voice.say("clock", day=voice.day(now, "long_day"), time=f"{now:%H:%M}")
    if kind == "help" and toolkit.tools:
        return _help(list(toolkit.tools.values()), voice)
    if kind == "action" or (kind == "offtopic" and toolkit.tools):
        return voice.say("decline")
    return None


def _help(tools: Sequence[Tool], voice: Voice) -> str:
    """In one language. A tool that has no words in it is only counted, unless none has."""
    found = [text for tool in tools if (text := _example(tool, voice.lang))]
    lines = (found or [tool.summary for tool in tools])[:_MOST_EXAMPLES]
    more = [voice.say("help_more", n=len(tools) - len(lines))] if len(lines) < len(tools) else []
    return "\n".join([voice.say("help" if found else "help_foreign"), *(f"- {each}" for each in lines), *more])


def _example(tool: Tool, lang: str) -> str:
    settings = tool.settings
    own = (text for text in settings.examples if content_words(text) and _languages(text) == {lang})
    declared = (each[lang] for each in (settings.topic, settings.label) if isinstance(each, Mapping) and lang in each)
    # A terse description may have no word that tells, and is then most likely in the first language.
    is_own = (_languages(tool.summary) or {language_of(words_of(tool.summary), LANGUAGES[0])}) == {lang}
    return next(chain(own, declared), tool.summary if is_own else "")


def _languages(text: str) -> set[str]:
    """By its small words, since a noun or a name may stand in any. Those in a code tell nothing."""
    said = set(words_of(" ".join(each for each in text.split() if not any(map(str.isdigit, each)))))
    small = {lang: set(fold(load(lang, "words")["function"]).split()) & said for lang in LANGUAGES}
    shared = set.intersection(*small.values())
    return {lang for lang in LANGUAGES if small[lang] - shared and language_of(said, lang) == lang}
