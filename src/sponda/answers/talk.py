"""Answers that need neither a tool nor a model."""

from collections.abc import Mapping
from datetime import datetime
from itertools import islice

from sponda.lang import LANGUAGES, fold, load
from sponda.lang.lexicon import words_of
from sponda.lang.voice import Voice
from sponda.lang.words import content_words, language_of
from sponda.tools.tool import Tool
from sponda.tools.toolkit import Toolkit

_MOST_LINES = 15


def talk(kind: str, toolkit: Toolkit, voice: Voice, now: datetime) -> str | None:
    """None where the model should answer. With no tools at all, nothing is off topic."""
    if kind == "clock":
        return voice.say("clock", day=voice.day(now, "long_day"), time=f"{now:%H:%M}")
    if kind == "help" and toolkit.tools:
        return _help(toolkit, voice)
    if kind == "action" or (kind == "offtopic" and toolkit.tools):
        return voice.say("decline")
    return None


def examples_of(toolkit: Toolkit, lang: str) -> dict[str, str]:
    """Each tool's first example in the language, for as many tools as are worth listing."""
    firsts = ((name, _example(tool, lang)) for name, tool in toolkit.tools.items())
    return dict(islice(((name, text) for name, text in firsts if text), _MOST_LINES))


def _help(toolkit: Toolkit, voice: Voice) -> str:
    """In one language. A tool that has no words in it is only counted, unless none has."""
    examples, tools = examples_of(toolkit, voice.lang), toolkit.tools.values()
    topics = [text for tool in tools if tool.name not in examples and (text := _topic(tool, voice.lang))]
    parts = {"help": list(examples.values()), "help_others" if examples else "help_tools": topics}
    lines, room = list[str](), _MOST_LINES
    for key, texts in (parts if examples or topics else {"help_foreign": [tool.summary for tool in tools]}).items():
        if shown := texts[:room]:
            lines += [voice.say(key), *(f"- {each}" for each in shown)]
            room -= len(shown)
    unlisted = len(tools) - (_MOST_LINES - room)
    return "\n".join([*lines, *([voice.say("help_more", n=unlisted)] if unlisted else [])])


def _example(tool: Tool, lang: str) -> str:
    return next((text for text in tool.settings.examples if content_words(text) and _languages(text) == {lang}), "")


def _topic(tool: Tool, lang: str) -> str:
    settings = tool.settings
    declared = (each[lang] for each in (settings.topic, settings.label) if isinstance(each, Mapping) and lang in each)
    # A terse description may have no word that tells, and is then most likely in the first language.
    is_own = (_languages(tool.summary) or {language_of(words_of(tool.summary), LANGUAGES[0])}) == {lang}
    return next(declared, tool.summary if is_own else "")


def _languages(text: str) -> set[str]:
    """By its small words, since a noun or a name may stand in any. Those in a code tell nothing."""
    said = set(words_of(" ".join(each for each in text.split() if not any(map(str.isdigit, each)))))
    small = {lang: set(fold(load(lang, "words")["function"]).split()) & said for lang in LANGUAGES}
    shared = set.intersection(*small.values())
    return {lang for lang in LANGUAGES if small[lang] - shared and language_of(said, lang) == lang}
