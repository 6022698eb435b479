"""The state of a turn, and what a conversation keeps between turns."""

import time
from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from datetime import datetime

from sponda.answers.answer import Event, Path
from sponda.lang.lexicon import words_of
from sponda.lang.voice import Voice
from sponda.language.mood import Mood
from sponda.models.protocol import Message, Reply, Usage
from sponda.planning.code import Plan
from sponda.results.artifact import Artifact, Digest, Question
from sponda.tools.catalogue import Catalogues
from sponda.tools.sheets import Sheets
from sponda.tools.tool import Call
from sponda.turn.budget import Meter, Overrun
from sponda.turn.ledger import Entry, Fate, next_turn
from sponda.turn.setup import Setup
from sponda.turn.thread import Asked, Thread
from sponda.understand.binding import Draft
from sponda.understand.follow_up import Earlier
from sponda.understand.mentions import Naming
from sponda.understand.router import Route

OnProgress = Callable[[str], None]

_SURE_ROUTE = 0.8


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


@dataclass(frozen=True)
class Order:
    """An order, with the `replies` to our questions about it by their label, and the names that were `picked`."""

    text: str
    mood: Mood
    replies: Mapping[str, str] = field(default_factory=dict)
    picked: tuple[Naming, ...] = ()
    planned: bool = False  # code has had its try
    lang: str = ""  # of its text, where a reply may be in another


@dataclass(frozen=True)
class Tabular:
    """A message that is put to the tables. Unless that is `sure`, it goes the way of `otherwise` if code has no plan.

    `start` names the tables that routing chose. If that call `narrows` the rows, it serves where a table is too long.
    """

    otherwise: "Turn"
    sure: bool
    start: tuple[str, ...] = ()
    narrows: bool = False
    homes: tuple[str, ...] = ()  # the tables of the things that the message names
    stab: bool = False  # routing had little to go on


