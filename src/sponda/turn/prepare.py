"""Step 1: understand a message, and decide the turn's path."""

import asyncio
import re
import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import islice

from sponda.answers.talk import talk
from sponda.errors import SpondaError
from sponda.guards.failure import explain
from sponda.guards.limit import MOST_CALLS
from sponda.lang.voice import Voice
from sponda.lang.words import is_common, word_class
from sponda.models.protocol import Message
from sponda.results.artifact import Question
from sponda.tools.tool import Tool
from sponda.turn.grouped import Wishes, plan_by_intent
from sponda.turn.setup import Setup
from sponda.turn.state import Memory, Turn
from sponda.understand.binding import Binder, Draft, Unclear
from sponda.understand.follow_up import Earlier
from sponda.understand.interpreter import Interpretation
from sponda.understand.request import Request
from sponda.understand.router import Route, best, ranked

MOST_CHARACTERS = 4000
_SURE, _WORTH_OPENING, _MOST_OPENED = 0.4, 0.15, 3
_WORTH_ASKING, _ENOUGH_EXAMPLES = 0.6, 5
_FRESH = timedelta(minutes=5)


async def prepare(
    setup: Setup, text: str, memory: Memory, now: datetime, wishes: Wishes | None = None, *, gate: bool = True
) -> Turn:
    started, text = time.perf_counter(), text.strip()
    if not text:
        raise SpondaError("The message is empty. Type a question.")
    if len(text) > MOST_CHARACTERS:
        raise SpondaError(f"The message has {len(text)} characters, and the limit is {MOST_CHARACTERS}.")
    wishes = wishes or Wishes()
    if setup.toolkit.groups:
        turn = await plan_by_intent(setup, text, memory, now, wishes, gate=gate)
    elif wishes.group or wishes.closed or wishes.attached:
        raise SpondaError("Only a toolkit with groups can force or close one, or read an attached text.")
    else:
        turn = await _plan_by_tool(setup, text, memory, now, wishes.among)
    turn.started, turn.on_progress = started, wishes.on_progress
    return turn


async def _plan_by_tool(setup: Setup, text: str, memory: Memory, now: datetime, among: Sequence[str]) -> Turn:
    await setup.store.update()
    turn, not_found = await asyncio.to_thread(_plan, setup, text, memory, now, among)
    if not_found and not setup.store.failures and await setup.store.update(force=True):
        turn, not_found = await asyncio.to_thread(_plan, setup, text, memory, now, among)
    if not_found and (missing := [name for name in setup.store.failures if not turn.catalogues[name].entries]):
        source = setup.toolkit.catalogues[missing[0]][0]
        turn.fail(
            explain(setup.store.failures[missing[0]], source if isinstance(source, str) else missing[0], turn.voice)
        )
    return turn


async def recall(setup: Setup, messages: Iterable[Message], now: datetime) -> Memory:
    """A conversation's state from its text alone, which is all that a chat client sends back."""
    memory, turn = Memory(), None
    for message in messages:
        if message.role == "user" and message.content.strip():
            turn = await prepare(setup, message.content, memory, now, gate=False)
            memory = replace(memory, earlier=turn.earlier, said=turn.said if turn.path == "ask" else "")
        elif message.role == "assistant" and turn and (asked := _guards_question(turn.voice, message.content)):
            earlier = replace(turn.earlier, asked=True, wants_value=asked == "ask_value")
            memory = replace(memory, earlier=earlier, said=turn.said)
        memory = replace(memory, history=(*memory.history, message))
    return memory


def _guards_question(voice: Voice, reply: str) -> str | None:
    """Which question the reply ends with, of those that are asked only after this step."""
    line = reply.rpartition("\n")[2]
    for key in ("ask_value", "ask_period", "ask_day", "ask_unread"):
        start, *rest = re.split(r"\{\w+\}", voice.messages[key])
        if line.startswith(start) and line.endswith("".join(rest[-1:])):
            return key
    return None


