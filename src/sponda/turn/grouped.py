"""Step 1 for a toolkit with groups: an intent opens one, and the tool's filler settles what it can of the calls."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial

from sponda.answers.talk import talk
from sponda.lang import LANGUAGES, fold
from sponda.lang.voice import Voice
from sponda.lang.words import word_class
from sponda.language.mood import unquoted
from sponda.results.artifact import Question
from sponda.turn.clauses import after
from sponda.turn.gating import ask_whether, should_act
from sponda.turn.leaning import asks_of_the_failure, asks_of_the_output, leans
from sponda.turn.opening import kinds_in, open_tools, read_text
from sponda.turn.setup import Setup
from sponda.turn.stance import Stance, as_ordered, stance_of
from sponda.turn.state import Memory, Turn
from sponda.turn.state.course import Course, End
from sponda.turn.state.heard import Heard, Wishes
from sponda.turn.state.ledger import latest
from sponda.turn.tongue import language_in
from sponda.turn.wanting import allowed_in, as_an_order, computing, spared, steps_of, wanted, writes
from sponda.understand.follow_up import Earlier
from sponda.understand.intent_training import CHAT, PROCEED
from sponda.understand.intents import Intent
from sponda.understand.orders import Order, answered, is_assent
from sponda.understand.router import Route, best

_SURE = 0.8
_REPLY_WORDS = 5
_LAST_LINES, _WIDEST = 8, 200
_ASKING = ("question", "past", "maybe", "statement")  # what a command that only looks may answer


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
        await asyncio.to_thread(partial(open_tools, turn, [order], wishes) if intent.opens else partial(_chat, turn))
    elif not await asyncio.to_thread(_goes_on, turn, intent, stance, wishes):
        await _start(turn, intent, stance, wishes, gate=gate)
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
        only_looks = stance_of(before.text, lang).kind != "order" and _may_look(turn, order.tools)
    elif asks_of_the_output(turn, intent, stance):
        turn.earlier = Earlier(lang, order=before)
        # A small model may get the cause wrong, so the lines that usually hold it are shown too.
        lines = [line[:_WIDEST] for line in turn.memory.output.splitlines() if any(map(str.isalnum, line))]
        ending = turn.voice.say("output_ends", lines="\n".join(lines[-_LAST_LINES:]))
        read_text(turn, turn.memory.output, answers=True, heading="last_output", note=ending)
        return True
    elif before.tools and proceeds and _is_done(turn, before):
        _recount(turn)
        return True
    elif before.tools and proceeds:
        explained = before.explained and not before.doubted
        tools = as_an_order(setup, before.text) if explained else before.tools
        order = replace(before, text=as_ordered(before.text, lang), tools=tools, question=None, doubted=False)
        # After an explanation, a lone "ok" may only acknowledge it.
        unsure = explained and not after(unquoted(text), lang, ("polite", "mood"))
    elif before.doubted and _is_short(text) and (intent.acts < _SURE or fold(text) in word_class("dissents")):
        turn.heard, turn.earlier = replace(turn.heard, said=before.text), Earlier(lang, order=Order(calls=before.calls))
        return True
    elif before.tools and not before.explained and leans(turn, intent, stance):
        last = before.calls[-1].name if before.planned else ""
        order = Order(text, (last if last in setup.toolkit.fillers else before.tools[0],), before.calls)
        turn.heard, asks = replace(turn.heard, said=f"{before.text}\n{text}"), stance.kind not in ("order", "statement")
        only_looks = asks and _may_look(turn, order.tools)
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
        _open(turn, [replace(each, steps=(), place=0) for each in steps], stance, wishes, only_looks=only_looks)
    return True


def _open(turn: Turn, steps: Sequence[Order], stance: Stance, wishes: Wishes, *, only_looks: bool) -> None:
    turn.course = replace(turn.course, only_looks=only_looks)
    open_tools(turn, steps, wishes)
    if name := spared(turn, stance):
        turn.course = turn.course.needing()
        turn.earlier = replace(turn.earlier, order=Order(calls=turn.memory.earlier.order.calls))
        turn.ask(turn.voice.say("ask_spared", name=name))


def _is_short(text: str) -> bool:
    return len(text.split()) <= _REPLY_WORDS


def _is_done(turn: Turn, before: Order) -> bool:
    """A second "go ahead" must not append the line twice."""
    done = {each.what for each in turn.memory.ledger[-1:] if each.outcome == "done"}
    return before.planned and not done.isdisjoint(map(str, before.calls))


def _may_look(turn: Turn, tools: Sequence[str]) -> bool:
    """A tool that can be repeated, such as a shell, may answer a question by a call that changes nothing."""
    return turn.setup.toolkit.tools[tools[0]].settings.repeatable


@dataclass(frozen=True)
class _Signs:
    """What the router, the grammar and the toolkit each make of a message that stands on its own."""

    intent: Intent
    stance: Stance
    named: bool  # it names one of the user's own things
    changes: bool  # its likeliest tool writes
    barred: bool  # that tool writes, and the message gives it no leave to

    @property
    def orders_a_change(self) -> bool:
        return self.changes and self.stance.kind == "order" and self.stance.names_a_change and not self.stance.is_mixed

    @property
    def plainly(self) -> bool:
        """An order to change a file that is there is no chat, however it is put."""
        return self.orders_a_change and self.named and bool(self.stance.said("order"))

    @property
    def may_read(self) -> bool:
        """Whether it may be about the user's own things, though the router is sure of no read."""
        intent, kind = self.intent, self.stance.kind
        asks = kind in ("question", "past") or (kind == "maybe" and self.named and not self.stance.names_a_change)
        unsure = not intent.opens or (self.barred and asks) or (intent.doubtful and (asks or not self.changes))
        return unsure and not self.plainly


