"""The chart of the peers. It has no background, and its colours are mid tones that read on light and dark pages."""

from collections.abc import Iterator, Sequence
from html import escape

from peers.report import Figures, amount

INK, OURS, PEERS = "#747d88", "#2a8fd0", "#a0a7b0"
WIDTH, TOP, ROW, BAR = 820, 34, 30, 16
# Each panel's left edge, and the length of its longest bar.
RIGHT, SECONDS, TOKENS = (160, 190), (425, 130), (630, 130)


def text(x: float, y: float, words: str, attributes: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y}" {attributes}>{escape(words)}</text>'


def row(each: Figures, y: int, slowest: float, wordiest: float) -> Iterator[str]:
    colour, right = PEERS if each.contestant.peer else OURS, each.right.count / each.right.total
    yield text(RIGHT[0] - 12, y + 13, each.contestant.label, 'text-anchor="end"')
    for (left, length), part, reach, label in (
        (RIGHT, right, each.right.high, f"{right:.0%}"),
        (SECONDS, each.seconds / slowest, 0, amount(each.seconds)),
        (TOKENS, each.tokens / wordiest, 0, amount(each.tokens)),
    ):
        yield f'<rect x="{left}" y="{y}" width="{max(part * length, 1):.1f}" height="{BAR}" fill="{colour}"/>'
        yield text(left + max(part, reach) * length + 7, y + 13, label)
    low, high = (RIGHT[0] + RIGHT[1] * end for end in (each.right.low, each.right.high))
    yield f'<path d="M{low:.1f} {y + 4}v8m0 -4H{high:.1f}m0 -4v8" fill="none" stroke="#5f6873" stroke-width="1.5"/>'


def chart(caption: str, results: Sequence[Figures]) -> str:
    height = TOP + ROW * len(results) + 26
    slowest, wordiest = max(each.seconds for each in results) or 1, max(each.tokens for each in results) or 1
    titles = {RIGHT: "Right answers", SECONDS: "Seconds a question", TOKENS: "Tokens a question"}
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" '
        f'role="img" font-family="system-ui, sans-serif" font-size="14" fill="{INK}">',
        f"<title>{escape(caption)}</title>",
        *(text(left, 18, title, 'font-weight="600"') for (left, _), title in titles.items()),
        *(part for index, each in enumerate(results) for part in row(each, TOP + ROW * index, slowest, wordiest)),
        text(WIDTH / 2, height - 8, f"{caption}. Whiskers: 95% intervals.", 'font-size="12" text-anchor="middle"'),
        "</svg>",
    ]
    return "\n".join(parts) + "\n"
