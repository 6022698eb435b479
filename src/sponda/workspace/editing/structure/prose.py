"""The headings, paragraphs and list items of a text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

ITEM = re.compile(r"(?P<indent>\s*)(?P<bullet>[-*+•]|\d+[.)]) +(?P<box>\[[ xX]\] +)?")
_UNDERLINE = re.compile(r"([=~^-])\1{2,}\s*")


@dataclass(frozen=True)
class Heading:
    """It stands on `line`, and its section's text goes from `first` to `last`, which is less if there is none."""

    title: str
    line: int
    first: int
    last: int


def headings(lines: Sequence[str]) -> list[Heading]:
    found, fenced, underlines = list[tuple[int, int, int, str]](), False, {"=": 1}
    for at, line in enumerate(lines, 1):
        fenced ^= line.startswith("```")
        if fenced or not line.strip():
            continue
        if match := re.fullmatch(r"(#{1,6}) +(.*)", line):
            found.append((at, at + 1, len(match[1]), match[2].strip()))
        elif at < len(lines) and _UNDERLINE.fullmatch(lines[at]) and not ITEM.match(line):
            found.append((at, at + 2, underlines.setdefault(lines[at][0], len(underlines) + 1), line.strip()))
        elif re.fullmatch(r"\w[\w ]{0,30}:\s*|\[[^\]]+\]", line) or _heads_a_list(lines, at):
            found.append((at, at + 1, 7, line.strip("[]: ")))
    sections = []
    for index, (at, first, depth, title) in enumerate(found):
        later = (found[each] for each in range(index + 1, len(found)))
        last = next((each[0] for each in later if each[2] <= depth), len(lines) + 1) - 1
        while last >= first and not lines[last - 1].strip():
            last -= 1
        sections.append(Heading(title, at, first, last))
    return sections


def _heads_a_list(lines: Sequence[str], at: int) -> bool:
    """A few words on their own, right above a list."""
    alone = at == 1 or not lines[at - 2].strip()
    return bool(alone and re.fullmatch(r"\w[\w ]{0,30}", lines[at - 1]) and at < len(lines) and ITEM.match(lines[at]))


def paragraphs(lines: Sequence[str]) -> list[range]:
    """The line numbers of each run of text that is no heading."""
    titles = {at for each in headings(lines) for at in range(each.line, each.first)}
    runs = groupby(range(1, len(lines) + 1), key=lambda at: bool(lines[at - 1].strip()) and at not in titles)
    return [range(numbers[0], numbers[-1] + 1) for numbers in (list(run) for is_text, run in runs if is_text)]


def like(neighbour: str, text: str) -> str:
    """`text` as the next item of its neighbour's list, if that is in one."""
    if not (item := ITEM.match(neighbour)) or ITEM.match(text) or text.startswith("#") or "\n" in text:
        return text
    bullet = re.sub(r"\d+", lambda number: str(int(number[0]) + 1), item["bullet"])
    return f"{item['indent']}{bullet} {'[ ] ' * bool(item['box'] and not text.startswith('['))}{text}"
