"""The state of a turn, as a few values with one job each, and what a conversation keeps between turns."""

from dataclasses import dataclass, field, replace
from datetime import datetime

from sponda.answers.answer import Path
from sponda.lang.lexicon import words_of
from sponda.lang.voice import Voice
from sponda.models.protocol import Message
from sponda.results.artifact import Artifact
from sponda.routing.binding import Binder, Unclear
from sponda.routing.follow_up import Earlier
from sponda.tools.tool import Call
from sponda.turn.budget import Meter, Overrun
from sponda.turn.setup import Setup
from sponda.turn.state.course import Aim, Bookmark, Course, End, Tabular
from sponda.turn.state.heard import Heard
from sponda.turn.state.ledger import Entry, Fate, next_turn
from sponda.turn.state.record import Findings, Record
from sponda.turn.state.thread import Asked, Thread
from sponda.turn.state.trace import Tracer


@dataclass(frozen=True)
class Memory:
    """`said` is the user's text since the last request that was answered. `recall` rebuilds all but the artifacts."""

    earlier: Earlier = field(default_factory=Earlier)
    history: tuple[Message, ...] = ()
    said: str = ""
    artifacts: tuple[Artifact, ...] = ()
    thread: Thread = field(default_factory=Thread)
    ledger: tuple[Entry, ...] = ()
    calls: tuple[Call, ...] = ()  # that the last answer was about
    output: str = ""  # of the latest write that may be repeated, such as a command


@dataclass(slots=True)
class Turn:
    """Its last four parts gather what happens. The others are replaced whole, never changed."""

    setup: Setup
    memory: Memory
    heard: Heard
    course: Course
    earlier: Earlier  # what the next message may take over
    end: End = field(default_factory=End)
    tabular: Tabular | None = None
    thread: Thread = field(init=False)
    record: Record = field(default_factory=Record)
    found: Findings = field(default_factory=Findings)
    trace: Tracer = field(default_factory=Tracer)
    meter: Meter = field(init=False)

    def __post_init__(self) -> None:
        fresh = {name: each for name, each in self.memory.thread.tables.items() if each.is_fresh(self.voice.lang)}
        self.thread, self.meter = replace(self.memory.thread, tables=fresh), Meter(self.setup.budget)

    @property
    def voice(self) -> Voice:
        return self.heard.question.voice

    @property
    def now(self) -> datetime:
        return self.heard.question.now

    @property
    def binder(self) -> Binder:
        return Binder(self.setup.toolkit, self.heard.catalogues, self.voice, self.now)

    @property
    def asked(self) -> Asked:
        said = words_of(self.heard.text)
        saved = (each for text, each in self.setup.toolkit.readings.items() if words_of(text) == said)
        return Asked(self.heard.text, self.heard.chosen or next(saved, ""))

    @property
    def unanswered(self) -> str:
        return self.heard.said if self.end.path == "ask" else ""

    @property
    def plans_an_order(self) -> bool:
        return self.tabular is not None and self.tabular.aim == "order"

    @property
    def otherwise_writes(self) -> bool:
        """Whether routing chose a write for the order that is being planned."""
        routed = self.tabular.otherwise.course.route.tools[:1] if self.tabular else ()
        return any(self.setup.toolkit.tools[name].settings.writes for name in routed)

    def fetches_table(self, call: Call) -> bool:
        shelf = self.setup.shelf
        tool = shelf.listings.get(call.name) if shelf and (self.tabular or self.found.unsettled) else None
        return tool is not None and call.arguments.keys() == tool.settings.takes.keys()

    def put_to_tables(self, aim: Aim, start: tuple[str, ...] = ()) -> None:
        course = self.course
        narrows = course.certain and any(each.call.arguments and each.call.name in start for each in course.pending)
        # A question that the tables do not take ends the thread. An order may still be a question.
        otherwise = Bookmark(course, self.end, self.earlier, self.thread if aim == "order" else Thread(), self.tabular)
        self.tabular = Tabular(otherwise, aim, start, narrows)
        self.course, self.end = replace(course, pending=(), author="code"), End("direct")
        self.earlier = replace(self.earlier, asked=False, choices=(), tools=())

    def resume(self) -> None:
        """Go the way that routing chose after all, with the tables that were fetched meanwhile."""
        assert self.tabular
        back = self.tabular.otherwise
        self.course, self.end, self.earlier, self.tabular = back.course, back.end, back.earlier, back.tabular
        self.thread = replace(back.thread, tables=self.thread.tables)

    def close_tools(self) -> None:
        self.course = self.course.towards("chat").confined(self.course.author, ()).needing()
        self.end = End(failed=self.end.failed)

    def enter(self, outcome: Fate, what: object, said: str = "") -> None:
        self.record.entries.append(Entry(outcome, str(what), next_turn(self.memory.ledger), said))

    def take(self, path: Path) -> None:
        self.end = replace(self.end, path=path)

    def conclude(self, text: str) -> None:
        self.end = replace(self.end, text=text)

    def decline(self, reason: str) -> None:
        self.end = End("decline", reason, self.end.failed)

    def ask(self, question: str) -> None:
        self.end, self.earlier = End("ask", question, self.end.failed), replace(self.earlier, asked=True)

    def ask_about(self, unclear: Unclear) -> None:
        self.ask(str(unclear))
        self.earlier = replace(self.earlier, choices=unclear.choices)

    def ask_value(self, label: str, first: str = "") -> None:
        self.ask(f"{first}\n{self.voice.say('ask_value', label=label)}".strip())
        self.earlier = replace(self.earlier, wants_value=True)

    def fail(self, message: str = "") -> None:
        self.end = self.end.failing(message)

    def fail_as_routed(self, message: str) -> None:
        """The tables may still answer, where the way that routing chose cannot."""
        if not self.tabular:
            return self.fail(message)
        back = self.tabular.otherwise
        self.tabular = replace(self.tabular, otherwise=replace(back, end=back.end.failing(message)))
        return None

    def give_up(self, overrun: Overrun) -> None:
        """A figure from a part of the work would pass for the whole. Only what was written is still reported."""
        self.meter.overrun, self.tabular = overrun, None
        self.trace.note("budget", overrun.key)
        self.found.keep_only_writes()
        self.fail(self.meter.explain(overrun, self.voice))
