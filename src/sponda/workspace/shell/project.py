"""The command by which a project runs its own tests, lint or build, read from its files."""

import json
import re
import shlex
from collections.abc import Iterator
from contextlib import suppress

from sponda import ToolError, Unsure
from sponda.lang import fold
from sponda.tools.file.text import decoded
from sponda.workspace.folder import Folder
from sponda.workspace.messages import say
from sponda.workspace.shell.spelling import data, pattern

_BEFORE = r"(?:{polite}\W+)*(?:{verb} )?"
_AFTER = r"(?:\W+(?:{polite}|{again}|{of_project}))*(?:,? {then} {report}\b.*)?\W*"
_NO_TESTS = "no test specified"  # what `npm init` writes


def project_command(folder: Folder, request: str) -> str | None:
    """None unless the request asks for a whole task and nothing else: "only the slow tests" is the model's."""
    said = " ".join(fold(request).split())
    for task in data()["tasks"]:
        if pattern(f"{_BEFORE}{{{task}}}{_AFTER}").fullmatch(said):
            if command := next(commands(folder, task), None):
                return command
            raise Unsure(say("shell_no_task"), about=request)
    return None


def commands(folder: Folder, task: str) -> Iterator[str]:
    """What the project declares itself comes before what is usual for its language."""
    names = data()["tasks"][task]["names"].split()
    for runner, file in data()["runners"]:
        text = _text(folder, file)
        yield from (f"{runner} {name}" for name in names if re.search(rf"(?m)^{name}\b[^\n:=.-]*:(?!=)", text))
    with suppress(ValueError, KeyError, TypeError, RecursionError):
        scripts = json.loads(_text(folder, "package.json"))["scripts"]
        manager = next((name for name, lock in data()["managers"] if (folder.root / lock).exists()), "npm")
        own = [name for name in names if name in scripts and _NO_TESTS not in scripts[name]]
        yield from (
            f"{manager} {name}" if (manager, name) == ("npm", "test") else f"{manager} run {name}" for name in own
        )
    for files, holding, command in data()["tasks"][task]["usual"]:
        found = (path for each in files.split() for path in folder.root.glob(each))
        if any(not holding or re.search(holding, _text(folder, folder.relative(path))) for path in found):
            yield command.format(python=_python(folder))


def _python(folder: Folder) -> str:
    own = (f"{each}/bin/python" for each in (".venv", "venv", "env"))
    return next((shlex.quote(each) for each in own if (folder.root / each).exists()), "python3")


def _text(folder: Folder, path: str) -> str:
    try:
        return decoded(folder.content(path))
    except (ToolError, ValueError):
        return ""
