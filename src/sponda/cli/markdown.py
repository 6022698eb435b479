"""Draws Markdown on a terminal as it arrives."""

from collections.abc import Sequence
from typing import ClassVar

from markdown_it import MarkdownIt
from markdown_it.token import Token
from rich.console import Console, ConsoleOptions, RenderResult
from rich.live import Live
from rich.markdown import CodeBlock, ListItem, Markdown, MarkdownElement
from rich.segment import Segment
from rich.syntax import Syntax
from rich.text import Text

from sponda.cli.printable import printable

# Left as typed: what would hide text (`<file>`, a link's address, the backslash of `\.`), what would decode to a
# control code (`&#13;`), and tables, whose cells rich cuts.
_PARSER = MarkdownIt("commonmark", {"html": False}).disable(
    ["link", "image", "autolink", "reference", "entity", "escape"]
)


class MarkdownStream:
    """A block is printed for good once the next has begun. Until then it is redrawn in place."""

    def __init__(self, console: Console) -> None:
        self._console, self._open = console, ""
        self._live = Live(
            console=console, auto_refresh=False, transient=True, redirect_stdout=False, redirect_stderr=False
        )
        self._live.start()

    def add(self, piece: str) -> None:
        lines = (self._open + printable(piece)).split("\n")
        # The unfinished line is left out: its "2" may yet turn out to be the next item of a list.
        blocks = _PARSER.parse("\n".join(lines[:-1]))
        start = max((token.map[0] for token in blocks if token.level == 0 and token.map), default=0)
        self._open = "\n".join(lines[start:])
        # What has scrolled off the screen cannot be redrawn.
        self._live.update(Text("\n").join(self._lines(self._open)[-max(self._console.height - 2, 1) :]))
        if done := self._lines("\n".join(lines[:start])):
            self._console.print(Text("\n").join([*done, Text()]))
        self._live.refresh()

    def close(self) -> None:
        self._live.stop()
        if rest := self._lines(self._open):
            self._console.print(Text("\n").join(rest))

    def _lines(self, text: str) -> list[Text]:
        rendered = self._console.render_lines(_Markdown(text), pad=False)
        lines = [Text.assemble(*((part.text, part.style or "") for part in line)) for line in rendered]
        for line in lines:
            line.rstrip()
        return lines[next((index for index, line in enumerate(lines) if line), len(lines)) :]


class _Code(CodeBlock):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        # No margin, so that the code can be copied, and the terminal's own colours.
        yield Syntax(str(self.text).rstrip(), self.lexer_name, theme="ansi_dark", word_wrap=True)


class _Item(ListItem):
    """Keeps its number as typed. Rich would count for itself, and drop an answer that is only "42."."""

    mark = ""

    @classmethod
    def create(cls, markdown: Markdown, token: Token) -> "_Item":
        item = cls()
        item.mark = f"{token.info}{token.markup} "
        return item

    def render_number(self, console: Console, options: ConsoleOptions, number: int, last_number: int) -> RenderResult:
        lines = console.render_lines(self.elements, options.update(width=options.max_width - len(self.mark)))
        for index, line in enumerate(lines or [[]]):
            yield from (Segment(" " * len(self.mark) if index else self.mark), *line, Segment.line())


class _Markdown(Markdown):
    elements: ClassVar[dict[str, type[MarkdownElement]]] = Markdown.elements | {
        "fence": _Code,
        "code_block": _Code,
        "list_item_open": _Item,
    }

    def __init__(self, text: str) -> None:
        super().__init__("", hyperlinks=False)
        self.parsed = _PARSER.parse(text)
        for block in self.parsed:
            _keep_as_typed(block.children or ())


def _keep_as_typed(inline: Sequence[Token]) -> None:
    """Line breaks stay, and so do the marks of `2*3*4` and `__init__`, which Markdown takes for emphasis."""
    literal: list[bool] = []
    before = ""
    for token in inline:
        if token.type == "softbreak":
            token.type = "hardbreak"
        if token.nesting == 1:
            literal.append(token.markup.startswith("_") or before.isalnum())
        if (token.nesting == 1 and literal[-1]) or (token.nesting == -1 and literal.pop()):
            token.type, token.tag, token.nesting, token.content = "text", "", 0, token.markup
        before = token.content[-1:] or (before if token.type == "text" else "")
