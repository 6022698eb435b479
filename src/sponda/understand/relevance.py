"""Whether a tool can serve a message at all, from its schema alone: a logistic model over how the two overlap."""

import math
from collections.abc import Iterable, Mapping, Sequence

from sponda.lang.words import content_words, spaced
from sponda.models.encoder import Encoder
from sponda.terms import is_equivalent
from sponda.tools.tool import Tool
from sponda.tools.toolkit import Toolkit
from sponda.understand.classifier import LONGEST
from sponda.understand.message import Message

WEIGHTS = {"bias": -4.0, "meaning": 8.0, "name": 2.0}


class Relevance:
    def __init__(self, toolkit: Toolkit, encoder: Encoder) -> None:
        self._toolkit, self._encoder = toolkit, encoder

    def shares(self, message: Message, names: Sequence[str], kinds: Mapping[str, float]) -> dict[str, float]:
        found = {name: self.features(message, self._toolkit.tools[name], kinds) for name in names}
        scores = {name: sum(WEIGHTS.get(key, 0) * value for key, value in each.items()) for name, each in found.items()}
        return {name: 1 / (1 + math.exp(-score)) for name, score in scores.items()}

    def features(self, message: Message, tool: Tool, kinds: Mapping[str, float]) -> dict[str, float]:
        asked, heading = self._encoder.encode([message.masked, f"{spaced(tool.name)}. {tool.summary}"])
        words, name = content_words(message.text[:LONGEST]), content_words(spaced(tool.name))
        return {"bias": 1, "meaning": float(asked @ heading), "name": _share(name, words)}


def _share(wanted: Sequence[str], among: Iterable[str]) -> float:
    among = list(among)
    return sum(any(is_equivalent(each, word) for each in among) for word in wanted) / (len(wanted) or 1)
