"""A conversation, and how its turns are shown."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING

from sponda.answers.answer import Answer
from sponda.cli.approval import approver
from sponda.cli.display import Display
from sponda.cli.explanation import show_trace
from sponda.cli.lines import checked
from sponda.cli.problems import describe, report
from sponda.cli.records import Write, answer_record, error_record, json_lines
from sponda.cli.setup import Setup
from sponda.cli.status import StatusLine

if TYPE_CHECKING:
    from sponda.agent import Agent


class Session:
    """Prints JSON through `write` if there is one. All turns share one event loop, as a tool's clients may need."""

    def __init__(
        self, agent: "Agent", runner: asyncio.Runner, status: StatusLine, write: Write | None, *, explain: bool
    ) -> None:
        self._agent, self._runner, self._status, self._write = agent, runner, status, write
        self._conversation = agent.conversation()
        self.explain = explain

    def restart(self) -> None:
        self._conversation = self._agent.conversation()

    def answer(self, message: str) -> Answer:
        """Run one turn and show it. Ctrl-C cancels the turn and raises `KeyboardInterrupt`."""
        display = Display()

        def on_text(piece: str) -> None:
            self._status.hide()
            display.stream(piece)

        try:
            with self._status.running():
                turn = self._conversation.aask(checked(message), on_text=None if self._write else on_text)
                answer = self._runner.run(turn)
        except BaseException:
            display.abandon()
            raise
        if self._write:
            self._write(answer_record(answer))
        else:
            display.finish(answer)
        if self.explain:
            show_trace(answer.trace)
        return answer

    def answer_or_report(self, message: str) -> None:
        """As `answer`, but an error is shown in the answer's place, so that a chat goes on."""
        try:
            self.answer(message)
        except BrokenPipeError:
            raise
        except Exception as error:
            cause = describe(error)
            report(cause)
            if self._write:
                self._write(error_record(cause))


@contextmanager
def open_session(setup: Setup, *, yes: bool, explain: bool, as_json: bool) -> Iterator[Session]:
    with json_lines() if as_json else nullcontext(None) as write, asyncio.Runner() as runner:
        status = StatusLine(wanted=not as_json)
        with status.running():
            agent = setup.agent(approver(status, yes=yes, may_ask=not as_json))
        yield Session(agent, runner, status, write, explain=explain)
