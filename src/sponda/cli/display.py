"""An answer for a person: Markdown, tables and plots on a terminal, plain text anywhere else."""

import sys
from typing import TYPE_CHECKING

from sponda.answers.answer import Answer, Section
from sponda.cli.drawing import console_on, styled, table
from sponda.cli.plot import plot
from sponda.cli.printable import printable

if TYPE_CHECKING:
    from sponda.cli.markdown import MarkdownStream


class Display:
    """Shows one answer, of which the start may come in pieces."""

    def __init__(self) -> None:
        self._streamed = ""
        self._markdown: MarkdownStream | None = None

    def stream(self, piece: str) -> None:
        self._streamed += piece
        if styled(sys.stdout):
            from sponda.cli.markdown import MarkdownStream

            self._markdown = self._markdown or MarkdownStream(console_on(sys.stdout))
            self._markdown.add(piece)
        else:
            print(printable(piece), end="", flush=True)

    def end(self) -> None:
        """End the text that has come so far."""
        if self._markdown:
            self._markdown.close()
        elif self._streamed and not self._streamed.endswith("\n"):
            print()
        self._streamed, self._markdown = "", None

    def finish(self, answer: Answer) -> None:
        if not answer.text.startswith(self._streamed):
            self.end()
        # Only an explanation is Markdown. A file's content or a command's output must stay as it is.
        if self._streamed or answer.trace.path == "chat":
            self.stream(answer.text.removeprefix(self._streamed))
            self.end()
            return
        rest = answer.text
        for section in answer.sections if sys.stdout.isatty() else ():
            before, found, after = rest.partition(section.text) if section.text else ("", "", "")
            if found and (section.rows or section.series):
                _print_text(before)
                _draw(section)
                rest = after.removeprefix("\n").lstrip(" ")
        _print_text(rest)
        if not all(each in answer.text for each in answer.choices):
            _print_text("\n".join(f"- {each}" for each in answer.choices))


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
