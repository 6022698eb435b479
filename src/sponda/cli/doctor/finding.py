"""One line of `sponda doctor`."""

import re
from dataclasses import dataclass
from typing import Literal

from sponda.cli.problems import describe


@dataclass(frozen=True)
class Finding:
    """A `note` is something that Sponda works without. `fix` is a command."""

    check: str
    status: Literal["ok", "note", "problem"]
    detail: str
    fix: str = ""


def problem(check: str, error: Exception) -> Finding:
    """An error names its own fix, and puts a command in backticks."""
    cause = describe(error)
    command = re.search(r"`([\w-]+ [^`]+)`", cause)
    return Finding(check, "problem", cause, command[1] if command else "")
