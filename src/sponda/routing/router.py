"""Which tool a message wants, learned from descriptions and example requests, and weighed by parameter fit."""

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

import numpy as np

from sponda.lang.glossary import equivalents
from sponda.lang.voice import wordings
from sponda.lang.words import content_words, fact_names, is_common, spaced
from sponda.language.mentions import Match, Naming
from sponda.language.utterance import Utterance
from sponda.models.encoder import Encoder
from sponda.routing.fit import Fit
from sponda.routing.router_training import kinds_of, learned, with_kind
from sponda.routing.tool_index import ToolIndex, details
from sponda.tools.tool import Tool
from sponda.tools.toolkit import Toolkit
from sponda.understand.classifier import Sample, softmax
from sponda.understand.kinds import ACTION, NO_TOOL

_IMPLIED = 0.6  # how sure a kind must be to count as if the message had named it
_TAUGHT, _WORTH_TRAINING = 8, 0.25  # the examples that a tool needs, and the share of those that is worth training on
_SHARPNESS, _SPELLING, _SPELT_ALIKE = 9.0, 2.0, 0.9  # resemblance as log odds, and what spelling adds to meaning
_EVIDENCE = {Match.PART: 1.0, Match.WHOLE: 3.0, Match.UNKNOWN: 1.0}  # in log odds, that a tool is wanted


@dataclass(frozen=True)
class Odds:
    """What the classifiers make of one text. `likeness` says how near it is to what is said of any tool."""

    tools: Mapping[str, float]
    kinds: Mapping[str, float]
    likeness: float


def best(odds: Mapping[str, float]) -> str:
    return max(odds, key=odds.__getitem__)


def normalised(odds: Mapping[str, float]) -> dict[str, float]:
    total = sum(odds.values()) or 1
    return {key: value / total for key, value in odds.items()}


def ranked(odds: Mapping[str, float]) -> list[str]:
    return sorted(odds, key=odds.__getitem__, reverse=True)


def answer_kinds(kinds: Mapping[str, float]) -> dict[str, float]:
    """The odds of each kind of answer, given that a tool is read for it."""
    return normalised({kind: share for kind, share in kinds.items() if kind not in (*NO_TOOL, ACTION)})


def descriptions(tool: Tool) -> tuple[str, ...]:
    return tuple(dict.fromkeys((spaced(tool.name), tool.summary, *wordings(tool.settings.label or {}))))


def vocabulary(toolkit: Toolkit) -> frozenset[str]:
    """Every word that the toolkit uses of its tools and fields."""
    texts = [text for about in toolkit.fields.values() for text in (*about.synonyms, *wordings(about.label or {}))]
    for tool in toolkit.tools.values():
        texts += details(tool, toolkit)
        texts += [*descriptions(tool), tool.description, *tool.settings.examples, *map(spaced, tool.properties)]
        texts += [phrase for name in tool.selectors for phrases in tool.terms(name).values() for phrase in phrases]
    return frozenset(word for text in texts for word in content_words(text) if not word.isdigit())


class Router:
    def __init__(self, toolkit: Toolkit, encoder: Encoder, read: Callable[[str], Sample], basis: str) -> None:
        """`read` masks an example. `basis` is what that depends on, so that a trained router can be kept."""
        self._toolkit, self._encoder = toolkit, encoder
        tools = toolkit.tools.values()
        # With a few examples for each tool, a classifier does better than resemblance. In between, both count.
        self._taught = sum(min(len(tool.settings.examples), _TAUGHT) for tool in tools) / (_TAUGHT * len(tools) or 1)
        self._index = ToolIndex(toolkit, encoder) if tools and self._taught < 1 else None
        self._classifier = None
        if self._taught >= _WORTH_TRAINING:
            texts = {tool.name: (descriptions(tool), tool.settings.examples) for tool in tools}
            self._classifier, self._vectors = learned(texts, read, basis, encoder, toolkit.routing.vectors)

    def odds(self, sample: Sample) -> Odds:
        (vector,) = self._encoder.encode([sample.text])
        kinds, names = kinds_of(sample, vector), list(self._toolkit.tools)
        scores, likeness = np.zeros(len(names), dtype=np.float32), 0.0
        if self._index:
            implied = fact_names()["latest"] if kinds["latest"] > _IMPLIED else []
            found = self._index.resemblance(" ".join([sample.text, *sample.hidden]), vector, implied)
            scores += _SHARPNESS * (1 - self._taught) * (found.meaning + _SPELLING * found.spelling)
            likeness = float((found.meaning + _SPELT_ALIKE * found.spelling).max())
        if self._classifier:
            taught = self._classifier.odds(with_kind(sample, kinds), vector)
            scores += self._taught * np.log([taught[name] + 1e-30 for name in names])
            likeness = max(likeness, float(np.einsum("ij,j->i", self._vectors, vector).max()))
        return Odds(dict(zip(names, softmax(scores).tolist(), strict=True)) if names else {}, kinds, likeness)

    def fitted(
        self, odds: Odds, message: Utterance, supplied: Collection[str] = (), dated: bool = False
    ) -> dict[str, float]:
        """The tools' odds, given their parameters. The conversation supplies some catalogues, and maybe a period."""
        fit = Fit(self._toolkit, message, odds.kinds, 1 - self._taught, supplied, dated)
        return normalised({name: odds.tools[name] * fit.of(tool) for name, tool in self._toolkit.tools.items()})


def _evidence(mention: Naming) -> float:
    rare = len(mention.entries) == 1 and not any(
        is_common(word.text) or equivalents(word.text) for word in mention.words
    )
    return _EVIDENCE.get(Match.WHOLE if rare and mention.match is Match.HEAD else mention.match, 0)


def no_tool_odds(odds: Odds, message: Utterance, follows: bool) -> float:
    """The odds that the message wants no tool. Naming an entity, or sounding like an example, speaks against."""
    evidence = 2.0 * follows + max(map(_evidence, message.mentions), default=0)
    # What is off topic for one toolkit is the very job of another, so there likeness counts for more.
    shifts = dict.fromkeys(NO_TOOL, 6 * max(0, odds.likeness - 0.6)) | {"offtopic": 16 * (odds.likeness - 0.45)}
    against = sum(odds.kinds[kind] * math.exp(-evidence - shift) for kind, shift in shifts.items())
    against += math.exp(-evidence + 30 * (0.2 - odds.likeness))
    return against / (against + sum(share for kind, share in odds.kinds.items() if kind not in NO_TOOL))
