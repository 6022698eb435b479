"""Step 1 for a toolkit with groups: an intent opens one, and the tool's filler settles what it can of the calls."""

import asyncio
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from sponda.answers.talk import talk
from sponda.errors import SpondaError, ToolError, Unsure
from sponda.guards.limit import MOST_CALLS
from sponda.lang import LANGUAGES
from sponda.lang.voice import Voice
from sponda.lang.words import is_conjunction, language_of, split
from sponda.models.protocol import Reply, capabilities_of
from sponda.results.artifact import Artifact, Question
from sponda.tools.passage import Passage
from sponda.tools.settings import no_such
from sponda.tools.tool import Call, tool
from sponda.turn.budget import Overrun
from sponda.turn.calls import digested
from sponda.turn.setup import Setup
from sponda.turn.state import Memory, OnProgress, Turn
from sponda.understand.binding import Draft
from sponda.understand.classifier import Sample
from sponda.understand.follow_up import Earlier
from sponda.understand.gate import acts
from sponda.understand.intent_training import AGAIN, CHAT, PROCEED
from sponda.understand.intents import Intent
from sponda.understand.kinds import NAME
from sponda.understand.orders import Order, answered, is_assent
from sponda.understand.router import Route, answer_kinds, best
from sponda.understand.router_training import kinds_of

_SURE = 0.8
_SURE_OF_A_STEP = 0.9  # how sure each half of a sentence must be to count as a step of its own
_REPLY_WORDS, _OPENING_WORDS = 4, 6


@dataclass(frozen=True)
class Wishes:
    """What the user set beside the message: a `group` to force, those `closed`, and a text `attached` as data.

    With no groups, `among` names the tools of which the message must want one.
    """

    among: Sequence[str] = field(default=(), kw_only=True)
    group: str | None = None
    closed: Collection[str] = ()
    attached: str = ""
    on_progress: OnProgress | None = None


async def plan_by_intent(setup: Setup, text: str, memory: Memory, now: datetime, wishes: Wishes, *, gate: bool) -> Turn:
    router = await asyncio.to_thread(setup.intents)
    intent, before = await asyncio.to_thread(router.read, text, wishes.group), memory.earlier.order
    lang = language_of(_prose(text), memory.earlier.lang or LANGUAGES[0])
    order = Order(text, intent.tools, before.calls, explained=not intent.opens and not wishes.group)
    route = Route(CHAT, intent.confidence, (), intent.ranking)
    turn = Turn(setup, memory, Question(text, Voice(lang), now), {}, route, Earlier(lang, order=order), said=text)
    turn.on_progress = wishes.on_progress

    if wishes.attached and wishes.group in (None, CHAT):
        _read_attached(turn, wishes.attached, answers=True)
    elif not wishes.group and (follows := await asyncio.to_thread(_following, turn, intent, before)):
        steps = [*follows.steps[: follows.place], follows, *follows.steps[follows.place + 1 :]]
        await asyncio.to_thread(_open, turn, [replace(each, steps=(), place=0) for each in steps], wishes)
    elif not wishes.group and before.doubted and intent.acts < _SURE and len(text.split()) <= _REPLY_WORDS:
        turn.said, turn.earlier = before.text, Earlier(lang, order=replace(before, doubted=False))
    elif await _should_act(turn, intent, gate=gate):
        steps = [order] if wishes.group else await asyncio.to_thread(_steps, setup, order)
        await asyncio.to_thread(_open, turn, steps, wishes)
    elif not turn.ending and (kinds := await asyncio.to_thread(_kinds, setup, text))[best(kinds)] >= _SURE:
        turn.ending = talk(best(kinds), setup.toolkit, turn.voice, now) if best(kinds) in ("clock", "help") else None
    turn.note_route()
    return turn


def _prose(text: str) -> list[str]:
    """The words that tell a language: not flags, paths or code."""
    tokens = (token.rstrip(".,;:?!") for token in re.sub(r"`[^`]*`", " ", text).split())
    return [word.text for token in tokens if re.fullmatch(r"[^\W\d_]+(?:['’]\w*)?", token) for word in split(token)]


def _following(turn: Turn, intent: Intent, before: Order) -> Order | None:
    """The order that the message stands for, if it leans on the one before. Only the user's own words count."""
    text = turn.said
    alone = len(text.split()) > 1 and intent.confidence >= _SURE and not intent.follows
    if order := answered(before, text, stands_alone=alone):
        return order
    if before.tools and (intent.follows == PROCEED or (before.doubted and is_assent(text))):
        tools = before.tools if before.doubted or not before.explained else _as_an_order(turn.setup, before.text)
        return replace(before, tools=tools, question=None, doubted=False, explained=False)
    if intent.follows == AGAIN and before.calls:
        turn.said = f"{before.text}\n{text}"
        return Order(text, (before.tools[0],), before.calls)
    return None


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
    turn.ask(turn.voice.say("ask_act"))
    turn.earlier = replace(turn.earlier, order=replace(turn.earlier.order, doubted=True))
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


