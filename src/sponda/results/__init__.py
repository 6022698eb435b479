"""The five steps that turn what a tool returned into an artifact and its content."""

from collections.abc import Callable

from sponda.results.analyse import analyse
from sponda.results.artifact import Artifact, Digest, Fact
from sponda.results.clean import clean
from sponda.results.humanise import humanise
from sponda.results.trim import trim

__all__ = ["STEPS", "Artifact", "Digest", "Fact", "Step"]

Step = Callable[[Digest], Digest]

BUILT_IN: dict[str, Step] = {step.__name__: step for step in (clean, analyse, humanise, trim)}
FOCUS = "focus"  # runs the question's query, so it is in `answers`
STEPS = ("clean", "analyse", "humanise", FOCUS, "trim")
