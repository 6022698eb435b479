"""A result passes through the steps before anyone reads it."""

from collections.abc import Iterable
from dataclasses import replace
from functools import reduce

from sponda.results import Digest, Step


def result(digest: Digest, steps: Iterable[Step]) -> Digest:
    """With no steps, every row is shown as it came."""
    return reduce(lambda so_far, step: step(so_far), steps, replace(digest, rows=digest.artifact.rows))
