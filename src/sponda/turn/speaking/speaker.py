"""Asking the model on behalf of a turn, which counts the tokens. A prompt that does not fit is shrunk."""

from collections.abc import Callable, Iterator

from sponda.answers.grounding import sentences
from sponda.errors import SpondaError
from sponda.models import ContextOverflow, Model, OnText, Reply, Request
from sponda.models.protocol import Capabilities, capabilities_of
from sponda.turn.chatting import without_figures
from sponda.turn.finish import honest_start
from sponda.turn.state import Turn

# Builds a request with this share of its results and earlier turns. The question and instructions stay whole.
Prompt = Callable[[float], Request]

SHARES = (1, 1 / 3, 1 / 10)


class ModelFailure(Exception):
    """Ends the turn, and leaves the conversation as it was."""

    @property
    def error(self) -> SpondaError:
        return self.__cause__ if isinstance(self.__cause__, SpondaError) else SpondaError(str(self))


class Speaker:
    def __init__(self, model: Model, turn: Turn) -> None:
        self._model, self._turn = model, turn
        self.cut_off = False  # whether the last reply was

    async def capabilities(self) -> Capabilities:
        """The first call downloads and loads the model, which is no part of the budget."""
        self._turn.trace.progress(self._turn.voice.say("progress_model"))
        try:
            with self._turn.meter.paused():
                return await capabilities_of(self._model)
        except SpondaError as error:
            raise ModelFailure(str(error)) from error

    async def complete(self, prompt: Prompt, on_text: OnText | None = None) -> Reply:
        failure: ContextOverflow | None = None
        await self.capabilities()
        for request in _shrinking(prompt):
            try:
                async with self._turn.meter.limited():
                    reply = await self._model.complete(request, on_text)
            except ContextOverflow as error:
                self._turn.trace.note("overflow", str(failure := error))
            except SpondaError as error:
                raise ModelFailure(str(error)) from error
            else:
                self._turn.trace.count(reply)
                self.cut_off = reply.cut_off
                self._turn.found.notices += [self._turn.voice.say("shrunk")] if failure else []
                return reply
        raise ModelFailure(str(failure)) from failure

    async def write(self, prompt: Prompt, on_text: OnText | None = None) -> str:
        """Free text. An empty reply gets one more try with less content."""
        reply = await self.complete(prompt, on_text and _whole_sentences(self._turn, on_text))
        if not reply.text.strip():
            reply = await self.complete(lambda share: prompt(share * SHARES[1]))
        return "".join(sentences(reply.text)[:-1]) or reply.text if reply.cut_off else reply.text


def _shrinking(prompt: Prompt) -> Iterator[Request]:
    before = None
    for request in map(prompt, SHARES):
        if request != before:
            yield (before := request)


def _whole_sentences(turn: Turn, on_text: OnText) -> OnText:
    """Passes text on a sentence at a time, since only a whole one can be checked for a claimed action."""
    text, sent = "", 0

    def receive(piece: str) -> None:
        nonlocal text, sent
        text += piece
        ready = honest_start(turn, without_figures(turn, "".join(sentences(text)[:-1]))).strip()
        if len(ready) > sent:
            on_text(ready[sent:])
            sent = len(ready)

    return receive
