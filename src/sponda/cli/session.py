"""A conversation, and how its turns are shown and saved."""

import asyncio
import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from datetime import datetime
from pathlib import Path

from sponda.answers.answer import Answer
from sponda.cli.approval import approver
from sponda.cli.config import load_config
from sponda.cli.display import Display
from sponda.cli.explanation import show_trace
from sponda.cli.groups import closed_at_start
from sponda.cli.lines import checked
from sponda.cli.options import TalkFlags
from sponda.cli.problems import describe, report
from sponda.cli.records import Write, answer_record, error_record, json_lines
from sponda.cli.saved import SavedConversation
from sponda.cli.setup import build_agent, build_toolkit, write_log_path
from sponda.cli.status import StatusLine
from sponda.cli.toolkits import toolkit_file
from sponda.errors import SpondaError
from sponda.lang.words import language_of, split
from sponda.tools.loading.code import Code
from sponda.turn.prepare import MOST_CHARACTERS
from sponda.turn.state.thread import Asked, choice_in


class Session:
    """Prints JSON through `write` if there is one. All turns share one event loop, as a tool's clients may need."""

    def __init__(self, flags: TalkFlags, runner: asyncio.Runner, write: Write | None) -> None:
        self._runner, self._write, self._group = runner, write, flags.use
        self._status = StatusLine(wanted=not write)
        self.explain, self.lang, self._now = flags.explain, "en", flags.now
        self.last: tuple[list[str], Answer, datetime] | None = None  # the messages, their answer and its clock
        self.choice: Asked | None = None  # the reading that the last message picked
        self.file = toolkit_file(flags.toolkit) if flags.toolkit else None
        config, saved = load_config().under(flags), SavedConversation(Path.cwd(), flags.toolkit_name)
        # A program that drives Sponda must not replace the conversation that its user had in this folder.
        self._saved = saved if flags.resume or not write else None
        self.resumed = saved.load() if flags.resume else ()
        if flags.resume and not self.resumed:
            report("no conversation is saved for this folder and toolkit, so this is a new one.")
        with self._status.running():
            self.toolkit = build_toolkit(flags, config)
            self.closed = closed_at_start(flags, config, self.toolkit)
            approve = approver(self._status, lambda: self.lang, yes=flags.yes, may_ask=not write)
            settings = {"direct": not flags.no_direct, "approve": approve, "write_log": write_log_path(flags.write_log)}
            self._agent = build_agent(self.toolkit, flags, config, **settings)
        self._conversation = self._agent.conversation(history=self.resumed)
        # The history holds the question again in place of a pick, so it cannot be replayed as a case.
        self._typed = [each.content for each in self.resumed if each.role == "user"]

    def restart(self) -> None:
        self._conversation, self.last, self.choice = self._agent.conversation(), None, None

    def answer(self, message: str, *, group: str | None = None, attached: str = "") -> Answer:
        """Run one turn and show it. Ctrl-C cancels the turn and raises `KeyboardInterrupt`."""
        self.choice, before = None, self._conversation.history
        if (group := group or self._group) in self.closed:
            raise SpondaError(f"the group {group} is closed. /open {group} opens it.")
        self._conversation.closed, self._conversation.on_progress = set(self.closed), self._status.say
        display, now, self.last = Display(), self._now or datetime.now().replace(microsecond=0), None

        # An approval is asked for before the answer can tell its language.
        self.lang = language_of((word.text for word in split(message[:MOST_CHARACTERS])), self.lang)

        def on_text(piece: str) -> None:
            self._status.hide()
            display.stream(piece)

        try:
            with self._status.running():
                stream = None if self._write else on_text
                turn = self._conversation.aask(checked(message), stream, group=group, attached=attached)
                answer = self._runner.run(turn)
            if self._write:
                self._write(answer_record(answer))
            else:
                display.finish(answer)
        finally:
            display.end()
        self.lang = answer.lang
        remembered = sum(each.role == "user" for each in self._conversation.history)
        self._typed = [*self._typed, message][-remembered:]
        self.last = self._typed, answer, now
        if answer.trace.path in ("direct", "planned") and not answer.failed:
            self.choice = choice_in(message.strip(), before)
        self._save()
        if self.explain:
            show_trace(answer.trace)
        return answer

    def answer_or_report(self, message: str, *, group: str | None = None) -> None:
        """As `answer`, but an error is shown in the answer's place, so that a chat goes on."""
        try:
            self.answer(message, group=group)
        except BrokenPipeError:
            raise
        except Exception as error:
            cause = describe(error)
            report(cause)
            if self._write:
                self._write(error_record(cause))

    def _save(self) -> None:
        try:
            if self._saved and self._conversation.history:
                self._saved.save(self._conversation.history)
        except SpondaError as error:
            report(f"this conversation will not be saved: {error}")
            self._saved = None


@contextmanager
def open_session(flags: TalkFlags, *, as_json: bool) -> Iterator[Session]:
    with json_lines() if as_json else nullcontext(None) as write, asyncio.Runner() as runner:
        yield Session(flags, runner, write)
    # Python's last collections take a sixth of a short run. Only a user's code may count on them, to close its files.
    if not Code.ran_users:
        atexit.register(gc.freeze)
