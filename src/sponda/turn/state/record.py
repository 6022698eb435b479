"""What a turn gathers as it goes: its calls, and what their results gave."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from sponda.planning.code import Plan
from sponda.results.artifact import Artifact, Digest
from sponda.tools.sheets import Sheets
from sponda.tools.tool import Call
from sponda.turn.state.ledger import Entry

Exchange = tuple[Call, str]


@dataclass(slots=True)
class Record:
    calls: list[Call] = field(default_factory=list)  # that were sent
    results: list[Exchange] = field(default_factory=list)  # each call that was answered, and its content
    exchanges: list[Exchange] = field(default_factory=list)  # those and the blocked ones, for the model
    waiting: list[Call] = field(default_factory=list)  # written by the model, and not yet checked
    entries: list[Entry] = field(default_factory=list)  # for the ledger
    blocks: int = 0
    dropped: bool = False  # a guard has blocked a pending call for good

    def answered(self, call: Call, content: str) -> None:
        self.results.append((call, content))
        self.exchanges.append((call, content))


@dataclass(slots=True)
class Findings:
    """`digests` are the answer's sections. `lookups` only led to them."""

    digests: list[Digest] = field(default_factory=list)
    lookups: list[Digest] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    reusable: tuple[Artifact, ...] = ()  # of the turn before
    parts: dict[str, Artifact] = field(default_factory=dict)  # of the tables that are listed under others, by call
    sheets: list[tuple[Call, Sheets]] = field(default_factory=list)  # whose question is still to be answered
    unsettled: list[tuple[Digest, Digest]] = field(default_factory=list)  # with no query yet: before `focus`, and after
    settled: dict[str, Plan] = field(default_factory=dict)  # by tool, for its other results

    @property
    def every(self) -> list[Digest]:
        return [*self.lookups, *self.digests]

    def settle(self, digest: Digest, plan: Plan, made: Sequence[Digest]) -> None:
        self.settled[digest.tool.name] = plan
        self.digests = [each for own in self.digests for each in (made if own is digest else [own])]

    def drop_unsettled(self) -> None:
        """Rows that no query selected are no answer, where one could have been planned."""
        self.digests = [each for each in self.digests if not any(each is digest for _, digest in self.unsettled)]

    def set_aside(self) -> None:
        self.lookups, self.digests = self.every, []

    def keep_only_writes(self) -> None:
        self.digests, self.lookups, self.unsettled = [each for each in self.every if each.tool.settings.writes], [], []
