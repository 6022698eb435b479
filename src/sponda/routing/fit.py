"""How well a tool's parameters and result fit a message. Each misfit makes the tool less likely by a factor."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property

from sponda.lang.words import content_words, fact_names, spaced
from sponda.language.mentions import Match, Naming
from sponda.language.utterance import Utterance
from sponda.terms import is_equivalent
from sponda.tools.tool import Tool
from sponda.tools.toolkit import Toolkit
from sponda.understand.kinds import ACTION

_LACKS_ENTITY, _LACKS_PERIOD, _LACKS_IDENTIFIER = 0.25, 0.6, 0.3
_SPARE_ENTITY, _VAGUE_ENTITY, _UNFINDABLE_ENTITY = 0.2, 0.7, 0.05
_SPARE_PERIOD, _UNFINDABLE_PERIOD, _MANY_DAYS, _NOT_THE_PRESENT = 0.1, 0.3, 0.3, 0.7
_WRONG_MOOD, _UNKNOWN_SHAPE, _LISTS_THEM = 0.2, 0.5, 2.5
# How readily a result of each shape gives each kind of answer. A kind that is not listed suits every shape.
_STATISTIC = {"on_off": 0.05, "measurements": 1, "records": 0.3, "record": 0.2}
_ONE_VALUE = {"on_off": 0.1, "measurements": 0.3, "records": 0.5, "record": 1}
_SUITS = {
    "count": {"on_off": 1, "measurements": 0.3, "records": 1, "record": 0.15},
    "duration": {"on_off": 1, "measurements": 0.15, "records": 0.2, "record": 0.1},
    "total": {"on_off": 0.4, "measurements": 1, "records": 0.5, "record": 0.2},
    "list": {"on_off": 0.2, "measurements": 0.3, "records": 1, "record": 0.2},
    "next": {"on_off": 0.05, "measurements": 0.05, "records": 1, "record": 0.3},
    "ranking": {"on_off": 0.2, "measurements": 0.6, "records": 1, "record": 0.1},
    **dict.fromkeys(("mean", "minimum", "maximum"), _STATISTIC),
    **dict.fromkeys(("latest", "field"), _ONE_VALUE),
}


@dataclass(frozen=True)
class Fit:
    """The conversation has `supplied` some catalogues, and a period if `dated`.

    Examples teach much of this, so the factors count for more as `untaught` goes from 0 to 1.
    """

    toolkit: Toolkit
    message: Utterance
    kinds: Mapping[str, float]
    untaught: float
    supplied: Collection[str] = ()
    dated: bool = False

    def of(self, tool: Tool) -> float:
        mood = _WRONG_MOOD + (self.kinds[ACTION] if tool.settings.writes else 1 - self.kinds[ACTION])
        parameters = self._entities(tool) * self._identifiers(tool) * self._period(tool)
        return float(mood * parameters ** (1 + self.untaught) * self._shape(tool) ** self.untaught)

    @cached_property
    def _subject(self) -> Naming | None:
        return self.message.subject

    @cached_property
    def _has_identifier(self) -> bool:
        return bool(self.message.identifiers)

    @cached_property
    def _listed(self) -> list[object]:
        """The sources of the catalogues that a plural names."""
        plurals = (each for each in self.message.mentions if each.match is Match.PLURAL)
        return [self.toolkit.catalogues[each.catalogue][0] for each in plurals]

    def _lists_subject(self, tool: Tool) -> bool:
        return bool(self._subject and self.toolkit.catalogues[self._subject.catalogue][0] == tool.name)

    def _entities(self, tool: Tool) -> float:
        takes = {name: self.toolkit.catalogue_of(name) for name in tool.properties}
        lineages = [[above.catalogue for above in each.entries[0].lineage()] for each in self.message.mentions]
        lacking = {takes[name] for name in tool.required}.difference([None], self.supplied, *lineages)
        used = set(takes.values()).union(*(each for each in lineages if self.untaught and each[0] in takes.values()))
        spare = self._subject and self._subject.catalogue not in used and not self._lists_subject(tool)
        own = (name for name in takes if self._subject and takes[name] == self._subject.catalogue)
        if self._subject and any(
            not any(tool.accepts(name, each.code) for each in self._subject.entries) for name in own
        ):
            return _UNFINDABLE_ENTITY
        return _LACKS_ENTITY ** len(lacking) * (_spare(self._subject, tool) if self._subject and spare else 1)

    def _identifiers(self, tool: Tool) -> float:
        # Of any other tool, it is not known that nothing can look its identifier up.
        if self._has_identifier or not tool.settings.shapes or tool.settings.suppliers:
            return 1
        wanted = (name for name in tool.identifiers if name in tool.required and not self.toolkit.catalogue_of(name))
        return _LACKS_IDENTIFIER if any(wanted) else 1

    def _period(self, tool: Tool) -> float:
        message = self.message
        if message.times and not tool.period:
            searchable = "records" in tool.settings.shapes
            return float(_SPARE_PERIOD * (1 if searchable else _UNFINDABLE_PERIOD**self.untaught))
        if message.times and tool.takes_months():
            return _SPARE_PERIOD if message.within_a_month else 1
        if message.times:
            return _MANY_DAYS**self.untaught if message.spans_days and len(tool.period) == 1 else 1
        present = _NOT_THE_PRESENT**self.untaught if message.present and not _tells_the_present(tool) else 1
        if not self.dated and len(tool.period) == 2 and tool.period[0] in tool.required:
            return present * (_SPARE_PERIOD if message.present else _LACKS_PERIOD)
        return present

    def _shape(self, tool: Tool) -> float:
        # Of one entity, its listing gives one record.
        one = self._subject and self._subject.match > Match.HEAD and self._lists_subject(tool)
        if not (shapes := ("record",) if one else tool.settings.shapes):
            return _UNKNOWN_SHAPE
        if tool.name in self._listed and not self.message.times:
            return _LISTS_THEM * (self.kinds["list"] + self.kinds["count"]) + _UNKNOWN_SHAPE
        suits = ((share, _SUITS.get(kind, {})) for kind, share in self.kinds.items())
        return sum(share * max(table.get(shape, 1) for shape in shapes) for share, table in suits)


def _spare(subject: Naming, tool: Tool) -> float:
    """For an entity that the tool has no parameter for. Only records can be searched for it."""
    if not tool.settings.shapes:
        return _SPARE_ENTITY
    own = content_words(spaced(" ".join([tool.summary, *tool.settings.returns])))
    if subject.match <= Match.HEAD and any(is_equivalent(subject.words[0].text, each) for each in own):
        return _VAGUE_ENTITY
    return _SPARE_ENTITY if "records" in tool.settings.shapes else _UNFINDABLE_ENTITY


def _tells_the_present(tool: Tool) -> bool:
    said = f"{tool.name} {tool.summary}".lower()
    return any(word in said for word in fact_names()["latest"])
