"""Errors as one line on stderr."""

import os
import sys
import traceback

from sponda.cli.printable import one_line
from sponda.errors import SpondaError


def describe(error: BaseException) -> str:
    """The cause in words. With `$SPONDA_DEBUG` set, the traceback is printed too."""
    if os.environ.get("SPONDA_DEBUG"):
        traceback.print_exception(error)
    if isinstance(error, SpondaError):
        return str(error)
    return f"unexpected {type(error).__name__}: {error} (SPONDA_DEBUG=1 shows the traceback)"


def report(cause: str) -> None:
    print(f"sponda: {one_line(cause)}", file=sys.stderr, flush=True)
