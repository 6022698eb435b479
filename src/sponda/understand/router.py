"""What routing decided for a message."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Route:
    """`intent` is a tool's name, or `chat`. `tools` are those opened; `ranking` the best ten, opened or not."""

    intent: str
    confidence: float
    tools: tuple[str, ...] = ()
    ranking: tuple[str, ...] = ()
    gate: bool = False
