"""The rows and facts that an answer is chosen from, and which of them the question names."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from sponda.lang.voice import wordings
from sponda.lang.words import Word, content_words, fact_names, is_common, spaced
from sponda.results.artifact import Digest, Fact, Row
from sponda.terms import Terms, by_meaning, by_spelling, is_equivalent

_SURE = 0.5  # a kind must be this likely before one figure is given as the answer
_BEYOND = 0.35  # and this likely before the answer says that it cannot compute what was asked


@dataclass(frozen=True)
class Material:
    """The rows that the question is about, and their facts."""

    digest: Digest
    rows: Sequence[Row]
    facts: Sequence[Fact]

    def named(self, *names: str, fields: Sequence[str] = ()) -> list[Fact]:
        fitting = [fact for fact in self.facts if not fields or fact.field in fields or fact.enriched]
        return [fact for name in names for fact in fitting if fact.name == name]

    def kind(self, **merged: str) -> str:
        """The likeliest kind of answer, after adding up those that mean the same for this shape."""
        odds: dict[str, float] = {}
        for kind, probability in self.digest.question.kinds.items():
            odds[merged.get(kind, kind)] = odds.get(merged.get(kind, kind), 0) + probability
        best = max(odds, key=odds.__getitem__, default="summary")
        return best if odds.get(best, 0) >= (_BEYOND if best == "other" else _SURE) else "summary"

    def mentioned(self, terms: Terms, *, loosely: bool = True, meaning: bool = False) -> list[str]:
        question = self.digest.question
        free = [word for word in question.words if word not in question.spent]
        hits = by_spelling(question.words, terms) or (by_spelling(free, terms, loosely=True) if loosely else [])
        if meaning and not hits:
            hits = by_meaning(free, terms, self.digest.encoder)
        return [hit.key for hit in hits]

    def facts_mentioned(self, *names: str) -> list[str]:
        return self.mentioned({name: fact_names()[name] for name in names}, loosely=False)

    def fields_mentioned(self, names: Sequence[str], *, meaning: bool = True) -> list[str]:
        """The fields named by their label, a synonym, or a word of their name that no other field has."""
        shared = Counter(word for name in names for word in content_words(spaced(name)))
        terms = {}
        for name in names:
            about = self.digest.toolkit.about(name)
            own = [word for word in content_words(spaced(name)) if shared[word] == 1 and len(word) > 2]
            joined = [(left + right).lower() for left, right in pairwise(spaced(name).split())]
            terms[name] = (spaced(name), *own, *joined, *wordings(about.label or {}), *about.synonyms)
        return self.mentioned(terms, meaning=meaning)

    def unexplained(self) -> list[Word]:
        """The rare words of the question that say nothing of the tool. One may be a condition that was missed."""
        question, tool = self.digest.question, self.digest.tool
        own = content_words(spaced(" ".join([tool.name, tool.summary, *tool.settings.returns, *tool.subject])))
        rare = (word for word in question.words if word not in question.spent and len(word.text) > 3)
        return [
            word for word in rare if not (is_common(word.text) or any(is_equivalent(word.text, each) for each in own))
        ]
