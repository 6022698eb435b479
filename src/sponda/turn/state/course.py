"""Where a turn is going, how it ends, and where it goes back to if the tables have no answer."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from sponda.answers.answer import Path
from sponda.results.artifact import Question
from sponda.routing.binding import Draft
from sponda.routing.follow_up import Earlier
from sponda.tools.tool import Call
from sponda.turn.state.thread import Thread
from sponda.understand.router import Route

# Who writes the calls. An `order`'s are code's too, and run all or not at all. A `client` insists on a whole one.
Author = Literal["model", "code", "order", "client"]
# The tables must `answer` a message, may `try` to, or hold the targets of its `order`.
Aim = Literal["answer", "try", "order"]


@dataclass(frozen=True)
class Course:
    """The tools that are open, and the calls that the request still needs."""

    route: Route
    related: tuple[str, ...] = ()  # the tools that the request may need after the first
    doubtful: bool = False  # the request may want no tool
    only_looks: bool = False  # the message orders nothing, so a tool that can write may only look
    pending: tuple[Draft, ...] = ()
    author: Author = "model"

    @property
    def certain(self) -> bool:
        """Whether code has settled which calls are made."""
        return self.author in ("code", "order")

    @property
    def acting(self) -> bool:
        return self.author == "order"

    def towards(self, intent: str) -> "Course":
        return replace(self, route=replace(self.route, intent=intent))

    def opening(self, *tools: str) -> "Course":
        return self.confined(self.author, (*self.route.tools, *tools))

    def confined(self, author: Author, tools: Iterable[str]) -> "Course":
        return replace(self, author=author, route=replace(self.route, tools=tuple(dict.fromkeys(tools))))

    def needing(self, *drafts: Draft) -> "Course":
        return replace(self, pending=drafts)

    def without(self, draft: Draft) -> "Course":
        at = self.pending.index(draft)
        return self.needing(*self.pending[:at], *self.pending[at + 1 :])

    def fetching(self, calls: Sequence[Call], question: Question) -> "Course":
        """With reads that code needs before it can plan."""
        drafts = (Draft(each, question, lookup=True, table=True) for each in calls)
        course = self.opening(*(each.name for each in calls)).needing(*self.pending, *drafts)
        return replace(course, author="code") if calls and not self.certain else course


@dataclass(frozen=True)
class End:
    """`text` is a question, a refusal or a template that closes the turn. One that `failed` may have only a notice."""

    path: Path = "chat"
    text: str = ""
    failed: bool = False

    @property
    def is_reached(self) -> bool:
        return bool(self.text or self.failed)

    def failing(self, message: str) -> "End":
        return End(self.path, message or self.text, failed=True)


@dataclass(frozen=True)
class Bookmark:
    """Where a turn stood before it was put to the tables."""

    course: Course
    end: End
    earlier: Earlier
    thread: Thread
    tabular: "Tabular | None"


@dataclass(frozen=True)
class Tabular:
    """A message that is put to the tables. Unless they must answer, it goes `otherwise` if code has no plan.

    `start` names the tables that routing chose. If that call `narrows` the rows, it serves where a table is too long.
    """

    otherwise: Bookmark
    aim: Aim
    start: tuple[str, ...] = ()
    narrows: bool = False
    homes: tuple[str, ...] = ()  # the tables of the things that the message names
    stab: bool = False  # routing had little to go on
