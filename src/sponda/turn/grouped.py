"""Step 1 for a toolkit with groups: an intent opens one, and the tool's filler settles what it can of the calls."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial

from sponda.answers.talk import talk
from sponda.errors import SpondaError
from sponda.lang import LANGUAGES
from sponda.lang.voice import Voice
from sponda.lang.words import is_conjunction, language_of, split
from sponda.models.protocol import Reply, capabilities_of
from sponda.results.artifact import Question
from sponda.turn.budget import Overrun
from sponda.turn.leaning import asks_of_the_output, leans
from sponda.turn.ledger import latest
from sponda.turn.opening import Wishes, kinds_in, open_tools, read_text
from sponda.turn.setup import Setup
from sponda.turn.stance import Stance, stance_of
from sponda.turn.state import Memory, Turn
from sponda.understand.follow_up import Earlier
from sponda.understand.gate import acts
from sponda.understand.intent_training import CHAT, PROCEED
from sponda.understand.intents import Intent
from sponda.understand.orders import Order, answered, is_assent
from sponda.understand.router import Route, best

__all__ = ["Wishes", "plan_by_intent"]

_SURE = 0.8
_SURE_OF_A_STEP = 0.9  # how sure each half of a sentence must be to count as a step of its own
_REPLY_WORDS, _OPENING_WORDS = 4, 6


async def plan_by_intent(setup: Setup, text: str, memory: Memory, now: datetime, wishes: Wishes, *, gate: bool) -> Turn:
    before, lang = memory.earlier.order, language_of(_prose(text), memory.earlier.lang or LANGUAGES[0])
    stance = Stance(()) if wishes.group else await asyncio.to_thread(stance_of, text, lang)
    intent, request = await asyncio.to_thread(_wanted, setup, text, stance, wishes.group)
    order = Order(request, intent.tools, before.calls, explained=not wishes.group)
    route = Route(CHAT, intent.confidence, (), intent.ranking)
    turn = Turn(setup, memory, Question(text, Voice(lang), now), {}, route, Earlier(lang, order=order), said=text)
    turn.on_progress = wishes.on_progress

    if wishes.attached and wishes.group in (None, CHAT):
        read_text(turn, wishes.attached, answers=True)
    elif wishes.group:
        await asyncio.to_thread(partial(open_tools, turn, [order], wishes) if intent.opens else partial(_chat, turn))
    elif not await asyncio.to_thread(_goes_on, turn, intent, stance, wishes):
        await _start(turn, intent, stance, wishes, gate=gate)
    turn.note_route()
    return turn


def _prose(text: str) -> list[str]:
    """The words that tell a language: not flags, paths or code."""
    tokens = (token.rstrip(".,;:?!") for token in re.sub(r"`[^`]*`", " ", text).split())
    return [word.text for token in tokens if re.fullmatch(r"[^\W\d_]+(?:['’]\w*)?", token) for word in split(token)]


def _writes(setup: Setup, tools: Sequence[str]) -> bool:
    return bool(tools) and setup.toolkit.tools[tools[0]].settings.writes


def _wanted(setup: Setup, text: str, stance: Stance, forced: str | None) -> tuple[Intent, str]:
    """The intent, and the request for its filler. A clause that orders nothing has no say in which write opens."""
    router, names = setup.intents(), setup.toolkit.routing.names
    whole = router.read(text, forced)
    if stance.said("prohibition") and (rest := stance.allowed):
        intent = router.read(rest)
        if intent.opens and not _writes(setup, intent.tools):
            return intent, rest if names(rest) else " ".join([rest, *names(text)])
        whole = intent
    if stance.is_mixed and stance.kind == "order" and whole.opens and _writes(setup, whole.tools):
        ordered = router.read(stance.said("order", "plain", "wish"))
        # "It crashes, why? Fix it": the order alone may say too little, but it must not want something else.
        if ordered.opens or stance.said("prohibition") or not stance.said("order"):
            return ordered, text
    return whole, text


def _goes_on(turn: Turn, intent: Intent, stance: Stance, wishes: Wishes) -> bool:
    """Takes a message that leans on the turn before, and says whether it did. Only the user's own words count."""
    text, before, lang = turn.said, turn.memory.earlier.order, turn.voice.lang
    if stance.kind == "prohibition":
        return False
    alone = len(text.split()) > 1 and intent.confidence >= _SURE and not intent.follows
    proceeds = stance.kind == "order" and (intent.follows == PROCEED or (before.doubted and is_assent(text)))
    if order := answered(before, text, stands_alone=alone):
        turn.only_looks = stance_of(before.text, lang).kind != "order" and _may_look(turn, order.tools)
    elif asks_of_the_output(turn, intent, stance):
        turn.earlier = Earlier(lang, order=before)
        read_text(turn, turn.memory.output, answers=True, heading="last_output")
        return True
    elif before.tools and proceeds and _is_done(turn, before):
        turn.earlier, turn.ending, turn.path = (
            Earlier(lang, order=before),
            latest(turn.memory.ledger, turn.voice),
            "direct",
        )
        return True
    elif before.tools and proceeds:
        tools = before.tools if before.doubted or not before.explained else _as_an_order(turn.setup, before.text)
        order = replace(before, tools=tools, question=None, doubted=False)
    elif before.doubted and intent.acts < _SURE and len(text.split()) <= _REPLY_WORDS:
        turn.said, turn.earlier = before.text, Earlier(lang, order=replace(before, doubted=False))
        return True
    elif before.tools and not before.explained and leans(turn, intent, stance):
        last = before.calls[-1].name if before.planned else ""
        order = Order(text, (last if last in turn.setup.toolkit.fillers else before.tools[0],), before.calls)
        turn.said = f"{before.text}\n{text}"
        if _writes(turn.setup, order.tools) and stance.kind != "order" and not _may_look(turn, order.tools):
            turn.earlier = Earlier(lang, order=order)
            _ask_whether(turn)
            return True
    else:
        return False
    steps = [*order.steps[: order.place], order, *order.steps[order.place + 1 :]]
    open_tools(turn, [replace(each, steps=(), place=0) for each in steps], wishes)
    return True


