"""A message to a toolkit with groups that stands on its own: it is refused, chatted with, or opens tools."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sponda.answers.talk import talk
from sponda.routing.intents import Intent
from sponda.routing.orders import Order
from sponda.routing.router import best
from sponda.turn.grouped.gating import ask_whether, should_act
from sponda.turn.grouped.opening import kinds_in, open_tools
from sponda.turn.grouped.stance import Stance
from sponda.turn.grouped.wanting import allowed_in, computing, spared, steps_of, writes
from sponda.turn.state import Turn
from sponda.turn.state.course import End
from sponda.turn.state.heard import Wishes
from sponda.turn.state.ledger import latest

_SURE, _REPLY_WORDS = 0.8, 5
_ASKING = ("question", "past", "maybe", "statement")  # what a command that only looks may answer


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


async def start(turn: Turn, intent: Intent, stance: Stance, wishes: Wishes, *, gate: bool) -> None:
    """Takes a message that stands on its own."""
    named = bool(await asyncio.to_thread(turn.setup.toolkit.routing.names, turn.heard.said))
    changes, kind = writes(turn.setup, intent.tools), stance.kind
    looks = changes and kind in _ASKING and may_look(turn, intent.tools)
    signs = _Signs(intent, stance, named, changes, barred=changes and kind != "order" and not looks)
    order = turn.earlier.order
    if kind == "prohibition":
        # Not even "ok, go ahead" may then do what was forbidden.
        turn.earlier = replace(turn.earlier, order=Order(calls=order.calls))
    if await asyncio.to_thread(_needs_no_tool, turn, signs):
        return
    turn.course = replace(turn.course, only_looks=looks)
    read = await asyncio.to_thread(_read_for, turn, order, signs)
    if turn.end.text:
        return
    if steps := [read] if read else await _steps_if_wanted(turn, order, signs, gate=gate):
        await asyncio.to_thread(open_steps, turn, steps, stance, wishes, only_looks=kind != "order")
    elif not turn.end.text:
        await asyncio.to_thread(chat, turn)


def _needs_no_tool(turn: Turn, signs: _Signs) -> bool:
    """Takes a prohibition, "did you delete it?" or small talk, and says whether it did."""
    intent, stance, named = signs.intent, signs.stance, signs.named
    forbids = stance.kind == "prohibition" and not stance.said("how", "question", "past", "maybe")
    if forbids and (intent.opens or named or stance.names_a_change):
        turn.decline(turn.voice.say("forbidden"))
    elif stance.kind == "past" and stance.names_a_change and stance.points and not named and is_short(turn.heard.said):
        recount(turn)
    elif not (named or stance.said("order")) and _is_small_talk(turn, intent):
        chat(turn)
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
        recount(turn)
    elif kind in ("doubt", "maybe", "statement"):
        ask_whether(turn)
    else:
        turn.decline(turn.voice.say("no_order"))


def recount(turn: Turn) -> None:
    turn.earlier = replace(turn.earlier, order=turn.memory.earlier.order)
    turn.end = End("direct", latest(turn.memory.ledger, turn.voice))


def _is_small_talk(turn: Turn, intent: Intent) -> bool:
    """The classifier of answer kinds has seen far more of it, and outvotes a router that is not sure."""
    return intent.opens and intent.confidence < _SURE and kinds_in(turn.setup, turn.heard.said)["smalltalk"] >= _SURE


def chat(turn: Turn) -> None:
    setup, before = turn.setup, turn.memory.earlier.order
    kinds = kinds_in(setup, turn.heard.said)
    turn.heard = replace(turn.heard, kind=(kind := best(kinds)))
    if kinds[kind] >= _SURE and kind in ("clock", "help"):
        turn.conclude(talk(kind, setup.toolkit, turn.voice, turn.now) or "")
    elif kind == "smalltalk" and before.planned and is_short(turn.heard.said):
        # "Thanks" does not end what a follow-up can build on.
        turn.earlier = replace(turn.earlier, order=before)


def open_steps(turn: Turn, steps: Sequence[Order], stance: Stance, wishes: Wishes, *, only_looks: bool) -> None:
    turn.course = replace(turn.course, only_looks=only_looks)
    open_tools(turn, steps, wishes)
    if name := spared(turn, stance):
        turn.course = turn.course.needing()
        turn.earlier = replace(turn.earlier, order=Order(calls=turn.memory.earlier.order.calls))
        turn.ask(turn.voice.say("ask_spared", name=name))


def is_short(text: str) -> bool:
    return len(text.split()) <= _REPLY_WORDS


def may_look(turn: Turn, tools: Sequence[str]) -> bool:
    """A tool that can be repeated, such as a shell, may answer a question by a call that changes nothing."""
    return turn.setup.toolkit.tools[tools[0]].settings.repeatable
