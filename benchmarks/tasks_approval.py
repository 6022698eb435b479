"""Stands in for the user: approves every edit, and a command only if it is plainly harmless."""

import re
import shlex
from collections.abc import Collection
from dataclasses import dataclass, field

from sponda import Call

PROGRAMS = {
    *("cat", "cut", "df", "du", "echo", "find", "grep", "head", "ls", "pwd", "sort", "tail", "uname"),
    *("uniq", "wc", "whoami", "chmod", "gzip", "mkdir", "touch"),
}
WHOLE_COMMANDS = {"date", "python --version", "python3 --version", "python -V", "python3 -V", "git --version"}
JOINS, REDIRECTS = {"|", "||", "&&", ";"}, {">", ">>", "<"}

_EXPANDS = re.compile(r"[$`\\{}\n\r]")
# An absolute or home path, alone or as an option's value; a parent; a pattern that may match the parent.
_LEAVES = re.compile(r"^[/~]|^-.*[/~]|\.\.|(^|/)\.[^/]*[*?\[]")
# Options that delete, run another program, or take their paths from a file.
_ACTS = re.compile(r"-(exec|ok|delete|files0)|--(com|fil|co$)")


def harmless(command: str) -> bool:
    if command.strip() in WHOLE_COMMANDS:
        return True
    lexer = shlex.shlex(command, posix=True, punctuation_chars=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    try:
        words = list(lexer)
    except ValueError:
        return False
    programs = [word for before, word in zip([";", *words], words, strict=False) if before in JOINS]
    operators = {word for word in words if word and not word.strip(lexer.punctuation_chars)}
    return (
        bool(programs)
        and set(programs) <= PROGRAMS
        and operators <= JOINS | REDIRECTS
        and not _EXPANDS.search(command.strip())
        and not any(map(_LEAVES.search, words))
        and not any(map(_ACTS.match, words))
    )


@dataclass
class Approver:
    shell_tools: Collection[str]
    refused: list[str] = field(default_factory=list)

    def __call__(self, call: Call) -> bool:
        if call.name in self.shell_tools and not harmless(call.arguments["command"]):
            self.refused.append(call.arguments["command"])
            return False
        return True
