"""What the workspace's tools say. Each TOML file beside this one has a table a message, with a key a language."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from sponda.workspace.vocabulary import vocabulary


@cache
def _messages() -> dict[str, dict[str, str]]:
    files = Path(__file__).parent.glob("*.toml")
    return {key: texts for file in files for key, texts in vocabulary(file).items()}


def say(key: str, /, **values: object) -> dict[str, str]:
    """A message in every language."""
    return {lang: text.format(**values) for lang, text in _messages()[key].items()}


def say_around(key: str, slot: str, inner: dict[str, str], **values: object) -> dict[str, str]:
    """A message with another inside it, language by language."""
    return {lang: say(key, **{slot: text}, **values)[lang] for lang, text in inner.items()}


def joined(messages: Iterable[dict[str, str]], separator: str = "\n") -> dict[str, str]:
    """One or more messages as one, language by language."""
    listed = list(messages)
    return {lang: separator.join(message[lang] for message in listed) for lang in listed[0]}
