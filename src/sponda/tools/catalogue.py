"""A catalogue as a value: the complete listing of one kind of thing."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from sponda.tools.settings import CatalogueSettings


@dataclass(frozen=True)
class Entry:
    catalogue: str
    code: str
    name: str
    parent: "Entry | None" = None
    aliases: tuple[str, ...] = ()

    def lineage(self) -> Iterator["Entry"]:
        """This entry, then its parent, and so on up."""
        yield self
        if self.parent:
            yield from self.parent.lineage()

    def within(self, catalogue: str) -> "Entry | None":
        return next((entry for entry in self.lineage() if entry.catalogue == catalogue), None)


@dataclass(frozen=True, eq=False)
class Catalogue:
    name: str
    settings: CatalogueSettings
    entries: Mapping[str, Entry]

    @cached_property
    def _namesakes(self) -> Counter[tuple[str, Entry | None]]:
        return Counter((entry.name, place) for entry in self.entries.values() for place in {None, entry.parent})

    def title(self, entry: Entry) -> str:
        """The entry's name, with its parent or code where another entry has the same one."""
        if self._namesakes[entry.name, None] == 1:
            return entry.name
        unique = entry.parent and self._namesakes[entry.name, entry.parent] == 1
        return f"{entry.name} ({entry.parent.name if entry.parent and unique else entry.code})"


Catalogues = Mapping[str, Catalogue]
