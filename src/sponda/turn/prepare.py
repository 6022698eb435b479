"""Step 1: understand a message, and decide the turn's path."""

import asyncio
import re
import time
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import islice

from sponda.answers.talk import talk
from sponda.errors import SpondaError
from sponda.guards.failure import explain
from sponda.guards.limit import MOST_CALLS
from sponda.lang import LANGUAGES
from sponda.lang.lexicon import words_of
from sponda.lang.voice import Voice
from sponda.lang.words import is_common, language_of, split, word_class
from sponda.language.cues import asks_for_a_figure, asks_why
from sponda.language.mentions import Match
from sponda.language.mood import Mood
from sponda.planning.shelf import Shelf
from sponda.results.artifact import Question
from sponda.routing.binding import Draft, Unclear
from sponda.routing.demand import Demand
from sponda.routing.follow_up import Earlier
from sponda.routing.interpreter import Interpretation
from sponda.routing.router import best, ranked
from sponda.tools.tool import Tool
from sponda.tools.toolkit import Toolkit
from sponda.turn.grouped import plan_by_intent
from sponda.turn.grouped.leaning import is_beyond_the_ledger
from sponda.turn.orders.ordering import confirmed, is_an_order, is_routed_to_a_write, mood_in, order_in
from sponda.turn.queries.helping import lacks_examples
from sponda.turn.replying import asked_for, asks_anew
from sponda.turn.setup import Setup
from sponda.turn.state import Memory, Turn
from sponda.turn.state.course import Course, End
from sponda.turn.state.heard import Heard, Wishes
from sponda.turn.state.ledger import account
from sponda.turn.state.thread import Thread, choice_in
from sponda.understand.router import Route

MOST_CHARACTERS = 4000
_SURE, _WORTH_OPENING, _MOST_OPENED = 0.4, 0.15, 3
_WORTH_ASKING, _ENOUGH_EXAMPLES = 0.6, 5
_MAY_ACT = 0.3
_GREETING_WORDS = 5
_CODE = re.compile(r"\b[A-Za-z]{1,6}-?\d{2,}\b")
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
    if not (wishes.among or wishes.group or wishes.attached) and (told := _from_the_ledger(setup, text, memory, now)):
        turn = told
    elif setup.toolkit.groups:
        turn = await plan_by_intent(setup, text, memory, now, wishes, gate=gate)
    elif wishes.group or wishes.closed or wishes.attached:
        raise SpondaError("Only a toolkit with groups can force or close one, or read an attached text.")
    elif choice := choice_in(text, memory.history):
        turn = await _plan_by_tool(setup, choice.text, _before_asking(memory), now, wishes.among)
        turn.heard = replace(turn.heard, chosen=choice.chosen, order=turn.heard.order and confirmed(turn.heard.order))
    else:
        turn = await _plan_by_tool(setup, text, memory, now, wishes.among)
    turn.trace.started, turn.trace.on_progress = started, wishes.on_progress
    return turn


def _from_the_ledger(setup: Setup, text: str, memory: Memory, now: datetime) -> Turn | None:
    """A turn that is already answered, if the message asks about the conversation's own calls."""
    if setup.general or not (setup.effects or memory.ledger):
        return None
    voice = Voice(language_of((word.text for word in split(text)), LANGUAGES[0], likely=memory.earlier.lang))
    if not (answer := account(text, memory.ledger, setup.effects, voice)):
        return None
    if (mood := mood_in(text, voice.lang, setup)).tokens and mood.verb:
        return None
    if setup.toolkit.groups and is_beyond_the_ledger(setup, text, memory, voice.lang):
        return None
    heard = Heard(Question(text, voice, now), "", setup.store.catalogues)
    return Turn(setup, memory, heard, Course(Route("ledger", 1)), memory.earlier, End("direct", answer))


def _before_asking(memory: Memory) -> Memory:
    """The request that a question was asked about is read again, after the one that it followed on from."""
    earlier, thread = memory.earlier, memory.thread
    requests = tuple(
        replace(each.earlier[-1], earlier=each.earlier[:-1]) for each in earlier.requests[-1:] if each.earlier
    )
    thread = Thread(thread.questions[:-1], thread.held, tables=thread.tables)
    return replace(memory, earlier=Earlier(earlier.lang, requests), said="", thread=thread)


async def _plan_by_tool(setup: Setup, text: str, memory: Memory, now: datetime, among: Sequence[str]) -> Turn:
    await setup.store.update()
    turn, not_found = await asyncio.to_thread(_plan, setup, text, memory, now, among)
    if not_found and not setup.store.failures and await setup.store.update(force=True):
        turn, not_found = await asyncio.to_thread(_plan, setup, text, memory, now, among)
    if not_found and (missing := [name for name in setup.store.failures if not turn.heard.catalogues[name].entries]):
        source, error = setup.toolkit.catalogues[missing[0]][0], setup.store.failures[missing[0]]
        turn.fail_as_routed(explain(error, source if isinstance(source, str) else missing[0], turn.voice))
    return turn


