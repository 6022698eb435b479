"""A bottom-up chart parser. It knows nothing of time."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

LONGEST_PHRASE = 32
"""In tokens. The bound keeps parsing linear in the text."""

Action = TypeVar("Action", bound=Callable[..., object])


class Edge(NamedTuple):
    """A symbol found from some token up to the token `end`. Words that only hold a phrase together have no value."""

    symbol: str
    end: int
    value: Any = None
    cost: int = 0


Cell = dict[str, dict[int, Edge]]
"""The edges that start at one token, by symbol and end."""


@dataclass
class _Node:
    following: dict[str, "_Node"] = field(default_factory=dict)
    rules: list[tuple[str, Callable[..., object], int]] = field(default_factory=list)


class Grammar:
    """Rules, kept as a tree of their shared beginnings."""

    def __init__(self) -> None:
        self._root = _Node()

    def rule(self, symbol: str, *patterns: str, cost: int = 0) -> Callable[[Action], Action]:
        """Declare that each pattern, such as `THE? day OF|IN month`, makes a `symbol`.

        The decorated function gets the values of the matched symbols and returns the new value, or None to decline.
        Of two ways to make one symbol from the same tokens, the cheaper is kept.
        """

        def add(action: Action) -> Action:
            for pattern in patterns:
                nodes = [self._root]
                for item in pattern.split():
                    names = item.rstrip("?").split("|")
                    reached = [node.following.setdefault(name, _Node()) for node in nodes for name in names]
                    nodes = nodes + reached if item.endswith("?") else reached
                for node in nodes:
                    node.rules.append((symbol, action, cost))
            return action

        return add

    def parse(self, words: list[list[Edge]]) -> list[Cell]:
        """Every symbol that can be built on `words`, the edges that start at each token."""
        chart: list[Cell] = [{} for _ in words]
        for start in reversed(range(len(words))):
            agenda = list(words[start])
            for edge in agenda:
                rivals = chart[start].setdefault(edge.symbol, {})
                if edge.end in rivals and rivals[edge.end].cost <= edge.cost:
                    continue
                rivals[edge.end] = edge
                if node := self._root.following.get(edge.symbol):
                    _extend(chart, start + LONGEST_PHRASE, node, (edge,), agenda)
        return chart


def _extend(chart: list[Cell], limit: int, node: _Node, matched: tuple[Edge, ...], agenda: list[Edge]) -> None:
    end = matched[-1].end
    if end > limit:
        return
    if node.rules:
        values = [edge.value for edge in matched if edge.value is not None]
        spent = sum(edge.cost for edge in matched)
        for symbol, action, cost in node.rules:
            if (value := action(*values)) is not None:
                agenda.append(Edge(symbol, end, value, spent + cost))
    cell = chart[end]
    for symbol, child in node.following.items():
        if symbol in cell:
            for edge in cell[symbol].values():
                _extend(chart, limit, child, (*matched, edge), agenda)
