"""A result that is text."""

from dataclasses import dataclass

from sponda.lang.voice import Text


@dataclass(frozen=True)
class Passage:
    """`heading` says what was done or read, and is always shown, as is `note`.

    `text` is shown as it is if `verbatim`. Otherwise the model answers the question from it.
    """

    heading: Text
    text: str = ""
    verbatim: bool = True
    note: Text = ""
