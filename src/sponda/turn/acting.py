"""An order, planned by code: the records that it needs are read, and its writes become the turn's pending calls."""

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from sponda.answers.approval import described
from sponda.answers.readback import Readback
from sponda.lang.acts import listed_in
from sponda.lang.words import spaced
from sponda.language.mood import has
from sponda.period import Period
from sponda.planning.orders.effects import Effect, type_of
from sponda.planning.orders.targets import Named, named_in
from sponda.planning.orders.times import read_times
from sponda.planning.orders.values import read_values, replied
from sponda.planning.orders.words import Words
from sponda.schema import coerce
from sponda.tools.tool import Call, Tool
from sponda.turn.justifying import TAUGHT
from sponda.turn.records import Records, Target, Waiting
from sponda.turn.state import Order, Turn
from sponda.understand.binding import Binder, Draft, Unclear
from sponda.understand.request import Request

MOST_WRITES = 100  # of one order
_IDLE, _LACKING, _RIVAL = 0.6, 0.1, 0.05  # a tool that is given nothing to change, or less than it needs


@dataclass(frozen=True)
class Action:
    """One order: a tool, the values that it sets, and the records that it sets them on."""

    effect: Effect
    values: Mapping[str, Any]
    targets: Sequence[Target]
    period: Period | None = None


@dataclass(frozen=True)
class _Reading:
    """The order, taken to be for one tool. With nothing `named`, its free words must select the targets."""

    cost: float
    words: Words
    request: Request
    named: Named | None
    period: Period | None


async def plan_the_order(turn: Turn) -> None:
    """Leaves reads or writes pending, or a question. If it does neither, the turn goes on as it was routed."""
    assert turn.order
    try:
        await asyncio.to_thread(_Planner(turn, turn.order).plan)
    except Waiting:
        return
    except Unclear as unclear:
        turn.ask(str(unclear))
        turn.earlier = replace(turn.earlier, choices=unclear.choices)
    turn.order = replace(turn.order, planned=True)


