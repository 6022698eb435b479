"""A result that is text."""

from dataclasses import dataclass, field

from sponda.lang.voice import Text


@dataclass(frozen=True)
class Passage:
    """`heading` says what was done or read, and is always shown, as is `note`.

    `text` is shown as it is if `verbatim`. Otherwise the model answers the question from it.
    `images`, PNG or JPEG files that the heading is about, go to a model that can see. Its note then replaces `note`.
    """

    heading: Text
    text: str = ""
    verbatim: bool = True
    note: Text = ""
    images: tuple[bytes, ...] = field(default=(), repr=False)
