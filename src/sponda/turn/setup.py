"""What all the turns of one agent share."""

import threading
from collections.abc import Iterable, Mapping
from typing import TypeVar

from sponda.answers.focus import focus
from sponda.catalogues.store import CatalogueStore
from sponda.guards import BEFORE, GUARDS, Guard
from sponda.models.encoder import Encoder
from sponda.models.protocol import Model
from sponda.planning.orders.effects import effects_of
from sponda.planning.remembered import RememberedPlans
from sponda.planning.shelf import Shelf
from sponda.results import BUILT_IN, FOCUS, STEPS, Step
from sponda.routing.gate import Gate
from sponda.routing.intents import IntentRouter
from sponda.routing.interpreter import Interpreter
from sponda.tools.settings import no_such
from sponda.tools.toolkit import Toolkit
from sponda.turn.budget import BUDGET, Budget

T = TypeVar("T")


class Setup:
    def __init__(
        self,
        toolkit: Toolkit,
        encoder: Encoder,
        guards: Iterable[str | Guard] = GUARDS,
        steps: Iterable[str | Step] = STEPS,
        model: Model | None = None,
        *,
        general: bool = False,
        budget: Budget = BUDGET,
        direct: bool = True,
    ) -> None:
        """A `general` assistant's tools may be about anything, and most of what it is asked may need none."""
        self.general, self.budget, self.direct = general, budget, direct
        self.toolkit, self.encoder, self.model = toolkit, encoder, model
        self.store = CatalogueStore(toolkit)
        guards = list(guards)
        self.switched_on = frozenset(each for each in guards if isinstance(each, str))
        self.guards = _chosen("guard", guards, BEFORE, GUARDS)
        self.steps = _chosen("step", steps, BUILT_IN | {FOCUS: focus}, STEPS) if "result" in self.switched_on else []
        # A query needs its step, and may call only tools of which something is known.
        self.plans = focus in self.steps and not (general or toolkit.groups)
        self.focus_at = self.steps.index(focus) if focus in self.steps else 0
        self.shelf = Shelf(toolkit) if self.plans and direct else None
        self.effects, self.remembered = effects_of(toolkit), RememberedPlans()
        self._lock = threading.Lock()
        self._interpreter: Interpreter | None = None
        self._intents: IntentRouter | None = None
        self._gate: Gate | None = None

    def intents(self) -> IntentRouter:
        with self._lock:
            self._intents = self._intents or IntentRouter(self.toolkit, self.encoder)
            return self._intents

    def gate(self) -> Gate | None:
        if self.model and not self._gate:
            self._gate = Gate(self.model, self.intents().doubtful)
        return self._gate

    def interpreter(self) -> Interpreter:
        """The one for the catalogues as they now stand. Building it trains the router."""
        with self._lock:
            if not self._interpreter or self._interpreter.catalogues is not self.store.catalogues:
                self._interpreter = Interpreter(self.toolkit, self.store.catalogues, self.encoder, general=self.general)
            return self._interpreter


def _chosen(what: str, wanted: Iterable[str | T], functions: Mapping[str, T], names: tuple[str, ...]) -> list[T]:
    chosen = []
    for each in wanted:
        if not isinstance(each, str):
            chosen.append(each)
        elif each in functions:
            chosen.append(functions[each])
        elif each not in names:
            raise no_such(f"{what}s", what, each, names)
    return chosen