def _plan(setup: Setup, text: str, memory: Memory, now: datetime, among: Sequence[str]) -> tuple[Turn, bool]:
    """The turn, and whether it met a name that no catalogue holds, or that may be newer than its catalogue."""
    interpreter = setup.interpreter()
    label = asked_for(memory.history)
    anew = label is not None and asks_anew(text, label, setup, now)
    if anew and label:
        memory = replace(memory, earlier=Earlier(memory.earlier.lang), said="")
    read = interpreter.interpret(text, now, memory.earlier, among)
    order = order_in(text, read, memory, setup, anew=anew) if setup.effects else None
    is_order = bool(order and is_an_order(order, read))
    reads = [name for name, each in setup.toolkit.tools.items() if not each.settings.writes]
    if order and order.mood.kind == "prohibition" and asks_for_a_figure(text, read.lang):
        order = replace(order, mood=Mood("question"))
    speaks = order and not is_order and order.mood.kind != "prohibition" and setup.shelf
    asks = (order and order.mood.kind == "question") or (speaks and setup.shelf and setup.shelf.named(text, read.lang))
    if asks and reads and is_routed_to_a_write(read):
        read = interpreter.interpret(text, now, memory.earlier, reads)
    spoken = is_routed_to_a_write(read)
    voice, requests = Voice(read.lang), read.requests
    unanswered = replace(memory.earlier, lang=read.lang, tools=(), wants_value=False)
    earlier = Earlier(read.lang, requests) if requests else unanswered
    said = f"{memory.said}\n{text}" if memory.said and read.continues else text
    heard = Heard(Question(text, voice, now), said, interpreter.catalogues, read.kind, order if is_order else None)
    turn = Turn(setup, memory, heard, Course(_route(setup, read), read.related, read.doubtful), earlier)
    turn.trace.note_route(turn.course.route)
    if order and not is_order and (spoken or order.mood.kind == "prohibition"):
        turn.course = replace(turn.course, route=Route("chat", 1))
        turn.decline(voice.say("no_order"))
        return turn, False
    not_found = _bind(turn, read, memory)
    before = turn.thread
    if (is_order and spoken) or not (setup.shelf and _is_for_the_tables(turn, read, setup.shelf)):
        turn.thread = Thread(tables=turn.thread.tables) if requests else turn.thread
    if is_order and setup.direct and not setup.general:
        # Code has the first try, with the rows that "it" may be.
        turn.put_to_tables("order")
        turn.thread = before
    loose = not setup.store.failures and any(each.loose for one in requests for each in one.message.mentions)
    return turn, (not_found or loose) and not (turn.tabular and turn.tabular.aim == "answer")


def _is_for_the_tables(turn: Turn, read: Interpretation, shelf: Shelf) -> bool:
    """Puts the turn to the tables where they hold all that the routed tool could give, or where it may be misrouted."""
    text, lang = turn.heard.text, read.lang
    named, follows = shelf.named(text, lang), bool(turn.thread.questions)
    holding = [shelf.holding(each.tool) for each in read.requests]
    if (
        holding
        and all(holding)
        and not any(_needs_its_call(each, turn.setup.toolkit, shelf) for each in read.requests)
        and all(_can_be_reapplied(turn, each) for each in turn.course.pending)
    ):
        leads = not (named or follows) or (len(holding) == 1 and holding[0] in named)
        turn.put_to_tables("answer", tuple(filter(None, holding)) if leads else ())
    elif not read.requests and read.kind == "help":
        if follows or shelf.hinted(text, lang) or lacks_examples(shelf):
            turn.put_to_tables("try")
    elif not read.requests:
        # A stored value may be all that shows a message to be about the data, and only its table can tell.
        telling = read.kind == "offtopic" or len(split(text)) > _GREETING_WORDS or asks_for_a_figure(text, lang)
        blind = (shelf.holds_all and read.kind != "explanation" and telling) or _CODE.search(text)
        if (follows or blind or shelf.hinted(text, lang)) and not asks_why(text, lang):
            turn.put_to_tables("answer" if named and read.kind == "offtopic" else "try")
    elif (
        (named or follows) and not all(holding) and not (read.requests[0].tool.settings.writes and read.acts > _MAY_ACT)
    ):
        tool = read.requests[0].tool
        taught = len(tool.settings.examples) >= _ENOUGH_EXAMPLES and read.confidence >= _WORTH_ASKING
        ready = turn.course.certain and not (tool.settings.writes or follows or turn.end.path == "ask")
        if not (taught or (ready and shelf.named(text, lang, [tool.name]))):
            turn.put_to_tables("try")
    if read.requests and shelf.listings and _is_a_stab(read.requests[0], shelf, text, lang):
        if not turn.tabular:
            turn.put_to_tables("try")
        turn.tabular = turn.tabular and replace(turn.tabular, stab=True)
    if turn.tabular:
        # A name that a catalogue knows may also stand in some other column, and only its own table can dispute that.
        mentions = (each for request in read.requests for each in request.mentions if each.match is Match.WHOLE)
        sources = (turn.setup.toolkit.catalogues[each.catalogue][0] for each in mentions)
        homes = (each for each in sources if isinstance(each, str) and each in shelf.listings)
        turn.tabular = replace(turn.tabular, homes=tuple(homes))
    return turn.tabular is not None


