"""Tables, and the console that draws them."""

import os
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, TextIO

from sponda.cli.printable import one_line

if TYPE_CHECKING:
    from rich.console import Console
    from rich.table import Table

_FIGURE = re.compile(r"-?\d[\d.,]*( \D+)?")


def styled(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def console_on(stream: TextIO) -> "Console":
    """A console that reads no markup in what it prints, and uses no style under `$NO_COLOR`."""
    from rich.console import Console

    return Console(
        file=stream, markup=False, emoji=False, highlight=False, color_system="auto" if styled(stream) else None
    )


def table(columns: Sequence[str], rows: Sequence[Sequence[str]]) -> "Table":
    """Cells that do not fit are folded: cutting one could hide a digit."""
    from rich import box
    from rich.table import Table
    from rich.text import Text

    made = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True, show_header=bool(columns))
    for index in range(max(len(columns), *map(len, rows), 0)):
        cells = [row[index] for row in rows if index < len(row)]
        figures = 2 * sum(bool(_FIGURE.fullmatch(cell)) for cell in cells) > len(cells)
        header = columns[index] if index < len(columns) else ""
        made.add_column(Text(one_line(header)), justify="right" if figures else "left", overflow="fold")
    for row in rows:
        made.add_row(*(Text(one_line(cell)) for cell in row))
    return made