def _is_done(turn: Turn, before: Order) -> bool:
    """A second "go ahead" must not append the line twice."""
    done = {each.what for each in turn.memory.ledger[-1:] if each.outcome == "done"}
    return before.planned and not done.isdisjoint(map(str, before.calls))


def _may_look(turn: Turn, tools: Sequence[str]) -> bool:
    """Lets a tool that can be repeated, such as a shell, answer a question by a call that changes nothing."""
    turn.only_looks = turn.setup.toolkit.tools[tools[0]].settings.repeatable
    return turn.only_looks


async def _start(turn: Turn, intent: Intent, stance: Stance, wishes: Wishes, *, gate: bool) -> None:
    """Takes a message that stands on its own."""
    setup, order, kind = turn.setup, turn.earlier.order, stance.kind
    writes = _writes(setup, intent.tools)
    if kind == "prohibition" and (writes or not intent.opens or not stance.allowed):
        # Not even "ok, go ahead" may then do what was forbidden.
        turn.earlier = replace(turn.earlier, order=Order(calls=order.calls))
        if not stance.said("how", "question") or intent.opens:
            return turn.decline(turn.voice.say("forbidden"))
    barred = (
        writes and kind != "order" and not (kind in ("question", "past", "maybe") and _may_look(turn, intent.tools))
    )
    reading = None
    if (barred and kind in ("question", "past")) or not intent.opens or (intent.doubtful and not writes):
        reading = await asyncio.to_thread(_reading, turn, stance)
    if reading and not (kind == "order" and intent.doubtful and writes):
        steps = [order if intent.opens and not writes else reading]
    elif barred and intent.opens and kind not in ("how", "question", "other"):
        return _hold_back(turn, kind)
    elif not barred and await _should_act(turn, intent, gate=gate):
        steps = await asyncio.to_thread(_steps, setup, order) if not stance.is_mixed else [order]
    else:
        return None if turn.ending else await asyncio.to_thread(_chat, turn)
    await asyncio.to_thread(open_tools, turn, steps, wishes)
    turn.only_looks = turn.only_looks or kind != "order"
    if spared := _spared(turn, stance):
        turn.pending, turn.earlier = [], replace(turn.earlier, order=Order(calls=order.calls))
        turn.ask(turn.voice.say("ask_spared", name=spared))
    return None


def _reading(turn: Turn, stance: Stance) -> Order | None:
    """The read for a message about the user's own things. How to delete one of them is still general."""
    text = turn.said
    if stance.kind in ("other", "report", "prohibition") or (stance.kind == "how" and stance.names_a_change):
        return None
    found = turn.setup.toolkit.routing.reading(text)
    return Order(found[1], tuple(found[0]), turn.earlier.order.calls) if found else None


