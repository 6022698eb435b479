"""What parts the cells of a CSV text, and which row is its header."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

SEPARATORS = ",;\t|"
SAMPLE_LINES = 200
FIGURE = re.compile(r"(?!(?:19|20)\d\d$)[-+]?\d[\d.,]*")  # A year can name a column.

_SAMPLE_CHARACTERS = 1_000_000
_DECLARED = re.compile(r'"?sep=([^"\r\n])', re.IGNORECASE)
_DECIMAL_COMMA = re.compile(r"[-+]?[\d.]+,\d+\s*")

Cells = Sequence[Any]


def declared(text: str) -> str:
    """The separator that a first line such as `sep=;` names for Excel, if there is one."""
    return match[1] if (match := _DECLARED.match(text)) else ""


def separator_of(text: str, *, titled: bool = True) -> str:
    """The one that parts most lines into equally many cells: as many as the first, unless it may be a title.

    Not `csv.Sniffer`, which a title misleads, nor CleverCSV, which splits a single column at its commas.
    """
    lines = list(islice(io.StringIO(text[:_SAMPLE_CHARACTERS], newline=None), SAMPLE_LINES))
    with_commas = [line for line in lines if "," in line]
    only_decimal = titled and with_commas and all(map(_DECIMAL_COMMA.fullmatch, with_commas))
    candidates = SEPARATORS.replace(",", "") if only_decimal else SEPARATORS
    return declared(text) or max(candidates, key=lambda each: _fit(lines, each, titled))


def _fit(lines: list[str], separator: str, titled: bool) -> tuple[int, ...]:
    widths = Counter[int]()
    with suppress(csv.Error):  # Whoever reads the whole names the line.
        for row in filter(any, csv.reader(lines, delimiter=separator, skipinitialspace=True)):
            # By its lines, each of which a wrong separator would count as a row.
            widths[len(row)] += 1 + "".join(row).removesuffix("\n").count("\n")
    width = _usual(widths) if titled else next(iter(widths), 0)
    if width < 2:
        return 0, widths[width] * titled
    # Where two fit alike, the comma is more likely part of the text or of a number.
    return 1, widths[width], separator != ",", width


def header_at(rows: Sequence[Cells]) -> int:
    """The first of `rows`, none of them empty, that is as full as most. The column of an index may have no name."""
    filled = [places(row) for row in rows]
    usual, start = _usual(Counter(map(len, filled))), min(each[0] for each in filled)
    return next(at for at, each in enumerate(filled) if len(each) + (each[0] > start) >= usual)


def places(cells: Cells) -> list[int]:
    """Those of the cells that are not empty."""
    return [place for place, cell in enumerate(cells) if cell not in ("", None)]


def _usual(widths: Counter[int]) -> int:
    return max(widths, key=lambda each: (widths[each], each), default=0)