class _Planner:
    def __init__(self, turn: Turn, order: Order) -> None:
        self._turn, self._order, self._voice, self._records = turn, order, turn.voice, Records(turn)

    def plan(self) -> None:
        turn, voice, verb = self._turn, self._voice, self._order.mood.verb
        found = sorted(self._readings(), key=lambda each: each.cost)
        if verb and verb.is_vague and not turn.otherwise_writes:
            found = [each for each in found if each.cost < _IDLE]
        if turn.otherwise_reads and not (verb and any(each.words.effect.is_own(verb) for each in found)):
            return turn.resume()
        usable = [each for each in found if each.named]
        usable = usable or [each for each in found if not self._order.mood.aside and self._records.selected(each.words)]
        best = [each for each in usable if each.cost <= usable[0].cost + _RIVAL]
        if len(best) > 1:
            topics = [voice.pick(each.words.effect.tool.topic) for each in best]
            turn.ask(voice.say("ask_tool", choices=voice.either(topics)))
        elif best:
            self._propose(best[0])
        elif found and verb and not verb.is_vague and not (turn.otherwise_writes and _needs_the_model(found[0].words)):
            left = " ".join(found[0].words.tokens[at].written for at in found[0].words.left())
            turn.ask(voice.say("ask_order", words=voice.quoted([left])))
        else:
            turn.resume()
        return None

    def _readings(self) -> Iterator[_Reading]:
        """One for each tool that the verb can order, and that has a use for it and for the order's values."""
        order, lang = self._order, self._voice.lang
        for effect in self._turn.setup.effects:
            cost, tool = effect.cost_of(order.mood.verb, lang) if order.mood.verb else 0.0, effect.tool
            if cost is None or tool.settings.drafts:
                continue
            request, words = self._request(tool), Words(order.text, order.mood, effect, lang, self._records.known)
            outright = partial(named_in, mentions=request.message.mentions)
            period = read_times(words, list(order.replies.values()), self._turn.now)
            if read_values(words, outright) and self._records.may_be_meant(words):
                needed = [] if tool.settings.replaces else [name for name in effect.fields if name in tool.required]
                idle = "set" in effect.kinds and effect.fields and not (needed or words.values or words.wanted)
                cost += _IDLE * bool(idle) + _LACKING * any(name not in words.values for name in needed)
                yield _Reading(cost, words, request, outright(words), period)

    def _request(self, tool: Tool) -> Request:
        turn, order = self._turn, self._order
        earlier = replace(turn.memory.earlier, requests=(), choices=(), tools=())
        read = turn.setup.interpreter().interpret(order.text, turn.now, earlier, [tool.name])
        return replace(read.requests[0], tool=tool)

    def _targets(self, reading: _Reading) -> list[Target]:
        turn, effect, named = self._turn, reading.words.effect, reading.named
        if not named and (selection := self._records.selected(reading.words)):
            turn.note("query", Readback(selection[1], effect.toolkit, self._voice).whole(selection[0]))
            return self._records.targets(effect, *selection)
        assert named
        if named.points and (before := self._records.pointed_at(effect)) and (len(before) == 1 or self._is_plural()):
            return before
        said = {word for each in named.mentions for word in each.words}
        mentions = self._order.picked or [each for each in reading.request.mentions if said.intersection(each.words)]
        request = replace(reading.request, mentions=tuple(mentions), filters=(), periods=())
        drafts = Binder(effect.toolkit, turn.catalogues, self._voice, turn.now).drafts(request, "")
        listed = dict.fromkeys(
            tuple((name, value) for name, value in each.call.arguments.items() if effect.toolkit.catalogue_of(name))
            for each in drafts
        )
        key = next((name for name in effect.targets if not effect.toolkit.catalogue_of(name)), "")
        return [{**dict(each), key: code} for each in listed for code in named.codes] or list(map(dict, listed))

    def _is_plural(self) -> bool:
        mood, lang = self._order.mood, self._voice.lang
        joined = mood.tokens[mood.at].text[-2:] if mood.verb and mood.verb.pronoun else ""
        return (joined,) in listed_in(lang, "values", "several") or has(mood.tokens, lang, "several", "values")

    def _propose(self, reading: _Reading) -> None:
        turn, words, effect = self._turn, reading.words, reading.words.effect
        tool, targets, values = effect.tool, self._targets(reading), dict(reading.words.values)
        kept = effect.fields if tool.settings.replaces else ()
        required = (name for name in tool.required if name not in (*tool.period, *kept))
        needed = [*(name for name in required if "default" not in tool.properties[name]), *words.wanted]
        for name in (each for each in dict.fromkeys(needed) if each not in (*values, *targets[0])):
            if (reply := self._order.replies.get(spaced(name))) is None:
                return turn.ask_value(spaced(name))
            if name in effect.targets:
                targets = [{**each, name: replied(words, name, reply)} for each in targets]
            else:
                values[name] = replied(words, name, reply)
        if effect.fields and "set" in effect.kinds and not (values or reading.period):
            return turn.ask(self._voice.say("ask_change", fields=", ".join(map(spaced, effect.fields))))
        if len(targets) > MOST_WRITES:
            return turn.ask(self._voice.say("ask_fewer", n=len(targets), limit=MOST_WRITES))
        drafts = list(self._drafts(Action(effect, values, targets, reading.period)))
        if (self._order.mood.kind == "doubt" or words.doubtful) and not turn.chosen:
            return turn.ask(f"{self._voice.tell('ask_confirm')}\n- {'; '.join(each.call.preview for each in drafts)}")
        turn.note("action", f"{tool.name}, on {len(drafts)}")
        turn.route = replace(turn.route, intent=tool.name, tools=(tool.name,))
        # A client that owns the loop may have sent some already.
        sent = [each.arguments.items() for each in turn.calls if each.name == tool.name]
        turn.pending = [each for each in drafts if not any(each.call.arguments.items() <= one for one in sent)]
        turn.certain, turn.path, turn.tabular, turn.acting = True, "direct", None, True
        return None

    def _drafts(self, action: Action) -> Iterator[Draft]:
        turn, effect, tool = self._turn, action.effect, action.effect.tool
        records = self._records.standing(effect, action.targets, changes=bool(action.values))
        dated = tool.write_period(action.period) if action.period else {}
        for target, record in zip(action.targets, records, strict=True):
            kept = {name: record[name] for name in effect.fields if name in record and tool.settings.replaces}
            given = {**kept, **coerce(target, tool.parameters), **action.values}
            call = Call(tool.name, {name: given[name] for name in tool.properties if name in given})
            shown = described(
                Call(tool.name, call.arguments | dated), effect, record, turn.catalogues, self._voice, turn.now
            )
            yield Draft(replace(call, preview=shown), turn.question, action.period)


def _needs_the_model(words: Words) -> bool:
    """Whether the words that are left may be a value that code cannot cut out, or a name to look up."""
    effect, tool = words.effect, words.effect.tool
    unset = (name for name in effect.fields if name not in words.values)
    free = any(name in tool.required or type_of(tool.properties[name]) in ("array", "object") for name in unset)
    looked_up = any(effect.toolkit.suppliers(tool, name) for name in effect.targets) and not words.left()[2:]
    return free or looked_up or len(tool.settings.examples) >= TAUGHT or len(effect.targets) > 1