def _is_a_stab(request: Demand, shelf: Shelf, text: str, lang: str) -> bool:
    """Whether nothing but a likeness speaks for the routed tool: no example, no word of its name, no argument."""
    tool = request.tool
    spoken = shelf.named(text, lang, [tool.name]) or request.mentions or request.filters or tool.period
    return not (spoken or tool.settings.examples or shelf.holding(tool))


def _needs_its_call(request: Demand, toolkit: Toolkit, shelf: Shelf) -> bool:
    """Whether it names a period that the tool takes, or a thing that only a catalogue knows."""
    sources = (toolkit.catalogues[each.catalogue][0] for each in request.mentions if each.match >= Match.PART)
    unlisted = any(not isinstance(source, str) or source not in shelf.listings for source in sources)
    return unlisted or bool(request.tool.period and (request.periods or request.unread))


def _can_be_reapplied(turn: Turn, draft: Draft) -> bool:
    """Whether a call's arguments only select among the rows that it gives without them."""
    tool = turn.setup.toolkit.tools[draft.call.name]
    fields = {words_of(name) for name in tool.settings.returns}
    sent = (name for name in draft.call.arguments if name not in tool.required)
    return all(words_of(name) in fields and tool.properties[name].get("default") is None for name in sent)


def _bind(turn: Turn, read: Interpretation, memory: Memory) -> bool:
    """Drafts the calls, or asks what they lack. Returns whether it stopped at a name that no catalogue holds."""
    setup, voice, now, requests = turn.setup, turn.voice, turn.now, read.requests
    if not requests:
        reply = talk(read.kind, setup.toolkit, voice, now) or ""
        turn.end = End("decline" if reply == voice.say("decline") else "chat", reply)
        return False
    if rivals := _rivals(setup, read, memory):
        turn.ask(voice.say("ask_which", choices=voice.either([voice.pick(tool.topic) for tool in rivals])))
        turn.earlier = replace(turn.earlier, tools=tuple(tool.name for tool in rivals))
        return False
    drafts = list[Draft]()
    try:
        for request in requests:
            _note_understanding(turn, request)
            drafts += islice(turn.binder.drafts(request, turn.heard.said), 100 * MOST_CALLS)
    except Unclear as unclear:
        turn.ask_about(unclear)
        return unclear.not_found
    finally:
        turn.course = turn.course.needing(*drafts)
    if len(drafts) > MOST_CALLS and "limit" in setup.switched_on:
        turn.ask(voice.say("ask_fewer", n=len(drafts), limit=MOST_CALLS))
        return False
    if len(drafts) > 1:
        drafts = [replace(each, question=replace(each.question, sides=True)) for each in drafts]
    turn.heard, turn.course = replace(turn.heard, question=drafts[0].question), turn.course.needing(*drafts)
    if read.confidence >= _SURE and all(_complete(turn, requests, draft) for draft in drafts):
        turn.course = turn.course.confined("code", (each.tool.name for each in requests))
    turn.take("direct" if turn.course.certain else "loop")
    if all(request.refines for request in requests):
        turn.found.reusable = tuple(each for each in memory.artifacts if now - each.fetched <= _FRESH)
    return False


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


def _complete(turn: Turn, requests: Sequence[Demand], draft: Draft) -> bool:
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


def _note_understanding(turn: Turn, request: Demand) -> None:
    for mention in request.mentions:
        codes = ", ".join(each.code for each in mention.entries[:5])
        turn.trace.note("entity", f"{mention.text}: {mention.match.name.lower()}, {codes}")
    for period in request.periods:
        turn.trace.note("period", f"{period.start.isoformat()} to {period.end.isoformat()}")
    kind = best(request.kinds)
    turn.trace.note("kind", f"{kind} ({request.kinds[kind]:.0%})")
