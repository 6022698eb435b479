"""Which tool an order is for, with which values, and on which records."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from sponda.language.mentions import Match
from sponda.language.mood import Mood
from sponda.period import Period
from sponda.planning.orders.parts import ways_to_part, without_remarks
from sponda.planning.orders.targets import Named, named_in
from sponda.planning.orders.times import read_times
from sponda.planning.orders.values import read_values
from sponda.planning.orders.words import Words
from sponda.routing.demand import Demand
from sponda.tools.tool import Tool
from sponda.turn.orders.records import Records, Selection
from sponda.turn.state import Turn
from sponda.turn.state.heard import Order

_IDLE, _LACKING, _RIVAL = 0.6, 0.1, 0.05  # a tool that is given nothing to change, or less than it needs


@dataclass(frozen=True)
class Choice:
    """The order, taken to be for one tool. Its targets are `named` outright, or else are a `selection`."""

    cost: float
    words: Words
    request: Demand
    named: Named | None
    period: Period | None
    selection: Selection | None = None
    complete: bool = True  # has every value that it needs

    @property
    def is_sure(self) -> bool:
        unplaced = self.named and self.named.unplaced
        loose = self.selection and not self.selection.sure
        return not (self.words.mood.kind == "doubt" or self.words.doubtful or unplaced or loose)


@dataclass(frozen=True)
class Chooser:
    turn: Turn
    order: Order

    def choices(self, mood: Mood) -> list[Choice]:
        """One for each tool that the verb can order, and that has a use for it and for the order's values."""
        found = sorted(self._choices(mood), key=lambda each: each.cost)
        if not (mood.verb or self.turn.otherwise_writes):
            return [
                each for each in found if each.complete and each.named and (each.named.codes or each.named.mentions)
            ]
        if mood.verb and mood.verb.is_vague and not self.turn.otherwise_writes:
            return [each for each in found if each.cost < _IDLE]
        return found

    def ways(self, found: Sequence[Choice]) -> Iterator[list[list[Choice]]]:
        """Ways to read the message, surest first. Each has the rival choices for each of its orders."""
        mood, shorter = self.order.mood, without_remarks(self.order.mood)
        # In "reject 44, 45 is fine", the remark names no target.
        whole = self._best([each for each in found if not _selects_by_a_remark(each.words)])
        if whole and whole[0].complete and not whole[0].words.doubtful:
            yield [whole]
        for own in filter(None, (mood, shorter)):
            for parts in ways_to_part(own, self.turn.setup.effects, self.order.lang or self.turn.voice.lang):
                chosen = [self._best(self.choices(each)) for each in parts]
                if all(len(each) == 1 and _stands_alone(each[0]) for each in chosen) and _share_a_verb_fairly(chosen):
                    yield chosen
        if whole:
            yield [whole]
        if shorter and (best := self._best(found := self.choices(shorter))):
            yield [best]
        lenient = (
            replace(each, named=named_in(each.words, each.request.message.mentions, lenient=True)) for each in found
        )
        if best := _cheapest([each for each in lenient if each.named and each.complete]):
            yield [best]

    def _best(self, found: Sequence[Choice]) -> list[Choice]:
        records, usable = Records(self.turn), list[Choice]()
        named = [each for each in found if each.named and each.complete]
        for each in found:
            if usable and each.cost > usable[0].cost + _RIVAL and usable[0].complete:
                break
            spoken = each.named and not (each.named.codes or each.named.mentions) and each.words.mood.context
            # "The lights" are all of that type, also those that are called lamps.
            loose = each.named and any(one.match is Match.PLURAL for one in each.named.mentions)
            if loose and (selection := records.selected(each.words)) and selection.sure:
                usable.append(replace(each, selection=selection))
            elif spoken or not (each.named or any(one.cost <= each.cost + _RIVAL for one in named)):
                selection = records.selected(each.words, by_context=bool(spoken))
                usable += [replace(each, selection=selection)] if selection or spoken else []
            elif each.named:
                usable.append(each)
        return _cheapest(usable)

    def _choices(self, mood: Mood) -> Iterator[Choice]:
        turn, order, records = self.turn, self.order, Records(self.turn)
        lang = order.lang or turn.voice.lang
        for effect in turn.setup.effects:
            cost, tool = effect.cost_of(mood.verb, lang) if mood.verb else 0.0, effect.tool
            if cost is None or tool.settings.drafts:
                continue
            request, words = self._request(tool), Words(order.text, mood, effect, lang, records.known)
            outright = partial(named_in, mentions=request.message.mentions)
            period = read_times(words, list(order.replies.values()), turn.now)
            if read_values(words, outright) and records.may_be_meant(words):
                needed = [] if tool.settings.replaces else [name for name in effect.fields if name in tool.required]
                idle = (
                    "set" in effect.kinds and effect.fields and not (needed or words.values or words.wanted or period)
                )
                lacking = any(name not in words.values for name in needed)
                # A verb such as "set" or "move" fits many tools, and the values say which.
                unfed = lacking and words.verb.is_vague and not (words.values or words.wanted or period)
                cost += _IDLE * bool(idle) + _LACKING * lacking + (_IDLE - 2 * _LACKING) * unfed * (cost < _LACKING)
                cost -= _LACKING * any(name in words.values for name in words.spoken_fields())
                yield Choice(
                    cost, words, request, outright(words), period, complete=not (idle or lacking or words.wanted)
                )

    def _request(self, tool: Tool) -> Demand:
        turn = self.turn
        earlier = replace(turn.memory.earlier, requests=(), choices=(), tools=())
        read = turn.setup.interpreter().interpret(self.order.text, turn.now, earlier, [tool.name])
        return replace(read.requests[0], tool=tool)


def _cheapest(found: Sequence[Choice]) -> list[Choice]:
    return [each for each in found if each.cost <= found[0].cost + _RIVAL]


def _selects_by_a_remark(words: Words) -> bool:
    return any(words.tokens[at] in words.mood.remarks for at in words.left() if at >= words.mood.end)


def _stands_alone(choice: Choice) -> bool:
    return choice.complete and not choice.words.doubtful


def _share_a_verb_fairly(parts: Sequence[Sequence[Choice]]) -> bool:
    """In "refund 101 and 102 by half" what is said once may be for both, so each part must have a value of its own."""
    words = [each[0].words for each in parts]
    return all(each.mood.end for each in words) or all(each.values or each.effect.state for each in words)
