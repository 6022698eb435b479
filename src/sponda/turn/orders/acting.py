"""An order, planned by code: the records that it needs are read, and its writes become the turn's pending calls."""

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sponda.answers.approval import described
from sponda.answers.readback import Readback
from sponda.lang.acts import listed_in
from sponda.lang.voice import wordings
from sponda.lang.words import spaced
from sponda.language.mood import has
from sponda.period import Period
from sponda.planning.orders.effects import Effect, type_of
from sponda.planning.orders.rows import is_of_several
from sponda.planning.orders.values import replied
from sponda.planning.orders.words import Words
from sponda.results.content import label_of
from sponda.routing.binding import Draft, Unclear
from sponda.schema import coerce
from sponda.tools.tool import Call
from sponda.turn.justifying import TAUGHT
from sponda.turn.orders.choosing import Choice, Chooser
from sponda.turn.orders.records import Records, Target, Waiting
from sponda.turn.state import Turn
from sponda.turn.state.heard import Order

MOST_WRITES = 100  # of one order
_MOST_LISTED, _SURE_ROUTE = 20, 0.8


@dataclass(frozen=True)
class Action:
    """One order: a tool, the values that it sets, and the records that it sets them on."""

    effect: Effect
    values: Mapping[str, Any]
    targets: Sequence[Target]
    period: Period | None = None


class _NoValueError(Exception):
    """The label of a value that the order must give, and what to say before asking for it."""


async def plan_the_order(turn: Turn) -> None:
    """Leaves reads or writes pending, or a question. If it does neither, the turn goes on as it was routed."""
    assert turn.heard.order
    try:
        await asyncio.to_thread(_Planner(turn, turn.heard.order).plan)
    except Waiting:
        return
    except Unclear as unclear:
        turn.ask_about(unclear)
    if turn.plans_an_order:
        turn.tabular = None


