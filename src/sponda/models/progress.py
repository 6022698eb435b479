"""Notices and progress bars. They go to stderr, because stdout belongs to the answer."""

import sys
from collections.abc import Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")


def announce(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


def with_bar(items: Sequence[T], label: str) -> Iterable[T]:
    """Yield `items`, under a progress bar when stderr is a terminal."""
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    return track(items, label, console=console, transient=True, disable=not console.is_terminal)


def format_size(size: int) -> str:
    if size >= 1e9:
        return f"{size / 1e9:.1f} GB"
    return f"{size / 1e6:.0f} MB" if size >= 1e6 else f"{max(1, size / 1e3):.0f} kB"
