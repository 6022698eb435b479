"""Whether a tool can serve a message at all, from its schema alone: a logistic model over how the two overlap."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from sponda.lang.glossary import equivalent_stems
from sponda.lang.words import content_words, is_common, numbered, spaced, split, stems, word_class
from sponda.language.utterance import Utterance
from sponda.models.encoder import Encoder
from sponda.schema import Json
from sponda.tools.tool import Tool
from sponda.tools.toolkit import Toolkit
from sponda.understand.classifier import LONGEST

# `python benchmarks/relevance.py` fits and prints these.
WEIGHTS = {
    "bias": -3.13,
    "meaning": 3.0,
    "whole_name": 1.06,
    "options": 0.77,
    "spare_figures": -0.88,
    "identified": -0.1,
    "name": -1.57,
    "name_end": 1.02,
    "summary": 0.95,
    "covered": 0.73,
    "opening": 1.84,
    "strangers": 0.64,
    "parameters": -0.52,
    "lacks_figures": -1.7,
    "has_figures": -0.29,
    "lacks_values": -0.16,
    "values": 1.27,
    "explanation": -2.28,
}
_ROOT = 5  # letters that two words of one family share, such as "convert" and "conversion"
_COMMON = 0.4  # what an everyday word counts, beside a rare one


def _forms(word: str) -> frozenset[str]:
    return stems(word) | {word[:_ROOT]}


@dataclass(frozen=True)
class _Bag:
    words: tuple[str, ...]
    forms: frozenset[str]

    @staticmethod
    def of(text: str) -> "_Bag":
        words = tuple(word for word in content_words(spaced(text[:LONGEST])) if len(word) > 2 and not word.isdigit())
        return _Bag(words, frozenset[str]().union(*map(_forms, words)))

    def has(self, word: str) -> bool:
        return not (self.forms.isdisjoint(_forms(word)) and self.forms.isdisjoint(equivalent_stems(word)))

    def share_of(self, words: Sequence[str]) -> float:
        weights = {word: _COMMON if is_common(word) else 1 for word in words}
        return sum(weight for word, weight in weights.items() if self.has(word)) / (sum(weights.values()) or 1)


def _texts(schema: Json) -> Iterator[str]:
    yield from map(str, (schema.get("description", ""), *schema.get("enum", ())))
    for name, each in schema.get("properties", {}).items():
        yield from (name, *_texts(each)) if isinstance(each, dict) else ()
    if isinstance(items := schema.get("items"), dict):
        yield from _texts(items)


def _is_numeric(schema: Json) -> bool:
    items = schema.get("items")
    return schema.get("type") in ("integer", "number") or (isinstance(items, dict) and _is_numeric(items))


class Relevance:
    def __init__(self, toolkit: Toolkit, encoder: Encoder) -> None:
        self._tools, self._encoder = toolkit.tools, encoder
        self._bags = cache(self._bags_of)

    def _bags_of(self, name: str) -> tuple[_Bag, ...]:
        tool = self._tools[name]
        parts = content_words(spaced(name))
        own = " ".join([part for part in parts if part not in word_class("getters")] or parts)
        heading = f"{name} {tool.description}"
        return tuple(map(_Bag.of, (own, tool.summary, heading, " ".join([heading, *_texts(tool.parameters)]))))

    def shares(self, message: Utterance, names: Sequence[str], kinds: Mapping[str, float]) -> dict[str, float]:
        found = {name: self.features(message, self._tools[name], kinds) for name in names}
        scores = {name: sum(WEIGHTS.get(key, 0) * value for key, value in each.items()) for name, each in found.items()}
        return {name: 1 / (1 + math.exp(-score)) for name, score in scores.items()}

    def features(self, message: Utterance, tool: Tool, kinds: Mapping[str, float]) -> dict[str, float]:
        text = message.text[:LONGEST]
        asked, meant = self._encoder.encode([message.masked, f"{spaced(tool.name)}. {tool.summary}"])
        said, (name, summary, heading, whole) = _Bag.of(text), self._bags(tool.name)
        # A word with a capital in mid-sentence is a value, which no schema is expected to hold.
        values = [word for word in split(text)[1:] if text[word.start].isupper() or word.text.isdigit()]
        plain = [word for word in said.words if word not in {each.text for each in values}]
        figures = sum(word.text.isdigit() or word.text in numbered("cardinals") for word in split(text))
        required = [tool.properties[each] for each in tool.required]
        numeric = sum(map(_is_numeric, required))
        return {
            "bias": 1,
            "meaning": float(asked @ meant),
            "whole_name": all(map(said.has, name.words)),
            "options": min(sum(whole.has(word) and not heading.has(word) for word in set(plain)), 3),
            "spare_figures": figures > 0 and not (tool.identifiers or any(map(_is_numeric, tool.properties.values()))),
            "identified": bool(message.identifiers and set(tool.identifiers) & set(tool.required)),
            "name": said.share_of(name.words),
            "name_end": said.share_of(name.words[-1:]),
            "summary": said.share_of(summary.words),
            "covered": whole.share_of(plain),
            "opening": heading.share_of(plain[:3]),
            "strangers": min(sum(not (whole.has(word) or is_common(word)) for word in plain), 4),
            "parameters": said.share_of(_Bag.of(" ".join(tool.required)).words),
            "lacks_figures": figures < numeric,
            "has_figures": 0 < numeric <= figures,
            "lacks_values": bool(required) and not (values or message.times),
            "values": min(len(values) + len(message.times), len(required)) / (len(required) or 1),
            "explanation": kinds["explanation"],
        }
