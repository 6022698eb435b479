"""Messages from a pipe or a file."""

import codecs
import sys
from collections.abc import Iterator

from sponda.errors import SpondaError


def read_lines() -> Iterator[str]:
    """Each line of stdin as soon as it arrives. A line that is not UTF-8 is left for `checked` to refuse."""
    for line in sys.stdin.buffer:
        yield line.removeprefix(codecs.BOM_UTF8).decode(errors="surrogateescape").rstrip("\r\n")


def checked(message: str) -> str:
    try:
        message.encode()
    except UnicodeEncodeError:
        raise SpondaError("the message is not valid UTF-8.") from None
    return message