@dataclass
class Turn:
    """`pending` holds the calls that the request still needs. If `certain`, their arguments are all known."""

    setup: Setup
    memory: Memory
    question: Question
    catalogues: Catalogues
    route: Route
    earlier: Earlier
    path: Path = "chat"
    said: str = ""
    standing: str = ""  # a client's own instructions, which may give values too
    related: tuple[str, ...] = ()  # the tools that the request may need after the first
    pending: list[Draft] = field(default_factory=list)
    certain: bool = False
    doubtful: bool = False  # the request may want no tool
    only_looks: bool = False  # the message orders nothing, so a tool that can write may only look
    forced: bool = False  # a client insists on a call, so the model writes all of it
    reusable: tuple[Artifact, ...] = ()

    calls: list[Call] = field(default_factory=list)
    digests: list[Digest] = field(default_factory=list)
    lookups: list[Digest] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    results: list[tuple[Call, str]] = field(default_factory=list)  # each call that was answered, and its content
    exchanges: list[tuple[Call, str]] = field(default_factory=list)  # those and the blocked ones, for the model
    waiting: list[Call] = field(default_factory=list)  # written by the model, and not yet checked
    blocks: int = 0
    dropped: bool = False  # a guard has blocked a pending call for good
    ending: str | None = None  # a question, a refusal or a template that closes the turn
    failed: bool = False

    events: list[Event] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)
    model: str = ""
    started: float = field(default_factory=time.perf_counter)
    on_progress: OnProgress | None = None
    tabular: Tabular | None = None
    parts: dict[str, Artifact] = field(default_factory=dict)  # of the tables that are listed under others, by call
    chosen: str = ""  # the reading of the question that the user picked
    unsettled: list[tuple[Digest, Digest]] = field(default_factory=list)  # with no query yet: before `focus`, and after
    sheets: list[tuple[Call, Sheets]] = field(default_factory=list)  # whose question is still to be answered
    settled: dict[str, Plan] = field(default_factory=dict)  # by tool, for its other results
    kind: str = ""  # of talk, for a message that opens no tool
    order: Order | None = None  # what the message orders, in a toolkit that can write
    acting: bool = False  # the pending calls are an order's writes, as code planned them
    entries: list[Entry] = field(default_factory=list)  # for the ledger
    thread: Thread = field(init=False)
    meter: Meter = field(init=False)

    def __post_init__(self) -> None:
        kept = self.memory.thread
        self.thread = replace(
            kept, tables={name: each for name, each in kept.tables.items() if each.is_fresh(self.voice.lang)}
        )
        self.meter = Meter(self.setup.budget)

    @property
    def seconds_left(self) -> float:
        return self.meter.seconds_left

    @property
    def voice(self) -> Voice:
        return self.question.voice

    @property
    def now(self) -> datetime:
        return self.question.now

    def note(self, stage: str, text: str) -> None:
        self.events.append(Event(stage, text))

    def progress(self, text: str) -> None:
        """Tell whoever is waiting, in a few words, what is going on. Any thread may call this."""
        if self.on_progress:
            self.on_progress(text)

    def record(self, call: Call, content: str) -> None:
        self.results.append((call, content))
        self.exchanges.append((call, content))

    def note_route(self) -> None:
        route = self.route
        self.note("route", f"{route.intent} ({route.confidence:.0%}), opens {', '.join(route.tools) or 'no tool'}")

    def count(self, reply: Reply) -> None:
        self.usage, self.model = self.usage + reply.usage, reply.model
        self.note(
            "model",
            f"{reply.text.strip()[:300]} ({reply.usage.prompt_tokens} + {reply.usage.completion_tokens} tokens)",
        )

    def open_related(self) -> None:
        self.route = replace(self.route, tools=tuple(dict.fromkeys((*self.route.tools, *self.related))))

    def close_tools(self) -> None:
        self.route, self.path, self.ending = replace(self.route, intent="chat", tools=()), "chat", None
        self.pending.clear()

    @property
    def asked(self) -> Asked:
        said = words_of(self.question.text)
        saved = (each for text, each in self.setup.toolkit.readings.items() if words_of(text) == said)
        return Asked(self.question.text, self.chosen or next(saved, ""))

    def put_to_tables(self, *, sure: bool, start: tuple[str, ...] = ()) -> None:
        narrows = self.certain and any(each.call.arguments and each.call.name in start for each in self.pending)
        self.tabular = Tabular(copy(self), sure, start, narrows)
        self.pending, self.ending, self.failed, self.certain, self.path = [], None, False, True, "direct"
        self.earlier = replace(self.earlier, asked=False, choices=(), tools=())

    def resume(self) -> None:
        """Go the way that routing chose after all."""
        if self.tabular:
            for name in ("pending", "ending", "failed", "certain", "path", "route", "earlier"):
                setattr(self, name, getattr(self.tabular.otherwise, name))
        if self.tabular and self.plans_an_order:
            routed = self.tabular.otherwise
            self.tabular, self.thread = routed.tabular, replace(routed.thread, tables=self.thread.tables)
        else:
            self.tabular, self.thread = None, Thread(tables=self.thread.tables)

    def fetches_table(self, call: Call) -> bool:
        shelf = self.setup.shelf
        tool = shelf.listings.get(call.name) if shelf and (self.tabular or self.unsettled) else None
        return tool is not None and call.arguments.keys() == tool.settings.takes.keys()

    @property
    def plans_an_order(self) -> bool:
        return bool(self.tabular and self.order and self.order.mood.tokens and not self.order.planned)

    @property
    def otherwise_writes(self) -> bool:
        """Whether routing chose a write for the order that is being planned."""
        routed = self.tabular.otherwise.route.tools[:1] if self.tabular else ()
        return any(self.setup.toolkit.tools[name].settings.writes for name in routed)

    @property
    def otherwise_reads(self) -> bool:
        """Whether routing, taught by examples, is sure of a read for it."""
        route = self.tabular.otherwise.route if self.tabular else self.route
        tools = [self.setup.toolkit.tools[name].settings for name in route.tools[:1]]
        return route.confidence >= _SURE_ROUTE and any(each.examples and not each.writes for each in tools)

    def enter(self, outcome: Fate, what: object, said: str = "") -> None:
        self.entries.append(Entry(outcome, str(what), next_turn(self.memory.ledger), said))

    def decline(self, reason: str) -> None:
        self.ending, self.path = reason, "decline"

    def ask(self, question: str) -> None:
        self.ending, self.path, self.earlier = question, "ask", replace(self.earlier, asked=True)

    def ask_value(self, label: str) -> None:
        self.ask(self.voice.say("ask_value", label=label))
        self.earlier = replace(self.earlier, wants_value=True)

    def fail(self, message: str) -> None:
        self.ending, self.failed = message, True

    def give_up(self, overrun: Overrun) -> None:
        """A figure from a part of the work would pass for the whole. Only what was written is still reported."""
        self.meter.overrun = overrun
        self.note("budget", overrun.key)
        self.digests = [each for each in (*self.lookups, *self.digests) if each.tool.settings.writes]
        self.lookups, self.unsettled, self.tabular = [], [], None
        self.fail(self.meter.explain(overrun, self.voice))
