"""The exceptions that front ends show as a plain line."""

from collections.abc import Mapping, Sequence


class SpondaError(Exception):
    """A failure whose message names the cause and, where there is one, the fix."""


class ToolError(SpondaError):
    """A tool did nothing, and `text` tells the user why: one string, or one for each language."""

    def __init__(self, text: str | Mapping[str, str]) -> None:
        super().__init__(text if isinstance(text, str) else next(iter(text.values())))
        self.text = text


class BadDraft(ToolError):
    """A preview's objection to text that the model may have written. The model is told, and tries once more."""


class Unsure(ToolError):
    """A filler's question. The reply, or the choice that it picks, takes the place of `about` in the request."""

    def __init__(self, text: str | Mapping[str, str], about: str = "", choices: Sequence[str] = ()) -> None:
        super().__init__(text)
        self.about, self.choices = about, tuple(choices)