def _hold_back(turn: Turn, kind: str) -> None:
    """For a message that speaks of a write and does not order it."""
    if kind == "past":
        turn.earlier = replace(turn.earlier, order=turn.memory.earlier.order)
        turn.ending, turn.path = latest(turn.memory.ledger, turn.voice), "direct"
    elif kind in ("doubt", "maybe"):
        _ask_whether(turn)
    else:
        turn.decline(turn.voice.say("no_order"))


def _ask_whether(turn: Turn) -> None:
    turn.ask(turn.voice.say("ask_act"))
    turn.earlier = replace(turn.earlier, order=replace(turn.earlier.order, doubted=True))


def _spared(turn: Turn, stance: Stance) -> str:
    """A thing that a planned write would touch, though only a prohibition names it."""
    names = turn.setup.toolkit.routing.names
    if not (forbidden := stance.said("prohibition")):
        return ""
    writes = [each.call for each in turn.pending if _writes(turn.setup, [each.call.name])]
    wanted = set(names(stance.allowed))
    if stance.points:
        # "Don't delete a.txt, rename it": it is only the forbidden deed that must not be done.
        deeds = _as_an_order(turn.setup, forbidden)[:1]
        writes, wanted = [each for each in writes if each.name in deeds], set()
    values = [value for call in writes for value in call.arguments.values()]
    touched = [each for value in values for each in (value if isinstance(value, list | tuple) else [value])]
    return next((name for name in names(forbidden) if name in touched and name not in wanted), "")


def _chat(turn: Turn) -> None:
    setup, before = turn.setup, turn.memory.earlier.order
    kinds = kinds_in(setup, turn.said)
    turn.kind = best(kinds)
    if kinds[turn.kind] >= _SURE and turn.kind in ("clock", "help"):
        turn.ending = talk(turn.kind, setup.toolkit, turn.voice, turn.now)
    elif turn.kind == "smalltalk" and before.planned and len(turn.said.split()) <= _REPLY_WORDS:
        # "Thanks" does not end what a follow-up can build on.
        turn.earlier = replace(turn.earlier, order=before)


def _as_an_order(setup: Setup, text: str) -> tuple[str, ...]:
    """A question's own odds say little of which tool it is about. Without its first words, it reads as an order."""
    words = text.split()
    endings = (setup.intents().read(" ".join(words[at:])) for at in range(min(_OPENING_WORDS, len(words))))
    return max(endings, key=lambda each: each.acts).tools


async def _should_act(turn: Turn, intent: Intent, *, gate: bool) -> bool:
    if not intent.doubtful:
        return intent.opens
    turn.route = replace(turn.route, gate=True)
    try:
        if gate and (reply := await _vote(turn)):
            turn.count(reply)
            turn.note("gate", "act" if acts(reply) else "explain")
            return acts(reply)
        turn.note("gate", "not asked: the model does not beat the classifier")
    except Overrun as overrun:
        turn.give_up(overrun)
        return False
    except SpondaError as error:
        turn.note("gate", f"failed: {error}")
    if not turn.setup.toolkit.tools[intent.tools[0]].settings.writes:
        return intent.opens
    turn.route = replace(turn.route, intent=intent.group if intent.opens else CHAT)
    _ask_whether(turn)
    return False


async def _vote(turn: Turn) -> Reply | None:
    if not (gate := turn.setup.gate()) or not (model := turn.setup.model):
        return None
    turn.progress(turn.voice.say("progress_model"))
    # The model is checked once and loaded once, and neither is this turn's work.
    with turn.meter.paused():
        if not (await gate.verdict()).trusted:
            return None
        await capabilities_of(model)
    async with turn.meter.limited():
        return await gate.ask(turn.said)


def _steps(setup: Setup, order: Order) -> list[Order]:
    """The two halves of a sentence, if each surely wants another group."""
    text, router = order.text, setup.intents()
    for joint in [word for word in split(text)[2:-2] if is_conjunction(word, text)][:2]:
        halves = text[: joint.start].rstrip(", "), text[joint.end :].strip()
        if any(halves[0].count(quote) % 2 for quote in '"`'):
            continue
        first, second = map(router.read, halves)
        sure = all(each.opens and each.confidence >= _SURE_OF_A_STEP for each in (first, second))
        if sure and first.group != second.group and order.tools[0] in (first.tools[0], second.tools[0]):
            return [Order(halves[0], first.tools, order.calls), Order(halves[1], second.tools)]
    return [order]
