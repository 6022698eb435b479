"""Which group of tools a message wants, if any."""

from dataclasses import dataclass

from sponda.models.encoder import Encoder
from sponda.routing.intent_training import AGAIN, CHAT, DOUBT, PROCEED, trained
from sponda.routing.network import spelling
from sponda.routing.router import best, normalised, ranked
from sponda.tools.settings import no_such
from sponda.tools.toolkit import Toolkit
from sponda.understand.classifier import softmax

_WORTH_TRYING = 0.15  # a tool's share of its group's odds
_RANKED = 10


@dataclass(frozen=True)
class Intent:
    """`acts` are the odds that any tool is wanted. `group` is the likeliest even if none is, and `tools` its best.

    `follows` is `proceed` or `again` if the message most likely leans on the one before.
    """

    acts: float
    group: str
    tools: tuple[str, ...]
    confidence: float
    ranking: tuple[str, ...]
    follows: str = ""

    @property
    def opens(self) -> bool:
        return self.acts > 0.5

    @property
    def doubtful(self) -> bool:
        return DOUBT[0] < self.acts < DOUBT[1]


class IntentRouter:
    def __init__(self, toolkit: Toolkit, encoder: Encoder) -> None:
        self._toolkit, self._encoder, self._trained = toolkit, encoder, trained(toolkit, encoder)
        self._groups = {name: toolkit.group_of(name) for name in toolkit.tools}
        self.doubtful = self._trained.doubtful

    def read(self, text: str, forced: str | None = None) -> Intent:
        if forced and forced not in (known := [CHAT, *self._toolkit.groups]):
            raise no_such("the forced group", "group", forced, known)
        text = self._toolkit.routing.mask(text)
        scores = self._trained.network.scores(spelling(text), self._encoder.encode([text])[0])
        odds = dict(zip(self._trained.labels, softmax(scores).tolist(), strict=True))
        tools = {name: odds.get(name, 0) for name in self._groups}
        groups = {group: sum(tools[name] for name in names) for group, names in self._toolkit.groups.items()}
        group, acts = forced if forced in groups else best(groups), sum(tools.values())
        ranking = ranked(tools)
        shares = normalised({name: tools[name] for name in ranking if self._groups[name] == group})
        likely = tuple(name for name in shares if name == best(shares) or shares[name] >= _WORTH_TRYING)
        if forced:
            return Intent(float(forced != CHAT), group, likely, 1, tuple(ranking[:_RANKED]))
        leaning = best({"": max(acts, odds[CHAT]), PROCEED: odds.get(PROCEED, 0), AGAIN: odds.get(AGAIN, 0)})
        confidence = groups[group] if acts > 0.5 else 1 - acts
        return Intent(acts, group, likely, confidence, tuple(ranking[:_RANKED]), leaning)
