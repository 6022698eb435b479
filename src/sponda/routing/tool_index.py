"""How much a message resembles what is written of each tool, in meaning and in spelling. It needs no examples."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from sponda.lang.glossary import equivalents
from sponda.lang.voice import wordings
from sponda.lang.words import content_words, fact_names, spaced
from sponda.models.encoder import Encoder
from sponda.tools.tool import Tool
from sponda.tools.toolkit import Toolkit
from sponda.understand.classifier import LONGEST, Matrix

_DETAIL, _TRANSLATED = 0.75, 0.7  # weights beside a word of the tool's name or summary, and one that the user wrote
_OWN_LENGTH = 0.3
_CHUNK = 256


@dataclass(frozen=True, eq=False)
class Resemblance:
    """Two cosines for each tool, in the toolkit's order."""

    meaning: Matrix
    spelling: Matrix


def _runs(words: Iterable[str]) -> Iterator[str]:
    for padded in (f" {word} " for word in words if not word.isdigit()):
        yield from (padded[at : at + size] for size in (3, 4, 5) for at in range(len(padded) - size + 1))


def _weighed(texts: Iterable[str]) -> dict[str, float]:
    counts = Counter(_runs(word for text in texts for word in content_words(text[:LONGEST])))
    return {run: 1 + math.log(count) for run, count in counts.items()}


def headings(tool: Tool) -> list[str]:
    settings = tool.settings
    said = (*wordings(settings.label or {}), *wordings(settings.topic or {}), *settings.examples)
    return list(dict.fromkeys((f"{spaced(tool.name)}. {tool.summary}", *said)))


def details(tool: Tool, toolkit: Toolkit) -> Iterator[str]:
    yield tool.description.partition("\n\n")[2]
    for name, schema in tool.properties.items():
        # Code finds names and periods, so the words about them tell no tool from another.
        if name not in tool.period and not toolkit.catalogue_of(name):
            yield from (spaced(name), str(schema.get("description", "")))
    for name in (*tool.selectors, *tool.settings.codes):
        yield from (spaced(phrase) for phrases in tool.terms(name).values() for phrase in phrases)
    for source, listing in toolkit.catalogues.values():
        # A listing also tells where each of its entries belongs.
        if source == tool.name and listing.parent:
            yield from (listing.parent, *wordings(toolkit.catalogues[listing.parent][1].label or {}))
    if "on_off" in tool.settings.shapes:
        yield from (word for fact in ("starts", "stops", "time_on") for word in fact_names()[fact])
    for name in tool.settings.returns:
        about = toolkit.about(name)
        yield from (spaced(name), about.unit, *about.synonyms, *wordings(about.label or {}))


class ToolIndex:
    def __init__(self, toolkit: Toolkit, encoder: Encoder) -> None:
        tools = list(toolkit.tools.values())
        groups = [headings(tool) for tool in tools]
        texts = [text for group in groups for text in group]
        # In chunks, so that one changed tool leaves most of the stored vectors in use.
        chunks = [encoder.encode_stored(texts[at : at + _CHUNK]) for at in range(0, len(texts), _CHUNK)]
        self._vectors, self._starts = np.vstack(chunks), np.cumsum([0, *map(len, groups[:-1])])

        documents = [Counter[str](_weighed(group)) for group in groups]
        for document, tool in zip(documents, tools, strict=True):
            document.update({run: _DETAIL * weight for run, weight in _weighed(details(tool, toolkit)).items()})
        self._holders, self._size = Counter(run for document in documents for run in document), len(tools)
        postings = defaultdict(list)
        weighed = list(map(self._by_rarity, documents))
        lengths = np.array([math.hypot(*document.values()) or 1 for document in weighed])
        # Mostly by the usual length, so that a word counts nearly as much in a tool of many fields.
        lengths = lengths**_OWN_LENGTH * np.median(lengths) ** (1 - _OWN_LENGTH)
        for at, weights in enumerate(weighed):
            for run, weight in weights.items():
                postings[run].append((at, weight / lengths[at]))
        self._postings = {run: np.array(pairs, dtype=np.float32).T for run, pairs in postings.items()}

    def _by_rarity(self, weights: Mapping[str, float]) -> dict[str, float]:
        return {
            run: each * (1 + math.log((1 + self._size) / (1 + self._holders[run]))) for run, each in weights.items()
        }

    def resemblance(self, text: str, vector: Matrix, implied: Sequence[str] = ()) -> Resemblance:
        """The `implied` words stand in for a text that has none in common with any tool."""
        if not any(
            self._uses(each) for word in content_words(text) for each in (word, *equivalents(word)) if len(each) > 3
        ):
            text = " ".join([text, *implied])
        spelling = np.zeros(self._size, dtype=np.float32)
        query = self._by_rarity(self._query(text))
        length = math.hypot(*query.values()) or 1
        for run, weight in query.items():
            if (posting := self._postings.get(run)) is not None:
                spelling[posting[0].astype(int)] += posting[1] * weight / length
        return Resemblance(np.maximum.reduceat(self._vectors @ vector, self._starts), spelling)

    def _query(self, text: str) -> dict[str, float]:
        """A word that no tool uses gives way to those of its translations that one does."""
        weights: dict[str, float] = {}
        for word in content_words(text[:LONGEST]):
            others = [each for each in equivalents(word) if self._uses(each)]
            weights |= dict.fromkeys(_runs(others), _TRANSLATED if self._uses(word) else 1) | weights
            if self._uses(word) or not others:
                weights |= dict.fromkeys(_runs([word]), 1)
        return weights

    def _uses(self, word: str) -> bool:
        """Whether a tool has the word, but for its ending."""
        return all(run in self._holders for run in _runs([word]) if not run.endswith((" ", word[-1])) or len(word) < 4)
