"""Finds the commands that a request spells out. Prose gives none, and is left to the model."""

import os
import re
import shlex
import shutil
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

from sponda import Call, ToolError
from sponda.lang import LANGUAGES, fold
from sponda.lang.words import split, word_class
from sponda.workspace.folder import Folder
from sponda.workspace.vocabulary import vocabulary

_QUOTED = re.compile(r"""```(?:\w*\n)?(.+?)```|`([^`]+)`|"([^"]+)"|“([^”]+)”|«([^»]+)»|(?<!\w)'([^']+)'(?!\w)""", re.S)
_OPERATOR = re.compile(r"[|<>]|&&|\$[({\w]|;")
_FLAG = re.compile(r"--?\w")
_PREFIX = re.compile(r"(?:(?:sudo|nohup|\w+=\S*) +)*")
_LONGEST_FRAME = 200
data = partial(vocabulary, Path(__file__).with_name("words.toml"))


@cache
def pattern(template: str) -> re.Pattern[str]:
    """`template`, with each `{name}` standing for any language's phrases of that name."""
    either = {name: f"(?:{'|'.join(data()[lang][name] for lang in LANGUAGES)})" for name in data()[LANGUAGES[0]]}
    return re.compile(template.format(**either))


def spelt_commands(folder: Folder, request: str, earlier: Sequence[Call]) -> list[str]:
    request = request.strip().removeprefix("$ ")
    if pattern(r"(?:{polite}\W+)*(?:{verb}\W+)?(?:{again}\b\W*)+(?:{polite}\W*)*").fullmatch(fold(request)):
        return _once_more(folder, earlier)
    if quoted := _quoted(folder, request, 0):
        return quoted
    opening = pattern(r"(?:{polite}[\s,]+)*").match(fold(request))
    if line := _line(folder, request[opening.end() if opening else 0 :], announced=False):
        return [line]
    # The first order only: a later one would leave out what the request asks before it.
    order = pattern(r"(?:^|[,.:;!?]\s+)(?:{polite}[\s,]+)*{verb}(?:\s+{noun})?(?::\s*|\s+)").search(
        fold(request[:_LONGEST_FRAME])
    )
    if order is None:
        return []
    if quoted := _quoted(folder, request, order.end()):
        return quoted
    line = _line(folder, request[order.end() :].removesuffix("?"), announced=True)
    return [line] if line else []


def _once_more(folder: Folder, earlier: Sequence[Call]) -> list[str]:
    """The commands of the request before, or else the script that it was about."""
    commands = [call.arguments["command"] for call in earlier if "command" in call.arguments]
    paths = dict.fromkeys(call.arguments["path"] for call in earlier if "path" in call.arguments)
    return commands or [script for path in paths if (script := _script(folder, path))]


def _quoted(folder: Folder, request: str, start: int) -> list[str]:
    """The quoted commands that follow one another from `start`, unless the words after them change them."""
    commands = []
    while match := _QUOTED.match(request, start):
        text = match[match.lastindex or 0].strip()
        command = _with_interpreter(folder, text) or text
        if not (match[0].startswith("`") or command != text or _is_command(folder, text, announced=True)):
            return []
        commands.append(command)
        gap = pattern(r"(?:[\s,;]|{then}\b|{verb}\b)*").match(fold(request), match.end())
        start = gap.end() if gap else match.end()
    rest = fold(request[start:])
    return commands if pattern(r"\W*(?:{polite}\b\W*)*(?:{report}\b[^`]*)?").fullmatch(rest) else []


def _line(folder: Folder, text: str, *, announced: bool) -> str | None:
    if not _OPERATOR.search(text) and (
        aside := pattern(r"(?:,?\s{polite}\W*|,?\s{then} {report}\b[^\"'`]*)$").search(fold(text))
    ):
        text = text[: aside.start()]
    # A full stop ends the sentence, but the dots of `ls .` and `./...` belong to the command.
    text = re.sub(r"(?<=\w)[.!]$", "", text.strip())
    return _with_interpreter(folder, text) or (text if _is_command(folder, text, announced=announced) else None)


def _with_interpreter(folder: Folder, text: str) -> str | None:
    """The command line for an existing script that is followed by nothing but its arguments."""
    named = pattern(r"(?:{script} )?(\S+)(?:\s+{using}(?=\s))?").match(fold(text))
    if named is None or named[1].startswith("./") or _is_prose(arguments := text[named.end() :]):
        return None
    script = _script(folder, text[named.start(1) : named.end(1)])
    return script + arguments if script else None


def _script(folder: Folder, name: str) -> str | None:
    interpreter = data()["interpreters"].get(Path(name).suffix.lower())
    if interpreter is None:
        return None
    try:
        path = folder.file(name)
    except ToolError:
        found = [each for each in folder.files() if Path(each).name == name]
        if len(found) != 1:
            return None
        name, path = found[0], folder.root / found[0]
    if os.access(path, os.X_OK):
        with path.open("rb") as file:
            if file.read(2) == b"#!":
                return shlex.quote(name if "/" in name else f"./{name}")
    return f"{interpreter} {shlex.quote(f'./{name}' if name.startswith('-') else name)}"


def _is_command(folder: Folder, text: str, *, announced: bool) -> bool:
    """Whether `text` is a command line. Less proof is needed where a word such as "run" has `announced` one."""
    words = _QUOTED.sub('""', _PREFIX.sub("", text, count=1)).split()
    if not words:
        return False
    program, arguments = words[0], " ".join(words[1:])
    familiar = program in data()["take_words"].split()
    exists = familiar or bool(shutil.which(folder.root / program if "/" in program else program))
    if _OPERATOR.search(arguments) and exists and not _is_prose(_OPERATOR.split(arguments)[0]):
        return True
    if _is_prose(arguments):
        return False
    if _FLAG.match(arguments):
        return exists or not (pattern("{verb}").fullmatch(fold(program)) or "." in program or program.istitle())
    if not exists or program in data()["also_verbs"].split():
        return False
    plain = [word for word in words[1:] if word.isalpha() and not os.path.lexists(folder.root / word)]
    return announced or familiar or "/" in program or not (plain or re.search(r"\w-\w+$", arguments))


def _is_prose(arguments: str) -> bool:
    words = [fold(word) for word in _QUOTED.sub('""', arguments).split()]
    elided = (split(word)[0].text for word in words if re.match(r"[a-z]+'", word))
    return any(word.endswith((",", "?")) for word in words) or any(
        word in word_class("function") or pattern("{prose}").fullmatch(word) for word in (*words, *elided)
    )
