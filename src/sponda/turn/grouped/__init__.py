"""Step 1 for a toolkit with groups: an intent opens one, and the tool's filler settles what it can of the calls."""

import asyncio
from dataclasses import replace
from datetime import datetime
from functools import partial

from sponda.lang import LANGUAGES, fold
from sponda.lang.voice import Voice
from sponda.lang.words import word_class
from sponda.language.mood import unquoted
from sponda.results.artifact import Question
from sponda.routing.follow_up import Earlier
from sponda.routing.intent_training import CHAT, PROCEED
from sponda.routing.intents import Intent
from sponda.routing.orders import Order, answered, is_assent
from sponda.turn.grouped.clauses import after
from sponda.turn.grouped.gating import ask_whether
from sponda.turn.grouped.leaning import asks_of_the_failure, asks_of_the_output, leans
from sponda.turn.grouped.opening import open_tools, read_text
from sponda.turn.grouped.stance import Stance, as_ordered, stance_of
from sponda.turn.grouped.starting import chat, is_short, may_look, open_steps, recount, start
from sponda.turn.grouped.tongue import language_in
from sponda.turn.grouped.wanting import as_an_order, wanted, writes
from sponda.turn.setup import Setup
from sponda.turn.state import Memory, Turn
from sponda.turn.state.course import Course
from sponda.turn.state.heard import Heard, Wishes
from sponda.understand.router import Route

_SURE = 0.8
_LAST_LINES, _WIDEST = 8, 200


async def plan_by_intent(setup: Setup, text: str, memory: Memory, now: datetime, wishes: Wishes, *, gate: bool) -> Turn:
    before, lang = memory.earlier.order, memory.earlier.lang or LANGUAGES[0]
    # A name given in reply to a question is of no language.
    lang = lang if before.question and len(text.split()) == 1 else language_in(text, lang)
    stance = Stance(()) if wishes.group else await asyncio.to_thread(stance_of, text, lang)
    intent, request = await asyncio.to_thread(wanted, setup, text, stance, before, wishes.group)
    order = Order(request, intent.tools, before.calls, explained=not wishes.group)
    course = Course(Route(CHAT, intent.confidence, (), intent.ranking))
    turn = Turn(setup, memory, Heard(Question(text, Voice(lang), now), text, {}), course, Earlier(lang, order=order))
    turn.trace.on_progress = wishes.on_progress

    if wishes.attached and wishes.group in (None, CHAT):
        read_text(turn, wishes.attached, answers=True)
    elif wishes.group:
        await asyncio.to_thread(partial(open_tools, turn, [order], wishes) if intent.opens else partial(chat, turn))
    elif not await asyncio.to_thread(_goes_on, turn, intent, stance, wishes):
        await start(turn, intent, stance, wishes, gate=gate)
    turn.trace.note_route(turn.course.route)
    return turn


def _goes_on(turn: Turn, intent: Intent, stance: Stance, wishes: Wishes) -> bool:
    """Takes a message that leans on the turn before, and says whether it did. Only the user's own words count."""
    setup, text, before, lang = turn.setup, turn.heard.said, turn.memory.earlier.order, turn.voice.lang
    alone = len(text.split()) > 1 and intent.confidence >= _SURE and not intent.follows
    proceeds = (intent.follows == PROCEED and stance.kind == "order") or (before.doubted and is_assent(text))
    unsure = only_looks = False
    if before.question and fold(text).strip(".!") in word_class("dissents") - set(before.question.choices):
        # In reply to a question, "annulla" drops the request, and must not undo the edit before it.
        turn.decline(turn.voice.say("forbidden"))
        turn.earlier = Earlier(lang, order=Order(calls=before.calls))
        return True
    if stance.kind != "prohibition" and (order := answered(before, text, stands_alone=alone)):
        only_looks = stance_of(before.text, lang).kind != "order" and may_look(turn, order.tools)
    elif asks_of_the_output(turn, intent, stance):
        turn.earlier = Earlier(lang, order=before)
        # A small model may get the cause wrong, so the lines that usually hold it are shown too.
        lines = [line[:_WIDEST] for line in turn.memory.output.splitlines() if any(map(str.isalnum, line))]
        ending = turn.voice.say("output_ends", lines="\n".join(lines[-_LAST_LINES:]))
        read_text(turn, turn.memory.output, answers=True, heading="last_output", note=ending)
        return True
    elif before.tools and proceeds and _is_done(turn, before):
        recount(turn)
        return True
    elif before.tools and proceeds:
        explained = before.explained and not before.doubted
        tools = as_an_order(setup, before.text) if explained else before.tools
        order = replace(before, text=as_ordered(before.text, lang), tools=tools, question=None, doubted=False)
        # After an explanation, a lone "ok" may only acknowledge it.
        unsure = explained and not after(unquoted(text), lang, ("polite", "mood"))
    elif before.doubted and is_short(text) and (intent.acts < _SURE or fold(text) in word_class("dissents")):
        turn.heard, turn.earlier = replace(turn.heard, said=before.text), Earlier(lang, order=Order(calls=before.calls))
        return True
    elif before.tools and not before.explained and leans(turn, intent, stance):
        last = before.calls[-1].name if before.planned else ""
        order = Order(text, (last if last in setup.toolkit.fillers else before.tools[0],), before.calls)
        turn.heard, asks = replace(turn.heard, said=f"{before.text}\n{text}"), stance.kind not in ("order", "statement")
        only_looks = asks and may_look(turn, order.tools)
        unsure = asks and not only_looks
    elif asks_of_the_failure(turn, intent, stance):
        turn.ask(turn.memory.history[-1].content)
        turn.earlier, turn.thread = turn.memory.earlier, turn.memory.thread
        return True
    else:
        return False
    if unsure and writes(setup, order.tools):
        turn.earlier = Earlier(lang, order=order)
        ask_whether(turn)
    else:
        steps = [*order.steps[: order.place], order, *order.steps[order.place + 1 :]]
        open_steps(turn, [replace(each, steps=(), place=0) for each in steps], stance, wishes, only_looks=only_looks)
    return True


def _is_done(turn: Turn, before: Order) -> bool:
    """A second "go ahead" must not append the line twice."""
    done = {each.what for each in turn.memory.ledger[-1:] if each.outcome == "done"}
    return before.planned and not done.isdisjoint(map(str, before.calls))
