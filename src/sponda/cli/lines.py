"""Messages from a pipe or a file."""

import sys
from collections.abc import Iterator

from sponda.errors import SpondaError

MOST_BYTES = 1_000_000
_TOO_LONG = "\ud800"  # stands for a line that was not kept; no bytes decode to it


def read_lines() -> Iterator[str]:
    """Each line of stdin as soon as it arrives. A line that is huge or not UTF-8 is left for `checked` to refuse."""
    while line := sys.stdin.buffer.readline(MOST_BYTES):
        if _goes_on(line):
            while _goes_on(sys.stdin.buffer.readline(MOST_BYTES)):
                pass
            yield _TOO_LONG
        else:
            yield line.decode("utf-8-sig", errors="surrogateescape").rstrip("\r\n")


def _goes_on(piece: bytes) -> bool:
    return len(piece) == MOST_BYTES and not piece.endswith(b"\n")


def checked(message: str) -> str:
    if message == _TOO_LONG:
        raise SpondaError(f"the message is over {MOST_BYTES // 10**6} MB. Put the text in a file, and name that.")
    try:
        message.encode()
    except UnicodeEncodeError:
        raise SpondaError("the message is not valid UTF-8.") from None
    return message
