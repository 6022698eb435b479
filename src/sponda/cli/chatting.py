"""`sponda chat`: the loop over messages, and its slash commands."""

import re
import sys

from sponda.cli.lines import read_lines
from sponda.cli.problems import report
from sponda.cli.session import Session

HELP = """\
/new      start a new conversation
/explain  show or hide each answer's decisions
/help     show this list
/quit     leave (or Ctrl-D)
Ctrl-C stops the current answer."""


def chat_with_program(session: Session) -> None:
    """Every line but `/new` gets exactly one line back, so that a driver never waits in vain."""
    for line in read_lines():
        if line.strip() == "/new":
            session.restart()
        else:
            session.answer_or_report(line)


def chat_with_person(session: Session) -> None:
    if interactive := sys.stdin.isatty() and sys.stdout.isatty():
        from sponda.cli.prompt import typed_lines

        print("Ask a question. /help lists the commands, and Ctrl-D leaves.")
    for line in map(str.strip, typed_lines() if interactive else read_lines()):
        if line == "/quit":
            return
        if not line:
            continue
        try:
            _respond(session, line, interactive=interactive)
        except KeyboardInterrupt:
            if not interactive:
                raise
            print("\rStopped.")
        if interactive:
            print()


def _respond(session: Session, line: str, *, interactive: bool) -> None:
    if line == "/new":
        session.restart()
        if interactive:
            print("New conversation.")
    elif line == "/explain":
        session.explain = not session.explain
        if interactive:
            print(f"Decisions are {'shown' if session.explain else 'hidden'}.")
    elif line == "/help":
        print(HELP)
    elif re.fullmatch(r"/[a-z]+", line):
        report(f"no such command: {line}. /help lists them.")
    else:
        session.answer_or_report(line)
