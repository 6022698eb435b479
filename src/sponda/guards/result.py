"""A result passes through the steps before anyone reads it."""

from collections.abc import Iterable
from dataclasses import replace
from functools import reduce

from sponda.results import Digest, Step
from sponda.results.layout import laid_out


def result(digest: Digest, steps: Iterable[Step]) -> Digest:
    """With no steps, every row is shown as it came."""
    artifact = laid_out(digest)
    if artifact.partial:
        key = "partial_of" if artifact.total else "partial"
        note = digest.question.voice.say(key, n=len(artifact.rows), total=artifact.total)
        digest = replace(digest, notes=(*digest.notes, note))
    return through(replace(digest, artifact=artifact, rows=artifact.rows), steps)


def through(digest: Digest, steps: Iterable[Step]) -> Digest:
    return reduce(lambda so_far, step: step(so_far), steps, digest)
