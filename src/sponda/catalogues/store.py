"""The catalogues of one toolkit, reloaded when they are stale."""

import time
from dataclasses import dataclass

from sponda.catalogues.listing import load_catalogue
from sponda.tools.catalogue import Catalogue, Catalogues
from sponda.tools.toolkit import Toolkit

# A listing that took longer than this to load, or to fail, rests for ten times as long before the next attempt.
_SLOW_SECONDS, _REST = 1, 10


@dataclass(frozen=True)
class _Attempt:
    ended: float
    seconds: float

    @property
    def age(self) -> float:
        return time.monotonic() - self.ended

    @property
    def resting(self) -> bool:
        return self.seconds > _SLOW_SECONDS and self.age < _REST * self.seconds


class CatalogueStore:
    """`catalogues` is replaced only when an entry changes. A listing that fails keeps its last good entries."""

    def __init__(self, toolkit: Toolkit) -> None:
        self._toolkit = toolkit
        self._attempts: dict[str, _Attempt] = {}
        self.failures: dict[str, Exception] = {}
        self.catalogues: Catalogues = {
            name: Catalogue(name, settings, {}) for name, (_, settings) in toolkit.catalogues.items()
        }

    async def update(self, *, force: bool = False) -> bool:
        """Reload what is stale, or everything with `force`. Returns whether anything changed."""
        changed: set[str] = set()
        for name, (_, settings) in self._toolkit.catalogues.items():
            if settings.parent in self.failures:
                self.failures[name] = self.failures[settings.parent]
            elif (settings.parent in changed or self._due(name, force)) and await self._reload(name):
                changed.add(name)
        return bool(changed)

    def _due(self, name: str, force: bool) -> bool:
        if not (attempt := self._attempts.get(name)):
            return True
        if attempt.resting and self.catalogues[name].entries:
            return False
        return force or name in self.failures or attempt.age > self.catalogues[name].settings.max_age.total_seconds()

    async def _reload(self, name: str) -> bool:
        started, catalogue = time.monotonic(), self.catalogues[name]
        try:
            catalogue = await load_catalogue(self._toolkit, name, self.catalogues)
            self.failures.pop(name, None)
        except Exception as error:
            self.failures[name] = error
        self._attempts[name] = _Attempt(time.monotonic(), time.monotonic() - started)
        if catalogue.entries == self.catalogues[name].entries:
            return False
        self.catalogues = {**self.catalogues, name: catalogue}
        return True