class _Planner:
    def __init__(self, turn: Turn, order: Order) -> None:
        self._turn, self._order, self._voice, self._records = turn, order, turn.voice, Records(turn)

    def plan(self) -> None:
        turn, voice, verb = self._turn, self._voice, self._order.mood.verb
        chooser = Chooser(turn, self._order)
        found = chooser.choices(self._order.mood)
        if _otherwise_reads(turn) and not (verb and any(each.words.effect.is_own(verb) for each in found)):
            return turn.resume()
        way = next(chooser.ways(found), [])
        by_model = bool(found) and turn.otherwise_writes and _needs_the_model(found[0].words)
        if by_model and way and (named := way[0][0].named) and named.unplaced and _takes_parts(way[0][0].words):
            turn.resume()
        elif way and len(way[0]) > 1:
            topics = [voice.pick(each.words.effect.tool.topic) for each in way[0]]
            turn.ask(voice.say("ask_tool", choices=voice.either(topics)))
        elif way:
            self._propose([each[0] for each in way])
        elif found and verb and not verb.is_vague and not by_model:
            left = " ".join(found[0].words.tokens[at].written for at in found[0].words.left())
            turn.ask(voice.say("ask_order", words=voice.quoted([left])))
        else:
            turn.resume()
        return None

    def _targets(self, choice: Choice, before: Action | None) -> Sequence[Target]:
        turn, effect, named = self._turn, choice.words.effect, choice.named
        if selection := choice.selection:
            turn.trace.note("query", Readback(selection.schema, effect.toolkit, self._voice).whole(selection.query))
            found = self._records.targets(effect, selection.query, selection.schema)
            if before and (rest := [each for each in found if each not in before.targets]) != found:
                # The rows were read before the first order changed them.
                choice.words.doubtful = True
                found = rest if rest and choice.words.says_others() else found
            if len(found) == 1 or selection.query.top or is_of_several(choice.words) or self._is_plural():
                return found
            # "Cancel Anna's order", when she has two.
            if self._reply(effect.targets[-1]) is None:
                label = label_of(effect.toolkit, effect.targets[-1], self._voice)
                names = [str(each[effect.targets[-1]]) for each in found[:_MOST_LISTED]]
                raise _NoValueError(label, self._voice.say("ask_which", choices=self._voice.either(names)))
            return [{}]
        assert named
        if before and not (named.codes or named.mentions):
            return before.targets if before.effect.targets == effect.targets else [{}]
        if named.points and (last := self._records.pointed_at(choice.words)) and (len(last) == 1 or self._is_plural()):
            return last
        said = {word for each in named.mentions for word in each.words}
        mentions = self._order.picked or [each for each in choice.request.mentions if said.intersection(each.words)]
        request = replace(choice.request, mentions=tuple(mentions), filters=(), periods=())
        drafts = turn.binder.drafts(request, "")
        listed = dict.fromkeys(
            tuple((name, value) for name, value in each.call.arguments.items() if effect.toolkit.catalogue_of(name))
            for each in drafts
        )
        key = next((name for name in effect.targets if not effect.toolkit.catalogue_of(name)), "")
        return [{**dict(each), key: code} for each in listed for code in named.codes] or list(map(dict, listed))

    def _reply(self, name: str) -> str | None:
        """To our question about a field, in whichever language that was asked."""
        labels = wordings(self._turn.setup.toolkit.about(name).label or spaced(name))
        return next((self._order.replies[each] for each in labels if each in self._order.replies), None)

    def _is_plural(self) -> bool:
        mood, lang = self._order.mood, self._voice.lang
        joined = mood.tokens[mood.at].text[-2:] if mood.verb and mood.verb.pronoun else ""
        return (joined,) in listed_in(lang, "values", "several") or has(mood.tokens, lang, "several", "values")

    def _action(self, choice: Choice, before: Action | None) -> Action:
        words, effect = choice.words, choice.words.effect
        tool, targets, values = effect.tool, self._targets(choice, before), dict(words.values)
        kept = effect.fields if tool.settings.replaces else ()
        required = (name for name in tool.required if name not in (*tool.period, *kept))
        needed = [*(name for name in required if "default" not in tool.properties[name]), *words.wanted]
        for name in (each for each in dict.fromkeys(needed) if each not in (*values, *targets[0])):
            if (reply := self._reply(name)) is None:
                raise _NoValueError(label_of(effect.toolkit, name, self._voice), "")
            if name in effect.targets:
                targets = [{**each, name: replied(words, name, reply)} for each in targets]
            else:
                values[name] = replied(words, name, reply)
        if effect.fields and "set" in effect.kinds and not (values or choice.period):
            labels = (label_of(effect.toolkit, name, self._voice) for name in effect.fields)
            raise Unclear(self._voice.say("ask_change", fields=", ".join(labels)))
        return Action(effect, values, targets, choice.period)

    def _propose(self, choices: Sequence[Choice]) -> None:
        turn, voice, actions = self._turn, self._voice, list[Action]()
        try:
            for choice in choices:
                actions = _joined(actions, self._action(choice, actions[-1] if actions else None))
        except _NoValueError as lacking:
            return turn.ask_value(*lacking.args)
        if (count := sum(len(each.targets) for each in actions)) > MOST_WRITES:
            return turn.ask(voice.say("ask_fewer", n=count, limit=MOST_WRITES))
        drafts = [draft for each in actions for draft in self._drafts(each)]
        if not (turn.heard.chosen or all(each.is_sure for each in choices)):
            unplaced = [word for each in choices if each.named for word in each.named.unplaced]
            note = voice.say("unplaced", words=voice.quoted(unplaced)) if unplaced else ""
            question = f"{note} {voice.tell('ask_confirm')}".strip()
            return turn.ask(f"{question}\n- {'; '.join(each.call.preview for each in drafts)}")
        names = tuple(dict.fromkeys(each.effect.tool.name for each in actions))
        turn.trace.note("action", f"{', '.join(names)}, on {len(drafts)}")
        # A client that owns the loop may have sent some already.
        unsent = (each for each in drafts if not any(_is_sent(each.call, one) for one in turn.record.calls))
        turn.course = turn.course.towards(names[0]).confined("order", names).needing(*unsent)
        return turn.take("direct")

    def _drafts(self, action: Action) -> Iterator[Draft]:
        turn, effect, tool = self._turn, action.effect, action.effect.tool
        records = self._records.standing(effect, action.targets, changes=bool(action.values))
        dated = tool.write_period(action.period) if action.period else {}
        for target, record in zip(action.targets, records, strict=True):
            kept = {name: record[name] for name in effect.fields if name in record and tool.settings.replaces}
            given = {**kept, **coerce(target, tool.parameters), **action.values}
            call = Call(tool.name, {name: given[name] for name in tool.properties if name in given})
            shown = described(
                Call(tool.name, call.arguments | dated), effect, record, turn.heard.catalogues, self._voice, turn.now
            )
            yield Draft(replace(call, preview=shown), turn.heard.question, action.period)


def _otherwise_reads(turn: Turn) -> bool:
    """Whether routing, taught by examples, is sure of a read for the order."""
    route = (turn.tabular.otherwise if turn.tabular else turn).course.route
    tools = [turn.setup.toolkit.tools[name].settings for name in route.tools[:1]]
    return route.confidence >= _SURE_ROUTE and any(each.examples and not each.writes for each in tools)


def _is_sent(call: Call, sent: Call) -> bool:
    return call.name == sent.name and call.arguments.items() <= sent.arguments.items()


def _joined(actions: Sequence[Action], action: Action) -> list[Action]:
    """ "Reopen it and give it to Mara" is one write, where one tool does both."""
    for at, each in enumerate(actions):
        same = (each.effect, each.targets, each.period) == (action.effect, action.targets, action.period)
        if (
            same
            and each.effect.targets
            and (each.values == action.values or each.values.keys().isdisjoint(action.values))
        ):
            return [*actions[:at], replace(each, values={**each.values, **action.values}), *actions[at + 1 :]]
    return [*actions, action]


def _takes_parts(words: Words) -> bool:
    effect = words.effect
    unset = (name for name in effect.fields if name not in words.values)
    return any(type_of(effect.tool.properties[name]) in ("array", "object") for name in unset)


def _needs_the_model(words: Words) -> bool:
    """Whether the words that are left may be a value that code cannot cut out, or a name to look up."""
    effect, tool = words.effect, words.effect.tool
    free = any(name in tool.required and name not in words.values for name in effect.fields) or _takes_parts(words)
    looked_up = any(effect.toolkit.suppliers(tool, name) for name in effect.targets) and not words.left()[2:]
    return free or looked_up or len(tool.settings.examples) >= TAUGHT or len(effect.targets) > 1
