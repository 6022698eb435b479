"""The state of a turn, and what a conversation keeps between turns."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime

from sponda.answers.answer import Event, Path
from sponda.lang.voice import Voice
from sponda.models.protocol import Message, Reply, Usage
from sponda.results.artifact import Artifact, Digest, Question
from sponda.tools.catalogue import Catalogues
from sponda.tools.tool import Call
from sponda.turn.budget import Meter, Overrun
from sponda.turn.setup import Setup
from sponda.understand.binding import Draft
from sponda.understand.follow_up import Earlier
from sponda.understand.router import Route

OnProgress = Callable[[str], None]


@dataclass(frozen=True)
class Memory:
    """`said` is the user's text since the last request that was answered. `recall` rebuilds all but the artifacts."""

    earlier: Earlier = field(default_factory=Earlier)
    history: tuple[Message, ...] = ()
    said: str = ""
    artifacts: tuple[Artifact, ...] = ()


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
    meter: Meter = field(init=False)

    def __post_init__(self) -> None:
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
        self.lookups = []
        self.fail(self.meter.explain(overrun, self.voice))
