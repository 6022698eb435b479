"""The one grammar that the files beside this one add their rules to."""

from sponda.understand.periods.chart import Grammar

GRAMMAR = Grammar()
rule = GRAMMAR.rule


def same(symbol: str, *patterns: str, cost: int = 0) -> None:
    """Declare patterns that mean just what their one valued symbol means."""
    rule(symbol, *patterns, cost=cost)(lambda value: value)


def constant(symbol: str, value: object, *patterns: str, cost: int = 0) -> None:
    """Declare patterns that always mean `value`."""
    rule(symbol, *patterns, cost=cost)(lambda *_: value)
