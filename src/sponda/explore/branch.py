"""One listing in an API's tree of resources, and reading it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from sponda.explore.caller import Reply
from sponda.explore.survey import Probe, Survey
from sponda.explore.words import akin, has, leaf, only, subjects
from sponda.schema import Json
from sponda.tools.shaping import choices_of, value_at

_FEW_PAGES = 8


@dataclass(frozen=True)
class Item:
    """A row as the API sent it, and the arguments of the call that listed it."""

    row: Json
    under: Json


@dataclass(frozen=True)
class Address:
    """How a path names one row: the `fields` that fill its own parameters, after those `inherited` by their place."""

    branch: "Branch"
    fields: dict[str, str]
    inherited: tuple[str, ...] = ()

    def of(self, item: Item) -> Json:
        above = dict(zip(self.inherited, item.under.values(), strict=False))
        return above | {name: value_at(item.row, path) for name, path in self.fields.items()}

    @property
    def places(self) -> dict[str, tuple["Branch", str]]:
        above = self.branch.address.places.values() if self.branch.address else ()
        own = {name: (self.branch, path) for name, path in self.fields.items()}
        return dict(zip(self.inherited, above, strict=False)) | own


@dataclass(eq=False)
class Branch:
    """`address` is that of its parent's row. A `view` lists rows of another branch, such as a team's members."""

    probe: Probe
    noun: dict[str, list[str]]
    aliases: list[str] = field(default_factory=list)
    address: Address | None = None
    main: str = ""
    items: list[Item] = field(default_factory=list)
    whole: bool = True
    view: bool = False
    totals: list[bool] = field(default_factory=list)  # whether each total that the API gave was that of the rows
    fixed: dict[str, tuple[Any, str]] = field(default_factory=dict)  # each with its evidence
    hidden: dict[str, str] = field(default_factory=dict)
    columns: dict[str, str] = field(default_factory=dict)
    links: dict[str, tuple["Branch", str]] = field(default_factory=dict)

    @property
    def rows(self) -> list[Json]:
        return [each.row for each in self.items]

    @property
    def plural(self) -> str:
        return next(iter(self.noun.values()), ["", self.probe.name])[1]

    @property
    def words(self) -> tuple[str, ...]:
        return subjects(" ".join([self.plural, *self.aliases]))

    @property
    def lineage(self) -> list["Branch"]:
        return [*(self.address.branch.lineage if self.address else ()), self]

    @property
    def names(self) -> set[str]:
        return {*(pair[0] for pair in self.noun.values()), *self.aliases}

    @property
    def size(self) -> int:
        """How many different rows were seen. One may be listed under several parents."""
        return len(set(map(identity, self.rows)))

    @cached_property
    def fields(self) -> frozenset[str]:
        return frozenset(name for row in self.rows for name in row)

    def values(self, path: str) -> list[Any]:
        return [value_at(row, path) for row in self.rows]

    def look(self, survey: Survey, arguments: Json) -> Reply:
        """The listing with what is fixed so far: all of it, unless it is long and says how long."""
        fixed = {name: value for name, (value, _) in self.fixed.items() if name not in arguments}
        replies = []
        for each in choices_of(self.probe.tool.parameters, fixed):
            reply = survey.caller.call(self.probe.tool, arguments | each)
            if reply.partial and (told := reply.total or 0) <= _FEW_PAGES * len(reply.rows):
                reply = survey.caller.call(self.probe.whole, arguments | each)
                self.totals += [told == len(reply.rows)] if told and reply.ok and not reply.partial else []
            if not reply.ok:
                return reply
            replies.append(reply)
        self.main = self.main or next((each.main for each in replies if each.main), "")
        rows = {identity(row): row for each in replies for row in self._records(each)}
        partial = any(each.partial for each in replies)
        total = sum(each.total or len(each.rows) for each in replies) if partial else len(rows)
        return Reply(200, list(rows.values()), partial=partial, total=total)

    def _records(self, reply: Reply) -> Iterator[Json]:
        rows = value_at(reply.data, self.main)
        return (each for each in rows if isinstance(each, dict)) if isinstance(rows, list) else iter(())


def identity(row: Json) -> str:
    """What tells a row from the others, without the fields that may change between two calls."""
    own = [repr(value) for name, value in row.items() if only(name, "identifiers") and value not in (None, "")]
    return repr(own or row)


def is_listing(probe: Probe, reply: Reply) -> bool:
    """Whether a reply is a list of records, alone or in an envelope."""
    rows = value_at(reply.data, reply.main or "")
    if not isinstance(rows, list) or not all(isinstance(each, Mapping) for each in rows):
        return False
    main, path = leaf(reply.main or ""), subjects(probe.operation.path.rstrip("/").rpartition("}")[2])
    rivals = any(isinstance(each, list) and each and isinstance(each[0], Mapping) for each in reply.header.values())
    named = has(main, "envelopes") or akin(subjects(main), path) or bool(probe.operation.paging)
    return not main or (named and not rivals)
