"""An answer for a person: tables and plots on a terminal, plain text anywhere else."""

import sys

from sponda.answers.answer import Answer, Section
from sponda.cli.drawing import console_on, table
from sponda.cli.plot import plot
from sponda.cli.printable import printable


class Display:
    """Shows one answer, of which the start may come in pieces."""

    def __init__(self) -> None:
        self._streamed = ""

    def stream(self, piece: str) -> None:
        self._streamed += piece
        print(printable(piece), end="", flush=True)

    def abandon(self) -> None:
        """End the line of a text that will not be completed."""
        if self._streamed and not self._streamed.endswith("\n"):
            print()
        self._streamed = ""

    def finish(self, answer: Answer) -> None:
        if self._streamed and answer.text.startswith(self._streamed):
            print(printable(answer.text.removeprefix(self._streamed)))
            return
        self.abandon()
        rest = answer.text
        for section in answer.sections if sys.stdout.isatty() else ():
            before, found, after = rest.partition(section.text) if section.text else ("", "", "")
            if found and (section.rows or section.series):
                _print_text(before)
                _draw(section)
                rest = after.removeprefix("\n").lstrip(" ")
        _print_text(rest)


def _print_text(text: str) -> None:
    if text:
        print(printable(text.removesuffix("\n")))


def _draw(section: Section) -> None:
    console = console_on(sys.stdout)
    _print_text(section.headline)
    if section.rows:
        console.print(table(section.columns, section.rows))
    for line in plot(section.series, console.width, ascii_only=console.options.ascii_only):
        console.print(line, style="cyan", soft_wrap=True)
    for note in section.notes:
        _print_text(note)
