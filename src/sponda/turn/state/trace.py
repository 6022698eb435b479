"""What a turn tells of itself: to whoever is waiting, and afterwards in the answer's trace."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from sponda.answers.answer import Event, Path, Trace
from sponda.models.protocol import Reply, Usage
from sponda.tools.tool import Call
from sponda.understand.router import Route

OnProgress = Callable[[str], None]


@dataclass(slots=True)
class Tracer:
    events: list[Event] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)
    model: str = ""
    started: float = field(default_factory=time.perf_counter)
    on_progress: OnProgress | None = None

    def note(self, stage: str, text: str) -> None:
        self.events.append(Event(stage, text))

    def note_route(self, route: Route) -> None:
        self.note("route", f"{route.intent} ({route.confidence:.0%}), opens {', '.join(route.tools) or 'no tool'}")

    def count(self, reply: Reply) -> None:
        self.usage, self.model = self.usage + reply.usage, reply.model
        tokens = f"{reply.usage.prompt_tokens} + {reply.usage.completion_tokens} tokens"
        self.note("model", f"{reply.text.strip()[:300]} ({tokens})")

    def progress(self, text: str) -> None:
        """Tell whoever is waiting, in a few words, what is going on. Any thread may call this."""
        if self.on_progress:
            self.on_progress(text)

    def written(self, intent: str, path: Path, calls: Sequence[Call]) -> Trace:
        seconds = time.perf_counter() - self.started
        return Trace(intent, path, tuple(calls), self.usage, seconds, self.model, tuple(self.events))
