"""Whether a command only looks. This keeps a question from proposing a change. It is no sandbox."""

import re
import shlex
from itertools import groupby

from sponda.workspace.shell.spelling import data

_DISCARDED = re.compile(r"[12&]?> ?/dev/null\b|2>&1")
_HIDDEN = re.compile(r"[`\n]|[$<>]\(")
_JOINTS = ("|", "||", "&&", ";")


def only_looks(command: str) -> bool:
    """False for whatever is not known to."""
    command = _DISCARDED.sub(" ", command.strip())
    reader = shlex.shlex(command, posix=True, punctuation_chars=True)
    reader.whitespace_split, reader.commenters = True, ""
    try:
        words = list(reader)
    except ValueError:
        return False
    if _HIDDEN.search(command) or any(word not in _JOINTS and re.fullmatch(r"[<>&|;()]+", word) for word in words):
        return False
    parts = [list(part) for joint, part in groupby(words, _JOINTS.__contains__) if not joint]
    return bool(parts) and all(map(_is_known, parts))


def _is_known(words: list[str]) -> bool:
    program, *arguments = words[1:] if words[0] == "sudo" and words[1:] else words
    looking, line = data()["looking"], " ".join(arguments)
    if program in looking["always"].split() or line in ("--version", "-V", "version"):
        return True
    if changing := looking["unless"].get(program):
        return not re.search(changing, line)
    return program in looking["only"] and bool(re.fullmatch(looking["only"][program], line))