def _plan(setup: Setup, text: str, memory: Memory, now: datetime, among: Sequence[str]) -> tuple[Turn, bool]:
    """The turn, and whether it stopped at a name that no catalogue holds."""
    interpreter = setup.interpreter()
    read = interpreter.interpret(text, now, memory.earlier, among)
    voice, requests = Voice(read.lang), read.requests
    unanswered = replace(memory.earlier, lang=read.lang, tools=(), wants_value=False)
    earlier = Earlier(read.lang, requests) if requests else unanswered
    turn = Turn(setup, memory, Question(text, voice, now), interpreter.catalogues, _route(setup, read), earlier)
    turn.said = f"{memory.said}\n{text}" if memory.said and read.continues else text
    turn.note_route()
    turn.related, turn.doubtful = read.related, read.doubtful
    if not requests:
        turn.ending = talk(read.kind, setup.toolkit, voice, now)
        return turn, False
    if rivals := _rivals(setup, read, memory):
        turn.ask(voice.say("ask_which", choices=voice.either([voice.pick(tool.topic) for tool in rivals])))
        turn.earlier = replace(turn.earlier, tools=tuple(tool.name for tool in rivals))
        return turn, False
    binder = Binder(setup.toolkit, interpreter.catalogues, voice, now)
    try:
        for request in requests:
            _note_understanding(turn, request)
            turn.pending += islice(binder.drafts(request, turn.said), 100 * MOST_CALLS)
    except Unclear as unclear:
        turn.ask(str(unclear))
        turn.earlier = replace(turn.earlier, choices=unclear.choices)
        return turn, unclear.not_found
    if len(turn.pending) > MOST_CALLS and "limit" in setup.switched_on:
        turn.ask(voice.say("ask_fewer", n=len(turn.pending), limit=MOST_CALLS))
        return turn, False
    turn.question = turn.pending[0].question
    turn.certain = read.confidence >= _SURE and all(_complete(turn, requests, draft) for draft in turn.pending)
    turn.path = "direct" if turn.certain else "loop"
    if turn.certain:
        turn.route = replace(turn.route, tools=tuple(dict.fromkeys(each.tool.name for each in requests)))
    if all(request.refines for request in requests):
        turn.reusable = tuple(each for each in memory.artifacts if now - each.fetched <= _FRESH)
    return turn, False


def _rivals(setup: Setup, read: Interpretation, memory: Memory) -> list[Tool]:
    """The tools to ask the user about. Only odds learned from examples are worth a question, and never twice."""
    names = ranked(read.odds)[:_MOST_OPENED]
    tools = [setup.toolkit.tools[name] for name in names if name in names[:2] or read.odds[name] >= _WORTH_OPENING]
    learned = all(len(tool.settings.examples) >= _ENOUGH_EXAMPLES for tool in tools)
    doubtful = read.confidence < _WORTH_ASKING and len(read.requests) == 1 and len(tools) > 1
    # The listings behind the catalogues say much the same of an entity.
    sources = [source for source, _ in setup.toolkit.catalogues.values()]
    alike = all(tool.name in sources for tool in tools)
    return tools if learned and doubtful and not alike and not memory.earlier.tools else []


def _route(setup: Setup, read: Interpretation) -> Route:
    ranking = ranked(read.odds)[:10]
    opened = [request.tool for request in read.requests]
    if opened and read.confidence < _SURE:
        rivals = (setup.toolkit.tools[name] for name in ranking[:_MOST_OPENED] if read.odds[name] >= _WORTH_OPENING)
        opened += [tool for tool in rivals if not tool.settings.writes]
    suppliers = [name for tool in opened for each in tool.required for name in setup.toolkit.suppliers(tool, each)]
    names = tuple(dict.fromkeys([*(tool.name for tool in opened), *suppliers[:_MOST_OPENED]]))
    return Route(names[0] if names else "chat", read.confidence, names, tuple(ranking))


def _complete(turn: Turn, requests: Sequence[Request], draft: Draft) -> bool:
    """Whether the draft needs nothing from the model: no parameter is open that the message could be filling."""
    toolkit = turn.setup.toolkit
    request = next(each for each in requests if each.tool.name == draft.call.name)
    tool = request.tool
    unset = [name for name in tool.properties if name not in (*draft.call.arguments, *tool.period)]
    if tool.settings.writes or set(unset) & set(tool.required):
        return False
    free = [name for name in unset if name not in tool.enums and not toolkit.catalogue_of(name)]
    left = (word.text for word in request.message.rest if word not in request.spent)
    return not free or all(word in word_class("function") or (is_common(word) and not word.isdigit()) for word in left)


def _note_understanding(turn: Turn, request: Request) -> None:
    for mention in request.mentions:
        turn.note(
            "entity",
            f"{mention.text}: {mention.match.name.lower()}, {', '.join(each.code for each in mention.entries[:5])}",
        )
    for period in request.periods:
        turn.note("period", f"{period.start.isoformat()} to {period.end.isoformat()}")
    kind = best(request.kinds)
    turn.note("kind", f"{kind} ({request.kinds[kind]:.0%})")
