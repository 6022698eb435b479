"""`sponda chat`: the loop over messages."""

import sys
from textwrap import shorten

from sponda.cli.lines import read_lines
from sponda.cli.printable import one_line
from sponda.cli.problems import describe, report
from sponda.cli.session import Session
from sponda.cli.slash import QUIT, completions, is_command, run_command
from sponda.cli.teaching import HINT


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

        if asked := [message.content for message in session.resumed if message.role == "user"]:
            print(f"Continuing after: {shorten(one_line(asked[-1]), 60)}")
        print("Ask a question. /help lists the commands, and Ctrl-D leaves.")
    for line in map(str.strip, typed_lines(completions(session)) if interactive else read_lines()):
        if line == QUIT:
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
    if not is_command(line):
        session.answer_or_report(line)
        if session.choice:
            print(HINT)
        return
    try:
        confirmation = run_command(session, line)
    except BrokenPipeError:
        raise
    except Exception as error:
        report(describe(error))
        return
    if confirmation and interactive:
        print(one_line(confirmation))
