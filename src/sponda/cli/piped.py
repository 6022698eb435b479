"""The text that is piped into `sponda ask`."""

import select
import sys

from sponda.cli.problems import report
from sponda.errors import SpondaError

MOST_BYTES = 10_000_000
PATIENCE_SECONDS = 1


def read_piped(*, wanted: bool | None) -> str:
    """All of stdin. Unless it is `wanted`, a silent pipe is given up on: a parent program may have left it open."""
    if wanted is False or sys.stdin is None or (sys.stdin.isatty() and not wanted):
        return ""
    if not wanted and not _ready():
        report("nothing came on stdin, so it is left unread. --stdin waits for it, and --no-stdin skips this check.")
        return ""
    content = sys.stdin.buffer.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise SpondaError(f"the piped input is over {MOST_BYTES // 10**6} MB. Shorten it with head, tail or grep.")
    if b"\0" in content:
        raise SpondaError("the piped input is not UTF-8 text. Convert it, or name the file in the question.")
    return content.decode("utf-8-sig", errors="replace")


def _ready() -> bool:
    try:
        return bool(select.select([sys.stdin], [], [], PATIENCE_SECONDS)[0])
    except OSError:
        # Windows can poll only sockets.
        return True
