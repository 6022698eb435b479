"""A result passes through the steps before anyone reads it."""

from collections.abc import Iterable
from dataclasses import replace
from functools import reduce

from sponda.results import Digest, Step
from sponda.results.layout import laid_out


def result(digest: Digest, steps: Iterable[Step]) -> Digest:
    """With no steps, every row is shown as it came."""
    artifact = laid_out(digest)
    return reduce(lambda so_far, step: step(so_far), steps, replace(digest, artifact=artifact, rows=artifact.rows))
