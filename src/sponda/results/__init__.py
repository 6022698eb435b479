"""The five steps that turn what a tool returned into an artifact and its content."""

from collections.abc import Callable

from sponda.results.analyse import analyse
from sponda.results.artifact import Artifact, Digest, Fact
from sponda.results.clean import clean
from sponda.results.focus import focus
from sponda.results.humanise import humanise
from sponda.results.trim import trim

__all__ = ["STEPS", "Artifact", "Digest", "Fact", "Step"]

Step = Callable[[Digest], Digest]

BUILT_IN: dict[str, Step] = {step.__name__: step for step in (clean, analyse, humanise, focus, trim)}
STEPS = tuple(BUILT_IN)
