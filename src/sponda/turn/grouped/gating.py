"""Settling a doubt about whether to act: by the model's vote, or else by the user's word."""

from dataclasses import replace

from sponda.errors import SpondaError
from sponda.models.protocol import Reply, capabilities_of
from sponda.routing.gate import acts
from sponda.routing.intent_training import CHAT
from sponda.routing.intents import Intent
from sponda.turn.budget import Overrun
from sponda.turn.state import Turn


def ask_whether(turn: Turn) -> None:
    turn.ask(turn.voice.say("ask_act"))
    turn.earlier = replace(turn.earlier, order=replace(turn.earlier.order, doubted=True))


async def should_act(turn: Turn, intent: Intent, *, gate: bool) -> bool:
    if not intent.doubtful:
        return intent.opens
    turn.course = replace(turn.course, route=replace(turn.course.route, gate=True))
    try:
        if gate and (reply := await _vote(turn)):
            turn.trace.count(reply)
            turn.trace.note("gate", "act" if acts(reply) else "explain")
            return acts(reply)
        turn.trace.note("gate", "not asked: the model does not beat the classifier")
    except Overrun as overrun:
        turn.give_up(overrun)
        return False
    except SpondaError as error:
        turn.trace.note("gate", f"failed: {error}")
    if not turn.setup.toolkit.tools[intent.tools[0]].settings.writes:
        return intent.opens
    turn.course = turn.course.towards(intent.group if intent.opens else CHAT)
    ask_whether(turn)
    return False


async def _vote(turn: Turn) -> Reply | None:
    if not (gate := turn.setup.gate()) or not (model := turn.setup.model):
        return None
    turn.trace.progress(turn.voice.say("progress_model"))
    # The model is checked once and loaded once, and neither is this turn's work.
    with turn.meter.paused():
        if not (await gate.verdict()).trusted:
            return None
        await capabilities_of(model)
    async with turn.meter.limited():
        return await gate.ask(turn.heard.said)
