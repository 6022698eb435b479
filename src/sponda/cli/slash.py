"""The commands that a person can give in a chat."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from sponda.cli.groups import CHAT, known_group
from sponda.cli.listing import list_tools
from sponda.cli.printable import printable
from sponda.cli.session import Session
from sponda.cli.teaching import define, remember
from sponda.errors import SpondaError, ToolError
from sponda.lang.voice import Voice

QUIT = "/quit"


@dataclass(frozen=True)
class _Command:
    """`run` takes the session and a text for each argument. It may return a confirmation."""

    run: Callable[..., str | None]
    help: str
    arguments: tuple[str, ...] = ()


def is_command(line: str) -> bool:
    """A message may start with a path, as in "/tmp is full"."""
    return line.split()[0] in _COMMANDS or bool(re.fullmatch(r"/[a-z]+", line))


def run_command(session: Session, line: str) -> str | None:
    name = line.split()[0]
    if name not in _COMMANDS:
        raise SpondaError(f"no such command: {name}. /help lists them.")
    command = _COMMANDS[name]
    given = line.split(maxsplit=len(command.arguments) or 1)[1:]
    if len(given) != len(command.arguments):
        raise SpondaError(f"write {_usage(name)}, to {command.help}.")
    return command.run(session, *given)


def completions(session: Session) -> dict[str, list[str]]:
    """Each command, with the words that may follow it."""
    groups = list(session.toolkit.groups)
    following = {name: groups if "GROUP" in each.arguments else [] for name, each in _COMMANDS.items()}
    return following | {"/use": [*groups, CHAT]}


def _usage(name: str) -> str:
    return " ".join((name, *_COMMANDS[name].arguments))


def _new(session: Session) -> str:
    session.restart()
    return "New conversation."


def _tools(session: Session) -> None:
    list_tools(session.toolkit, session.closed)


def _use(session: Session, group: str, text: str) -> None:
    session.answer_or_report(text, group=known_group("/use", group, session.toolkit, CHAT))


def _close(session: Session, group: str) -> str:
    session.closed.add(known_group("/close", group, session.toolkit))
    return f"The group {group} is closed."


def _open(session: Session, group: str) -> str:
    session.closed.discard(known_group("/open", group, session.toolkit))
    return f"The group {group} can be used."


def _undo(session: Session) -> None:
    if not (undo := getattr(session.toolkit, "undo", None)):
        raise SpondaError("this toolkit cannot undo its writes.")
    try:
        outcome = undo()
    except ToolError as error:
        outcome = error.text
    print(printable(Voice(session.lang).pick(outcome)))


def _save(session: Session, file: str) -> str:
    from sponda.evaluate.case_file import append_case
    from sponda.evaluate.saving import case_of

    if not session.last:
        raise SpondaError("there is no answer to save. Ask a question first.")
    case = case_of(*session.last)
    append_case(Path(file.strip("\"'")).expanduser(), case)
    return f"Added to {file}, expecting {case.expect.model_dump_json(exclude_defaults=True)}. Edit it if that is wrong."


def _explain(session: Session) -> str:
    session.explain = not session.explain
    return f"Decisions are {'shown' if session.explain else 'hidden'}."


def _help(session: Session) -> None:
    for name, command in _COMMANDS.items():
        print(f"{_usage(name):24}{command.help}")
    print("Tab completes a command. Ctrl-C stops the current answer.")


_COMMANDS = {
    "/new": _Command(_new, "start a new conversation"),
    "/tools": _Command(_tools, "list the tools by group"),
    "/use": _Command(_use, f"send one message to a group of tools, or to none with {CHAT}", ("GROUP", "TEXT")),
    "/close": _Command(_close, "keep a group of tools from opening", ("GROUP",)),
    "/open": _Command(_open, "let a closed group open again", ("GROUP",)),
    "/undo": _Command(_undo, "take back the last edit of a file"),
    "/save": _Command(_save, "add the last turn to a file of cases for sponda eval", ("FILE",)),
    "/remember": _Command(remember, "keep the reading that you just picked, so that Sponda asks once"),
    "/term": _Command(define, "give a phrase its meaning, as a condition in plain words", ("PHRASE = MEANING",)),
    "/explain": _Command(_explain, "show or hide each answer's decisions"),
    "/help": _Command(_help, "show this list"),
    QUIT: _Command(lambda session: None, "leave (or Ctrl-D)"),
}
