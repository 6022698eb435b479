"""The one table of a CSV or Markdown file, with each cell as it is written."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from sponda.tools.delimited import SAMPLE_LINES, declared, separator_of
from sponda.workspace.editing.structure.formats import format_of

_RULE = re.compile(r"\|(?: *:?-+:? *\|)+ *")


@dataclass(frozen=True)
class Grid:
    """`rows` are by line number, the header first. `rule` is the line under a Markdown table's header."""

    rows: dict[int, list[str]]
    gap: str
    rule: int = 0

    @property
    def names(self) -> list[str]:
        return list(map(shown, next(iter(self.rows.values()))))

    @property
    def body(self) -> dict[int, list[str]]:
        return {at: list(map(shown, cells)) for at, cells in list(self.rows.items())[1:]}

    def line(self, cells: Sequence[str]) -> str:
        edge = "|" * bool(self.rule)
        return f"{edge}{self.gap.join(cells)}{edge}\n"

    def cell(self, text: str, like: str) -> str:
        """With the padding and the quotes of `like`."""
        lead, tail = like[: len(like) - len(like.lstrip())], " " * (like.endswith(" ") or bool(self.rule))
        if self.rule:
            text = text.replace("|", r"\|")
        elif self.gap in text or '"' in text or (like.strip().startswith('"') and self.gap not in like):
            text = '"{}"'.format(text.replace('"', '""'))
        return f"{lead[:1] if not like.strip() else lead}{text}{tail}"


def shown(cell: str) -> str:
    text = cell.strip()
    return text[1:-1].replace('""', '"') if len(text) > 1 and text[0] == text[-1] == '"' else text


def grid_of(name: str, lines: Sequence[str]) -> Grid | None:
    """None if there is no table or several, or a row's cells do not match the header's."""
    if format_of(name) == "table" and lines:
        gap, skipped = separator_of("\n".join(lines[:SAMPLE_LINES]), titled=False), bool(declared(lines[0]))
        mark = re.escape(gap)
        cell = re.compile(rf'(?:^|(?<={mark}))("(?:[^"]|"")*+"|[^{mark}]*)(?:{mark}|$)')
        grid = Grid({at: cell.findall(line) for at, line in enumerate(lines, 1) if line.strip() and at > skipped}, gap)
    elif (
        not format_of(name)
        and len(rules := [at for at, x in enumerate(lines, 1) if at > 1 and _RULE.fullmatch(x)]) == 1
    ):
        end = next((at for at in range(rules[0], len(lines)) if not lines[at].startswith("|")), len(lines))
        numbers = (rules[0] - 1, *range(rules[0] + 1, end + 1))
        grid = Grid({at: lines[at - 1].rstrip()[1:-1].split("|") for at in numbers}, "|", rules[0])
    else:
        return None
    intact = all(grid.line(cells).rstrip() == lines[at - 1].rstrip() for at, cells in grid.rows.items())
    return grid if intact and len(set(map(len, grid.rows.values()))) == 1 else None