def _open(turn: Turn, steps: Sequence[Order], wishes: Wishes) -> None:
    toolkit, voice = turn.setup.toolkit, turn.voice
    turn.said = turn.said if "\n" in turn.said or len(steps) > 1 else steps[0].text
    groups = [toolkit.group_of(step.tools[0]) for step in steps]
    turn.route = replace(turn.route, intent=groups[-1])
    for name in (name for name in wishes.closed if name not in toolkit.groups):
        raise no_such("closed groups", "group", name, toolkit.groups)
    order, unsure = steps[0], None
    try:
        for place, step in enumerate(steps):
            order = replace(step, calls=order.calls, explained=False, steps=tuple(steps), place=place)
            order, drafts = _filled(turn, order)
            order = replace(order, steps=(), place=0)
            looked_up = [draft.call for draft in drafts if draft.lookup]
            turn.pending = [*(each for each in turn.pending if each.call not in looked_up), *drafts]
    except ToolError as error:
        turn.pending, unsure = [], error
        order = replace(order, question=error if isinstance(error, Unsure) else None)
    turn.earlier = replace(turn.earlier, order=order)

    needed = [draft.call.name for draft in turn.pending]
    if closed := [name for name in (*groups, *map(toolkit.group_of, needed)) if name in wishes.closed]:
        turn.pending = []
        return turn.ask(voice.say("closed", group=closed[0]))
    opened = dict.fromkeys([*(name for group in groups for name in toolkit.groups[group]), *needed])
    turn.route = replace(turn.route, tools=tuple(opened))
    if unsure:
        turn.path = "direct"
        return (turn.ask if isinstance(unsure, Unsure) else turn.fail)(voice.pick(unsure.text))
    if len(needed) > MOST_CALLS and "limit" in turn.setup.switched_on:
        return turn.ask(voice.say("ask_fewer", n=len(needed), limit=MOST_CALLS))
    if wishes.attached:
        _read_attached(turn, wishes.attached, answers=False)
    turn.certain, turn.path = True, "direct"
    return None


def _filled(turn: Turn, order: Order) -> tuple[Order, list[Draft]]:
    """The calls of the likeliest tool. A read that cannot be filled gives way to the next; a write never does."""
    toolkit = turn.setup.toolkit
    name, *others = order.tools
    try:
        calls = toolkit.fillers.get(name, lambda *_: [Call(name)])(order.text, order.calls)
    except ToolError as error:
        tools = (toolkit.tools[each] for each in order.tools[:2])
        if not others or any(each.settings.writes for each in tools) or (isinstance(error, Unsure) and error.choices):
            raise
        try:
            return _filled(turn, replace(order, tools=tuple(others)))
        except ToolError:
            raise error from None
    question = _question(turn, order.text, calls)
    drafts = [Draft(call, question, lookup=call.name != calls[-1].name) for call in calls]
    return replace(order, tools=order.tools[:1], calls=tuple(each.call for each in drafts if not each.lookup)), drafts


def _question(turn: Turn, text: str, calls: Sequence[Call]) -> Question:
    """What the result steps need: the kind of answer, and the words left once the arguments are taken out."""
    rest = text
    for value in (each for call in calls for each in call.arguments.values() if isinstance(each, str) and each[1:]):
        rest = rest.replace(value, NAME)
    # A write's result is reported as it is, and the encoder's time is worth saving.
    kinds = {} if turn.setup.toolkit.tools[calls[-1].name].settings.writes else _kinds(turn.setup, rest)
    return replace(turn.question, text=text, kinds=answer_kinds(kinds), words=tuple(split(rest)), source=rest)


def _kinds(setup: Setup, text: str) -> dict[str, float]:
    return kinds_of(Sample(text), setup.encoder.encode([text])[0])


def _read_attached(turn: Turn, text: str, *, answers: bool) -> None:
    def attached() -> str:
        return text

    passage = Passage(turn.voice.say("attached"), text, verbatim=False)
    question = replace(turn.question, words=tuple(split(turn.said)))
    artifact = Artifact(Call(attached.__name__), text, turn.now)
    digest = digested(turn, artifact, question, tool(attached, writes=False, budget=1000), passage=passage)
    (turn.digests if answers else turn.lookups).append(digest)