async def _start(turn: Turn, intent: Intent, stance: Stance, wishes: Wishes, *, gate: bool) -> None:
    """Takes a message that stands on its own."""
    named = bool(await asyncio.to_thread(turn.setup.toolkit.routing.names, turn.heard.said))
    changes, kind = writes(turn.setup, intent.tools), stance.kind
    barred = changes and kind != "order" and not (kind in _ASKING and _may_look(turn, intent.tools))
    signs = _Signs(intent, stance, named, changes, barred)
    order = turn.earlier.order
    if kind == "prohibition":
        # Not even "ok, go ahead" may then do what was forbidden.
        turn.earlier = replace(turn.earlier, order=Order(calls=order.calls))
    if await asyncio.to_thread(_needs_no_tool, turn, signs):
        return
    read = await asyncio.to_thread(_read_for, turn, order, signs)
    if turn.end.text:
        return
    if steps := [read] if read else await _steps_if_wanted(turn, order, signs, gate=gate):
        await asyncio.to_thread(_open, turn, steps, stance, wishes, only_looks=kind != "order")
    elif not turn.end.text:
        await asyncio.to_thread(_chat, turn)


def _needs_no_tool(turn: Turn, signs: _Signs) -> bool:
    """Takes a prohibition, "did you delete it?" or small talk, and says whether it did."""
    intent, stance, named = signs.intent, signs.stance, signs.named
    forbids = stance.kind == "prohibition" and not stance.said("how", "question", "past", "maybe")
    if forbids and (intent.opens or named or stance.names_a_change):
        turn.decline(turn.voice.say("forbidden"))
    elif stance.kind == "past" and stance.names_a_change and stance.points and not named and _is_short(turn.heard.said):
        _recount(turn)
    elif not (named or stance.said("order")) and _is_small_talk(turn, intent):
        _chat(turn)
    else:
        return False
    return True


def _read_for(turn: Turn, order: Order, signs: _Signs) -> Order | None:
    """The read that answers the message, whatever the router made of it. The user may be asked instead."""
    intent, stance = signs.intent, signs.stance
    reading = _reading(turn, stance) if signs.may_read else None
    if reading and signs.orders_a_change and not intent.opens:
        # Shown the file, the model would report the change as made.
        ask_whether(turn)
        return None
    if reading and not (stance.kind == "order" and intent.doubtful and signs.changes):
        return order if intent.opens and not signs.changes else reading
    return computing(turn, stance, intent)


async def _steps_if_wanted(turn: Turn, order: Order, signs: _Signs, *, gate: bool) -> list[Order]:
    """The router's own choice, if the message wants it done. With none, the user may have been asked or refused."""
    intent, stance = signs.intent, signs.stance
    if signs.barred:
        if intent.opens and stance.kind not in ("how", "question", "other"):
            _hold_back(turn, stance.kind)
    elif (signs.plainly and intent.opens) or await should_act(turn, intent, gate=gate):
        return [order] if stance.is_mixed else await asyncio.to_thread(steps_of, turn.setup, order)
    elif signs.plainly and not (turn.end.text or intent.doubtful):
        ask_whether(turn)
    return []


def _reading(turn: Turn, stance: Stance) -> Order | None:
    """The read for a message about the user's own things. How to delete one of them is still general."""
    text = turn.heard.said
    if stance.kind in ("other", "report") or (stance.kind in ("how", "maybe") and stance.names_a_change):
        return None
    found = turn.setup.toolkit.routing.reading(allowed_in(turn.setup, text, stance) if stance.forbidden else text)
    return Order(found[1], tuple(found[0]), turn.earlier.order.calls) if found else None


def _hold_back(turn: Turn, kind: str) -> None:
    """For a message that speaks of a write and does not order it."""
    if kind == "past":
        _recount(turn)
    elif kind in ("doubt", "maybe", "statement"):
        ask_whether(turn)
    else:
        turn.decline(turn.voice.say("no_order"))


def _recount(turn: Turn) -> None:
    turn.earlier = replace(turn.earlier, order=turn.memory.earlier.order)
    turn.end = End("direct", latest(turn.memory.ledger, turn.voice))


def _is_small_talk(turn: Turn, intent: Intent) -> bool:
    """The classifier of answer kinds has seen far more of it, and outvotes a router that is not sure."""
    return intent.opens and intent.confidence < _SURE and kinds_in(turn.setup, turn.heard.said)["smalltalk"] >= _SURE


def _chat(turn: Turn) -> None:
    setup, before = turn.setup, turn.memory.earlier.order
    kinds = kinds_in(setup, turn.heard.said)
    turn.heard = replace(turn.heard, kind=(kind := best(kinds)))
    if kinds[kind] >= _SURE and kind in ("clock", "help"):
        turn.conclude(talk(kind, setup.toolkit, turn.voice, turn.now) or "")
    elif kind == "smalltalk" and before.planned and _is_short(turn.heard.said):
        # "Thanks" does not end what a follow-up can build on.
        turn.earlier = replace(turn.earlier, order=before)
